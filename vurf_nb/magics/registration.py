"""Registering the magics without importing them."""

import re
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from IPython.core.magic import no_var_expand

from vurf_nb.magics.arguments import help_text, split

FILES = {
    "%%vurf": "ask",
    "%vurf_cache": "cache",
    "%vurf_eval": "evaluate",
    "%vurf_graph": "graph",
    "%vurf_modules": "modules",
    "%vurf_refine": "refine",
}


def register(shell: Any) -> None:
    for name in FILES:
        kind = "cell" if name.startswith("%%") else "line"
        shell.register_magic_function(_magic(name, shell), kind, name.lstrip("%"))
    if _allow_empty_body not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_allow_empty_body)


def implementation(name: str) -> ModuleType:
    return import_module(f"vurf_nb.magics.{FILES[name]}")


def _magic(name: str, shell: Any) -> Callable[..., Any]:
    def manual() -> str:
        return help_text(implementation(name).USAGE, implementation(name).FLAGS)

    @no_var_expand
    def magic(line: str, *body: str) -> Any:
        if {"--help", "-h"} & set(split(line)):
            return print(manual())
        return implementation(name).run(line, shell, *body)

    magic.getdoc = manual  # What `?` shows.
    return magic


def _allow_empty_body(lines: list[str]) -> list[str]:
    """IPython refuses a cell magic with no body, even `%%vurf --help`."""
    return [*lines, "\n"] if len(lines) == 1 and re.match(r"%%vurf\s", lines[0]) else lines
