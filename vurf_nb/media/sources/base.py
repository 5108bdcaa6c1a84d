"""The base class of sources: what a video reads its frames, sound and subtitles from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from vurf_nb.media.decoding.layout import AudioTrack
from vurf_nb.media.frames import TIME_SLACK_S, Box, ColourTags, Frame, Planes, Size
from vurf_nb.media.values.transcript import Cue


@dataclass(frozen=True)
class Source:
    """`key` stands for the content. Time starts at 0, and `size` is upright and as displayed.

    A source is plain data: making or restoring one touches no file.
    """

    key: str
    name: str
    duration: float
    size: Size
    fps: float

    @property
    def files(self) -> tuple[Path, ...]:
        return ()

    @property
    def audio_tracks(self) -> tuple[AudioTrack, ...]:
        """The first is the one to listen to."""
        return ()

    @property
    def audio_channels(self) -> int:
        return self.audio_tracks[0].channels if self.audio_tracks else 0

    @property
    def precision_s(self) -> float:
        """How far rounding may have moved the time of a frame."""
        return 0.0

    def excerpts(self) -> Iterator["Excerpt"]:
        """The parts of other sources that this one is made of."""
        return iter(())

    @property
    def earlier_joins(self) -> tuple["Source", ...]:
        """Joined sources that were taken apart to make this one. Events may name them."""
        return ()

    def frame_times_s(self) -> np.ndarray:
        """When each frame first shows, in ascending order."""
        return np.arange(round(self.duration * self.fps)) / self.fps

    def frame_number(self, time_s: float) -> int:
        """The number of the frame on show at a time."""
        after = np.searchsorted(self.frame_times_s(), time_s + TIME_SLACK_S, "right")
        return max(0, int(after) - 1)

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        """The frame on show at each ascending time, with the time at which it first shows.

        A frame up to `slack_s` earlier will do, where that is quicker to reach.
        """
        raise NotImplementedError

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        """Every frame on show from the start up to the end."""
        raise NotImplementedError

    def colour_tags(self, start_s: float, end_s: float) -> ColourTags | None:
        """Those of the range, if it can be had as planes with no conversion."""
        return None

    def read_planes(self, times_s: Sequence[float]) -> Iterator[Planes]:
        raise NotImplementedError

    def play_planes(self, start_s: float, end_s: float) -> Iterator[tuple[float, Planes]]:
        raise NotImplementedError

    def sound(
        self, start_s: float, end_s: float, rate: int, channels: int, track: int = 0
    ) -> Iterator[np.ndarray]:
        """Blocks of channels x samples, float32, that fill the range exactly."""
        return silence(round((end_s - start_s) * rate), channels)

    def subtitles(self) -> list[Cue]:
        return []


class Clip(Protocol):
    """What an excerpt needs of a `Video`."""

    source: Source
    start_s: float
    end_s: float

    def region_at(self, time_s: float) -> Box: ...


class Excerpt(NamedTuple):
    """`clip` within another source, where it begins at `begins_s` and fills `box`."""

    clip: Clip
    begins_s: float
    box: Box
    speed: float = 1.0


@dataclass(frozen=True)
class NumberedSource(Source):
    """A source that can fetch any frame by its number."""

    def pixels(self, number: int, size: Size) -> np.ndarray:
        raise NotImplementedError

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        starts = self.frame_times_s()
        for number in np.searchsorted(starts, np.add(times_s, TIME_SLACK_S), "right") - 1:
            yield Frame(float(starts[number]), self.pixels(int(number), size))

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        starts = self.frame_times_s()
        later = starts[(starts > start_s + TIME_SLACK_S) & (starts < end_s - TIME_SLACK_S)]
        return self.read([start_s, *later], size)


def silence(samples: int, channels: int) -> Iterator[np.ndarray]:
    block = 1 << 14
    for done in range(0, samples, block):
        yield np.zeros((channels, min(block, samples - done)), np.float32)
