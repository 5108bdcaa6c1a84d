"""A span of time in a video."""

import math
from dataclasses import dataclass, field

from vurf_nb.errors import VurfError
from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True)
class Interval:
    """From `start_s` up to `end_s`, in the time of the source, however the clip was trimmed.

    `source` is that source's key; None fits any video. GROUND adds its `confidence` from 0 to 1
    and its `curve` of (time, score from 0 to 1). When `found` is false, the span is only the
    least bad place for something that was not seen. `query` is what was searched for.
    """

    start_s: float
    end_s: float
    source: str | None = field(default=None, repr=False)
    confidence: float | None = None
    found: bool = True
    curve: tuple[tuple[float, float], ...] = field(default=(), repr=False)
    query: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.start_s <= self.end_s < math.inf:
            raise VurfError(
                f"An interval needs 0 <= start <= end, not {self.start_s} s to {self.end_s} s."
            )

    @property
    def duration(self) -> float:
        return self.end_s - self.start_s

    def iou(self, other: "Interval") -> float:
        """The time in both over the time in either."""
        shared = max(0.0, min(self.end_s, other.end_s) - max(self.start_s, other.start_s))
        return shared / (self.duration + other.duration - shared) if shared else 0.0

    def __str__(self) -> str:
        span = f"{self.start_s:.1f} s to {self.end_s:.1f} s"
        return span if self.found else f"not found (closest: {span})"
