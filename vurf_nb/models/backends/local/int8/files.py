"""Finding, making and opening a model's int8 files."""

import os
import shutil
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from vurf_nb.errors import ModelError
from vurf_nb.models.backends.local.hub import model_config, model_folder, weights_identity
from vurf_nb.models.backends.local.residency import resident, trim_heap
from vurf_nb.settings import Settings
from vurf_nb.support.codec import digest
from vurf_nb.support.console import setup_progress
from vurf_nb.support.extras import require

FORMAT_VERSIONS = {"smolvlm": 2}
"""By the type of model; 1 for any other."""
OVERFLOW_PROBE = Path(__file__).with_name("overflow_probe.onnx")
"""One product with the largest weights. Writing it would import onnx, which takes half a second."""


class Int8Files:
    """The networks `vision` and `text` of one model, and its table of token embeddings."""

    seven_bit_weights = False

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.source, self.config = name, model_folder(name), model_config(name)
        origin = digest(weights_identity(name))[:16]
        version = FORMAT_VERSIONS.get(self.config["model_type"], 1)
        self.folder = settings.cache_path / "models" / f"int8-v{version}-{origin}"

    def network(self, part: str, threads: int = 0) -> Any:
        """A run of it takes so many threads, or else one for each core."""
        path, threads = self.converted() / f"{part}.onnx", threads or usable_cores()
        size_mb = 1.15 * path.with_suffix(".bin").stat().st_size / 2**20 + 60
        load = partial(self._open, path, threads)
        return resident(f"{path}|{threads}", load, label=self.name, size_mb=size_mb)

    def embed(self, tokens: list[int]) -> np.ndarray:
        return np.asarray(_mapped(self.converted() / "tokens.npy")[tokens], np.float32)

    def tokenizer(self) -> Any:
        tokenizers = require("tokenizers", "local")
        return tokenizers.Tokenizer.from_file(str(self.source / "tokenizer.json"))

    def _convert(self, target: Path) -> None:
        from vurf_nb.models.backends.local.int8.conversion import convert

        convert(self.source, self.config, target)

    def _open(self, path: Path, threads: int) -> Any:
        try:
            session = _session(str(path), self.seven_bit_weights, threads)
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise ModelError(
                f"Cannot load the int8 form of {self.name}: {error} Delete {self.folder} to have "
                "it made again, or set precision to float32."
            ) from error
        trim_heap()
        return session

    def converted(self) -> Path:
        if self.folder.is_dir():
            return self.folder
        require("onnx", "local")
        scratch = self.folder.with_suffix(".partial")
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder.with_suffix(".lock")), setup_progress():
                if not self.folder.is_dir():
                    scratch.mkdir(exist_ok=True)
                    self._convert(scratch)
                    scratch.rename(self.folder)
        except OSError as error:
            shutil.rmtree(scratch, ignore_errors=True)
            raise ModelError(
                f"Cannot write the int8 form of {self.name} to {self.folder}: {error.strerror}. "
                "Make room, or set cache_dir."
            ) from error
        return self.folder


@cache
def _mapped(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))


def _session(model: str | bytes, seven_bit_weights: bool = False, threads: int = 0) -> Any:
    may_overflow = not seven_bit_weights and _signed_products_overflow()
    return _runtime_session(model, threads or usable_cores(), unsigned_weights=may_overflow)


def _runtime_session(model: str | bytes, threads: int, *, unsigned_weights: bool) -> Any:
    runtime = require("onnxruntime", "local")
    runtime.disable_telemetry_events()
    # That kernel rounds a lone token differently, so a reply would depend on what was cached.
    os.environ.setdefault("ORT_GQA_DISABLE_FLASH_ATTENTION", "1")
    options = runtime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # Shapes differ from call to call.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if _threads_asked():  # The cores are shared, so a thread that waits must give its own up.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Unsigned weights never overflow, but are slower, also on a CPU that does not need them.
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned_weights)))
    return runtime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _threads_asked() -> int:
    """OMP_NUM_THREADS, which ONNX Runtime does not read itself; 0 if it is not set."""
    outermost = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return int(outermost) if outermost.isdecimal() else 0


def usable_cores() -> int:
    """ONNX Runtime's own count ignores affinity, and the quota of a container such as Binder."""
    return min(_cores_granted(), _threads_asked() or _cores_granted())


@cache
def _cores_granted() -> int:
    limits = [require("psutil", "local").cpu_count(logical=False) or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    if (quota := Path("/sys/fs/cgroup/cpu.max")).is_file():
        allowed, period = quota.read_text().split()
        limits += [round(int(allowed) / int(period))] if allowed.isdigit() else []
    return max(1, min(limits))


@cache
def _signed_products_overflow() -> bool:
    """They do, in pairs, on AVX2 and AVX-512 without VNNI."""
    session = _runtime_session(str(OVERFLOW_PROBE), 1, unsigned_weights=False)
    (sums,) = session.run(None, {"x": np.ones((8, 64), np.float32)})
    return not np.allclose(sums, 64, rtol=0.01)
