"""Cuts an image into the patches that SigLIP's vision encoder takes."""

import numpy as np
from PIL import Image


def vision_inputs(
    image: np.ndarray, size: tuple[int, int], patch: int, grid: int, merge: int = 1
) -> dict[str, np.ndarray]:
    """`image` resized to `size` and cut into patches, in blocks of `merge` by `merge`.

    Positions were learnt on a square of `grid` patches a side, and are stretched over the image.
    """
    resized = Image.fromarray(image).resize(size, Image.Resampling.BICUBIC)
    pixels = np.asarray(resized, np.float32) / 127.5 - 1
    columns, rows = size[0] // patch, size[1] // patch
    blocks = (rows // merge, merge, columns // merge, merge)
    cut = pixels.reshape(*blocks[:2], patch, *blocks[2:], patch, 3).transpose(0, 3, 1, 4, 6, 2, 5)
    positions = (np.arange(rows) * grid // rows)[:, None] * grid + np.arange(
        columns
    ) * grid // columns
    return {
        "patches": cut.reshape(rows * columns, -1),
        "positions": positions.reshape(blocks).transpose(0, 2, 1, 3).ravel().astype(np.int64),
    }
