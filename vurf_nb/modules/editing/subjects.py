"""Checking that tracks give an edit something to work on, and placing them on joined clips."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vurf_nb.errors import VurfError
from vurf_nb.media.frames import fitted
from vurf_nb.media.sources.base import Source
from vurf_nb.media.sources.joined import JoinedSource
from vurf_nb.media.tracks import Track, Tracks
from vurf_nb.media.video import Video
from vurf_nb.support.events import note

_STEP_S = 0.05
_WORTH_SAYING_S = 0.5


def subjects(video: Video, tracks: Tracks, meanwhile: str) -> Tracks:
    """The tracks that show in `video`, in its source's time and pixels.

    `meanwhile` tells the user what the edit does while none is in view.
    """
    if not tracks:
        raise VurfError(
            f"There is no track of {tracks.query!r}, so the video was not edited. Name the object "
            "in other words, or set an open-vocabulary detector."
        )
    placed = list(_placed(tracks, video.source))
    if not placed:
        raise VurfError(
            f"{tracks.query!r} was tracked in other footage than {video.name}. Track it here."
        )
    times_s = np.linspace(video.start_s, video.end_s, round(video.duration / _STEP_S) + 3)
    seen = np.array([~np.isnan(track.boxes_at(times_s)[:, 0]) for track in placed])
    if not seen.any():
        raise VurfError(
            f"The track of {tracks.query!r} does not reach this clip ({video}), so it was not "
            "edited. Choose a part where the object shows."
        )
    if (absent_s := (1 - seen.any(axis=0).mean()) * video.duration) > _WORTH_SAYING_S:
        note(
            f"{tracks.query!r} is not tracked for {absent_s:.1f} s of {video.duration:.1f} s. "
            f"Meanwhile {meanwhile}."
        )
    shown = (track for track, when in zip(placed, seen, strict=True) if when.any())
    return replace(tracks, tracks=tuple(shown), source=video.source.key)


def _placed(tracks: Tracks, source: Source) -> Iterator[Track]:
    if tracks.source == source.key:
        yield from tracks
    elif isinstance(source, JoinedSource):
        for part, shift_s in source.pieces(0, source.duration):
            yield from (_moved(t, part, shift_s, source) for t in _placed(tracks, part.source))


def _moved(track: Track, part: Video, shift_s: float, joined: Source) -> Track:
    times_s = np.linspace(part.start_s, part.end_s - 1e-3, round(part.duration / _STEP_S) + 2)
    regions = np.array([part.region_at(time_s) for time_s in times_s]).reshape(-1, 2, 2)
    corners = track.boxes_at(times_s).reshape(-1, 2, 2)
    shares = np.clip((corners - regions[:, :1]) / np.diff(regions, axis=1), 0, 1)
    size = fitted(part.size, joined.size)
    boxes = shares * size + np.subtract(joined.size, size) / 2
    return replace(track, times_s=times_s + shift_s, boxes=boxes.reshape(-1, 4))
