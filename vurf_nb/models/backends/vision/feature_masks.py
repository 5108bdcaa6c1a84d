"""Outlines an object with DINOv2 and GrabCut: it keeps the patches unlike those round its box."""

import numpy as np

from vurf_nb.media.frames import Box, limited, resize, size_of
from vurf_nb.models.backends.local.image_cache import image_key
from vurf_nb.models.backends.local.torch_runtime import TorchBackend
from vurf_nb.models.backends.vision.segment_anything import normalised

_VERSION = 1
_PATCHES, _PATCH_PX = 24, 14
_CUT_SIDE_PX = 200
_NEIGHBOURS = 5


class FeatureMasks(TorchBackend):
    processor_class = "AutoImageProcessor"

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray:
        key = image_key(f"{_VERSION}|{self.identity}|{np.round(box).tolist()}", image)
        return self.settings.store.memo_array("masks", key, lambda: self._mask(image, box))

    def _mask(self, image: np.ndarray, box: Box) -> np.ndarray:
        with self.running() as loaded:
            pixels = loaded.on_device({"pixel_values": normalised(image, _PATCHES * _PATCH_PX)})
            states = loaded.model(**pixels).last_hidden_state[0, -(_PATCHES**2) :]
            features = states.float().cpu().numpy()
        likely = _objectness(features, _inside(box, image)).reshape(_PATCHES, _PATCHES)
        return _snapped(resize(image, limited(size_of(image), _CUT_SIDE_PX)), likely)


def _inside(box: Box, image: np.ndarray) -> np.ndarray:
    middles = (np.arange(_PATCHES)[:, None] + 0.5) / _PATCHES * size_of(image)
    across, down = ((middles >= box[:2]) & (middles <= box[2:])).T
    inside = np.outer(down, across)
    inside[:: _PATCHES - 1, :: _PATCHES - 1] = False  # Some background, should the box fill all.
    return inside.ravel()


def _objectness(features: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """From 0 to 1 for each patch."""
    if not inside.any():
        return np.zeros(len(features), np.float32)
    features = features / np.linalg.norm(features, axis=1, keepdims=True)
    likeness = features @ features.T
    np.fill_diagonal(likeness, 0)

    def closeness(chosen: np.ndarray) -> np.ndarray:
        return np.sort(likeness[:, chosen], axis=1)[:, -_NEIGHBOURS:].mean(axis=1)

    familiar = closeness(~inside)
    core = inside & (familiar <= np.quantile(familiar[inside], 0.3))
    return inside * (1 + np.tanh(8 * (closeness(core) - familiar))) / 2


def _snapped(image: np.ndarray, likely: np.ndarray) -> np.ndarray:
    """The patches' rough outline, moved to the edges of colour by GrabCut."""
    import cv2

    likely = cv2.resize(likely.astype(np.float32), size_of(image))
    kinds = np.array([cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD, cv2.GC_FGD], np.uint8)
    labels, rough = kinds[np.digitize(likely, [0.1, 0.5, 0.9])], likely >= 0.5
    if min(rough.sum(), (~rough).sum()) < 50:  # Too few to learn their colours from.
        return rough.astype(np.uint8)
    cv2.setRNGSeed(0)
    cv2.grabCut(np.ascontiguousarray(image), labels, None, None, None, 1, cv2.GC_INIT_WITH_MASK)
    return np.isin(labels, kinds[2:]).astype(np.uint8)
