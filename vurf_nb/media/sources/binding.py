"""Points the videos in a cached result at the files and arrays that the caller has now.

Results are cached by content, so a cached clip may name a file that has since been renamed, a copy
that is gone, or an array whose frames were never stored.
"""

from typing import Any, TypeVar

from vurf_nb.media.sources.base import Source
from vurf_nb.support.codec import parts_of, substituted

T = TypeVar("T")


def bound_to(value: T, given: Any) -> T:
    """`value`, with each source in it replaced by the one in `given` that has the same content."""
    sources = {part.key: part for part in parts_of(given) if isinstance(part, Source)}
    return substituted(
        value, lambda part: sources.get(part.key, part) if isinstance(part, Source) else part
    )
