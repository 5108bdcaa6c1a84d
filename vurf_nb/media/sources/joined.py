"""Clips one after another, as a new source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.frames import TIME_SLACK_S, Frame, Size, fitted, letterbox
from vurf_nb.media.sources.base import Source
from vurf_nb.support.codec import digest, storable

if TYPE_CHECKING:
    from vurf_nb.media.video import Video

MAX_PARTS = 256


@storable
@dataclass(frozen=True)
class JoinedSource(Source):
    parts: tuple["Video", ...]

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file for part in self.parts for file in part.files))

    @property
    def audio_channels(self) -> int:
        return max(part.source.audio_channels for part in self.parts)

    def pieces(self, start_s: float, end_s: float) -> Iterator[tuple["Video", float]]:
        """What each part gives to the range, and the shift from its source time to ours."""
        begins = 0.0
        for part in self.parts:
            shift = begins - part.start_s
            if min(end_s, begins + part.duration) - max(start_s, begins) > TIME_SLACK_S:
                yield part.window(start_s - shift, end_s - shift), shift
            begins += part.duration

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        begins = np.cumsum([0, *(part.duration for part in self.parts[:-1])])
        owners = np.searchsorted(begins, np.add(times_s, TIME_SLACK_S), "right") - 1
        for number in np.unique(owners):
            part = self.parts[number]
            shift = float(begins[number]) - part.start_s
            own_times = (np.asarray(times_s)[owners == number] - shift).tolist()
            yield from _placed(part._read(own_times, _room(part, size), slack_s), shift, size)

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        for piece, shift in self.pieces(start_s, end_s):
            yield from _placed(piece._play(_room(piece, size)), shift, size)

    def sound(self, start_s: float, end_s: float, rate: int, channels: int) -> Iterator[np.ndarray]:
        for piece, _ in self.pieces(start_s, end_s):
            yield from piece.source.sound(piece.start_s, piece.end_s, rate, channels)


def join(videos: Sequence["Video"]) -> JoinedSource:
    """At the size of the largest and the rate of the fastest."""
    if sum(map(_part_count, videos)) > MAX_PARTS:
        raise VideoError(f"At most {MAX_PARTS} clips can be joined. Save some as one file first.")
    parts = tuple(part for video in videos for part in _flattened(video))
    names = " + ".join(dict.fromkeys(part.name for part in parts))
    size = max((part.size for part in parts), key=lambda size: size[0] * size[1])
    duration, fps = sum(part.duration for part in parts), max(part.fps for part in parts)
    return JoinedSource(digest("joined", *parts), names, duration, size, fps, parts)


def _flattened(video: "Video") -> list["Video"]:
    if isinstance(video.source, JoinedSource) and not video.edited:
        return [piece for piece, _ in video.source.pieces(video.start_s, video.end_s)]
    return [video]


def _part_count(video: "Video") -> int:
    source = video.source
    return sum(map(_part_count, source.parts)) if isinstance(source, JoinedSource) else 1


def _room(part: "Video", size: Size) -> int:
    return max(fitted(part.size, size))


def _placed(frames: Iterator[Frame], shift: float, size: Size) -> Iterator[Frame]:
    return (Frame(time_s + shift, letterbox(pixels, size)) for time_s, pixels in frames)
