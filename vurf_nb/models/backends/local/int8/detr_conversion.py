"""Making DETR's int8 network, with torch's exporter and ONNX Runtime's quantiser.

It is run as `python -m THIS export SOURCE TARGET`, and then with `quantize`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.models.backends.local.batch_norms import fold_batch_norms
from vurf_nb.models.backends.local.int8.detr import NETWORK, network_input

_PICTURES = 6
_HEIGHT, _WIDTH = 320, 448
_DISCS = 4000
_RADII_PX = 3, 200


def export(source: Path, target: Path) -> None:
    import torch
    from transformers import AutoModelForObjectDetection

    class LogitsAndBoxes(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.detr = AutoModelForObjectDetection.from_pretrained(
                source, attn_implementation="eager", dtype=torch.float32
            )
            fold_batch_norms(self.detr)

        def forward(self, pixels: Any) -> tuple[Any, Any]:
            outputs = self.detr(pixel_values=pixels)
            return outputs.logits, outputs.pred_boxes

    any_size = torch.export.Dim.DYNAMIC
    torch.onnx.export(
        LogitsAndBoxes().eval(),
        (torch.zeros(1, 3, 96, 160),),
        target / "float.onnx",
        input_names=["pixels"],
        output_names=["logits", "boxes"],
        dynamic_shapes={"pixels": {2: any_size, 3: any_size}},
        dynamo=True,
    )


def quantize(_source: Path, target: Path) -> None:
    """The convolutions and the feed-forward layers. In int8, the rest would misplace the boxes."""
    import onnx
    from onnxruntime import quantization

    class Pictures(quantization.CalibrationDataReader):
        inputs = map(network_input, _calibration_pictures())

        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(self.inputs, None)

    exported, halfway, whole = (target / f"{name}.onnx" for name in ("float", "halfway", "whole"))
    nodes = onnx.load(exported, load_external_data=False).graph.node
    layers = {
        node.name: " ".join(item.value for item in node.metadata_props if item.key == "namespace")
        for node in nodes
    }
    convolutional = [n.name for n in nodes if n.op_type == "Conv" or ".backbone" in layers[n.name]]
    # With 7 bits, pairs of products cannot overflow, so CPUs without VNNI keep the fast kernels.
    weights = {"per_channel": True, "reduce_range": True}
    quantization.quantize_static(
        exported,
        halfway,
        Pictures(),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
        nodes_to_quantize=convolutional,
        activation_type=quantization.QuantType.QUInt8,
        **weights,
    )
    feed_forward = [name for name, layer in layers.items() if ".fc1" in layer or ".fc2" in layer]
    quantization.quantize_dynamic(
        halfway, whole, op_types_to_quantize=["MatMul"], nodes_to_quantize=feed_forward, **weights
    )
    network = onnx.load(whole)
    for file in list(target.iterdir()):
        file.unlink()
    onnx.save(
        network, target / f"{NETWORK}.onnx", save_as_external_data=True, location=f"{NETWORK}.bin"
    )


def _calibration_pictures() -> Iterator[np.ndarray]:
    """Pictures from which the quantiser learns each layer's range. They need no download.

    Overlapping discs of all sizes have the statistics of natural scenes (the "dead leaves" model).
    Matplotlib's sample portrait excites the layers that respond to objects.
    """
    import cv2
    from matplotlib.cbook import get_sample_data
    from PIL import Image

    random = np.random.default_rng(0)
    portrait = np.asarray(Image.open(str(get_sample_data("grace_hopper.jpg", asfileobj=False))))
    for _ in range(_PICTURES):
        picture = np.full((_HEIGHT, _WIDTH, 3), 128, np.uint8)
        radii = random.uniform(_RADII_PX[1] ** -2, _RADII_PX[0] ** -2, _DISCS) ** -0.5
        for radius in sorted(radii.astype(int).tolist(), reverse=True):
            colour = np.clip(random.uniform(0, 255) + random.normal(0, 25, 3), 0, 255).tolist()
            centre = random.integers((_WIDTH, _HEIGHT)).tolist()
            cv2.circle(picture, centre, radius, colour, cv2.FILLED, cv2.LINE_AA)
        for share in (random.uniform(0.55, 0.95), 0.4, 0.2):
            scale = share * _HEIGHT / len(portrait)
            small = cv2.resize(portrait, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            top, left = random.integers(np.subtract(picture.shape, small.shape)[:2])
            picture[top : top + small.shape[0], left : left + small.shape[1]] = small
        yield picture


if __name__ == "__main__":
    stage, source, target = sys.argv[1:]
    {"export": export, "quantize": quantize}[stage](Path(source), Path(target))
