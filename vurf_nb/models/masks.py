"""The protocol of the `masks` role."""

from typing import Protocol

import numpy as np

from vurf_nb.media.tracks import Box
from vurf_nb.models.roles import role


@role("masks", "vurf_nb.models.backends.mask_loader:NamedMaskModel")
class MaskModel(Protocol):
    """Outlines the object in a box of an RGB image, which shows the box and a margin round it.

    The mask covers the whole image, at any resolution, and runs from 0 outside to 1 inside.
    """

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray: ...
