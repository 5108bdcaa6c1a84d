"""Placing what was found in one clip on another that shows the same footage."""

from collections.abc import Iterator

from vurf_nb.errors import VideoError
from vurf_nb.media.interval import Interval
from vurf_nb.media.sources.base import Source
from vurf_nb.media.sources.joined import JoinedSource


def locate(interval: Interval, source: Source) -> tuple[float, float]:
    """The interval in the time of `source`. In joined clips, where most of it shows."""
    spans = list(_spans(interval, source))
    if not spans:
        raise VideoError(
            f"The interval {interval} was found in other footage than {source.name}. "
            "Use it on the video that it came from."
        )
    return max(spans, key=lambda span: round(span[1] - span[0], 6))


def _spans(interval: Interval, source: Source) -> Iterator[tuple[float, float]]:
    if interval.source in (None, source.key):
        yield interval.start_s, interval.end_s
    elif isinstance(source, JoinedSource):
        for part, shift in source.pieces(0, source.duration):
            for start_s, end_s in _spans(interval, part.source):
                if start_s <= part.end_s and end_s >= part.start_s:
                    yield max(start_s, part.start_s) + shift, min(end_s, part.end_s) + shift
