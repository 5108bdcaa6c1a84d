"""Ground truth as rows: one for each answer, or one for each frame with a column for each qid."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from vurf_nb.graph.config.fields import Qid, find_qid
from vurf_nb.graph.config.questions import answer_text
from vurf_nb.graph.errors import shown
from vurf_nb.graph.truth.labels import Fact, Span, labels_in
from vurf_nb.support.tables import Row, column_name, read_rows

_FRAME = ("frame", "frame_number")
_TIME = ("time_s", "time")
_START, _END = ("start_s", "start"), ("end_s", "end")
# A table of results has both of the first two, and then `answer` is the model's.
_ANSWER = ("ground_truth", "answer", "a")
COLUMNS = ("qid", *_FRAME, *_TIME, *_START, *_END)

_OTHERS = ("object", "question", "q")


def facts_in_file(path: Path, qids: Collection[Qid]) -> Iterator[Fact]:
    expected = [*COLUMNS, *_ANSWER, *map(column_name, qids)]
    return _facts(read_rows(path, expected, "ground truth"), qids)


def facts_in_records(records: Iterable[Mapping[Any, Any]], qids: Collection[Qid]) -> Iterator[Fact]:
    rows = (
        Row("The ground truth", line, {column_name(name): cell for name, cell in record.items()})
        for line, record in enumerate(records, 1)
    )
    return _facts(rows, qids)


def _facts(rows: Iterable[Row], qids: Collection[Qid]) -> Iterator[Fact]:
    by_column = {column_name(qid): qid for qid in qids}
    for row in rows:
        span, where = _span(row), f"{row.path}, line {row.line}"
        answers = _one_answer(row, by_column) if "qid" in row.cells else _answers(row, by_column)
        if span is None:
            _refuse_unknown_columns(row, by_column)
        name, question = answer_text(row.text("object")), answer_text(row.text("question", "q"))
        for qid, answer in answers.items():
            for label in labels_in(answer, name, question):
                yield Fact(span, qid, label, where)


def _one_answer(row: Row, by_column: Mapping[str, Qid]) -> dict[Qid, Any]:
    if (qid := find_qid(row.get("qid"))) is None:
        raise row.error(f"qid must be a whole number or a name, not {shown(row.text('qid'))}.")
    column = next((name for name in _ANSWER if name in row.cells), None)
    if column is None:
        raise row.error("there is no column named answer or ground_truth.")
    return {by_column.get(column_name(qid), qid): row.get(column)}


def _answers(row: Row, by_column: Mapping[str, Qid]) -> dict[Qid, Any]:
    if not row.cells.keys() & by_column.keys() and row.cells.keys() & set(_ANSWER):
        raise row.error("there is no column named qid.")
    return {qid: row.get(column) for column, qid in by_column.items()}


def _refuse_unknown_columns(row: Row, by_column: Mapping[str, Qid]) -> None:
    """A time under a heading that we do not know would make its row true of every frame."""
    known = {*COLUMNS, *_ANSWER, *_OTHERS, *by_column}
    for name in row.cells.keys() - known:
        if any(word in name for word in ("frame", "time", "sec", "start")):
            raise row.error(f"rename the column {name} to frame, time_s, or start_s and end_s.")


def _span(row: Row) -> Span | None:
    if (number := row.number(*_FRAME)) is not None:
        if number < 0 or not number.is_integer():
            raise row.error(f"frame must be a whole number from 0, not {number:g}.")
        return Span(number)
    if (time_s := _seconds(row, _TIME)) is not None:
        return Span(time_s, in_seconds=True)
    start_s, end_s = _seconds(row, _START), _seconds(row, _END)
    if start_s is None and end_s is None:
        if blank := row.cells.keys() & {*_FRAME, *_TIME}:  # It may mean "as above", or "always".
            raise row.error(f"{min(blank)} is blank. Fill it in.")
        return None
    span = Span(start_s or 0, math.inf if end_s is None else end_s, in_seconds=True)
    if end_s is not None and end_s <= span.start:
        raise row.error(f"the span ends at {end_s:g} s, which is not after its start.")
    return span


def _seconds(row: Row, columns: tuple[str, ...]) -> float | None:
    seconds = row.number(*columns)
    if seconds is not None and not 0 <= seconds < 1e9:
        raise row.error(f"{columns[0]} must be seconds from 0, not {seconds:g}.")
    return seconds
