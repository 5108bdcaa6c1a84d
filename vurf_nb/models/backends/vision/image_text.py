"""The grounder: any CLIP-like model, with each embedding cached."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from vurf_nb.errors import ModelError, SettingsError
from vurf_nb.models.backends.local.hub import model_config
from vurf_nb.models.backends.local.image_cache import image_key
from vurf_nb.models.backends.local.int8 import siglip
from vurf_nb.models.backends.local.int8.choice import takes_int8
from vurf_nb.models.backends.local.torch_runtime import TorchBackend
from vurf_nb.settings import Settings
from vurf_nb.support.codec import digest


class TransformersImageText(TorchBackend):
    def encode_image(self, image: np.ndarray) -> np.ndarray:
        return self._encode("get_image_features", images=[image], input_data_format="channels_last")

    def encode_images(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        return map(self.encode_image, images)

    def encode_text(self, text: str) -> np.ndarray:
        # SigLIP 2 reads padded lower-case text, and its processor sees to neither.
        is_siglip = model_config(self.name).get("model_type", "").startswith("siglip")
        length = siglip.TEXT_TOKENS if is_siglip else None
        padding = {"padding": "max_length", "max_length": length, "truncation": True}
        return self._encode("get_text_features", text=[text.lower()], **padding)

    def _encode(self, method: str, **given: Any) -> np.ndarray:
        with self.running() as loaded:
            if not hasattr(loaded.model, method):
                raise ModelError(
                    f"{self.name} cannot be the grounder. Use one like CLIP or SigLIP."
                )
            inputs = loaded.on_device(loaded.processor(**given, return_tensors="pt"))
            features = getattr(loaded.model, method)(**inputs)
            return np.asarray(getattr(features, "pooler_output", features)[0].float().cpu())


class LocalGrounder:
    confuses_actions = True  # It goes by the things in a frame, so its matches get a second look.

    def __init__(self, name: str, settings: Settings) -> None:
        if name.startswith("openai:"):
            raise SettingsError("The grounder runs locally. Give a model's name or its folder.")
        self._plain = TransformersImageText(name, settings)
        self.name, self.identity, self._settings = name, self._plain.identity, settings

    def embed_images(self, images: Sequence[np.ndarray]) -> np.ndarray:
        return np.stack([self._image(image) for image in images])

    def embed_uncached(self, images: Iterable[np.ndarray]) -> np.ndarray:
        vectors = np.stack(list(self._encoder.encode_images(images)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack([self._text(text) for text in texts])

    @cached_property
    def _encoder(self) -> siglip.Int8Siglip | TransformersImageText:
        int8 = takes_int8(self.name, self._settings, siglip.supports)
        return siglip.Int8Siglip(self.name, self._settings) if int8 else self._plain

    def _image(self, image: np.ndarray) -> np.ndarray:
        key = image_key(self.identity, image)
        return self._unit(key, lambda: self._encoder.encode_image(image))

    def _text(self, text: str) -> np.ndarray:
        return self._unit(digest(self.identity, text), lambda: self._encoder.encode_text(text))

    def _unit(self, key: str, encode: Callable[[], np.ndarray]) -> np.ndarray:
        vector = self._settings.store.memo_array("embeddings", key, encode)
        return vector / np.linalg.norm(vector)
