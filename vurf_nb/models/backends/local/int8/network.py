"""Writing an ONNX network whose matrix products are in int8."""

import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64

_FUSED = {"DynamicQuantizeMatMul", "MatMulIntegerToFloat", "GroupQueryAttention"}
_FUSED |= {"MultiHeadAttention", "FastGelu", "QuickGelu"}
_ROTATION_SIZE = 64
_INLINE_BYTES = 1 << 16
_PAGE_BYTES = 1 << 16


class Network:
    """Large weights go straight to `weights`, so converting never holds a model in memory."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def optional_input(self, name: str, *shape: int | str) -> str:
        """Unless it is given, it is empty: each named dimension is 0."""
        empty = np.zeros([size if isinstance(size, int) else 0 for size in shape], np.float32)
        self._constants.append(numpy_helper.from_array(empty, name))
        return self.input(name, FLOAT, *shape)

    def output(self, name: str) -> None:
        self._outputs.append(helper.make_tensor_value_info(name, FLOAT, None))

    def constant(self, values: Any) -> str:
        array, name = np.asarray(values, order="C"), f"c{len(self._constants)}"
        if array.nbytes < _INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        offset = self._weights.seek(-self._weights.tell() % _PAGE_BYTES, 1)
        self._weights.write(array.data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": Path(self._weights.name).name, "offset": offset}
        for key, value in (place | {"length": array.nbytes}).items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def node(self, operator: str, *inputs: Any, outputs: list[str], **attributes: Any) -> list[str]:
        """An input is the name of a value, or else a constant."""
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        outputs = [name or f"n{len(self._nodes)}_{i}" for i, name in enumerate(outputs)]
        domain = "com.microsoft" if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.node(operator, *inputs, outputs=[""], **attributes)[0]

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, np.array(shape, np.int64))

    def linear(
        self, x: str, weight: np.ndarray, bias: np.ndarray | None = None, *, per_token: bool
    ) -> str:
        """`x @ weight.T + bias` for `x` of shape (tokens, width).

        Transformers have a few channels far larger than the rest, which would leave the rest no
        precision in int8. So both sides are first turned by a Hadamard rotation, which spreads
        those channels and keeps the product (as in QuaRot, Ashkboos et al. 2024). `per_token`
        scales each token alone: slower, but one large token cannot coarsen the others.
        """
        width = weight.shape[1]
        size = math.gcd(width, _ROTATION_SIZE)
        rotation = _hadamard(size)
        x = self.reshape(self.op("MatMul", self.reshape(x, -1, size), rotation), -1, width)
        whole, scales = self._quantized((weight.reshape(-1, size) @ rotation).reshape(-1, width))
        if not per_token:
            return self.op(
                "DynamicQuantizeMatMul", x, whole, scales, "", "" if bias is None else bias
            )
        largest = self.op("ReduceMax", self.op("Abs", x), np.array([1], np.int64))
        step = self.op("Mul", self.op("Max", largest, np.float32(1e-12)), np.float32(1 / 127))
        x = self.op("QuantizeLinear", self.op("Div", x, step), np.float32(1), np.uint8(128))
        y = self.op("MatMulIntegerToFloat", x, whole, np.float32(1), scales, np.uint8(128))
        y = self.op("Mul", y, step)
        return y if bias is None else self.op("Add", y, bias)

    def serialized(self) -> bytes:
        graph = helper.make_graph(self._nodes, "int8", self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model: onnx.ModelProto = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())

    def _quantized(self, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scales = np.maximum(np.maximum(weight.max(1), -weight.min(1)), 1e-12) / 127
        weight /= scales[:, None]
        return np.rint(weight, out=weight).astype(np.int8).T, scales.astype(np.float32)


def _hadamard(size: int) -> np.ndarray:
    if size == 1:
        return np.ones((1, 1), np.float32)
    return np.kron(np.array([[1, 1], [1, -1]], np.float32) / math.sqrt(2), _hadamard(size // 2))
