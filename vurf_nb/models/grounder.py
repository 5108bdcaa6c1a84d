"""The protocol of the `grounder` role."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from vurf_nb.models.roles import role


@role("grounder", "vurf_nb.models.backends.vision.image_text:LocalGrounder")
class Grounder(Protocol):
    """Puts images and texts in one space: rows of unit length, whose dot product is the match."""

    def embed_images(self, images: Sequence[np.ndarray]) -> np.ndarray: ...

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray: ...
