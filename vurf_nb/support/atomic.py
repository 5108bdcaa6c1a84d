"""Writing a file so that a crash or a full disk leaves what was there whole."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.support.paths import expand

PARTIAL_PREFIX = ".vurf-partial-"
_ABANDONED_AFTER_S = 24 * 3600


@contextmanager
def atomic_path(path: str | Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that replaces `path` if the block succeeds.

    `durable=False` skips the wait for the disk, for files that can be made again.
    """
    target = expand(path).resolve()
    scratch = target.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if durable:
            _remove_abandoned(target.parent, hour=int(time.time() // 3600))
        try:
            yield scratch
            if durable:
                with scratch.open("rb+") as written:
                    os.fsync(written.fileno())
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror or error
        raise DataFileError(f"Cannot write {path}: {cause}. Nothing was changed.") from error


def write_text(path: str | Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


@lru_cache(maxsize=256)  # Listing the folder at every save would make many saves quadratic.
def _remove_abandoned(folder: Path, hour: int) -> None:
    """A killed process leaves its scratch file, which can be as large as a video."""
    for file in folder.glob(f"{PARTIAL_PREFIX}*"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _ABANDONED_AFTER_S:
                file.unlink()
