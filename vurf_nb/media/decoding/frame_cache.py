"""A memory cache of decoded frames, so that a second question on a clip decodes nothing."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

import numpy as np

LIMIT_BYTES = 64 << 20
_LARGEST_FRAME_BYTES = LIMIT_BYTES // 16

_frames: OrderedDict[Hashable, np.ndarray] = OrderedDict()
_lock = threading.Lock()


def get(key: Hashable) -> np.ndarray | None:
    """The kept pixels themselves: copy them before they reach other code."""
    with _lock:
        if key in _frames:
            _frames.move_to_end(key)
        return _frames.get(key)


def put(key: Hashable, pixels: np.ndarray) -> None:
    if pixels.nbytes > _LARGEST_FRAME_BYTES:
        return
    with _lock:
        _frames[key] = pixels.copy()
        excess = sum(kept.nbytes for kept in _frames.values()) - LIMIT_BYTES
        while excess > 0:
            excess -= _frames.popitem(last=False)[1].nbytes


def clear() -> None:
    with _lock:
        _frames.clear()
