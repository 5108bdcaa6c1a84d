"""What every source offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vurf_nb.media.frames import TIME_SLACK_S, Frame, Size
from vurf_nb.media.transcript import Cue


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
    def audio_channels(self) -> int:
        return 0

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        """The frame on show at each ascending time, with the time at which it first shows.

        A frame up to `slack_s` earlier will do, where that is quicker to reach.
        """
        raise NotImplementedError

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        """Every frame on show from the start up to the end."""
        raise NotImplementedError

    def sound(self, start_s: float, end_s: float, rate: int, channels: int) -> Iterator[np.ndarray]:
        """Blocks of channels x samples, float32, that fill the range exactly."""
        return silence(round((end_s - start_s) * rate), channels)

    def subtitles(self) -> list[Cue]:
        return []


@dataclass(frozen=True)
class NumberedSource(Source):
    """A source that can fetch any frame by its number."""

    def starts_s(self) -> np.ndarray:
        return np.arange(round(self.duration * self.fps)) / self.fps

    def pixels(self, number: int, size: Size) -> np.ndarray:
        raise NotImplementedError

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        starts = self.starts_s()
        for number in np.searchsorted(starts, np.add(times_s, TIME_SLACK_S), "right") - 1:
            yield Frame(float(starts[number]), self.pixels(int(number), size))

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        starts = self.starts_s()
        later = starts[(starts > start_s + TIME_SLACK_S) & (starts < end_s - TIME_SLACK_S)]
        return self.read([start_s, *later], size)


def silence(samples: int, channels: int) -> Iterator[np.ndarray]:
    block = 1 << 14
    for done in range(0, samples, block):
        yield np.zeros((channels, min(block, samples - done)), np.float32)
