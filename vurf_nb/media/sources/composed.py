"""A clip at another speed, and two clips side by side, each as a new source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from vurf_nb.media.decoding.layout import AudioTrack
from vurf_nb.media.editing.planes import black_planes
from vurf_nb.media.editing.sound import exactly, mixed, stretched
from vurf_nb.media.frames import (
    TIME_SLACK_S,
    ColourTags,
    Frame,
    Planes,
    Size,
    check_size,
    resize,
    scaled,
)
from vurf_nb.media.sources.base import Excerpt, Source
from vurf_nb.media.sources.joined import check_part_count, shared_tags
from vurf_nb.media.video import Video
from vurf_nb.support.codec import digest, storable

_INTO_FRAME = 0.3  # Of a frame's length, so that rounded timestamps neither repeat nor skip one.


@dataclass(frozen=True)
class _EvenSource(Source):
    """Has frames at a constant rate, which it takes from the clips that it is made of."""

    def pictures(self, times_s: np.ndarray, size: Size, slack_s: float) -> Iterator[np.ndarray]:
        raise NotImplementedError

    def planes(self, times_s: np.ndarray) -> Iterator[Planes]:
        raise NotImplementedError

    def frame_times_s(self) -> np.ndarray:
        return np.arange(max(1, round(self.duration * self.fps))) / self.fps

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        starts = self._starts(times_s)
        return map(Frame, starts.tolist(), self.pictures(starts, size, slack_s))

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        return self.read(self._times_between(start_s, end_s).tolist(), size)

    def read_planes(self, times_s: Sequence[float]) -> Iterator[Planes]:
        return self.planes(self._starts(times_s))

    def play_planes(self, start_s: float, end_s: float) -> Iterator[tuple[float, Planes]]:
        times_s = self._times_between(start_s, end_s)
        return zip(times_s.tolist(), self.planes(times_s), strict=False)

    def _starts(self, times_s: Sequence[float]) -> np.ndarray:
        starts = self.frame_times_s()
        return starts[np.searchsorted(starts, np.add(times_s, TIME_SLACK_S), "right") - 1]

    def _times_between(self, start_s: float, end_s: float) -> np.ndarray:
        """The times of the frames on show from the start up to the end."""
        starts, first = self.frame_times_s(), self.frame_number(start_s)
        return starts[first : max(first + 1, int(np.searchsorted(starts, end_s - TIME_SLACK_S)))]


@storable
@dataclass(frozen=True)
class RetimedSource(_EvenSource):
    clip: Video
    speed: float

    @property
    def files(self) -> tuple[Path, ...]:
        return self.clip.files

    @property
    def audio_tracks(self) -> tuple[AudioTrack, ...]:
        return self.clip._audio_tracks

    def excerpts(self) -> Iterator[Excerpt]:
        yield Excerpt(self.clip, 0.0, (0, 0, *self.size), self.speed)

    def pictures(self, times_s: np.ndarray, size: Size, slack_s: float) -> Iterator[np.ndarray]:
        return _pictures(self.clip, times_s * self.speed, size, slack_s * self.speed)

    def colour_tags(self, start_s: float, end_s: float) -> ColourTags | None:
        return self.clip._colour_tags()

    def planes(self, times_s: np.ndarray) -> Iterator[Planes]:
        return self.clip._read_planes(_inner_times(self.clip, times_s * self.speed))

    def sound(
        self, start_s: float, end_s: float, rate: int, channels: int, track: int = 0
    ) -> Iterator[np.ndarray]:
        part = self.clip.trim(start_s * self.speed, end_s * self.speed)
        blocks = stretched(part._sound(rate, channels, track), self.speed, rate, channels)
        return exactly(blocks, round((end_s - start_s) * rate), channels)


@storable
@dataclass(frozen=True)
class StackedSource(_EvenSource):
    """The place of a clip that has ended is black."""

    parts: tuple[Video, ...]

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file for part in self.parts for file in part.files))

    @property
    def audio_tracks(self) -> tuple[AudioTrack, ...]:
        firsts = [part._audio_tracks[0] for part in self.parts if part._audio_tracks]
        return (max(firsts, key=lambda track: track.channels),) if firsts else ()

    def excerpts(self) -> Iterator[Excerpt]:
        edges = self._edges(self.size[0])
        for part, left, right in zip(self.parts, edges, edges[1:], strict=False):
            yield Excerpt(part, 0.0, (left, 0, right, self.size[1]))

    def pictures(self, times_s: np.ndarray, size: Size, slack_s: float) -> Iterator[np.ndarray]:
        columns = []
        for part, width in zip(self.parts, np.diff(self._edges(size[0])).tolist(), strict=True):
            playing = times_s[(times_s < part.duration - TIME_SLACK_S) & (width > 0)]
            black = [np.zeros((size[1], width, 3), np.uint8)] * (len(times_s) - len(playing))
            columns.append(chain(_pictures(part, playing, (width, size[1]), slack_s), black))
        return map(np.hstack, zip(*columns, strict=True))

    def colour_tags(self, start_s: float, end_s: float) -> ColourTags | None:
        is_level = all(part.size[1] == self.size[1] for part in self.parts)
        return shared_tags(self.parts) if is_level else None

    def planes(self, times_s: np.ndarray) -> Iterator[Planes]:
        columns = []
        for part in self.parts:
            playing = times_s[times_s < part.duration - TIME_SLACK_S]
            black = repeat(black_planes(part.size), len(times_s) - len(playing))
            columns.append(chain(part._read_planes(_inner_times(part, playing)), black))
        for row in zip(*columns, strict=True):
            yield tuple(map(np.hstack, zip(*row, strict=True)))

    def sound(
        self, start_s: float, end_s: float, rate: int, channels: int, track: int = 0
    ) -> Iterator[np.ndarray]:
        samples = round((end_s - start_s) * rate)
        audible = [part for part in self.parts if part._audio_tracks]
        playing = [
            part.trim(start_s, end_s)._sound(rate, channels)
            for part in audible
            if part.duration - start_s > TIME_SLACK_S
        ]
        return mixed(playing, 1 / max(1, len(audible)), samples, channels)

    def _edges(self, width: int) -> list[int]:
        edges = np.cumsum([0, *(part.size[0] / part.size[1] for part in self.parts)])
        return np.rint(edges * width / edges[-1]).astype(int).tolist()


def retime(video: Video, speed: float) -> RetimedSource:
    """A faster clip keeps its frame rate and drops frames. A slower one keeps every frame."""
    key, fps = digest("retimed", video, float(speed)), video.fps * min(1, speed)
    name = f"{video.name} at {speed:g}x"
    return RetimedSource(key, name, video.duration / speed, video.size, fps, video, speed)


def stack(videos: Sequence[Video]) -> StackedSource:
    """At the height of the tallest, the rate of the fastest and the length of the longest."""
    check_part_count(videos)
    height, name = max(video.size[1] for video in videos), " | ".join(v.name for v in videos)
    size = sum(scaled(video.size, height / video.size[1])[0] for video in videos), height
    check_size(size, name)
    duration, fps = max(video.duration for video in videos), max(video.fps for video in videos)
    return StackedSource(digest("stacked", *videos), name, duration, size, fps, tuple(videos))


def _inner_times(clip: Video, clip_times_s: np.ndarray) -> list[float]:
    """The source times at which to read `clip`."""
    return (clip.start_s + clip_times_s + _INTO_FRAME / clip.fps).tolist()


def _pictures(
    clip: Video, clip_times_s: np.ndarray, size: Size, slack_s: float
) -> Iterator[np.ndarray]:
    frames = clip._read(_inner_times(clip, clip_times_s), max(size), slack_s)
    return (resize(frame.pixels, size) for frame in frames)
