"""Objects followed through a video, in the source's time and pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from vurf_nb.support.codec import storable

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@storable
@dataclass(frozen=True, eq=False)
class Track:
    """One object. `boxes[i]` is its box at `times_s[i]`; a row of NaN marks it as out of view."""

    id: int
    label: str
    score: float
    times_s: np.ndarray = field(repr=False)
    boxes: np.ndarray = field(repr=False)

    def box_at(self, time_s: float) -> Box | None:
        """The box at any time, interpolated; None while the object is out of view."""
        if not self.times_s[0] <= time_s <= self.times_s[-1]:
            return None
        left, top, right, bottom = (float(np.interp(time_s, self.times_s, e)) for e in self.boxes.T)
        return None if np.isnan(left) else (left, top, right, bottom)


@storable
@dataclass(frozen=True, eq=False)
class Tracks:
    """What TRACK found for `query` in the source with the key `source`."""

    query: str
    tracks: tuple[Track, ...]
    source: str = field(repr=False)

    def __iter__(self) -> Iterator[Track]:
        return iter(self.tracks)

    def __len__(self) -> int:
        return len(self.tracks)

    def without(self, *ids: int) -> "Tracks":
        return replace(self, tracks=tuple(track for track in self if track.id not in ids))
