"""A memory cache of decoded frames, so that a second question on a clip decodes nothing."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

import numpy as np

LIMIT_BYTES = 64 << 20
_LARGEST_FRAME_BYTES = LIMIT_BYTES // 16

_frames: OrderedDict[Hashable, np.ndarray] = OrderedDict()
_held_bytes = 0
_lock = threading.Lock()


def get(key: Hashable) -> np.ndarray | None:
    """The kept pixels themselves: copy them before they reach other code."""
    with _lock:
        if key in _frames:
            _frames.move_to_end(key)
        return _frames.get(key)


def put(key: Hashable, pixels: np.ndarray) -> None:
    global _held_bytes
    with _lock:
        if pixels.nbytes > _LARGEST_FRAME_BYTES or key in _frames:
            return
        _frames[key] = pixels.copy()
        _held_bytes += pixels.nbytes
        while _held_bytes > LIMIT_BYTES:
            _held_bytes -= _frames.popitem(last=False)[1].nbytes


def clear() -> None:
    global _held_bytes
    with _lock:
        _frames.clear()
        _held_bytes = 0
