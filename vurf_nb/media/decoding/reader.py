"""A file's frames as upright RGB, at the size asked for."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from av.video.reformatter import VideoReformatter

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.decoder import Decoder
from vurf_nb.media.decoding.hdr import hdr_transfer, tone_map
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.frames import TIME_SLACK_S, Frame, Size
from vurf_nb.support.events import note


def read(
    path: Path, layout: Layout, times_s: Sequence[float], size: Size, slack_s: float
) -> Iterator[Frame]:
    with closing(_Reader(path, layout, size)) as reader:
        for time_s in times_s:
            yield reader.convert(reader.decoded_at(time_s, slack_s))


def play(path: Path, layout: Layout, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
    with closing(_Reader(path, layout, size)) as reader:
        yield reader.convert(reader.decoded_at(start_s))
        while decoded := reader.decoder.next_frame():
            if reader.time_of(decoded) >= end_s - TIME_SLACK_S:
                break
            yield reader.convert(decoded)


class _Reader:
    def __init__(self, path: Path, layout: Layout, size: Size) -> None:
        self.decoder = Decoder(path, layout.stream)
        self._name, self._layout, self._scaler = path.name, layout, VideoReformatter()
        self._coded_size = size[::-1] if layout.transpose else size

    def close(self) -> None:
        self.decoder.close()
        if self.decoder.damaged and not self._layout.cut_off:
            note(f"Parts of {self._name} are damaged. The nearest frames that decode are used.")

    def decoded_at(self, time_s: float, slack_s: float = 0) -> Any:
        tick_s = self.decoder.tick_s
        # Matroska rounds times to milliseconds, so a frame due at 2/30 s is stamped 0.067.
        rounding_s = TIME_SLACK_S + (tick_s / 2 if tick_s <= 0.001 else 0)
        tick = math.floor((self._layout.origin_s + time_s + rounding_s) / tick_s)
        decoded = self.decoder.frame_at(tick, round(slack_s / tick_s))
        if decoded is None:
            raise VideoError(f"{self._name} is damaged: no frame decodes from {time_s:.1f} s on.")
        return decoded

    def time_of(self, decoded: Any) -> float:
        return decoded.pts * self.decoder.tick_s - self._layout.origin_s

    def convert(self, decoded: Any) -> Frame:
        hdr = hdr_transfer(decoded)
        # Scaling on one thread leaves the others to the decoder.
        pixels = self._scaler.reformat(
            decoded, *self._coded_size, "rgb48le" if hdr else "rgb24", threads=1
        ).to_ndarray()
        if hdr:
            pixels = tone_map(pixels, hdr)
        elif decoded.format.name == "rgb24":  # It may be the decoder's own buffer.
            pixels = pixels.copy()
        return Frame(self.time_of(decoded), _upright(pixels, self._layout))


def _upright(pixels: np.ndarray, layout: Layout) -> np.ndarray:
    if not (layout.transpose or layout.flip_x or layout.flip_y):
        return np.ascontiguousarray(pixels)
    import cv2

    if layout.transpose:
        pixels = cv2.transpose(pixels)
    if layout.flip_x:
        pixels = cv2.flip(pixels, 1)
    return cv2.flip(pixels, 0) if layout.flip_y else pixels
