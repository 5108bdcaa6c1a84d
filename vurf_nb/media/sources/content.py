"""Knowing a file by its content, without reading all of a long one."""

import hashlib
import os
import time
from functools import lru_cache
from pathlib import Path

from vurf_nb.errors import VideoError

_READ_WHOLE_BYTES = 32 << 20
_SAMPLES, _SAMPLE_BYTES = 64, 1 << 15
_CLOCK_GRAIN_NS = 2_000_000_000  # FAT's, the coarsest in use.


def content_key(path: Path) -> str:
    """A hash of a small file; of a large one's size, modification time and evenly spread parts."""
    status = path.stat()
    # A second write within one tick of the file system's clock would leave the same stamps.
    settled = time.time_ns() - status.st_ctime_ns > _CLOCK_GRAIN_NS
    stamps = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return (_hash if settled else _hash.__wrapped__)(path, *stamps)


def unchanged(path: Path, key: str) -> Path:
    """`path`, if it still holds what it held when `key` was made."""
    try:
        same = path.is_file() and content_key(path) == key
    except OSError as error:
        raise VideoError(f"Cannot read {path}: {error.strerror}.") from error
    if not same:
        state = "has changed" if path.exists() else "is gone"
        raise VideoError(
            f"{path} {state} since it was opened. Put the old file back, or open the video again."
        )
    return path


@lru_cache(maxsize=4096)
def _hash(path: Path, size: int, modified_ns: int, *_other_stamps: int) -> str:
    with path.open("rb") as file:
        if size <= _READ_WHOLE_BYTES:
            return hashlib.file_digest(file, "sha256").hexdigest()
        hashed = hashlib.sha256(f"{size}|{modified_ns}".encode())
        for n in range(_SAMPLES):
            file.seek((size - _SAMPLE_BYTES) * n // (_SAMPLES - 1), os.SEEK_SET)
            hashed.update(file.read(_SAMPLE_BYTES))
        return hashed.hexdigest()
