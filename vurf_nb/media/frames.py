"""Frames, sizes and boxes, and the helpers that resize a frame."""

from typing import NamedTuple

import numpy as np

from vurf_nb.errors import VideoError

Size = tuple[int, int]
"""Width, height."""
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Planes = tuple[np.ndarray, ...]
"""Y, U and V, of a frame in 4:2:0."""

DEFAULT_FPS = 25.0
"""For frames that come with no times. FFmpeg assumes the same."""
MAX_PIXELS = 8192 * 8192
TIME_SLACK_S = 1e-6
"""Times this close are one time: 0.1 + 0.2 must find the frame that starts at 0.3."""


class Frame(NamedTuple):
    """`pixels` is height x width x RGB, uint8."""

    time_s: float
    pixels: np.ndarray


class ColourTags(NamedTuple):
    """FFmpeg's numbers."""

    matrix: int
    primaries: int
    transfer: int


def size_of(pixels: np.ndarray) -> Size:
    return pixels.shape[1], pixels.shape[0]


def scaled(size: Size, factor: float) -> Size:
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def limited(size: Size, max_side: int | None) -> Size:
    """`size`, shrunk if need be so that neither side is over `max_side`."""
    return scaled(size, min(1, max_side / max(size))) if max_side else size


def fitted(size: Size, room: Size) -> Size:
    """The largest size of this shape that fits in `room`."""
    return scaled(size, min(room[0] / size[0], room[1] / size[1]))


def resize(pixels: np.ndarray, size: Size) -> np.ndarray:
    if size_of(pixels) == size:
        return pixels
    import cv2

    shrinks = size[0] < pixels.shape[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def letterbox(pixels: np.ndarray, size: Size) -> np.ndarray:
    """The picture at `size`, with black bars if its shape differs."""
    width, height = fitted(size_of(pixels), size)
    spare_x, spare_y = size[0] - width, size[1] - height
    if max(spare_x, spare_y) <= 2:  # Only rounding.
        return resize(pixels, size)
    bars = [(spare // 2, spare - spare // 2) for spare in (spare_y, spare_x, 0)]
    return np.pad(resize(pixels, (width, height)), bars)


def refuse_fps(fps: float | None) -> None:
    if fps is not None:
        raise VideoError(
            "fps is for images, arrays and bare streams such as .h264. "
            "This video has its own times."
        )


def check_size(size: Size, name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise VideoError(
            f"{name} has frames of {size[0]} x {size[1]}, over the limit of 8192 x 8192 pixels. "
            "Scale it down first."
        )
