"""Converts a checkpoint for CTranslate2, which then runs it without importing PyTorch."""

from pathlib import Path

from vurf_nb.models.backends.local.int8.files import Int8Files
from vurf_nb.models.backends.local.residency import release_memory
from vurf_nb.models.backends.local.torch_runtime import quiet
from vurf_nb.support.events import progress
from vurf_nb.support.extras import require


def to_ctranslate2(files: Int8Files, target: Path, precision: str) -> None:
    progress(f"Converting {files.name}")
    with quiet():
        require("transformers", "local").utils.logging.disable_progress_bar()
        converter = require("ctranslate2.converters", "local").TransformersConverter
        converter(str(files.source)).convert(str(target), quantization=precision, force=True)
    release_memory()
