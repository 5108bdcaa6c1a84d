"""Displaying a widget together with its twin: the static HTML that a saved notebook keeps."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from vurf_nb import settings
from vurf_nb.support.context import holding
from vurf_nb.views.assets import styles
from vurf_nb.views.markup import Html, join, tag

W = TypeVar("W")

MAX_LIVE_WIDGETS = 32
"""Beyond this many, the oldest is closed and its twin shows instead."""

_NOT_LIVE = "This view is not live. Run the cell again to play, change or save it."

_live: dict[Any, tuple[str | None, int]] = {}
stage: ContextVar[Any] = ContextVar("stage", default=None)


@dataclass(frozen=True)
class Static:
    """Output that needs no kernel: `html` for notebooks and `text` for terminals."""

    html: Html
    text: str
    css: Sequence[str] = ()

    def bundle(self, twin_of: str | None = None) -> dict[str, str]:
        selector = f"div.vurf.vurf-twin.vurf-twin-{twin_of}" if twin_of else "div.vurf"
        # MathJax would set any text between two dollar signs as a formula.
        notice = twin_of and tag("div.vurf-muted.vurf-not-live", _NOT_LIVE)
        body = tag(f"{selector}.tex2jax_ignore.mathjax_ignore", notice, self.html)
        return {
            "text/html": join(tag("style", Html(styles(*self.css))), body),
            "text/plain": self.text,
        }


def present(
    static: Static, widget: Callable[[], W] | None = None, static_only: bool = False
) -> W | None:
    """Show `widget()` and its twin; or just `static` if asked to, or if there is no notebook."""
    from IPython.display import display

    if stage.get():
        return stage.get().show(static, widget)
    close_stale_widgets()
    if widget is None or is_static(static_only):
        display(static.bundle(), raw=True)
        return None
    shown: Any = widget()
    _live[shown] = _execution()
    view = {"version_major": 2, "version_minor": 0, "model_id": shown.model_id}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
    shown.display_twin(static)
    return shown


def staged(shown: Any) -> AbstractContextManager[object]:
    """Go on as the cell that showed this widget. What is presented goes to the widget's `show`."""
    return holding(stage, shown)


def is_static(asked: bool) -> bool:
    return asked or settings.current().static or not in_notebook()


def in_notebook() -> bool:
    return hasattr(_shell(), "kernel")


def close_stale_widgets() -> None:
    """Close what this cell showed when it last ran, and make room for one more widget."""
    cell, count = _execution()
    stale = [w for w, (its, when) in _live.items() if cell and its == cell and when != count]
    kept = [widget for widget in _live if widget not in stale]
    for widget in stale + kept[: max(0, len(kept) - MAX_LIVE_WIDGETS + 1)]:
        del _live[widget]
        widget.close()


def cell_id() -> str:
    """Of the running cell, where the front end sends one."""
    return _execution()[0] or ""


def _execution() -> tuple[str | None, int]:
    """The running cell's id, where the front end sends one, and the number of this run."""
    if stage.get() in _live:
        return _live[stage.get()]
    shell = _shell()
    if not in_notebook():
        return None, 0
    return shell.get_parent().get("metadata", {}).get("cellId"), shell.execution_count


def _shell() -> Any:
    """There is none if IPython was never imported, and the `vurf` command need not wait for it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
