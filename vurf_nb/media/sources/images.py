"""A still image, an image with several pages, or a folder with an image for each frame."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.diagnosis import diagnosis
from vurf_nb.media.frames import Size, check_size, letterbox, size_of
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

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(Path(self.folder, name).resolve() for name in self.names)

    def pixels(self, number: int, size: Size) -> np.ndarray:
        file, page = (0, number) if len(self.names) == 1 else (number, 0)
        path = unchanged(Path(self.folder, self.names[file]), self.keys[file])
        return letterbox(_read(path, page), size)


def open_image(path: Path, name: str, fps: float | None, default_fps: float) -> ImageSource:
    with _opened(path) as image:
        # A phone's JPEG may have further pages, but they are depth maps and thumbnails.
        pages = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        image.load()
        page_ms = image.info.get("duration")
    own_fps = 1.0 if pages == 1 else 1000 / page_ms if page_ms else default_fps
    return _source([path], pages, name, fps or own_fps)


def open_folder(folder: Path, name: str, fps: float) -> ImageSource:
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    paths = sorted((p for p in visible if p.suffix.lower() in SUFFIXES), key=_natural_order)
    if not paths:
        raise VideoError(
            f"The folder {folder} holds no images. Give a video file, or a folder of its frames."
        )
    return _source(paths, len(paths), name, fps)


def _source(paths: list[Path], count: int, name: str, fps: float) -> ImageSource:
    keys, size = tuple(map(content_key, paths)), size_of(_read(paths[0], 0))
    folder, names = str(paths[0].parent), tuple(path.name for path in paths)
    return ImageSource(digest(keys, count, fps), name, count / fps, size, fps, folder, names, keys)


def _natural_order(path: Path) -> list[Any]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [[int(part) if n % 2 else part for n, part in enumerate(parts)], path.name]


def _read(path: Path, page: int) -> np.ndarray:
    from PIL import ImageOps

    with _opened(path) as image:
        if page:
            image.seek(page)
            check_size(image.size, path.name)
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # 16 bits, which `convert` would clip to white.
            return np.dstack([(np.asarray(upright) >> 8).astype(np.uint8)] * 3)
        return np.array(upright.convert("RGBA" if upright.mode == "P" else None).convert("RGB"))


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
