"""Chooses the back end for a mask model: SAM 2, or DINOv2's features."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.media.frames import Box
from vurf_nb.models.backends.local.hub import model_config
from vurf_nb.models.backends.local.torch_runtime import TorchBackend
from vurf_nb.models.backends.vision.feature_masks import FeatureMasks
from vurf_nb.models.backends.vision.segment_anything import SegmentAnything
from vurf_nb.models.masks import joint_mask
from vurf_nb.settings import Settings


class NamedMaskModel:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.identity = TorchBackend(name, settings).identity

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray:
        return self._backend.mask(image, box)

    def joint_mask(self, image: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
        return joint_mask(self._backend, image, boxes)

    @cached_property
    def _backend(self) -> SegmentAnything | FeatureMasks:
        kind = str(model_config(self.name).get("model_type"))
        if kind.startswith("sam2"):
            return SegmentAnything(self.name, self.settings)
        if kind.startswith("dinov2"):
            return FeatureMasks(self.name, self.settings)
        raise ModelError(
            f"{self.name} is neither a SAM 2 nor a DINOv2 model. For another kind, set masks to "
            "an object with a mask method."
        )
