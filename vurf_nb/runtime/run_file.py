"""Writing and reading the versioned JSON file that holds a saved run."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import vurf_nb
from vurf_nb.errors import DataFileError
from vurf_nb.media.sources.file import FileSource
from vurf_nb.media.sources.images import ImageSource
from vurf_nb.runtime.inputs import Inputs
from vurf_nb.runtime.migrations import with_doubts
from vurf_nb.runtime.stored_paths import StoredPaths
from vurf_nb.support import codec
from vurf_nb.support.outputs import write_output
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

FORMAT = "vurf_nb.run"
FORMAT_VERSION = 2
SUFFIXES = (".json",)


def write_run(run: object, path: str | Path, inputs: Iterable[Path]) -> None:
    header = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": vurf_nb.__version__}
    run = _with_paths(run, StoredPaths(expand(path)).stored)
    write_output(path, json.dumps(header | {"run": codec.encode(run)}), SUFFIXES, inputs)


def read_run(path: str | Path) -> Any:
    """The `Run` in the file. That class writes itself through this module, so is not imported."""
    try:
        document = json.loads(read_text(path, "saved run"))
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataFileError(f"{path} is not a saved run, or is damaged.")
    if (version := document.get("version")) not in range(1, FORMAT_VERSION + 1):
        raise DataFileError(f"{path} is in a newer format, version {version}. Upgrade vurf_nb.")
    run = codec.decode(with_doubts(document.get("run")) if version == 1 else document.get("run"))
    if type(run).__name__ != "Run":
        raise DataFileError(f"{path} is damaged: it holds no run.")
    run = _with_paths(run, StoredPaths(expand(path)).found)
    run.protect_inputs()
    return run


def _with_paths(value: Any, change: Callable[[str], str]) -> Any:
    """`value`, with the path of each file that it names passed through `change`."""

    def changed(part: Any) -> Any:
        match part:
            case FileSource():
                return replace(part, path=change(part.path))
            case ImageSource():
                first = change(f"{part.folder}/{part.names[0]}")
                return replace(part, folder=os.path.dirname(first))  # noqa: PTH120 - Path drops "."
            case Inputs():
                videos, files = _with_paths(part.videos, change), map(change, part.other_files)
                return replace(part, videos=videos, other_files=tuple(files))
        return part

    return codec.substituted(value, changed)
