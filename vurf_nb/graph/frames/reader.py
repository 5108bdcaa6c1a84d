"""The pixels of sampled frames, decoded once and only when a question needs them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vurf_nb.graph.frames.footage import Footage
from vurf_nb.media.frames import Box

_MARGIN = 0.15  # Of a box's longer side, so that a close-up shows what the object stands on.


class FrameReader:
    """Reads on through the video while frames are asked for in order, and keeps the latest."""

    def __init__(self, footage: Footage, max_side: int, keep: int) -> None:
        self._footage, self._max_side, self._keep = footage, max_side, keep
        self._held: dict[int, np.ndarray] = {}
        self._stream: Iterator[Any] = iter(())
        self._next_index = -1

    def __getitem__(self, index: int) -> np.ndarray:
        if index not in self._held:
            if index != self._next_index:
                self.close()
                times_s = [frame.source_s for frame in self._footage.frames[index:]]
                self._stream = self._footage.video.frames(times_s, max_side=self._max_side)
            self._held[index], self._next_index = next(self._stream).pixels, index + 1
            if len(self._held) > self._keep:
                del self._held[next(iter(self._held))]
        return self._held[index]

    def close(self) -> None:
        self._stream, self._next_index = iter(()), -1  # Dropping the generator closes its file.


def close_up(pixels: np.ndarray, box: Box) -> np.ndarray:
    """A square round `box`, which is in fractions of the frame: models stretch other shapes."""
    height, width = pixels.shape[:2]
    left, top, right, bottom = box[0] * width, box[1] * height, box[2] * width, box[3] * height
    half = max(right - left, bottom - top, 16) * (0.5 + _MARGIN)
    x, y = (left + right) / 2, (top + bottom) / 2
    rows = slice(max(0, int(y - half)), int(y + half))
    columns = slice(max(0, int(x - half)), int(x + half))
    return np.ascontiguousarray(pixels[rows, columns])
