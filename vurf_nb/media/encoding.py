"""Frames and sound to an H.264 MP4, a little at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from vurf_nb.media.frames import Frame, Size, size_of

_CLOCK = 90_000
# BT.601's matrix, and a tag that says so: readers that ignore tags assume the same one.
_MATRIX_BT601, _BT709, _LIMITED_RANGE = 6, 1, 1


@dataclass(frozen=True)
class Picture:
    """Frames timed from 0. `options` are x264's."""

    frames: Iterable[Frame]
    size: Size
    fps: float
    duration: float
    options: dict[str, str]


@dataclass(frozen=True)
class Sound:
    """Blocks of channels x samples."""

    blocks: Iterator[np.ndarray]
    rate: int
    channels: int
    codec: str
    bits_per_s: int


def even(size: Size) -> Size:
    """H.264 as browsers play it needs even sides."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def write_mp4(path: str, picture: Picture, sound: Sound | None) -> None:
    with av.open(f"file:{path}", "w", "mp4", options={"movflags": "+faststart"}) as container:
        video = _VideoTrack(container, picture)
        audio = _AudioTrack(container, sound) if sound else None
        for frame in picture.frames:
            video.add(frame)
            if audio:
                audio.catch_up(frame.time_s)
        video.finish()
        if audio:
            audio.finish()


class _VideoTrack:
    def __init__(self, container: Any, picture: Picture) -> None:
        rate = Fraction(picture.fps).limit_denominator(1001) or Fraction(1, 1001)
        self._stream = container.add_stream("libx264", rate, options=dict(picture.options))
        codec = self._stream.codec_context
        codec.width, codec.height = self._size = even(picture.size)
        codec.pix_fmt, codec.time_base, codec.thread_type = "yuv420p", Fraction(1, _CLOCK), "FRAME"
        codec.colorspace, codec.color_range = _MATRIX_BT601, _LIMITED_RANGE
        codec.color_primaries = codec.color_trc = _BT709
        self._container, self._converter = container, VideoReformatter()
        self._end, self._last = round(picture.duration * _CLOCK), -1
        self._ends: dict[int, int] = {}

    def add(self, frame: Frame) -> None:
        tick = round(frame.time_s * _CLOCK) if self._last >= 0 else 0
        if tick <= self._last:
            return
        self._ends[self._last], self._last = tick, tick
        picture = self._converted(frame.pixels)
        picture.pts, picture.time_base = tick, Fraction(1, _CLOCK)
        self._write(picture)

    def finish(self) -> None:
        self._write(None)

    def _converted(self, pixels: np.ndarray) -> Any:
        spare_x, spare_y = np.subtract(self._size, size_of(pixels))
        if spare_x or spare_y:
            pixels = np.pad(pixels, [(0, spare_y), (0, spare_x), (0, 0)], "edge")
        rgb = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), "rgb24")
        return self._converter.reformat(
            rgb,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU601,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )

    def _write(self, picture: Any) -> None:
        for packet in self._stream.encode(picture):
            # Without its length, the last frame would be cut from the file's duration.
            packet.duration = max(1, self._ends.pop(packet.pts, self._end) - packet.pts)
            self._container.mux(packet)


class _AudioTrack:
    def __init__(self, container: Any, sound: Sound) -> None:
        self._layout = ("mono", "stereo")[sound.channels - 1]
        self._stream = container.add_stream(sound.codec, sound.rate, layout=self._layout)
        self._stream.bit_rate = sound.bits_per_s
        self._container, self._sound, self._samples = container, sound, 0

    def catch_up(self, time_s: float) -> None:
        while self._samples < time_s * self._sound.rate:
            if (block := next(self._sound.blocks, None)) is None:
                return
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", self._layout)
            frame.pts, frame.sample_rate = self._samples, self._sound.rate
            frame.time_base = Fraction(1, self._sound.rate)
            self._samples += block.shape[1]
            self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self.catch_up(float("inf"))
        self._container.mux(self._stream.encode(None))
