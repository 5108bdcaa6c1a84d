"""Building HTML in which text stays text."""

from collections.abc import Iterable
from html import escape
from typing import Any

_VOID = {"br", "img", "input", "meta"}


class Html(str):
    """Markup that `tag` made. Any other string is text, and is escaped."""


def tag(selector: str, *children: Any, **attributes: Any) -> Html:
    """`tag("p.vurf-note", text, aria_label="Note")`. Whatever is None or False is left out."""
    name, *classes = selector.split(".")
    attributes = {"class": " ".join(filter(None, classes)) or None} | attributes
    opening = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if name in _VOID else f"{join(*children)}</{name}>"
    return Html(f"<{name}{opening}>{closing}")


def join(*children: Any) -> Html:
    """Markup, text and iterables of them, one after the other."""
    return Html("".join(map(_markup, children)))


def _markup(child: Any) -> str:
    if isinstance(child, Html):
        return child
    if child is None or child is False:
        return ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return join(*child)
    return escape(str(child))
