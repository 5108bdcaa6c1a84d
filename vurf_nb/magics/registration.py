"""Registering the magics without importing them."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from IPython.core.magic import no_var_expand

from vurf_nb.magics.arguments import Flag, help_text, split
from vurf_nb.magics.config import Vurf
from vurf_nb.support.events import collect_notes
from vurf_nb.views import formatters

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
    if _allow_empty_body not in shell.input_transformers_cleanup:  # Not again on %reload_ext.
        shell.input_transformers_cleanup.append(_allow_empty_body)
        shell.Completer.custom_matchers.append(_matcher(shell))
        shell.configurables.append(Vurf(shell.config))
        formatters.register()


def implementation(name: str) -> ModuleType:
    return import_module(f"vurf_nb.magics.{FILES[name]}")


def _magic(name: str, shell: Any) -> Callable[..., Any]:
    def manual() -> str:
        return help_text(implementation(name).USAGE, implementation(name).FLAGS)

    @no_var_expand
    def magic(line: str, *body: str) -> Any:
        if {"--help", "-h"} & set(split(line)):
            return print(manual())
        try:
            return _run(name, line, shell, *body)
        except KeyboardInterrupt:
            raise _Interrupted from None

    vars(magic)["getdoc"] = manual  # What `?` shows.
    return magic


def _run(name: str, *arguments: Any) -> Any:
    from vurf_nb.api.questions import default_session

    with default_session().active(), _warnings_as_notes():
        return implementation(name).run(*arguments)


class _Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return ["Interrupted. Run the cell again to go on from what is cached."]


@contextmanager
def _warnings_as_notes() -> Iterator[None]:
    """A note that no result carries is printed plainly, without a warning's file and line."""
    with collect_notes() as notes:
        try:
            yield
        finally:
            for text in notes:
                print(f"Note: {text}", file=sys.stderr)


def _matcher(shell: Any) -> Callable[[Any], Any]:
    def vurf_matcher(context: Any) -> Any:
        if "%vurf" not in context.full_text:
            return {"completions": []}
        from vurf_nb.magics.completion import match

        return match(context, shell, _flags_of)

    vars(vurf_matcher).update(matcher_api_version=2, matcher_priority=1)
    return vurf_matcher


def _flags_of(name: str) -> Sequence[Flag] | None:
    return implementation(name).FLAGS if name in FILES else None


def _allow_empty_body(lines: list[str]) -> list[str]:
    """IPython refuses a cell magic with no body, even `%%vurf --help`."""
    return [*lines, "\n"] if len(lines) == 1 and re.match(r"%%vurf\s", lines[0]) else lines
