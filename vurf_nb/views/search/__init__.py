"""The hits of `search` in a notebook."""

from typing import Any

from vurf_nb.collection.search.hits import Hits
from vurf_nb.views.display import present
from vurf_nb.views.search.gallery import static_hits


def show_hits(hits: Hits, static_only: bool = False, name: str | None = None) -> None:
    """`name` is the variable that holds them."""
    static = static_hits(hits, name)

    def widget() -> Any:
        from vurf_nb.views.search.widget import HitsWidget

        return HitsWidget(hits, static.html)

    present(static, widget if hits else None, static_only)
