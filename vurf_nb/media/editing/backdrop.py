"""Changing everything in a frame but the masked objects."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vurf_nb.media.editing.crop import cut_out
from vurf_nb.media.frames import Box, limited, resize, size_of
from vurf_nb.media.values.masks import Masks
from vurf_nb.support.codec import storable

_BLUR_SIDE, _BLUR_SIGMA = 320, 3.5  # A strong blur loses nothing by being done small.


@storable
@dataclass(frozen=True, eq=False)
class Backdrop:
    """The style "drain" is the other way round: the objects turn grey, and the rest is kept."""

    style: Literal["blur", "grey", "drain"]
    masks: Masks

    def apply(self, pixels: np.ndarray, time_s: float, region: Box) -> np.ndarray:
        """`pixels` show `region` of the source."""
        import cv2

        small = self.masks.alpha_at(time_s)
        if small is None:
            alpha = np.zeros(pixels.shape[:2], np.uint8)
        else:
            alpha = cut_out(small, self.masks.size, region, size_of(pixels))
        if self.style == "drain":
            alpha = 255 - alpha
        result = _blurred(pixels, alpha) if self.style == "blur" else greyed(pixels)
        x, y, width, height = cv2.boundingRect(alpha)
        if width:
            part = np.s_[y : y + height, x : x + width]
            weight = alpha[part] / np.float32(255)
            result[part] = cv2.blendLinear(pixels[part], result[part], weight, 1 - weight)
        return result


def greyed(pixels: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _blurred(pixels: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """The objects are left out of the blur, or their colours would glow round them."""
    import cv2

    size = limited(size_of(pixels), _BLUR_SIDE)
    sigma = _BLUR_SIGMA * max(size) / _BLUR_SIDE
    weight = cv2.cvtColor(np.float32(256) - resize(alpha, size), cv2.COLOR_GRAY2RGB)
    colour = cv2.GaussianBlur(resize(pixels, size) * weight, (0, 0), sigma)
    blurred = cv2.convertScaleAbs(colour / cv2.GaussianBlur(weight, (0, 0), sigma))
    return resize(blurred, size_of(pixels))
