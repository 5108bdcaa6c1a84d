"""The error that graphs raise, and the short phrases that their messages share."""

import reprlib
from collections.abc import Collection

from vurf_nb.errors import VurfError


class GraphError(VurfError):
    """A question graph is unsound, or cannot run on what it was given."""


def shown(value: object) -> str:
    """A value in an error message: short, however large it is."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print a huge integer.
        return "a huge number"


def listed(items: Collection[object], most: int = 8) -> str:
    """ "1, 2, 3", cut short with a count of the rest."""
    first = ", ".join(str(item) for item, _ in zip(items, range(most), strict=False))
    return first + (f" and {len(items) - most} more" if len(items) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
