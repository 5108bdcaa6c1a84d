"""`transformers serve` on loopback: a real OpenAI-compatible server, with real models."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.scripted_server import free_port
from vurf_nb.errors import ModelError
from vurf_nb.models.backends.local.hub import model_folder
from vurf_nb.models.backends.local.torch_runtime import pick_dtype
from vurf_nb.settings import Settings

TEXT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_LIMIT_S = 180


@dataclass(frozen=True)
class RealServer:
    """`text` and `vision` are values for the settings `planner` and `vlm`."""

    url: str
    text: str
    vision: str


def text_model_folder():
    """It is no default model, so a mirror of the hub need not have it."""
    try:
        return model_folder(TEXT_MODEL)
    except ModelError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("real_server"), free_port()
    text = text_model_folder()
    vision = _without_splitting(model_folder(Settings().vlm), home / "vlm")
    dtype = str(pick_dtype(Settings(), "cpu")).removeprefix("torch.")
    command = [Path(sys.executable).with_name("transformers"), "serve", "--device", "cpu"]
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port), "--dtype", dtype],
            env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        _wait_for(server, port, home / "server.log")
        yield RealServer(f"http://127.0.0.1:{port}/v1", f"openai:{text}", f"openai:{vision}")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # It starts a process for each model.
        server.wait()


def _without_splitting(model, folder):
    """By default each frame is cut into as many as 17 images, which takes a minute on a CPU."""
    folder.mkdir()
    for file in model.iterdir():
        if file.name == "preprocessor_config.json":
            whole = {"do_image_splitting": False, "size": {"longest_edge": 512}}
            (folder / file.name).write_text(json.dumps(json.loads(file.read_text()) | whole))
        else:
            (folder / file.name).symlink_to(file)
    return folder


def _wait_for(server, port, log):
    deadline = time.monotonic() + START_LIMIT_S
    while server.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection("127.0.0.1", port, timeout=5)
        with suppress(OSError):
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return connection.close()
        time.sleep(0.2)
    raise RuntimeError(f"transformers serve did not start:\n{log.read_text()}")
