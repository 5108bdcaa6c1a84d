"""Importing heavy, optional packages only when they are needed."""

from importlib import import_module
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.support.platforms import LOCAL_PLATFORMS, obstacle_to_local_models


def require(package: str, extra: str) -> Any:
    """The imported `package`, or an error that says which extra brings it."""
    try:
        return import_module(package)
    except ImportError as error:
        advice = f'In the vurf_nb folder, run: pip install ".[{extra}]"'
        if extra == "local" and (obstacle := obstacle_to_local_models()):
            advice = (
                f"{LOCAL_PLATFORMS} {obstacle} The planner and the vlm can run on a server "
                "instead: name the model openai:NAME."
            )
        raise VurfError(
            f"This needs the package {package}, which cannot be imported ({error}). {advice}"
        ) from error
