"""What there is to show of a value. The files beside this one register a `depict` for a type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from vurf_nb.media import time_grid
from vurf_nb.media.video import Video
from vurf_nb.views.markup import Html

Span = tuple[float, float]

THUMBNAILS = 4
"""How many frames stand for a span."""


@dataclass(frozen=True)
class Shape:
    """A line through source pixels, drawn on a picture in the colour of the object `id`."""

    id: int
    points: Sequence[Sequence[float]]
    label: str = ""


@dataclass(frozen=True)
class Lane:
    """A row of the timeline. Without a `label` it has its step's name."""

    marks: Html
    label: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Depiction:
    """All times and places are those of the source with the key `source`.

    `thumbnails_s` are the times worth a picture, taken from `video` if it is given and marked with
    `shapes`. `overlay` makes the data that overlay.js draws on the player. `moments` are the
    spans that bear out a step whose value is one of these words.
    """

    summary: str = ""
    detail: Html = field(default_factory=Html)
    source: str | None = None
    span_s: Span | None = None
    lanes: Sequence[Lane] = ()
    thumbnails_s: Sequence[float] = ()
    caption: str = ""
    video: Video | None = None
    shapes: Callable[[float], list[Shape]] = lambda _: []
    overlay: Callable[[], dict[str, Any]] | None = None
    moments: Mapping[str, Span] = field(default_factory=dict)


@singledispatch
def depict(value: object) -> Depiction:
    """Anything without a view of its own is shown as its text."""
    if isinstance(value, bool):
        return Depiction("yes" if value else "no")
    return Depiction(f"{value:.6g}" if isinstance(value, float) else str(value))


def times_over(start_s: float, end_s: float) -> list[float]:
    """A few times over a span, on the grid from which the models take their frames."""
    apart_s = 0.5 if end_s - start_s >= 1.5 else 0.25
    return subsample(time_grid.nested(start_s, end_s, 2 * THUMBNAILS, apart_s), THUMBNAILS)


def subsample(items: Sequence[Any], most: int) -> list[Any]:
    """At most `most` of `items`, evenly spaced."""
    if len(items) <= most:
        return list(items)
    return [items[int((part + 0.5) * len(items) / most)] for part in range(most)]
