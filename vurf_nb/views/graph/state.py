"""A graph and its answers as the JSON data that the widget's scripts draw."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from vurf_nb.graph.config import Config
from vurf_nb.graph.fields import Qid
from vurf_nb.views.code import program_block
from vurf_nb.views.graph.content import marks, title_of
from vurf_nb.views.graph.layout import Edge, curve, lay_out

if TYPE_CHECKING:
    from vurf_nb.graph.answers import Answer
    from vurf_nb.graph.record import GraphRun

_NODE_HEIGHT = 60
_ARROW = 6


def structure(config: Config) -> dict[str, Any]:
    layout = lay_out(config, _NODE_HEIGHT)
    places = layout.places
    return {
        "width": layout.width,
        "height": layout.height,
        "nodes": [_node(config, qid) | asdict(places[0, qid]) for qid in config.chain.order],
        "inherited": [{"qid": qid} | asdict(at) for (offset, qid), at in places.items() if offset],
        "edges": [_edge(edge) for edge in layout.edges],
    }


def frame(run: "GraphRun", index: int) -> dict[str, Any]:
    """`asked` are the qids that the frame has, answered or not."""
    tasks, sampled = run.job.tasks_at(index), run.frames[index]
    answers = (run.by_slot.get(task.slot) for task in tasks)
    return {
        "number": sampled.number,
        "time_s": sampled.time_s,
        "asked": [task.qid for task in tasks],
        "answers": [_answer(answer, run.job.config) for answer in answers if answer],
    }


def _node(config: Config, qid: Qid) -> dict[str, Any]:
    question = config.question(qid)
    return {
        "qid": qid,
        "title": title_of(config, qid),
        "text": question.text,
        "marks": marks(config, qid),
        "choices": [question.answers] if question.answers else question.keys,
        "program": program_block(question.program) if question.program else "",
        "context": config.context(qid),
    }


def _edge(edge: Edge) -> dict[str, Any]:
    start, *rest = (f"{x:g},{y:g}" for x, y in curve(edge, _ARROW))
    path = f"M{start} C{' '.join(rest)}"
    return {"from": edge.start, "to": edge.end[1], "path": path, "tip": edge.points[-1]}


def _answer(answer: "Answer", config: Config) -> dict[str, Any]:
    from vurf_nb.graph.scores import mark

    data = asdict(answer)
    for unused in ("frame", "time_s", "asked_at", "key"):
        del data[unused]
    score = mark(answer, config)
    return data | {"score": score if isinstance(score, float) else None}
