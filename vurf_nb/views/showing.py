"""Showing results in a notebook, and exporting them as a page."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.errors import VurfError
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Plan, Run
from vurf_nb.views.display import is_static, present
from vurf_nb.views.formatters import SHOWN_BY
from vurf_nb.views.run import page, planning, scene
from vurf_nb.views.run.cell import Origin


def show(result: Any, *, static: bool = False) -> None:
    """Show a run, plan, video, graph, refinement or report. `static` leaves out the widget."""
    names = (f"{kind.__module__}.{kind.__name__}" for kind in type(result).__mro__)
    function = next((SHOWN_BY[name] for name in names if name in SHOWN_BY), None)
    if function is None:
        kinds = ", ".join(name.rpartition(".")[2] for name in SHOWN_BY)
        raise VurfError(f"A {type(result).__name__} has no view. These do: {kinds}.")
    with default_session().active():
        resolve_name(function)(result, static_only=static)


def show_run(run: Run, static_only: bool = False, origin: Origin | None = None) -> None:
    twin = scene.static_run(run, alone=is_static(static_only))
    present(twin, lambda: _widgets().RunWidget(run, origin or Origin()), static_only)


def show_video(video: Video, static_only: bool = False) -> None:
    present(scene.static_video(video), lambda: _widgets().VideoWidget(video), static_only)


def show_plan(plan: Plan, static_only: bool = False) -> None:
    present(planning.static_plan(plan), None, static_only)


def export_html(run: Run, path: str | Path) -> None:
    """Write a run as one page that plays its videos, with no kernel and no network."""
    if not isinstance(run, Run):
        raise VurfError(f"export_html takes a Run, not {type(run).__name__}.")
    with default_session().active():
        page.write(run, path)


def _widgets() -> Any:
    from vurf_nb.views.run import widget  # Static output should not wait for anywidget.

    return widget
