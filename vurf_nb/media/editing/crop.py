"""A window that moves over the source."""

from dataclasses import dataclass, field

import numpy as np

from vurf_nb.media.frames import Box, Size, size_of
from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True, eq=False)
class Crop:
    """`boxes[i]`, in source pixels, is shown at `times_s[i]`, scaled to `size`."""

    size: Size
    times_s: np.ndarray = field(repr=False)
    boxes: np.ndarray = field(repr=False)

    def box_at(self, time_s: float) -> Box:
        left, top, right, bottom = (float(np.interp(time_s, self.times_s, e)) for e in self.boxes.T)
        return left, top, right, bottom


def cut_out(pixels: np.ndarray, whole: Size, box: Box, size: Size) -> np.ndarray:
    """`box`, at `size`, from `pixels`, which show a source of size `whole` at any scale.

    It is placed to a fraction of a pixel, as whole pixels would make a slow pan judder.
    """
    import cv2

    scale = np.divide(size_of(pixels), whole)
    step = np.subtract(box[2:], box[:2]) * scale / size
    corner = np.multiply(box[:2], scale) + step / 2 - 0.5
    if np.allclose(step, 1) and np.allclose(corner, whole_corner := np.rint(corner)):
        left, top = whole_corner.astype(int)
        if size_of(part := pixels[top : top + size[1], left : left + size[0]]) == size:
            return part.copy()
    mapping = np.column_stack([np.diag(step), corner])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, mapping, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
