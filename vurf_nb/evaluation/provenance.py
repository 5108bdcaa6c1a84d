"""What a method's results were made with: models, settings and versions."""

import platform
import re
from contextlib import suppress
from dataclasses import fields, replace
from importlib import metadata
from pathlib import Path
from typing import Any

import vurf_nb
from vurf_nb.errors import DataFileError
from vurf_nb.evaluation.methods import Method
from vurf_nb.models.chat import model_name
from vurf_nb.planning.examples import load_examples
from vurf_nb.runtime.fingerprint import fingerprint, package_stamp
from vurf_nb.runtime.registry import modules
from vurf_nb.settings import Settings
from vurf_nb.support.codec import digest
from vurf_nb.support.events import note

_PACKAGES = ("av", "numpy", "openai", "torch", "transformers", "onnxruntime", "llguidance")
_NEUTRAL = {  # A run may resume with other values of these, say on another machine.
    "base_url", "planner_base_url", "timeout_s", "retries", "concurrency", "device",
    "memory_budget_mb", "trust_remote_code",
}  # fmt: skip
_UNRECORDED = {"static", "cache_dir", "cache_limit_mb", "samples_dir"}


def describe(method: Method, settings: Settings) -> dict[str, Any]:
    """Plain JSON data, with no key in it."""
    models, others = {}, {}
    for field in fields(settings):
        value = getattr(settings, field.name)
        if field.metadata.get("model"):
            models[field.name] = value if isinstance(value, str) else model_name(value)
        elif field.name.endswith("base_url"):
            others[field.name] = re.sub(r"[^/]*@|\?.*", "", value)
        elif not field.metadata.get("secret") and field.name not in _UNRECORDED:
            others[field.name] = value
    models["planner"] = models["planner"] or models["vlm"]
    recipe = {
        name: value for name, value in vars(method).items() if name not in ("name", "settings")
    }
    about = {
        "recipe": recipe,
        "models": models,
        "settings": others,
        "versions": _versions(settings),
    }
    return {"method": method.name} | about


def check_resumable(earlier: dict[str, Any], now: dict[str, Any], path: Path) -> None:
    """Results of different setups must never be averaged under one name."""
    changes = [
        f"{name} was {value!r} and is now {now[part][name]!r}"
        for part in ("recipe", "models", "settings")
        for name, value in earlier.get(part, {}).items()
        if name not in _NEUTRAL and now[part].get(name, value) != value
    ]
    if changes:
        raise DataFileError(
            f"{path} holds results of {now['method']!r} from another setup: {'; '.join(changes)}. "
            "Write to another file, or give the method another name."
        )
    before = earlier.get("versions", {})
    if changed := [name for name, value in now["versions"].items() if before.get(name) != value]:
        note(f"The results in {path} were made with another {', '.join(changed)}, and are kept.")


def _versions(settings: Settings) -> dict[str, str]:
    own = [replace(defined, revision="") for defined in modules().values() if not defined.built_in]
    examples = [(each.instruction, each.program) for each in load_examples(settings.examples)]
    versions = {
        "vurf_nb": vurf_nb.__version__,
        "code": package_stamp()[:12],
        "own_modules": digest(*map(fingerprint, own))[:12] if own else "",
        "example_set": digest(examples)[:12],
        "python": platform.python_version(),
    }
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
