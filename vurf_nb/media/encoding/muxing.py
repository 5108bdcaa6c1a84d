"""Encodes frames and sound as an MP4 or a WebM, a little at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from vurf_nb.media.decoding.planes import planes_of
from vurf_nb.media.frames import ColourTags, Planes, Size, size_of

_CLOCK = 90_000
# BT.601's matrix, and a tag that says so: readers that ignore tags assume the same one.
_OUR_TAGS, _LIMITED_RANGE = ColourTags(matrix=6, primaries=1, transfer=1), 1
# The default coder of the FFmpeg in PyAV 19 never returns from some sounds, such as beeps.
AAC_OPTIONS = {"aac_coder": "twoloop"}


@dataclass(frozen=True)
class Picture:
    """Frames timed from 0: RGB or, if there are `tags`, planes. `options` are the codec's."""

    frames: Iterable[tuple[float, Any]]
    size: Size
    fps: float
    duration: float
    options: dict[str, str]
    codec: str = "libx264"
    tags: ColourTags | None = None


@dataclass(frozen=True)
class Sound:
    """Blocks of channels x samples."""

    blocks: Iterator[np.ndarray]
    rate: int
    channels: int
    codec: str
    bits_per_s: int
    language: str = ""


def even(size: Size) -> Size:
    """H.264 as browsers play it needs even sides."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def write_video(path: str, picture: Picture, sounds: Iterable[Sound], kind: str = "mp4") -> None:
    """Players choose the first of the `sounds`."""
    options = {"movflags": "+faststart"} if kind == "mp4" else {}
    with av.open(f"file:{path}", "w", kind, options=options) as container:
        video = _VideoTrack(container, picture)
        tracks = [_AudioTrack(container, sound) for sound in sounds]
        for time_s, frame in picture.frames:
            video.add(time_s, frame)
            for audio in tracks:
                audio.catch_up(time_s)
        video.finish()
        for audio in tracks:
            audio.finish()


class _VideoTrack:
    def __init__(self, container: Any, picture: Picture) -> None:
        rate = Fraction(picture.fps).limit_denominator(1001) or Fraction(1, 1001)
        self._stream = container.add_stream(picture.codec, rate, options=dict(picture.options))
        codec = self._stream.codec_context
        codec.width, codec.height = self._size = even(picture.size)
        codec.pix_fmt, codec.time_base, codec.thread_type = "yuv420p", Fraction(1, _CLOCK), "FRAME"
        codec.colorspace, codec.color_primaries, codec.color_trc = picture.tags or _OUR_TAGS
        codec.color_range = _LIMITED_RANGE
        self._container, self._converter = container, VideoReformatter()
        self._end, self._last = round(picture.duration * _CLOCK), -1
        self._ends: dict[int, int] = {}

    def add(self, time_s: float, frame: np.ndarray | Planes) -> None:
        tick = round(time_s * _CLOCK) if self._last >= 0 else 0
        if tick <= self._last:
            return
        self._ends[self._last], self._last = tick, tick
        picture = self._copied(frame) if isinstance(frame, tuple) else self._converted(frame)
        picture.pts, picture.time_base = tick, Fraction(1, _CLOCK)
        self._write(picture)

    def finish(self) -> None:
        self._write(None)

    def _copied(self, planes: Planes) -> Any:
        picture = av.VideoFrame(*self._size, "yuv420p")
        for target, plane in zip(planes_of(picture), planes, strict=True):
            target[:] = plane
        return picture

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
        options = dict(AAC_OPTIONS) if sound.codec == "aac" else {}
        self._stream = container.add_stream(sound.codec, sound.rate, options, layout=self._layout)
        self._stream.codec_context.bit_rate = sound.bits_per_s
        self._stream.metadata["language"] = sound.language or "und"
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
