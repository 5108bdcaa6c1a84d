"""The markup of the rows, and their sorting and filtering."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from vurf_nb.collection.each.row import Row
from vurf_nb.collection.each.rows import Rows
from vurf_nb.errors import VurfError
from vurf_nb.media.sources.listing import natural_order
from vurf_nb.support.redaction import redacted
from vurf_nb.views.display import Static
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run.phrases import truncated

CSS = ("each/rows.css",)
GROUPS: dict[str, Callable[[Row], Any]] = {
    "All": lambda row: True,
    "With notes": lambda row: row.notes,
    "Errors": lambda row: row.error,
    "Changed": lambda row: row.changed,
}

_MAX_STATIC_ROWS, _MAX_CHARACTERS = 100, 240
_COMPARISON = re.compile(r"(<=|>=|<|>|=)\s*(-?\d+(?:\.\d+)?)")
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


def static_rows(rows: Rows) -> Static:
    listed = list(rows)[:_MAX_STATIC_ROWS]
    rest = len(rows) - len(listed)
    more = tag("p.vurf-muted", f"And {rest} more: to_dataframe() has them all.") if rest else None
    return Static(
        tag("div.vurf-stack", overview(rows), table(listed), more), redacted(repr(rows)), CSS
    )


def overview(rows: Rows) -> Html:
    answer = None
    with suppress(VurfError):  # Then the rows speak for themselves.
        answer = rows.answer
    count = f"{len(rows)} video{'s' * (len(rows) > 1)}"
    return tag(
        "div.vurf-stack",
        tag(
            "div.vurf-title",
            rows.plan.instruction and f"{rows.instruction} ",
            tag("span.vurf-badge", count),
        ),
        None
        if answer is None
        else tag("div.vurf-headline", truncated(str(answer), _MAX_CHARACTERS)),
        [tag("p.vurf-note", redacted(text)) for text in rows.notes],
        tag(
            "details",
            tag("summary", "The program that ran on each"),
            tag("pre.vurf-code", str(rows.plan.program)),
            open=not rows.plan.instruction,
        ),
    )


def table(rows: Sequence[Row], buttons: bool = False) -> Html:
    """With `buttons`, a heading sorts and a video's name opens its run."""

    def heading(name: str) -> Html:
        return tag("th", tag("button", name.title(), data_sort=name) if buttons else name.title())

    head = tag("tr", map(heading, ("video", "answer", "notes")))
    return tag("table.vurf-table.vurf-rows", head, [_row(row, buttons) for row in rows])


def chosen(rows: Rows, group: str, text: str, sort: str, descending: bool) -> list[Row]:
    """`text` is words to look for, or a test of the answer such as "> 2"."""
    kept = [row for row in rows if GROUPS[group](row) and _fits(row, text.strip().casefold())]
    keys: dict[str, Callable[[Row], Any]] = {
        "video": lambda row: natural_order(row.video),
        "answer": lambda row: (_number(row) is None, _number(row) or 0, natural_order(row.text)),
        "notes": lambda row: (len(row.notes), row.notes),
    }
    if sort in keys:
        kept.sort(key=keys[sort], reverse=descending)
        kept.sort(key=lambda row: sort == "answer" and bool(row.error))  # Those have no answer.
    return kept


def _fits(row: Row, text: str) -> bool:
    if test := _COMPARISON.fullmatch(text):
        number = _number(row)
        return number is not None and _SIGNS[test[1]](number, float(test[2]))
    if text in ("yes", "no"):  # "No" is in "not found" too.
        return bool(re.match(rf"{text}\b", row.text.casefold()))
    return text in " ".join([row.video, row.text, row.error or "", *row.notes]).casefold()


def _number(row: Row) -> float | None:
    return row.plain if isinstance(row.plain, int | float) else None


def _row(row: Row, buttons: bool) -> Html:
    name = redacted(row.video)
    opens = tag("button", name, data_key=row.key, aria_expanded="false", title="Open this run")
    said = truncated(redacted(row.error or row.file or row.text), _MAX_CHARACTERS)
    return tag(
        "tr",
        tag("td", opens if buttons and row.run_file else name),
        tag(
            f"td.{'is-bad' * bool(row.error)}",
            said,
            row.changed and [" ", tag("span.vurf-badge.is-accent", "changed by you")],
        ),
        tag("td.vurf-muted", truncated(redacted(" ".join(row.notes)), _MAX_CHARACTERS)),
    )
