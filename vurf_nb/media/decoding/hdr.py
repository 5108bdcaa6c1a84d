"""Tone-maps HDR frames to ordinary colours. Without this they look grey and washed out."""

from functools import cache
from typing import Any

import numpy as np

_PQ, _HLG = 16, 18  # Transfer characteristics, as ITU-T H.273 numbers them.
_UNSPECIFIED, _BT2020_MATRIX = 2, 9

_WHITE_NITS, _PEAK_NITS = 203, 1000
_KNEE = 0.5  # Light below this share of white is left as it is.
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


def hdr_transfer(frame: Any) -> int | None:
    """Which HDR curve a decoded frame is in, if any."""
    if frame.color_trc in (_PQ, _HLG):
        return frame.color_trc
    # VP9 has no room for the tag, so it is lost if the container drops it. Deep BT.2020 that
    # says nothing else is nearly always HDR10.
    untagged = frame.color_trc == _UNSPECIFIED and frame.colorspace == _BT2020_MATRIX
    return _PQ if untagged and frame.format.components[0].bits > 8 else None


def tone_map(signal: np.ndarray, transfer: int) -> np.ndarray:
    """16-bit RGB in BT.2020 as 8-bit RGB in BT.709."""
    import cv2

    light = cv2.transform(_to_light(transfer).take(signal), _BT2020_TO_BT709)
    return _to_display().take(light)


@cache
def _to_light(transfer: int) -> np.ndarray:
    """For each 16-bit code, its light in 16 bits, with highlights eased in under white."""
    code = np.linspace(0, 1, 1 << 16)
    light = (_pq_nits(code) if transfer == _PQ else _hlg_nits(code)) / _WHITE_NITS
    over = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    eased = np.minimum(light, _KNEE) + (1 - _KNEE) * over / (1 + over)
    return np.rint(eased * 65535).astype(np.uint16)


@cache
def _to_display() -> np.ndarray:
    return np.rint(255 * np.linspace(0, 1, 1 << 16) ** (1 / 2.2)).astype(np.uint8)


def _pq_nits(code: np.ndarray) -> np.ndarray:
    root = code ** (1 / 78.84375)
    ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    return 10000 * ratio ** (1 / 0.1593017578125)


def _hlg_nits(code: np.ndarray) -> np.ndarray:
    upper = (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return _PEAK_NITS * np.where(code <= 0.5, code**2 / 3, upper) ** 1.2
