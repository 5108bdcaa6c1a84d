"""How a file that may be shared names the user's folders: it finds them, but does not tell them.

A folder is written as `#TOKEN/../clips`. Only this machine knows which folder the token stands for.
The rest lets a project move whole, and is left out if the way leads through the home or above it.
"""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from vurf_nb.errors import VurfError
from vurf_nb.settings import resolve
from vurf_nb.support.atomic import atomic_path
from vurf_nb.support.codec import digest

_STORED = re.compile(r"#([0-9a-f]{16})/(.*)", re.S)


class StoredPaths:
    """Those in `holder`, a file that is being written or read."""

    def __init__(self, holder: Path) -> None:
        self._base = holder.resolve().parent
        # No session's own, since a run is saved and loaded outside of any.
        self._records = resolve().corrections_path / "folders"
        self._folder, self._folders_meant = cache(self._store), cache(self._look_up)

    def stored(self, file: str | Path) -> str:
        return f"{self._folder(Path(file).absolute().parent)}/{Path(file).name}"

    def meant(self, stored: str) -> list[Path]:
        """Where the file was on this machine, if that is known; and where it would lie now."""
        folder, name = os.path.split(stored)
        return [each / name for each in self._folders_meant(folder)]

    def found(self, stored: str) -> str:
        files = self.meant(stored)
        return str(next(filter(os.path.exists, files), files[-1]))

    def _store(self, folder: Path) -> str:
        record = self._records / digest(str(folder))[:16]
        with suppress(OSError, VurfError):  # A read-only home must not stop a run from being saved.
            if not record.exists():
                with atomic_path(record) as scratch:
                    scratch.write_bytes(os.fsencode(folder))
        home = Path.home().resolve()
        common = next(filter(folder.is_relative_to, (self._base, *self._base.parents[:-1])), home)
        way = "." if home.is_relative_to(common) else os.path.relpath(folder, self._base)
        return f"#{record.name}/{Path(way).as_posix()}"

    def _look_up(self, stored: str) -> list[Path]:
        match = _STORED.fullmatch(stored)  # Older files have a plain path.
        folders = [Path(os.path.normpath(self._base / (match[2] if match else stored)))]
        with suppress(OSError):
            if match:
                folders.insert(0, Path(os.fsdecode((self._records / match[1]).read_bytes())))
        return folders
