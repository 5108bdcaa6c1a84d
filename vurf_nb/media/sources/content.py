"""Identifies a file by its SHA-256, and reads a long one again only when it has changed."""

import hashlib
import os
import sys
import time
from functools import lru_cache
from pathlib import Path

from vurf_nb.errors import VideoError
from vurf_nb.support.codec import digest
from vurf_nb.support.events import progress
from vurf_nb.support.store import Store

_LARGE_BYTES = 32 << 20
_SAMPLES, _SAMPLE_BYTES = 64, 1 << 15


def identify(path: Path, store: Store) -> tuple[str, str]:
    """The file's key and, if it is large, a stamp with which `unchanged` need not read it."""
    if path.stat().st_size <= _LARGE_BYTES or not (stamp := change_stamp(path, wait=True)):
        return content_key(path), ""
    # The samples are for file systems that keep no change time, such as FAT.
    known_as = digest(stamp, _sampled_key(path))
    return store.memo("hashes", known_as, lambda: _hash(path, stamp)), stamp


def content_key(path: Path) -> str:
    stamp = change_stamp(path)
    return (_hash if stamp else _hash.__wrapped__)(path, stamp)


def unchanged(path: Path, key: str, stamp: str = "") -> Path:
    """`path`, if it still holds what it held when `key` was made."""
    try:
        same = path.is_file() and _holds(path, key, stamp)
    except OSError as error:
        raise VideoError(f"Cannot read {path}: {error.strerror}.") from error
    if not same:
        state = "has changed" if path.exists() else "is gone"
        raise VideoError(
            f"{path} {state} since it was opened. Put the old file back, or open the video again."
        )
    return path


def _holds(path: Path, key: str, stamp: str) -> bool:
    if stamp:
        return change_stamp(path) == stamp or content_key(path) == key
    # Runs saved by vurf_nb 0.1 know a large file by its samples.
    is_large = path.stat().st_size > _LARGE_BYTES
    return (is_large and _sampled_key(path) == key) or content_key(path) == key


def change_stamp(path: Path | str, wait: bool = False) -> str:
    """Text that any write alters: unlike the modification time, the change time cannot be set.

    It is empty just after a write, as another within the same tick of the clock would not show.
    """
    status = os.stat(path)  # noqa: PTH116 - a search asks for thousands
    changed_ns = _change_time_ns(path, status)
    tick_s = 0.05 if changed_ns % 10**9 else 2.0  # FAT's is the coarsest in use.
    if abs(time.time_ns() - changed_ns) / 1e9 > tick_s:
        return f"{status.st_size}-{status.st_mtime_ns}-{changed_ns}-{status.st_ino}"
    if wait:
        time.sleep(tick_s)
    return change_stamp(path) if wait else ""


def _change_time_ns(path: Path | str, status: os.stat_result) -> int:
    if sys.platform == "win32":  # Its st_ctime is the time of creation.
        import ctypes
        import msvcrt

        times = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO: in 100 ns from the year 1601.
        with Path(path).open("rb") as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, times, 40)
        return times[3] * 100 - 11_644_473_600 * 10**9 if times[3] else status.st_mtime_ns
    return status.st_ctime_ns


@lru_cache(maxsize=4096)
def _hash(path: Path, _stamp: str) -> str:
    hashed, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        while block := file.read(4 << 20):
            hashed.update(block)
            if size > _LARGE_BYTES:
                progress(f"Reading {path.name}", file.tell(), size)
    return hashed.hexdigest()


def _sampled_key(path: Path) -> str:
    """A hash of a large file's size, modification time and evenly spread parts."""
    status = path.stat()
    hashed = hashlib.sha256(f"{status.st_size}|{status.st_mtime_ns}".encode())
    with path.open("rb") as file:
        for n in range(_SAMPLES):
            file.seek((status.st_size - _SAMPLE_BYTES) * n // (_SAMPLES - 1))
            hashed.update(file.read(_SAMPLE_BYTES))
    return hashed.hexdigest()
