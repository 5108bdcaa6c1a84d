"""`%vurf_cache`: what the cache of results holds."""

from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.magics.arguments import Flag, parse, usage_error
from vurf_nb.views.display import Static, present
from vurf_nb.views.markup import tag

USAGE = """\
%vurf_cache [--clear]

Shows where results are cached, and how much room they take.
"""

FLAGS = [Flag("--clear", "Delete the cached results. Models and downloads stay.")]


def run(line: str, shell: Any) -> None:
    words, flags = parse(line, FLAGS, USAGE)
    if words:
        raise usage_error(f"%vurf_cache takes no {words[0]}.", USAGE)
    store = default_session().settings.store
    usage = sorted(store.usage().items(), key=lambda item: -item[1])
    total = _amount(sum(size for _, size in usage))
    if flags["clear"]:
        store.clear()
        print(f"Cleared {total} of results from {store.root}")
        return
    title = f"{total} of at most {_amount(store.limit_bytes)}, in {store.root}"
    rows = [tag("tr", tag("td", kind), tag("td.is-figure", _amount(n))) for kind, n in usage]
    html = tag("div.vurf-stack", tag("div", title), tag("div", tag("table.vurf-table", rows)))
    present(Static(html, "\n".join([title, *(f"{kind}: {_amount(n)}" for kind, n in usage)])))


def _amount(size: int) -> str:
    return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{size / 2**10:.0f} KB"
