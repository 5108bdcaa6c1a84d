"""A run as one JSON file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import vurf_nb
from vurf_nb.errors import DataFileError
from vurf_nb.runtime.record import Run
from vurf_nb.support import codec
from vurf_nb.support.atomic import write_text
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

FORMAT = "vurf_nb.run"
FORMAT_VERSION = 1


def save_run(run: Run, path: str | Path) -> None:
    if any(expand(path).resolve() == file for v in run.videos for file in v.files):
        raise DataFileError(f"{path} is one of this run's videos. Choose another name.")
    header = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": vurf_nb.__version__}
    write_text(path, json.dumps(header | {"run": encode_run(run)}))


def read_run(path: str | Path) -> Run:
    try:
        document = json.loads(read_text(path, "saved run"))
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataFileError(f"{path} is not a saved run, or is damaged.")
    if document.get("version") != FORMAT_VERSION:
        raise DataFileError(f"{path} is in a format newer than version 1. Upgrade vurf_nb.")
    run = codec.decode(document.get("run"))
    if not isinstance(run, Run):
        raise DataFileError(f"{path} is damaged: it holds no run.")
    return run


def encode_run(run: Run) -> Any:
    """JSON data for `codec.decode`. A value with no stored form is kept as its text."""
    steps = [
        replace(
            step,
            value=_storable(step.value),
            arguments={name: _storable(value) for name, value in step.arguments.items()},
            evidence=tuple(map(_storable, step.evidence)),
        )
        for step in run.steps
    ]
    overrides = {name: _storable(value) for name, value in run.overrides.items()}
    return codec.encode(
        replace(run, steps=steps, answer=_storable(run.answer), overrides=overrides)
    )


def _storable(value: Any) -> Any:
    try:
        codec.encode(value)
    except codec.NotStorableError:
        return repr(value)
    return value
