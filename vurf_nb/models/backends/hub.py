"""A model's files, from a folder or from the Hugging Face hub."""

import io
import json
import math
from pathlib import Path
from typing import Any

from vurf_nb.errors import ModelError
from vurf_nb.support.codec import digest
from vurf_nb.support.events import progress
from vurf_nb.support.extras import require
from vurf_nb.support.paths import expand

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.py"]
_COMPLETE = "config.json"


def model_identity(name: str) -> str:
    """The name; for a folder, with a stamp that changes when its files do."""
    folder = expand(name)
    if not folder.is_dir():
        return name
    files = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(folder.iterdir())]
    return f"{folder.resolve()}@{digest(files)[:12]}"


def model_folder(name: str) -> Path:
    """Where the model lies. What is on disk is used without asking the network."""
    if (folder := expand(name)).is_dir():
        if not (folder / _COMPLETE).is_file():
            raise ModelError(f"The folder {name} holds no model: it has no {_COMPLETE}.")
        return folder
    return _cached(name) or _download(name)


def model_config(name: str) -> dict[str, Any]:
    return dict(json.loads((model_folder(name) / _COMPLETE).read_text(encoding="utf-8")))


def weights_mb(name: str) -> float:
    """The size of the weights on disk."""
    return sum(file.stat().st_size for file in _weight_files(model_folder(name))) / 2**20


def parameter_count(name: str) -> int:
    """Read from the headers of the weights; for the older format, judged by their size."""
    files = sorted(model_folder(name).glob("*.safetensors"))
    count = 0 if files else int(weights_mb(name) * 2**20 / 2)
    for file in files:
        with require("safetensors", "local").safe_open(file, "numpy") as weights:
            names = weights.keys()
            count += sum(math.prod(weights.get_slice(tensor).get_shape()) for tensor in names)
    return count


def _weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))


def _cached(name: str) -> Path | None:
    hub = require("huggingface_hub", "local")
    try:
        config = hub.try_to_load_from_cache(name, _COMPLETE)
    except ValueError as error:
        raise ModelError(
            f"{name!r} is neither a folder nor a model's name. For a model on a server, "
            f"write openai:{name}."
        ) from error
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    shards = {
        shard
        for index in folder.glob("model.safetensors.index.json")
        for shard in json.loads(index.read_text(encoding="utf-8"))["weight_map"].values()
    }
    whole = _weight_files(folder) and all((folder / shard).exists() for shard in shards)
    return folder if whole else None


def _download(name: str) -> Path:
    hub = require("huggingface_hub", "local")
    hub.utils.logging.set_verbosity_error()
    progress(f"Downloading {name}")
    try:
        # Weights come last, so that a folder which has them is known to be whole.
        for patterns in (_SMALL_FILES, ["*.safetensors"], ["pytorch_model*.bin"]):
            folder = hub.snapshot_download(name, allow_patterns=patterns, tqdm_class=_bar(name))
            if patterns is not _SMALL_FILES and _weight_files(Path(folder)):
                return Path(folder)
    except Exception as error:  # The hub's client raises those of several HTTP libraries.
        raise ModelError(
            f"The model {name} is not on this machine and cannot be downloaded "
            f"({type(error).__name__}). Check the name and the network, or copy the model to a "
            f"folder and give that. For a model on a server, write openai:{name}."
        ) from error
    raise ModelError(f"{name} has no PyTorch or safetensors weights.")


def _bar(name: str) -> type:
    from contextvars import copy_context

    from tqdm import tqdm

    context = copy_context()  # The hub's client reports from threads of its own.

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.total:
                label = f"Downloading {name} ({self.total / 1e6:.0f} MB)"
                context.copy().run(progress, label, self.n, self.total)

    return Bar
