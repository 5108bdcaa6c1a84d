"""SAM 2, prompted with a box, and run at a fifth of the area that it was trained on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vurf_nb.media.frames import Box, resize, size_of
from vurf_nb.models.backends.local.image_cache import image_key
from vurf_nb.models.backends.local.torch_runtime import Loaded, TorchBackend

_VERSION = 1
# The image is one object's surroundings, so this shows it larger than 1024 shows a whole frame.
# It is also exactly two of the encoder's windows. At 320, limbs begin to go missing.
_SIDE_PX = 448
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


def normalised(image: np.ndarray, side_px: int) -> Any:
    """A batch of one square image, as models trained on ImageNet's statistics expect it."""
    import torch

    scaled = (resize(image, (side_px, side_px)) / np.float32(255) - _MEAN) / _DEVIATION
    return torch.from_numpy(scaled).permute(2, 0, 1)[None]


class SegmentAnything(TorchBackend):
    model_class = "Sam2Model"
    processor_class = "Sam2ImageProcessor"

    def mask(self, image: np.ndarray, box: Box) -> np.ndarray:
        return self.joint_mask(image, [box])

    def joint_mask(self, image: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
        """The encoder, which is nearly all of the cost, runs once."""
        import cv2

        key = image_key(f"{_VERSION}|{self.identity}|{np.round(boxes).ravel().tolist()}", image)
        logits = self.settings.store.memo_array("masks", key, lambda: self._logits(image, boxes))
        # Enlarging the logits, and not the mask, keeps the outline from looking like steps.
        logits = cv2.resize(logits.astype(np.float32), size_of(image))
        return (1 + np.tanh(logits / 2)) / 2

    def _logits(self, image: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
        corners = np.round(boxes).reshape(-1, 2, 2) / size_of(image) * _SIDE_PX
        with self.running() as loaded:
            import torch

            found = loaded.model(
                **loaded.on_device({"pixel_values": normalised(image, _SIDE_PX)}),
                input_boxes=torch.tensor(corners.reshape(1, -1, 4)).float().to(loaded.model.device),
                multimask_output=False,
            )
            return found.pred_masks[0, :, 0].amax(dim=0).half().cpu().numpy()

    def _load(self) -> Loaded:
        loaded = super()._load()
        model, prompts = loaded.model, loaded.model.prompt_encoder
        model.backbone_feature_sizes = [[_SIDE_PX // stride] * 2 for stride in (4, 8, 16)]
        prompts.input_image_size, prompts.image_embedding_size = _SIDE_PX, (_SIDE_PX // 16,) * 2
        return loaded
