"""A decoder's key-value cache, which keeps whatever a new prompt shares with the last."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from vurf_nb.support.extras import require

_GROWTH_TOKENS = 512
_CHUNK_TOKENS = 256  # Also how often an interrupt is noticed.


class Context:
    """`items` names what each position holds: a token's id, or one row of an image."""

    def __init__(self, config: dict[str, Any], lora: Mapping[str, np.ndarray] = {}) -> None:
        wrap = require("onnxruntime", "local").OrtValue.ortvalue_from_numpy
        self._lora = {name: wrap(weight) for name, weight in lora.items()}
        self.items: list[Hashable] = []
        layers, heads = config["num_hidden_layers"], config["num_key_value_heads"]
        self._cache = np.zeros((2 * layers, 1, heads, 0, config["head_dim"]), np.float32)
        self._vocabulary_size = config["vocab_size"]

    def rewind_to(self, items: Sequence[Hashable]) -> int:
        """Keep the start that `items` shares, short of its last one; return how many stay."""
        pairs = zip(self.items, items[:-1], strict=False)
        shared = next((i for i, (old, new) in enumerate(pairs) if old != new), len(items) - 1)
        del self.items[shared:]
        return len(self.items)

    def extend(
        self, network: Any, items: Sequence[Hashable], embeddings: np.ndarray, keep: int = 1
    ) -> np.ndarray:
        """Append `items`, and return the logits that follow each of the last `keep`."""
        self._reserve(len(self.items) + len(items))
        ends = range(len(items), 0, -max(keep, _CHUNK_TOKENS))[::-1]
        for start, end in zip([0, *ends], ends, strict=False):
            logits = self._run(network, embeddings[start:end], keep if end == len(items) else 1)
            self.items.extend(items[start:end])
        return logits

    def _reserve(self, length: int) -> None:
        if length > self._cache.shape[3]:
            old, used = self._cache, len(self.items)
            room = length + _GROWTH_TOKENS - length % _GROWTH_TOKENS
            self._cache = np.zeros((*old.shape[:3], room, old.shape[4]), np.float32)
            self._cache[:, :, :, :used] = old[:, :, :, :used]

    def _run(self, network: Any, embeddings: np.ndarray, keep: int) -> np.ndarray:
        total = len(self.items) + len(embeddings)
        logits = np.empty((keep, self._vocabulary_size), np.float32)
        inputs = {
            "embeddings": np.ascontiguousarray(embeddings),
            "last": np.array([total - 1], np.int32),
            "total": np.array([total], np.int32),
            "first": np.array([len(embeddings) - keep], np.int64),
        }
        binding = network.io_binding()
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        for name, weight in self._lora.items():
            binding.bind_ortvalue_input(name, weight)
        # Past and present are one buffer, so that a step writes only its own positions.
        shape, address, stride = (
            self._cache.shape[1:],
            self._cache.ctypes.data,
            self._cache.strides[0],
        )
        for i in range(len(self._cache)):
            binding.bind_input(f"past_{i}", "cpu", 0, np.float32, shape, address + i * stride)
            binding.bind_output(f"present_{i}", "cpu", 0, np.float32, shape, address + i * stride)
        binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        network.run_with_iobinding(binding)
        return logits
