"""A video source made of several clips, played one after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.layout import AudioTrack
from vurf_nb.media.frames import TIME_SLACK_S, ColourTags, Frame, Planes, Size, fitted, letterbox
from vurf_nb.media.sources.base import Excerpt, Source
from vurf_nb.media.video import Video
from vurf_nb.support.codec import digest, storable

MAX_PARTS = 256


@storable
@dataclass(frozen=True)
class JoinedSource(Source):
    parts: tuple[Video, ...]
    flattened: tuple[Source, ...] = ()

    @property
    def earlier_joins(self) -> tuple[Source, ...]:
        return self.flattened

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file for part in self.parts for file in part.files))

    @property
    def audio_tracks(self) -> tuple[AudioTrack, ...]:
        """As many as any part has. A part with fewer plays its first in the others."""
        alike = zip_longest(*(part._audio_tracks for part in self.parts))
        return tuple(max(filter(None, tracks), key=lambda t: t.channels) for tracks in alike)

    @property
    def precision_s(self) -> float:
        return max(part.source.precision_s for part in self.parts)

    def pieces(self, start_s: float, end_s: float) -> Iterator[tuple[Video, float]]:
        """What each part gives to the range, and the shift from its source time to ours."""
        begins = 0.0
        for part in self.parts:
            shift = begins - part.start_s
            if min(end_s, begins + part.duration) - max(start_s, begins) > TIME_SLACK_S:
                yield part.window(start_s - shift, end_s - shift), shift
            begins += part.duration

    def excerpts(self) -> Iterator[Excerpt]:
        for part, shift in self.pieces(0, self.duration):
            width, height = fitted(part.size, self.size)
            left, top = (self.size[0] - width) // 2, (self.size[1] - height) // 2
            yield Excerpt(part, part.start_s + shift, (left, top, left + width, top + height))

    def frame_times_s(self) -> np.ndarray:
        pieces = self.pieces(0, self.duration)
        return np.concatenate([piece._frame_times_s() + shift for piece, shift in pieces])

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        for part, own_times_s, shift in self._shared_out(times_s):
            yield from _placed(part._read(own_times_s, _room(part, size), slack_s), shift, size)

    def colour_tags(self, start_s: float, end_s: float) -> ColourTags | None:
        pieces = [piece for piece, _ in self.pieces(start_s, end_s)]
        return shared_tags(pieces) if all(piece.size == self.size for piece in pieces) else None

    def read_planes(self, times_s: Sequence[float]) -> Iterator[Planes]:
        for part, own_times_s, _ in self._shared_out(times_s):
            yield from part._read_planes(own_times_s)

    def play_planes(self, start_s: float, end_s: float) -> Iterator[tuple[float, Planes]]:
        for piece, shift in self.pieces(start_s, end_s):
            yield from ((time_s + shift, planes) for time_s, planes in piece._play_planes())

    def _shared_out(self, times_s: Sequence[float]) -> Iterator[tuple[Video, list[float], float]]:
        """Each part that shows at some of the times, those in its own time, and its shift."""
        begins = np.cumsum([0, *(part.duration for part in self.parts[:-1])])
        owners = np.searchsorted(begins, np.add(times_s, TIME_SLACK_S), "right") - 1
        for number in np.unique(owners):
            part = self.parts[number]
            shift = float(begins[number]) - part.start_s
            yield part, (np.asarray(times_s)[owners == number] - shift).tolist(), shift

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        for piece, shift in self.pieces(start_s, end_s):
            yield from _placed(piece._play(_room(piece, size)), shift, size)

    def sound(
        self, start_s: float, end_s: float, rate: int, channels: int, track: int = 0
    ) -> Iterator[np.ndarray]:
        for piece, _ in self.pieces(start_s, end_s):
            own_track = track if track < len(piece.source.audio_tracks) else 0
            yield from piece._sound(rate, channels, own_track)


def join(videos: Sequence[Video]) -> JoinedSource:
    """At the size of the largest and the rate of the fastest."""
    parts = tuple(part for video in videos for part in _flattened(video))
    check_part_count(parts)
    names = " + ".join(dict.fromkeys(part.name for part in parts))
    size = max((part.size for part in parts), key=lambda size: size[0] * size[1])
    duration, fps = sum(part.duration for part in parts), max(part.fps for part in parts)
    earlier = {
        source.key: replace(source, flattened=())
        for video in videos
        for source in (video.source, *video.source.earlier_joins)
        if isinstance(source, JoinedSource) and not video.edited
    }
    key = digest("joined", *parts, *earlier)
    return JoinedSource(key, names, duration, size, fps, parts, tuple(earlier.values()))


def shared_tags(videos: Sequence[Video]) -> ColourTags | None:
    tags = {video._colour_tags() for video in videos}
    return tags.pop() if len(tags) == 1 else None


def check_part_count(videos: Sequence[Video]) -> None:
    if sum(_leaf_count(video.source) for video in videos) > MAX_PARTS:
        raise VideoError(f"At most {MAX_PARTS} clips can be joined. Save some as one file first.")


def _flattened(video: Video) -> list[Video]:
    if isinstance(video.source, JoinedSource) and not video.edited:
        return [piece for piece, _ in video.source.pieces(video.start_s, video.end_s)]
    return [video]


def _leaf_count(source: Source) -> int:
    return sum(_leaf_count(excerpt.clip.source) for excerpt in source.excerpts()) or 1


def _room(part: Video, size: Size) -> int:
    return max(fitted(part.size, size))


def _placed(frames: Iterator[Frame], shift: float, size: Size) -> Iterator[Frame]:
    return (Frame(time_s + shift, letterbox(pixels, size)) for time_s, pixels in frames)
