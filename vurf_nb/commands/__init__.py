"""The commands of the notebook and the shell. Each is one file, imported when it is first used."""

from pkgutil import resolve_name
from typing import Any

MAGICS = {
    "%%vurf": "ask:Ask",
    "%vurf_cache": "cache:Cache",
    "%vurf_eval": "evaluate:Evaluate",
    "%vurf_graph": "graph:Graph",
    "%vurf_modules": "modules:Modules",
    "%vurf_refine": "refine:Refine",
    "%vurf_search": "search:Search",
}
SUBCOMMANDS = {
    "ask": "ask:Ask",
    "search": "search:Search",
    "graph": "graph:Graph",
    "eval": "evaluate:Evaluate",
    "cache": "cache:Cache",
    "modules": "modules:Modules",
}


def load(name: str) -> Any:
    """The `Command` class behind a magic, or behind a subcommand of `vurf`."""
    return resolve_name(f"{__name__}.{(MAGICS | SUBCOMMANDS)[name]}")
