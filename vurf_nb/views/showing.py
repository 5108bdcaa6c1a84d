"""Showing results in a notebook, and exporting them as a page."""

from pathlib import Path
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Plan, Run
from vurf_nb.views.display import is_static, present
from vurf_nb.views.run import page, planning, scene
from vurf_nb.views.run.cell import Origin


def show(result: Any, *, static: bool = False) -> None:
    """Show a run, a video or a plan in a notebook. `static` leaves out the widget."""
    if isinstance(result, Run):
        show_run(result, Origin(), static)
    elif isinstance(result, Video):
        present(scene.static_video(result), lambda: _widgets().VideoWidget(result), static)
    elif isinstance(result, Plan):
        present(planning.static_plan(result))
    else:
        raise VurfError(f"show takes a Run, a Video or a Plan, not {type(result).__name__}.")


def show_run(run: Run, origin: Origin, static: bool) -> None:
    twin = scene.static_run(run, alone=is_static(static))
    present(twin, lambda: _widgets().RunWidget(run, origin), static)


def export_html(run: Run, path: str | Path) -> None:
    """Write a run as one page that plays its videos, with no kernel and no network."""
    if not isinstance(run, Run):
        raise VurfError(f"export_html takes a Run, not {type(run).__name__}.")
    page.write(run, path)


def _widgets() -> Any:
    from vurf_nb.views.run import widget  # Static output should not wait for anywidget.

    return widget
