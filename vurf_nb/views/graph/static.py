"""The graph and its run without a kernel: a picture, and a table for some of the frames."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vurf_nb.graph.config import Config
from vurf_nb.graph.fields import Qid
from vurf_nb.views.graph import content, picture
from vurf_nb.views.graph.frames import frame_urls
from vurf_nb.views.graph.layout import lay_out
from vurf_nb.views.markup import Html, join, tag

if TYPE_CHECKING:
    from vurf_nb.graph.answers import Answer
    from vurf_nb.graph.record import GraphRun
    from vurf_nb.graph.scores import Scores

MAX_FRAMES_SHOWN = 8
MAX_DRAWN_NODES = 60

_TABLES_BYTES = 70_000
_MAX_ROWS = 60
_MAX_CELL_CHARACTERS = 300
_THUMBNAIL_SIDE = 256


def diagram(config: Config) -> Html:
    if len(config.chain.order) > MAX_DRAWN_NODES:
        return Html()
    layout = lay_out(config, picture.NODE_HEIGHT)
    order = ", ".join(map(str, config.chain.order))
    about = (
        f"The question graph in layers. Dashed edges come from the previous frame. Order: {order}."
    )
    source = content.data_url(picture.draw(config, layout), "png")
    return tag("img.vurf-graph-picture", src=source, alt=about, width=round(layout.width))


def page(config: Config, drawn: Html, run: "GraphRun | None", scores: "Scores | None") -> Html:
    """`drawn` is the `diagram`."""
    side = _questions(config) if run is None else join(_frames(run))
    return tag(
        "div.vurf-stack",
        content.heading(config, run),
        run and content.what_if(run),
        tag("div.vurf-graph-columns", drawn, tag("div.vurf-stack", side)),
        content.score_table(config, scores) if scores else None,
    )


def _questions(config: Config) -> Html:
    def row(qid: Qid) -> Html:
        seen = [f"{q} (previous frame)" if offset else q for offset, q in config.context(qid)]
        text = _cut(config.question(qid).text), _badges(content.marks(config, qid))
        cells = tag("b", qid), text, _cut(", ".join(map(str, seen)))
        return tag("tr", (tag("td", cell) for cell in cells))

    header = tag("tr", (tag("th", name) for name in ("qid", "Question", "Sees")))
    return _table([row(qid) for qid in config.chain.order], header)


def _frames(run: "GraphRun") -> Iterator[Html]:
    """Frames spread over the run, those with a changed answer first, while there is room."""
    answered = sorted({index for index, _, _ in run.by_slot})
    changed = sorted({slot[0] for slot, answer in run.by_slot.items() if answer.changed})
    spread = answered[:: -(-len(answered) // MAX_FRAMES_SHOWN) or 1]
    chosen = sorted(list(dict.fromkeys(changed + spread))[:MAX_FRAMES_SHOWN])
    shown = size = 0
    for index, url in frame_urls(run, chosen, _THUMBNAIL_SIDE).items():
        answers = (run.by_slot.get(task.slot) for task in run.job.tasks_at(index))
        table = _table([_answer(run.job.config, answer) for answer in answers if answer])
        frame = run.frames[index]
        summary = tag("summary", f"Frame {frame.number}, at {frame.time_s:g} s")
        image = tag("img", src=url, alt=f"Frame {frame.number}") if url else None
        section = tag("details", summary, image, table, open=not shown)
        if (size := size + len(section.encode())) > _TABLES_BYTES and shown:
            break
        shown += 1
        yield section
    if shown < len(answered):
        yield tag("p.vurf-muted", f"{shown} of {len(answered)} frames are shown here.")


def _answer(config: Config, answer: "Answer") -> Html:
    name = " · ".join(
        filter(None, [config.question(answer.qid).label or answer.question, answer.object])
    )
    remarks = [
        answer.changed and f"Was: {answer.was}",
        answer.source != "ground truth" and answer.ground_truth and f"Truth: {answer.ground_truth}",
        *answer.notes[:3],
    ]
    source = "set by you" if answer.source == "override" else answer.source
    badges = [source] * (source != "model") + ["changed"] * answer.changed
    return tag(
        "tr",
        tag("td", tag("b", answer.qid), " ", _cut(name)),
        tag(
            "td",
            _cut(answer.text),
            _badges(badges),
            (tag("div.vurf-muted", _cut(str(text))) for text in remarks if text),
        ),
    )


def _table(rows: list[Html], header: Html | None = None) -> Html:
    more = len(rows) > _MAX_ROWS and tag("tr", tag("td", f"and {len(rows) - _MAX_ROWS} more"))
    return tag("table.vurf-table", header, rows[:_MAX_ROWS], more)


def _badges(names: list[str]) -> Html:
    return join((" ", tag("span.vurf-badge", name)) for name in names)


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_CELL_CHARACTERS else f"{text[:_MAX_CELL_CHARACTERS]}…"
