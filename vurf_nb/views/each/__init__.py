"""The rows of `ask_each` in a notebook."""

from typing import Any

from vurf_nb.collection.each.rows import Rows
from vurf_nb.views.display import present
from vurf_nb.views.each.table import static_rows


def show_rows(rows: Rows, static_only: bool = False, include_source: bool = False) -> Any:
    """Gives the widget, if one is shown."""

    def widget() -> Any:
        from vurf_nb.views.each.widget import RowsWidget

        return RowsWidget(rows, include_source)

    return present(static_rows(rows), widget, static_only)
