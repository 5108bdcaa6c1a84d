"""Paths as users type them."""

import os
from pathlib import Path


def expand(path: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder. `Path.expanduser` would fail on a name such as `~old.mp4`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
