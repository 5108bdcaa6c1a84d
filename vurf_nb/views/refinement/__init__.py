"""The review of a refined example set in a notebook."""

from collections.abc import Callable
from typing import Any

from vurf_nb.planning.refinement import Refinement
from vurf_nb.views.display import present
from vurf_nb.views.refinement.page import static_refinement


def show_refinement(
    refinement: Refinement,
    static_only: bool = False,
    videos: str = "",
    open_videos: Callable[[str], list[Any]] = lambda path: [path],
) -> Any:
    """`videos` fills the widget's video field, and `open_videos` reads what is typed there.

    Gives the widget, if one is shown.
    """

    def widget() -> Any:
        from vurf_nb.views.refinement.widget import RefinementWidget

        return RefinementWidget(refinement, videos, open_videos)

    return present(static_refinement(refinement), widget, static_only)
