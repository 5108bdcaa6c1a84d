"""The protocol of the `masks` role."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from vurf_nb.media.frames import Box
from vurf_nb.models.roles import role


@role("masks", "vurf_nb.models.backends.vision.mask_loader:NamedMaskModel")
class MaskModel(Protocol):
    """Outlines the object in a box of an RGB image, which shows the box and a margin round it.

    The mask covers the whole image, at any resolution, and runs from 0 outside to 1 inside.

    Optional method: `joint_mask(image, boxes)`, one mask of the objects in several boxes. With it,
    a crowd costs little more than one object.
    """

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray: ...


def joint_mask(model: MaskModel, image: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    if len(boxes) > 1 and hasattr(model, "joint_mask"):
        return np.asarray(model.joint_mask(image, boxes), np.float32)
    return np.max([np.asarray(model.mask(image, box), np.float32) for box in boxes], axis=0)
