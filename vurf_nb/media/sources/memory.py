"""Video sources held in memory: a NumPy array or a `decord.VideoReader`."""

import hashlib
import uuid
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.frames import DEFAULT_FPS, Size, check_size, resize, size_of
from vurf_nb.media.levels import find_levels, to_8_bits
from vurf_nb.media.sources.base import NumberedSource
from vurf_nb.support.codec import storable


@dataclass
class _Held:
    frames: Any
    starts_s: np.ndarray


_reader_keys: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


@storable
@dataclass(frozen=True)
class MemorySource(NumberedSource):
    _held: _Held | None = field(default=None, init=False, repr=False, compare=False)

    def frame_times_s(self) -> np.ndarray:
        return self._found().starts_s

    def pixels(self, number: int, size: Size) -> np.ndarray:
        return resize(_rgb(self._found().frames[number]), size)

    def _found(self) -> _Held:
        if self._held:
            return self._held
        raise VideoError(
            f"The frames of this {self.name} were in memory, and were not stored. To keep such a "
            "video with a saved run, save it as a file first."
        )


def open_array(given: Any, fps: float | None) -> MemorySource:
    frames = _checked_copy(given)
    fps = fps or (DEFAULT_FPS if len(frames) > 1 else 1.0)
    hashed = hashlib.sha256(f"{frames.shape}|{fps}".encode())
    hashed.update(frames.data)
    return _source(hashed.hexdigest(), "array", _Held(frames, np.arange(len(frames)) / fps), fps)


def open_reader(reader: Any) -> MemorySource:
    # A reader does not tell which file it has open, so its results are cached for this process.
    key = _reader_keys.setdefault(reader, uuid.uuid4().hex)
    starts = np.sort(reader.get_frame_timestamp(range(len(reader)))[:, 0].astype(float))
    fps = float(reader.get_avg_fps())
    # decord's times are float32, which can put a frame's start just after its true time.
    starts = np.maximum(0, (starts - starts[0]) * (1 - 2e-7))
    return _source(key, "decord reader", _Held(reader, starts), fps)


def _source(key: str, name: str, held: _Held, fps: float) -> MemorySource:
    size = size_of(_rgb(held.frames[0]))
    check_size(size, f"The {name}")
    source = MemorySource(key, name, float(held.starts_s[-1] + 1 / fps), size, fps)
    object.__setattr__(source, "_held", held)  # No `init` field, since those are stored.
    return source


def _checked_copy(given: Any) -> np.ndarray:
    """Frames x height x width x channels. A copy, since the caller may go on to change theirs."""
    try:
        frames = np.array(given, order="C")
    except (ValueError, TypeError, RuntimeError) as error:
        raise VideoError("Give frames that are all arrays of one size, on the CPU.") from error
    shape = frames.shape
    if frames.ndim == 2 or (frames.ndim == 3 and shape[-1] in (1, 3, 4)):
        frames = frames[None]
    if frames.ndim == 3:
        frames = frames[..., None]
    if frames.ndim != 4 or frames.shape[-1] not in (1, 3, 4) or not frames.size:
        raise VideoError(f"An array must be frames x height x width x RGB, not of shape {shape}.")
    if frames.dtype == np.uint8:
        return frames
    if frames.dtype == np.uint16 and frames.max() > 255:
        return to_8_bits(frames, find_levels(frames[..., :3]))
    top = 1 if frames.dtype.kind in "fb" else 255
    if frames.dtype.kind not in "fbiu" or not 0 <= frames.min() <= frames.max() <= top:
        raise VideoError("An array must hold whole numbers from 0 to 255, or floats from 0 to 1.")
    return np.rint(frames * np.float32(255 / top)).astype(np.uint8)


def _rgb(frame: Any) -> np.ndarray:
    pixels = frame.asnumpy() if hasattr(frame, "asnumpy") else np.asarray(frame)
    return np.repeat(pixels, 3, axis=2) if pixels.shape[2] == 1 else pixels[..., :3].copy()
