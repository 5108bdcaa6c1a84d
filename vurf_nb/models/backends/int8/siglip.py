"""SigLIP as the grounder, on the tuned path."""

from typing import Any

import numpy as np

from vurf_nb.models.backends.int8.files import Int8Files
from vurf_nb.models.backends.int8.patches import vision_inputs
from vurf_nb.models.backends.residency import resident
from vurf_nb.settings import Settings

_PATCH, _SIDE, _TEXT_TOKENS = 16, 224, 64


def supports(config: dict[str, Any]) -> bool:
    """The English base model at 224 pixels."""
    vision, text = config.get("vision_config", {}), config.get("text_config", {})
    shape = (vision.get("patch_size", _PATCH), vision.get("image_size", _SIDE))
    english = text.get("vocab_size", 32000) == 32000
    return config.get("model_type") == "siglip" and shape == (_PATCH, _SIDE) and english


class Int8Siglip:
    def __init__(self, name: str, settings: Settings) -> None:
        self._files = Int8Files(name, settings)

    def encode_image(self, image: np.ndarray) -> np.ndarray:
        inputs = vision_inputs(image, (_SIDE, _SIDE), _PATCH, _SIDE // _PATCH)
        return np.asarray(self._files.network("vision").run(None, inputs)[0][0])

    def encode_text(self, text: str) -> np.ndarray:
        files = self._files
        tokenizer = resident(f"{files.folder}|words", files.tokenizer, label=files.name, size_mb=30)
        *tokens, end = tokenizer.encode(text).ids
        # The model was trained on texts padded with the end token, and reads the last position.
        tokens = tokens[: _TEXT_TOKENS - 1]
        embeddings = files.embed(tokens + [end] * (_TEXT_TOKENS - len(tokens)))
        return np.asarray(files.network("text").run(None, {"embeddings": embeddings})[0][0])
