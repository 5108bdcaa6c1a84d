"""Brings 16-bit and floating-point frames to 8 bits, stretching those that would look black.

Thermal, depth and machine-vision cameras use a small part of the range that their files allow.
"""

from collections.abc import Iterable

import numpy as np

Levels = tuple[float, float]
"""The values that show as black and as white."""

FULL_RANGE: Levels = (0, 65535)
SAMPLED_FRAMES = 16
_SMALL_SHARE = 0.25


def find_levels(samples: Iterable[np.ndarray]) -> Levels:
    """One pair for a whole video, so that brightness can be compared from frame to frame."""
    import cv2

    low, high, whole_numbers = np.inf, -np.inf, True
    for pixels in samples:
        whole_numbers &= pixels.dtype.kind != "f"
        # The median leaves out a sensor's stuck pixels, which would take up the whole range.
        smooth = cv2.medianBlur(_finite(pixels), 3)
        low, high = min(low, float(smooth.min())), max(high, float(smooth.max()))
    fits = whole_numbers and FULL_RANGE[0] <= low <= high <= FULL_RANGE[1]
    if high <= low or (fits and high - low > _SMALL_SHARE * FULL_RANGE[1]):
        return FULL_RANGE if whole_numbers else (0, max(1, high))
    return low, high


def to_8_bits(pixels: np.ndarray, levels: Levels) -> np.ndarray:
    black, white = levels
    return np.rint(np.clip((_finite(pixels) - black) * (255 / (white - black)), 0, 255)).astype(
        "u1"
    )


def _finite(pixels: np.ndarray) -> np.ndarray:
    return np.nan_to_num(pixels.astype(np.float32), copy=False, posinf=0, neginf=0)
