"""Maps times and boxes between clips that show the same footage, however each was edited."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.sources.base import Excerpt, Source
from vurf_nb.media.values.interval import Interval


@dataclass(frozen=True)
class Showing:
    """A range of `source` that shows in an outer source, through `path`, innermost first."""

    source: Source
    start_s: float
    end_s: float
    path: tuple[Excerpt, ...] = ()

    @property
    def slack_s(self) -> float:
        """How far an outer frame's time may be from that of its picture: a frame at each level."""
        slack_s = 0.0
        for excerpt in self.path:
            slack_s = (slack_s + 1 / excerpt.clip.source.fps) / excerpt.speed
        return slack_s

    def outer_times(self, times_s: np.ndarray) -> np.ndarray:
        for excerpt in self.path:
            times_s = _outer(excerpt, times_s)
        return times_s

    def outer_span(self, start_s: float, end_s: float) -> tuple[float, float]:
        """Where the part of a span that shows lies in the outer source."""
        start_s, end_s = self.outer_times(np.clip([start_s, end_s], self.start_s, self.end_s))
        return max(0.0, float(start_s)), max(0.0, float(end_s))

    def inner_times(self, times_s: np.ndarray) -> np.ndarray:
        for excerpt in reversed(self.path):
            times_s = _inner(excerpt, times_s)
        return times_s

    def outer_points(self, times_s: np.ndarray, points: np.ndarray, clip: bool) -> np.ndarray:
        """`points[i]` are rows of x and y at the inner `times_s[i]`.

        Those that a crop leaves out move to its edge with `clip`, and otherwise become NaN.
        """
        for excerpt in self.path:
            shares = _shares(points, _regions(excerpt, times_s))
            shown = shares.clip(0, 1)
            shares = shown if clip else np.where(shown == shares, shares, np.nan)
            points = _at(shares, np.reshape(excerpt.box, (1, 2, 2)))
            times_s = _outer(excerpt, times_s)
        return points

    def inner_points(self, times_s: np.ndarray, points: np.ndarray, clip: bool) -> np.ndarray:
        """The reverse of `outer_points`, for outer times."""
        for excerpt in reversed(self.path):
            shares = _shares(points, np.reshape(excerpt.box, (1, 2, 2)))
            shown = shares.clip(0, 1)
            shares = shown if clip else np.where(shown == shares, shares, np.nan)
            times_s = _inner(excerpt, times_s)
            points = _at(shares, _regions(excerpt, times_s))
        return points


def showings(source: Source, start_s: float, end_s: float) -> Iterator[Showing]:
    """The range itself, and each range of any source that it is made of, at any depth."""
    yield Showing(source, start_s, end_s)
    for excerpt in source.excerpts():
        clip = excerpt.clip
        first_s, last_s = _inner(excerpt, np.array([start_s, end_s])).tolist()
        first_s, last_s = max(first_s, clip.start_s), min(last_s, clip.end_s)
        if last_s - first_s > 1e-6:
            for inner in showings(clip.source, first_s, last_s):
                yield Showing(inner.source, inner.start_s, inner.end_s, (*inner.path, excerpt))


def footage(source: Source, start_s: float, end_s: float) -> list[Showing]:
    """The ranges of files and arrays that the range is made of."""
    return [each for each in showings(source, start_s, end_s) if not any(each.source.excerpts())]


def locate(interval: Interval, source: Source) -> tuple[float, float]:
    """The interval in the time of `source`. In joined clips, where most of it shows."""
    spans = list(places(interval, source))
    if not spans:
        raise VideoError(
            f"The interval {interval} was found in other footage than {source.name}. "
            "Use it on the video that it came from."
        )
    return max(spans, key=lambda span: round(span[1] - span[0], 6))


def places(interval: Interval, source: Source) -> Iterator[tuple[float, float]]:
    """Each span of `source` that shows some of the interval. Joined clips may have several."""
    if interval.source in (None, source.key):
        yield interval.start_s, interval.end_s
        return
    for showing in showings(source, 0, source.duration):
        touches = interval.start_s <= showing.end_s and interval.end_s >= showing.start_s
        if showing.source.key == interval.source and touches:
            yield showing.outer_span(interval.start_s, interval.end_s)
    if earlier := earlier_join(interval.source, source):
        for part in footage(
            earlier, interval.start_s, max(interval.end_s, interval.start_s + 1e-5)
        ):
            end_s = part.end_s if interval.duration else part.start_s
            yield from places(Interval(part.start_s, end_s, part.source.key), source)


def earlier_join(key: str | None, source: Source) -> Source | None:
    """The source with this key, if it was taken apart to make `source`."""
    joins = (each.source.earlier_joins for each in showings(source, 0, source.duration))
    return next((join for some in joins for join in some if join.key == key), None)


def _outer(excerpt: Excerpt, times_s: np.ndarray) -> np.ndarray:
    return (times_s - excerpt.clip.start_s) / excerpt.speed + excerpt.begins_s


def _inner(excerpt: Excerpt, times_s: np.ndarray) -> np.ndarray:
    return (times_s - excerpt.begins_s) * excerpt.speed + excerpt.clip.start_s


def _regions(excerpt: Excerpt, times_s: np.ndarray) -> np.ndarray:
    distinct, which = np.unique(times_s, return_inverse=True)
    regions = [excerpt.clip.region_at(time_s) for time_s in distinct]
    return np.array(regions, float).reshape(-1, 2, 2)[which]


def _shares(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return (points - corners[:, :1]) / np.diff(corners, axis=1)


def _at(shares: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return corners[:, :1] + shares * np.diff(corners, axis=1)
