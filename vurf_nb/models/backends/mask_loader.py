"""Choosing the back end that suits a mask model."""

from functools import cached_property

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.media.tracks import Box
from vurf_nb.models.backends.feature_masks import FeatureMasks
from vurf_nb.models.backends.hub import model_config
from vurf_nb.models.backends.segment_anything import SegmentAnything
from vurf_nb.models.backends.torch_runtime import TorchBackend
from vurf_nb.settings import Settings
from vurf_nb.support.events import note

STAND_IN = "facebook/dinov2-small"
"""For mirrors of the model hub that lack the default model."""


class NamedMaskModel:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.identity = TorchBackend(name, settings).identity

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray:
        return self._backend.mask(image, box)

    @cached_property
    def _backend(self) -> SegmentAnything | FeatureMasks:
        try:
            kind = str(model_config(self.name).get("model_type"))
        except ModelError:
            if self.name != Settings.masks or not _available(STAND_IN):
                raise
            note(f"{self.name} cannot be downloaded, so {STAND_IN} made rougher masks instead.")
            return FeatureMasks(STAND_IN, self.settings)
        if kind.startswith("sam2"):
            return SegmentAnything(self.name, self.settings)
        if kind.startswith("dinov2"):
            return FeatureMasks(self.name, self.settings)
        raise ModelError(
            f"{self.name} is neither a SAM 2 nor a DINOv2 model. For another kind, set masks to "
            "an object with a mask method."
        )


def _available(name: str) -> bool:
    try:
        return bool(model_config(name))
    except ModelError:
        return False
