"""The video source for a still image, a multi-page image or a folder of frames."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.diagnosis import diagnosis
from vurf_nb.media.frames import DEFAULT_FPS, Size, check_size, letterbox, size_of
from vurf_nb.media.levels import FULL_RANGE, SAMPLED_FRAMES, Levels, find_levels, to_8_bits
from vurf_nb.media.sources.base import NumberedSource
from vurf_nb.media.sources.content import content_key, unchanged
from vurf_nb.support.codec import digest, storable

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".avif"}
# Pillow would also open PostScript, by running Ghostscript on it.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF", "AVIF")


@storable
@dataclass(frozen=True)
class ImageSource(NumberedSource):
    """`names` are files in `folder`. When there is only one, its pages are the frames."""

    folder: str
    names: tuple[str, ...]
    keys: tuple[str, ...]
    levels: Levels = FULL_RANGE

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(Path(self.folder, name).resolve() for name in self.names)

    def pixels(self, number: int, size: Size) -> np.ndarray:
        file, page = (0, number) if len(self.names) == 1 else (number, 0)
        path = unchanged(Path(self.folder, self.names[file]), self.keys[file])
        pixels = _read(path, page)
        if pixels.dtype != np.uint8:
            pixels = to_8_bits(pixels, self.levels)
        return letterbox(np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels, size)


def open_image(path: Path, name: str, fps: float | None) -> ImageSource:
    with _opened(path) as image:
        # A phone's JPEG may have further pages, but they are depth maps and thumbnails.
        pages = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        image.load()
        page_ms = image.info.get("duration")
    own_fps = 1.0 if pages == 1 else 1000 / page_ms if page_ms else DEFAULT_FPS
    return _source([path], pages, name, fps or own_fps)


def open_folder(folder: Path, name: str, fps: float) -> ImageSource:
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    paths = _in_numeric_order([path for path in visible if path.suffix.lower() in SUFFIXES])
    if not paths:
        raise VideoError(
            f"The folder {folder} holds no images. Give a video file, or a folder of its frames."
        )
    return _source(paths, len(paths), name, fps)


def _source(paths: list[Path], count: int, name: str, fps: float) -> ImageSource:
    keys, first, levels = tuple(map(content_key, paths)), _read(paths[0], 0), FULL_RANGE
    if first.dtype != np.uint8:
        numbers = np.unique(np.linspace(0, count - 1, SAMPLED_FRAMES).round().astype(int)).tolist()
        levels = find_levels(
            _read(paths[n], 0) if paths[1:] else _read(paths[0], n) for n in numbers
        )
    folder, names = str(paths[0].parent), tuple(path.name for path in paths)
    key = digest(keys, count, fps)
    return ImageSource(key, name, count / fps, size_of(first), fps, folder, names, keys, levels)


def _in_numeric_order(paths: list[Path]) -> list[Path]:
    """`2` comes before `10`, and `0.25` before `0.5`."""
    fractions = [found for path in paths for found in re.findall(r"[0-9]\.([0-9]+)", path.stem)]
    # Decimals have a fixed number of places or no zeros at the end, so `1.9, 1.10` is a counter.
    padded = any(len(digits) > 1 and digits.endswith("0") for digits in fractions)
    counts = padded and len(set(map(len, fractions))) > 1
    number = re.compile(r"([0-9]+)" if counts else r"([0-9]+(?:\.[0-9]+)?)")

    def place(path: Path) -> list[Any]:
        parts = number.split(path.stem.casefold())
        return [[Decimal(part) if n % 2 else part for n, part in enumerate(parts)], path.name]

    return sorted(paths, key=place)


def _read(path: Path, page: int) -> np.ndarray:
    """8-bit RGB, or the values of a deeper image as they are."""
    from PIL import ImageOps

    with _opened(path) as image:
        if page:
            image.seek(page)
            check_size(image.size, path.name)
        elif (deep := _deep_colour(image, path)) is not None:
            return deep
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith(("I", "F")):
            return np.asarray(upright)
        return np.array(upright.convert("RGBA" if upright.mode == "P" else None).convert("RGB"))


def _deep_colour(image: Any, path: Path) -> np.ndarray | None:
    """Pillow keeps only the upper 8 bits of 16-bit colour."""
    is_deep = image.mode.startswith("RGB") and any(";16" in str(tile[3]) for tile in image.tile)
    if not is_deep or getattr(image, "n_frames", 1) > 1:
        return None
    import cv2

    bgr = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
    return None if bgr is None else cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from PIL import Image

    Image.init()
    try:
        with Image.open(path, formats=[f for f in _FORMATS if f in Image.OPEN]) as image:
            check_size(image.size, path.name)
            yield image
    except Image.DecompressionBombError as error:
        raise VideoError(f"{path} is over the limit of 8192 x 8192 pixels.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise VideoError(f"{path} {diagnosis(path)}") from error
