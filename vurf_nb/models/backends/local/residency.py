"""Keeps loaded models in memory for all sessions, and unloads them to stay within a budget."""

import ctypes
import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from vurf_nb.settings import current
from vurf_nb.support.events import progress

T = TypeVar("T")

_loaded: OrderedDict[str, tuple[Any, float]] = OrderedDict()
_lock = threading.RLock()


def resident(key: str, load: Callable[[], T], *, label: str, size_mb: float) -> T:
    """The weights known as `key`, loaded if need be. Keep no reference beyond one call.

    `size_mb` is about what they take while they run; room is made for it before they load.
    """
    with _lock:
        if key not in _loaded:
            _make_room(size_mb, current().memory_budget_mb)
            progress(f"Loading {label}")
            _loaded[key] = (load(), size_mb)
        _loaded.move_to_end(key)
        return _loaded[key][0]


def loaded() -> list[str]:
    """The keys in memory, least recently used first."""
    return list(_loaded)


def unload_all() -> None:
    with _lock:
        _loaded.clear()
        release_memory()


def release_memory() -> None:
    gc.collect()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    trim_heap()


def trim_heap() -> None:
    """Enough after native code, which leaves Python nothing to collect."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # glibc keeps freed pages unless it is asked.
            ctypes.CDLL("libc.so.6").malloc_trim(0)


def _make_room(size_mb: float, budget_mb: int) -> None:
    while budget_mb and _loaded and size_mb + sum(mb for _, mb in _loaded.values()) > budget_mb:
        _loaded.popitem(last=False)
        release_memory()
