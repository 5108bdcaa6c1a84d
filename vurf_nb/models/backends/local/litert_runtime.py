"""Runs a LiteRT (TensorFlow Lite) model without its log messages."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.models.backends.local.int8.files import usable_cores
from vurf_nb.support.extras import require

_STDERR = 2
_MOST_THREADS = 4  # The models are small, and idle threads spin.


class LiteModel:
    """One input, without its batch axis, to the outputs, without theirs."""

    def __init__(self, path: Path) -> None:
        litert = require("ai_edge_litert.interpreter", "local")
        self._lock = threading.Lock()
        try:
            with _native_stderr_muted():
                # Given as bytes, since on Windows it may not open a path that is not ASCII.
                self._interpreter = litert.Interpreter(
                    model_content=path.read_bytes(), num_threads=min(usable_cores(), _MOST_THREADS)
                )
                self._interpreter.allocate_tensors()
        except (OSError, ValueError, RuntimeError) as error:
            raise ModelError(f"{path} is not a model that LiteRT can run: {error}") from error

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        model = self._interpreter
        with self._lock:
            model.set_tensor(model.get_input_details()[0]["index"], image[None].astype(np.float32))
            model.invoke()
            return [model.get_tensor(output["index"])[0] for output in model.get_output_details()]


@contextmanager
def _native_stderr_muted() -> Iterator[None]:
    """LiteRT announces its delegate from C++, past Python's logging, and has no switch for it."""
    original, void = os.dup(_STDERR), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(void, _STDERR)
        yield
    finally:
        os.dup2(original, _STDERR)
        os.close(original)
        os.close(void)
