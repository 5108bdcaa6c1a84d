"""Reading question sets: our own, NExT-QA, NExT-GQA, STAR, Social-IQ 2.0 and SUTD-TrafficQA.

They differ mostly in what they call their columns, so one reader serves them all.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from vurf_nb.batch.secrets import public_address
from vurf_nb.errors import DataFileError
from vurf_nb.evaluation.datasets.answer_keys import (
    ANSWER_COLUMNS,
    AnswerKey,
    read_answer_keys,
)
from vurf_nb.evaluation.datasets.option_cells import collection_in
from vurf_nb.support.tables import Row, read_rows

Span = tuple[float, float]

TEXT_COLUMNS = ("question", "q", "q_body", "query")
_VIDEOS = ("videos", "video", "vid_filename", "vid_name", "video_id")
_IDS = ("id", "question_id", "record_id", "qid")
_KINDS = ("kind", "type", "q_type", "question_type", "category")
_STAR_ID = re.compile(r"([A-Za-z]+)_T\d+_\d+")


@dataclass(frozen=True)
class DatasetQuestion:
    """Only the video from `from_s` until `until_s` may be seen. `spans` are the true intervals.

    An `event` is no question but a phrase to find, and is scored by its interval.
    The fields make up a stored result's key, so a new one would stop old results from resuming.
    """

    id: str
    text: str
    videos: tuple[str, ...]
    options: tuple[str, ...] = ()
    expected: str | None = None
    kind: str = ""
    from_s: float | None = None
    until_s: float | None = None
    spans: tuple[Span, ...] = ()
    transcript: str = ""
    event: bool = False


def read_questions(path: str | Path) -> list[DatasetQuestion]:
    rows = read_rows(path, (*TEXT_COLUMNS, *_VIDEOS, *ANSWER_COLUMNS), "question set")
    if not rows:
        raise DataFileError(f"The question set {path} has no questions.")
    for row in rows:
        if not row.text(*TEXT_COLUMNS):
            raise row.error(
                "there is no question. Its column is `question`, or `query` for events."
            )
    uses: Counter[str] = Counter()
    questions = []
    for number, (row, key) in enumerate(zip(rows, read_answer_keys(rows), strict=True), 1):
        question = _question(row, key, number)
        uses[question.id] += 1
        while uses[question.id] > 1:  # Social-IQ 2.0 gives one id to several questions.
            question = replace(question, id=f"{question.id}#{uses[question.id]}")
            uses[question.id] += 1
        questions.append(question)
    return questions


def _question(row: Row, key: AnswerKey, number: int) -> DatasetQuestion:
    listed = collection_in(row.get(*_VIDEOS), row)
    videos = tuple(map(_name, listed.values() if isinstance(listed, dict) else listed))
    event = row.get(*TEXT_COLUMNS[:-1]) is None and key.expected is None and not key.options
    span = _span(row, ("start_s", "start"), ("end_s", "end")) if event else _true_span(row)
    if event and (span is None or len(videos) != 1):
        raise row.error("an event needs one video, start_s and end_s.")
    from_s, until_s = _clip_bounds(row, event)
    identifier = _name(row.text(*_IDS)) or str(number)
    if identifier.isdigit() and row.get(*_IDS[:-1]) is None and row.text("qid") and videos:
        # NExT-QA numbers each video's questions from 0.
        identifier = f"{public_address(videos[0])}_{identifier}"
    star = _STAR_ID.fullmatch(identifier)
    return DatasetQuestion(
        identifier,
        row.text(*TEXT_COLUMNS),
        videos,
        key.options,
        key.expected,
        row.text(*_KINDS) or (star[1] if star else ""),
        from_s,
        until_s,
        (span,) if span else (),
        row.text("transcript"),
        event,
    )


def _name(value: object) -> str:
    """pandas and spreadsheets save the id 7 as 7.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", str(value).strip())


def _true_span(row: Row) -> Span | None:
    return _span(row, ("start_s",), ("end_s",))


def _span(row: Row, starts: tuple[str, ...], ends: tuple[str, ...]) -> Span | None:
    start_s, end_s = row.number(*starts), row.number(*ends)
    if start_s is None and end_s is None:
        return None
    if start_s is None or end_s is None or not 0 <= start_s < end_s:
        raise row.error(f"a span needs 0 <= start_s < end_s, not {start_s} and {end_s}.")
    return start_s, end_s


def _clip_bounds(row: Row, event: bool) -> tuple[float | None, float | None]:
    """STAR gives them as `start` and `end`, and Social-IQ as `ts`."""
    from_s, until_s = row.number("from_s"), row.number("until_s")
    if not event and from_s is None and until_s is None:
        from_s, until_s = row.number("start"), row.number("end")
    if stamp := re.fullmatch(r"(\d+\.?\d*)-(\d+\.?\d*)", row.text("ts")):
        from_s, until_s = float(stamp[1]), float(stamp[2])
    if (from_s or 0) < 0 or (until_s is not None and until_s <= (from_s or 0)):
        raise row.error(f"the clip from {from_s or 0} s until {until_s} s is empty.")
    return from_s, until_s
