"""Carries tracks, points and spans from the clip that they were found in to any other cut of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vurf_nb.media.placement import Showing, earlier_join, footage, showings
from vurf_nb.media.sources.base import Source
from vurf_nb.media.values.tracks import Track, Tracks
from vurf_nb.media.video import Video

_STEP_S = 0.04
_INSIDE_S = 1e-4


@dataclass(frozen=True)
class Route:
    """Footage from `start_s` to `end_s`, as it shows where things were found and are wanted."""

    found: Showing
    wanted: Showing
    start_s: float
    end_s: float

    def moved(
        self, times_s: np.ndarray, points: np.ndarray, clip: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Times and points in the wanted source. `clip` is as for `Showing.outer_points`."""
        if not (self.found.path or self.wanted.path):
            return times_s, points
        own_s = self.found.inner_times(times_s)
        first_s, last_s = max(self.start_s, own_s[0]), min(self.end_s - _INSIDE_S, own_s[-1])
        if first_s > last_s:
            return times_s[:0], points[:0]
        grid_s = np.linspace(first_s, last_s, round((last_s - first_s) / _STEP_S) + 2)
        inner_s = np.union1d(grid_s, own_s[(own_s > first_s) & (own_s < last_s)])
        columns = [np.interp(inner_s, own_s, c) for c in points.reshape(len(own_s), -1).T]
        points = np.stack(columns, axis=1).reshape(len(inner_s), -1, 2)
        points = self.found.inner_points(self.found.outer_times(inner_s), points, clip)
        return self.wanted.outer_times(inner_s), self.wanted.outer_points(inner_s, points, clip)


def routes(key: str | None, searched: Video | None, target: Source) -> list[Route]:
    """From the source with `key`, of which `searched` is a clip, to `target`."""
    direct = [
        Route(Showing(each.source, 0, each.source.duration), each, each.start_s, each.end_s)
        for each in showings(target, 0, target.duration)
        if each.source.key == (key or target.key)
    ]
    if not searched and (earlier := earlier_join(key, target)):
        searched = Video(earlier)
    if direct or searched is None:
        return direct
    shared = (
        Route(found, wanted, max(found.start_s, wanted.start_s), min(found.end_s, wanted.end_s))
        for found in footage(searched.source, searched.start_s, searched.end_s)
        for wanted in footage(target, 0, target.duration)
        if found.source.key == wanted.source.key
    )
    return [route for route in shared if route.end_s - route.start_s > _INSIDE_S]


def placed_tracks(tracks: Tracks, target: Source) -> Iterator[Track]:
    """In the time and pixels of `target`. A track comes once for each part that shows it."""
    for route in routes(tracks.source, tracks.video, target):
        for track in tracks:
            times_s, corners = route.moved(track.times_s, track.boxes.reshape(-1, 2, 2), clip=True)
            shown = (np.diff(corners, axis=1) > 0).all(axis=(1, 2))
            if shown.any():
                boxes = np.where(np.reshape(shown, (-1, 1)), corners.reshape(-1, 4), np.nan)
                yield replace(track, times_s=times_s, boxes=boxes)


def searched_clip(tracks: Tracks, video: Video) -> Video:
    """Where the tracks were sought. If they do not say, it is all of their source in `video`."""
    sources = (each.source for each in showings(video.source, 0, video.source.duration))
    return tracks.video or Video(next((s for s in sources if s.key == tracks.source), video.source))


def placed_spans(part: Video, target: Source) -> list[tuple[float, float]]:
    """Where `target` shows the footage of `part`."""
    spans = []
    for route in routes(part.source.key, part, target):
        ends = route.found.inner_times(np.array([part.start_s, part.end_s]))
        start_s, end_s = max(ends[0], route.start_s), min(ends[1], route.end_s)
        if end_s > start_s:
            spans.append(route.wanted.outer_span(start_s, end_s))
    return spans
