"""A video: one source, a range of it, and edits held as data."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media import frame_cache, time_grid
from vurf_nb.media.backdrop import Backdrop
from vurf_nb.media.crop import Crop
from vurf_nb.media.edits import Edits
from vurf_nb.media.frames import TIME_SLACK_S, Frame, Size, limited
from vurf_nb.media.interval import Interval
from vurf_nb.media.placement import locate
from vurf_nb.media.sources.base import Source
from vurf_nb.media.sources.opening import open_source, refuse_fps
from vurf_nb.media.sources.twins import remember, twins
from vurf_nb.media.tracks import Box
from vurf_nb.support.codec import digest, storable

_LAST_MOMENT_S = 0.001


@storable
class Video:
    """A file, URL, image, folder of frames, `sample:NAME`, array or `decord.VideoReader`.

    `fps` is the rate of images and arrays, 25 unless given. A video never changes, and decodes
    only the frames asked of it. *Clip time* starts at 0 with this clip; *source time* starts at 0
    with the source, however it was trimmed.
    """

    source: Source
    start_s: float
    end_s: float
    _edits: Edits

    def __init__(self, source: Any, fps: float | None = None) -> None:
        if isinstance(source, Video):
            refuse_fps(fps)
            vars(self).update(vars(source))
            return
        opened = source if isinstance(source, Source) else remember(open_source(source, fps))
        vars(self).update(source=opened, start_s=0.0, end_s=opened.duration, _edits=Edits())

    @property
    def duration(self) -> float:
        return self.end_s - self.start_s

    @property
    def size(self) -> Size:
        """Width and height, as displayed."""
        return self._edits.size(self.source.size)

    @property
    def fps(self) -> float:
        """The mean, where the rate varies."""
        return self.source.fps

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def files(self) -> tuple[Path, ...]:
        return self.source.files

    @property
    def edited(self) -> bool:
        """Whether frames differ from the source's. Trimming does not count."""
        return bool(self._edits)

    @property
    def original(self) -> "Video":
        return Video(self.source)

    @cached_property
    def key(self) -> str:
        """Equal for videos with the same content, range and edits."""
        return digest(self.source, round(self.start_s, 6), round(self.end_s, 6), self._edits)

    def frame_at(self, seconds: float) -> np.ndarray:
        """The frame on show at a clip time, as height x width x RGB, uint8."""
        if not -TIME_SLACK_S <= _number(seconds) <= self.duration + TIME_SLACK_S:
            raise VideoError(f"{seconds} s is outside {self.name}: 0 to {self.duration:.3f} s.")
        (frame,) = self.frames([self.start_s + seconds])
        return frame.pixels

    def frames(self, times_s: Iterable[float], max_side: int | None = None) -> Iterator[Frame]:
        """A frame for each of the ascending source times, in one pass."""
        times = [_number(time_s) for time_s in times_s]
        if times != sorted(times):
            raise VideoError("The times of frames must be in ascending order.")
        look = self.source.key, self._edits.key, limited(self.size, max_side)
        keys = [(*look, self._inside(time_s)) for time_s in times]
        kept = [frame_cache.get(key) for key in keys]
        missing = [time_s for time_s, pixels in zip(times, kept, strict=True) if pixels is None]
        decoded = self._read(missing, max_side)
        for time_s, key, pixels in zip(times, keys, kept, strict=True):
            if pixels is None:
                frame_cache.put(key, fresh := next(decoded).pixels)
            yield Frame(time_s, fresh if pixels is None else pixels.copy())

    def sample_times(self, count: int) -> list[float]:
        """From about half of `count` to `count` source times, on a grid that all trims share."""
        if count < 1:
            raise VideoError(f"Ask for at least one frame, not {count}.")
        return time_grid.nested(self.start_s, self.end_s, count, 1 / self.fps)

    def grid_times(self, step_s: float) -> list[float]:
        """The source times that are multiples of `step_s`; failing any, the middle."""
        if _number(step_s) <= 0:
            raise VideoError(f"The step must be above 0 s, not {step_s}.")
        return time_grid.multiples(self.start_s, self.end_s, step_s)

    def trim(self, start_s: float = 0, end_s: float | None = None) -> "Video":
        """The part between two clip times."""
        end_s = self.duration if end_s is None else end_s
        return self.window(self.start_s + _number(start_s), self.start_s + _number(end_s))

    def window(self, start_s: float, end_s: float) -> "Video":
        """The part between two source times."""
        start, end = max(self.start_s, _number(start_s)), min(self.end_s, _number(end_s))
        if end - start < TIME_SLACK_S:
            raise VideoError(
                f"Nothing of {self.name} lies from {start_s - self.start_s:.2f} s to "
                f"{end_s - self.start_s:.2f} s. The clip runs from 0 to {self.duration:.2f} s."
            )
        return self._with(start, end, self._edits)

    def locate(self, interval: Interval) -> tuple[float, float]:
        """The interval's start and end in this video's source time."""
        return locate(interval, self.source)

    def region_at(self, time_s: float) -> Box:
        """The source pixels that the frame at a source time shows."""
        return self._edits.region_at(time_s, self.source.size)

    def save(self, path: str | Path) -> Path:
        """Write an H.264 MP4 at full size and rate, with its sound."""
        from vurf_nb.media.saving import save

        return save(self, path)

    def to_data(self) -> dict[str, Any]:
        span = {"start_s": self.start_s, "end_s": self.end_s}
        return {"source": self.source, **span, "edits": self._edits}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Video":
        if not (isinstance(data["source"], Source) and isinstance(data["edits"], Edits)):
            raise TypeError("not a video")
        video = cls(twins(data["source"])[-1])
        return video._with(float(data["start_s"]), float(data["end_s"]), data["edits"])

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Video never changes. Its methods give new ones.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Video) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        span = f"{self.start_s:.1f} s to {self.end_s:.1f} s"
        return ", ".join([self.name, span, "{}x{}".format(*self.size), *self._edits.words()])

    def __repr__(self) -> str:
        return f"<Video {self}>"

    # The rest is for this package's own modules, and is not promised to users.

    def _cropped(self, crop: Crop) -> "Video":
        return self._with(self.start_s, self.end_s, replace(self._edits, crop=crop))

    def _with_backdrop(self, backdrop: Backdrop) -> "Video":
        edits = replace(self._edits, backdrops=(*self._edits.backdrops, backdrop))
        return self._with(self.start_s, self.end_s, edits)

    def _with(self, start_s: float, end_s: float, edits: Edits) -> "Video":
        video = Video(self.source)
        vars(video).update(start_s=start_s, end_s=end_s, _edits=edits)
        return video

    def _read(
        self, times_s: Sequence[float], max_side: int | None, slack_s: float = 0
    ) -> Iterator[Frame]:
        """As `Source.read`, with the edits."""
        times = [self._inside(time_s) for time_s in times_s]
        needed = self._edits.source_size(self.source.size, max_side)
        yield from self._shown(self.source.read(times, needed, slack_s), max_side)

    def _play(self, max_side: int | None = None) -> Iterator[Frame]:
        """Every frame, with the edits."""
        needed = self._edits.source_size(self.source.size, max_side)
        return self._shown(self.source.play(self.start_s, self.end_s, needed), max_side)

    def _shown(self, frames: Iterator[Frame], max_side: int | None) -> Iterator[Frame]:
        for frame in frames:
            time_s = max(frame.time_s, self.start_s)
            yield Frame(time_s, self._edits.apply(frame.pixels, time_s, self.source.size, max_side))

    def _inside(self, time_s: float) -> float:
        # The range is half-open, so its end means the last frame and not the one after.
        return max(self.start_s, min(time_s, self.end_s - _LAST_MOMENT_S))


def _number(seconds: Any) -> float:
    if not isinstance(seconds, Real) or math.isnan(seconds):
        raise VideoError(f"A time must be a number of seconds, not {seconds!r}.")
    return float(seconds)
