"""Decides whether a model runs in int8 on ONNX Runtime, or in plain transformers."""

import shutil
import sys
from collections.abc import Callable
from typing import Any

from vurf_nb.models.backends.local.hub import model_config, model_folder
from vurf_nb.models.backends.local.torch_runtime import pick_device
from vurf_nb.settings import Settings


def takes_int8(
    name: str,
    settings: Settings,
    supports: Callable[[dict[str, Any]], bool],
    needed: tuple[str, ...] = ("model.safetensors", "tokenizer.json"),
) -> bool:
    if settings.precision not in ("auto", "int8") or not supports(model_config(name)):
        return False
    if not all((model_folder(name) / file).is_file() for file in needed):
        return False
    if settings.device != "auto":
        return settings.device == "cpu"
    # Only torch can say whether a GPU works, but it is slow to import: ask it only if one may.
    may_have_gpu = (
        sys.platform == "darwin" or shutil.which("nvidia-smi") or shutil.which("rocm-smi")
    )
    return settings.precision == "int8" or not may_have_gpu or pick_device(settings) == "cpu"
