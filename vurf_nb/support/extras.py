"""Importing heavy, optional packages only when they are needed."""

from importlib import import_module
from typing import Any

from vurf_nb.errors import VurfError


def require(package: str, extra: str) -> Any:
    """The imported `package`, or an error that says which extra brings it."""
    try:
        return import_module(package)
    except ImportError as error:
        raise VurfError(
            f"This needs the package {package}, which cannot be imported ({error}). "
            f'In the vurf_nb folder, run: pip install ".[{extra}]"'
        ) from error
