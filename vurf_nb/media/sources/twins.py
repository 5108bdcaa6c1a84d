"""The sources that are open now, by content.

Results are cached by content, so a cached clip may name a file that has since been renamed, or a
copy that is gone. It must read the file that the user has just opened.
"""

from itertools import count
from weakref import WeakValueDictionary

from vurf_nb.media.sources.base import Source

_open: WeakValueDictionary[int, Source] = WeakValueDictionary()
_numbers = count()


def remember(source: Source) -> Source:
    _open[next(_numbers)] = source
    return source


def twins(source: Source) -> list[Source]:
    """`source`, then the open ones with its content, oldest first."""
    return [source, *(other for other in list(_open.values()) if other.key == source.key)]
