"""Embeddings as they are stored: in int8, about a minute of one video to a block."""

from collections.abc import Iterable
from functools import cache

import numpy as np

BLOCK_MS = 64_000


@cache
def record_type(width: int) -> np.dtype:
    """One frame. `codes` times `scale` is its embedding, of unit length."""
    return np.dtype([("time_ms", "<i8"), ("scale", "<f4"), ("codes", "i1", (width,))])


def quantized(times_ms: Iterable[int], vectors: np.ndarray) -> np.ndarray:
    records = np.empty(len(vectors), record_type(vectors.shape[1]))
    codes = np.rint(vectors * (127 / np.maximum(np.abs(vectors).max(1, keepdims=True), 1e-12)))
    records["time_ms"], records["codes"] = list(times_ms), codes
    records["scale"] = 1 / np.maximum(np.linalg.norm(codes, axis=1), 1)
    return records


def vectors_of(records: np.ndarray) -> np.ndarray:
    return records["codes"] * records["scale"][:, None]


def merged(*parts: np.ndarray) -> np.ndarray:
    """In order of time. Of records with one time, the first given is kept."""
    records = np.concatenate(parts)
    return records[np.unique(records["time_ms"], return_index=True)[1]]
