"""Runs SigLIP in int8, to embed images and texts for the grounder."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from vurf_nb.models.backends.local.int8.files import Int8Files, usable_cores
from vurf_nb.models.backends.local.int8.patches import vision_inputs
from vurf_nb.models.backends.local.residency import resident, trim_heap
from vurf_nb.settings import Settings

_PATCH, _SIDE, TEXT_TOKENS = 16, 224, 64
_VOCABULARIES = 32_000, 256_000


def supports(config: dict[str, Any]) -> bool:
    """The base models of SigLIP and SigLIP 2, at 224 pixels."""
    vision, text = config.get("vision_config", {}), config.get("text_config", {})
    shape = (vision.get("patch_size", _PATCH), vision.get("image_size", _SIDE))
    measured = text.get("vocab_size", _VOCABULARIES[0]) in _VOCABULARIES
    return config.get("model_type") == "siglip" and shape == (_PATCH, _SIDE) and measured


class Int8Siglip:
    def __init__(self, name: str, settings: Settings) -> None:
        self._files = Int8Files(name, settings)

    def encode_image(self, image: np.ndarray) -> np.ndarray:
        return _encoded(self._files.network("vision"), image)

    def encode_images(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """One on each core, while the next is decoded. One is too small to share out well."""
        network, cores = self._files.network("vision", threads=1), usable_cores()
        with ThreadPoolExecutor(cores, "vurf-siglip") as pool:
            running = deque[Future[np.ndarray]]()
            for image in images:
                running.append(pool.submit(_encoded, network, image))
                if len(running) > cores:
                    yield running.popleft().result()
            yield from (each.result() for each in running)

    def encode_text(self, text: str) -> np.ndarray:
        files = self._files
        tokenizer = resident(
            f"{files.folder}|words", self._tokenizer, label=files.name, size_mb=100
        )
        embeddings = files.embed(tokenizer.encode(text.lower()).ids)
        return np.asarray(files.network("text").run(None, {"embeddings": embeddings})[0][0])

    def _tokenizer(self) -> Any:
        """The models were trained on padded texts, and read the last position."""
        tokenizer = self._files.tokenizer()
        # The first SigLIP names no padding, and pads with its end token.
        padding = tokenizer.padding or {"pad_id": tokenizer.encode("").ids[-1]}
        tokenizer.enable_padding(pad_id=padding["pad_id"], length=TEXT_TOKENS)
        tokenizer.enable_truncation(TEXT_TOKENS)
        trim_heap()
        return tokenizer


def _encoded(network: Any, image: np.ndarray) -> np.ndarray:
    inputs = vision_inputs(image, (_SIDE, _SIDE), _PATCH, _SIDE // _PATCH)
    return np.asarray(network.run(None, inputs)[0][0])
