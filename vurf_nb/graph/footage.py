"""The frames that a graph is asked about: of a video, a folder of images or a scenario."""

import math
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vurf_nb.graph.config import RATE_RANGE_HZ, Config
from vurf_nb.graph.fields import GraphError, listed, read_number
from vurf_nb.media.sources.images import ImageSource
from vurf_nb.media.sources.opening import DEFAULT_FPS
from vurf_nb.media.tracks import Box
from vurf_nb.media.video import Video
from vurf_nb.support.events import note
from vurf_nb.support.paths import expand

DEFAULT_RATE_HZ = 1.0
SCENARIO_FPS = 10.0
MAX_FRAMES = 100_000
CAMERA_FOLDER = Path("camera", "rgb_front")

_INTO_FRAME = 0.25  # Of a frame's length: clear of rounding in the file's timestamps.
_TOLERANCE_S = 1e-6


@dataclass(frozen=True)
class SampledFrame:
    """`number` and `time_s` count from the start of the source. `source_s` is where to read it."""

    number: int
    time_s: float
    source_s: float = field(repr=False)
    file: Path | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Footage:
    name: str
    video: Video
    frames: tuple[SampledFrame, ...]

    def number_at(self, time_s: float) -> int:
        return _number_at(time_s, self.video)

    def clip(self, frame: SampledFrame, before_s: float = 0.0) -> Video:
        """The frame and the seconds before it: a program never sees what comes later."""
        start_s = max(self.video.start_s, frame.source_s - before_s)
        return self.video.window(start_s, frame.source_s + _INTO_FRAME / self.video.fps)

    def share_of_frame(self, box: Box, frame: SampledFrame) -> Box:
        """A box in source pixels, as fractions of the frame that is shown."""
        left, top, right, bottom = self.video.region_at(frame.source_s)
        x0, x1 = (min(max((x - left) / (right - left), 0), 1) for x in box[::2])
        y0, y1 = (min(max((y - top) / (bottom - top), 0), 1) for y in box[1::2])
        return x0, y0, x1, y1


def open_source(source: Any, config: Config) -> tuple[str, Video]:
    """The scenario's name, and its frames as a video."""
    folder = expand(source) if isinstance(source, str | os.PathLike) else None
    if folder is None or not os.path.isdir(folder):  # noqa: PTH112 - never raises, as for a URL
        video = source if isinstance(source, Video) else Video(source)
        return _name_of(video), video
    if inside := sorted(path.parents[1].name for path in folder.glob(f"*/{CAMERA_FOLDER}")):
        raise GraphError(f"{source} holds scenarios. Choose one of them: {listed(inside)}.")
    if (folder / CAMERA_FOLDER).is_dir():
        folder /= CAMERA_FOLDER
    is_camera = folder.resolve().parent.name == CAMERA_FOLDER.parent.name
    video = Video(folder, fps=config.folder_fps or (SCENARIO_FPS if is_camera else None))
    return _name_of(video), video


def sample(
    video: Video, rate: Any, start: Any, end: Any, only: Collection[int] | None = None
) -> tuple[SampledFrame, ...]:
    """`start` and `end` are seconds into the clip. `only` keeps to the frames with those numbers.

    With no `rate`, a video gives a frame a second; a folder, or `only`, gives every frame.
    """
    rate_hz = None if rate is None else read_number(rate, "rate", *RATE_RANGE_HZ)
    start_s = video.start_s + (0 if start is None else _seconds(start, "start"))
    end_s = math.inf if end is None else video.start_s + _seconds(end, "end")
    known = _images(video)
    if known and video.fps == DEFAULT_FPS and (rate_hz or start or end):
        note(
            f"The images are taken to be {DEFAULT_FPS:g} a second. If they are not, set "
            "TASK_CONFIGS.FRAME_PER_SEC, or give Video(folder, fps=...)."
        )
    if only is not None:
        known = _having_truth(known, only, video)
    if known is None:
        frames = list(_at_rate(video, rate_hz or DEFAULT_RATE_HZ, start_s, end_s))
    else:
        within = [f for f in known if start_s <= f.time_s + _TOLERANCE_S < end_s]
        frames = list(_thinned(within, rate_hz)) if rate_hz else within
    if not frames:
        extent = (
            f"{known[0].time_s:g} to {known[-1].time_s:g}" if known else f"0 to {video.duration:g}"
        )
        until = "the end" if end is None else f"{end} s"
        raise GraphError(f"No frame lies from {start or 0} s to {until}. They lie at {extent} s.")
    _limit(len(frames))
    return tuple(frames)


def _seconds(value: Any, name: str) -> float:
    written = value.strip() if isinstance(value, str) else ""
    if clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):(\d{1,2}(?:\.\d+)?)", written):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3])
    return read_number(written.removesuffix("s") or value, f"{name}, in seconds,", 0, 1e8)


def _limit(count: float) -> None:
    if count > MAX_FRAMES:
        raise GraphError(
            f"That is {count:,.0f} frames, and the most is {MAX_FRAMES:,}. "
            "Lower the rate, or give a start and an end."
        )


def _name_of(video: Video) -> str:
    source = video.source
    if not isinstance(source, ImageSource) or source.name in source.names:
        return Path(source.name.removeprefix("sample:")).stem.strip(".") or "video"
    folder = Path(source.folder)
    is_camera = folder.parent.name == CAMERA_FOLDER.parent.name
    return (folder.parents[1].name if is_camera else source.name) or "frames"


def _images(video: Video) -> list[SampledFrame] | None:
    """A folder's frames. Files named by a number alone, as `00012.jpg`, keep that number."""
    source = video.source
    if not isinstance(source, ImageSource) or source.name in source.names:
        return None
    files = [Path(source.folder, name) for name in source.names]
    numbers = [int(file.stem) for file in files if file.stem.isdecimal() and len(file.stem) < 10]
    if len(set(numbers)) != len(files):
        numbers = list(range(len(files)))
    frames = (
        SampledFrame(number, number / video.fps, (place + _INTO_FRAME) / video.fps, file)
        for place, (number, file) in enumerate(zip(numbers, files, strict=True))
    )
    return [frame for frame in frames if video.start_s <= frame.source_s < video.end_s]


def _having_truth(
    images: list[SampledFrame] | None, numbers: Collection[int], video: Video
) -> list[SampledFrame]:
    if images is None:
        frames = (SampledFrame(n, n / video.fps, (n + _INTO_FRAME) / video.fps) for n in numbers)
        images = [frame for frame in frames if video.start_s <= frame.source_s < video.end_s]
    kept = [frame for frame in images if frame.number in numbers]
    if not kept:
        raise GraphError(f"The ground truth is for frames {listed(numbers)}; none has an image.")
    if missing := sorted(set(numbers) - {frame.number for frame in kept}):
        note(f"Frame {listed(missing)} has ground truth but no image, and is left out.")
    return kept


def _number_at(time_s: float, video: Video) -> int:
    return math.floor(time_s * video.fps + 0.5)


def _at_rate(video: Video, rate_hz: float, start_s: float, end_s: float) -> Iterator[SampledFrame]:
    rate_hz = min(rate_hz, video.fps)
    count = math.ceil((min(end_s, video.end_s) - start_s - _TOLERANCE_S) * rate_hz)
    _limit(count)
    last, final = None, math.ceil((video.end_s - _TOLERANCE_S) * video.fps) - 1
    for time_s in (start_s + step / rate_hz for step in range(count)):
        number = min(_number_at(time_s, video), final)
        source_s = (number + _INTO_FRAME) / video.fps
        if not video.start_s <= source_s < video.end_s:  # The clip holds only part of this frame.
            source_s = time_s
        if number != last:
            yield SampledFrame(last := number, round(time_s, 6), source_s)


def _thinned(frames: Sequence[SampledFrame], rate_hz: float) -> Iterator[SampledFrame]:
    """The first frame of each period."""
    last = -1
    for frame in frames:
        period = math.floor((frame.time_s - frames[0].time_s) * rate_hz + _TOLERANCE_S)
        if period > last:
            last = period
            yield frame
