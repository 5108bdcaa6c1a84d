"""The planner's adapter: LoRA weights for the default model's text half, made by training/."""

from functools import cache
from typing import Any

import numpy as np

from vurf_nb.models.backends.local.hub import model_folder
from vurf_nb.models.backends.local.pins import WEIGHTS
from vurf_nb.support.extras import require
from vurf_nb.support.resources import shipped

BASE_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
ADAPTER_FILE = shipped("prompts", "planner.safetensors")
START = "<|im_start|>"

PROJECTIONS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "down": ("mlp.down_proj",),
}
"""`{layer}.{name}.b @ {layer}.{name}.a` is added to these weights, set one above the other."""

FINGERPRINT, FINGERPRINT_OF = "fingerprint", "model.text_model.layers.31.mlp.down_proj.weight"
"""The adapter holds the first row of this weight, to know a copy of its model in a folder."""


@cache
def lora_weights() -> dict[str, np.ndarray]:
    stored = _stored()
    return {name: stored[name].astype(np.float32) for name in stored if name != FINGERPRINT}


def fits_adapter(name: str) -> bool:
    if name == BASE_MODEL:
        return True
    if not (weights := model_folder(name) / WEIGHTS).is_file():
        return False
    require("ml_dtypes", "local")  # Teaches NumPy to read bfloat16.
    with require("safetensors", "local").safe_open(weights, "numpy") as checkpoint:
        if FINGERPRINT_OF not in checkpoint.keys():  # noqa: SIM118 - it is no dict
            return False
        row, expected = checkpoint.get_tensor(FINGERPRINT_OF)[0], _stored()[FINGERPRINT]
    return row.shape == expected.shape and np.allclose(row.astype(float), expected, 0.01, 1e-4)


def _stored() -> dict[str, Any]:
    return dict(require("safetensors.numpy", "local").load_file(ADAPTER_FILE))
