"""Cache keys for a model's output on one image, so that no frame is encoded twice."""

import hashlib

import numpy as np


def image_key(identity: str, image: np.ndarray) -> str:
    """By content: the same pixels share an entry across trims, files and restarts."""
    hashed = hashlib.sha256(f"{identity}|{image.shape}".encode())
    hashed.update(np.ascontiguousarray(image).data)
    return hashed.hexdigest()
