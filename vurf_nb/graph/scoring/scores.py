"""Scores against ground truth, by qid. Only what a model or a program answered is scored."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from vurf_nb.graph.config.fields import Qid, find_qid
from vurf_nb.graph.config.loading import GraphConfig
from vurf_nb.graph.run.agenda import MODEL, PROGRAM
from vurf_nb.graph.run.answers import Answer
from vurf_nb.graph.run.prompts import allowed_form, keys_in
from vurf_nb.graph.scoring.command import is_command, weighted_f1
from vurf_nb.support.options import words

Judge = Callable[[Answer], bool | None]

_OTHER_KEY = re.compile(r"\b[A-Z]+(?:_[A-Z]+)+\b")


@dataclass(frozen=True)
class Score:
    """`value` is the mean, from 0 to 1, of `scored` answers. `left_out` counts others, by cause."""

    qid: Qid
    metric: str
    value: float | None
    scored: int
    left_out: dict[str, int]

    @property
    def remark(self) -> str:
        return "; ".join(f"{count} {cause}" for cause, count in self.left_out.items())

    def __str__(self) -> str:
        value = "no score" if self.value is None else f"{self.value:.2f} {self.metric}"
        left_out = f" (left out: {self.remark})" if self.left_out else ""
        return f"{self.qid}: {value}, {self.scored} scored{left_out}"


class Scores(Mapping[Qid, Score]):
    """The score of each qid that has ground truth."""

    def __init__(self, scores: Sequence[Score]) -> None:
        self._by_qid = {score.qid: score for score in scores}

    def __getitem__(self, qid: Qid) -> Score:
        return self._by_qid[qid if (known := find_qid(qid)) is None else known]

    def __iter__(self) -> Iterator[Qid]:
        return iter(self._by_qid)

    def __len__(self) -> int:
        return len(self._by_qid)

    def __repr__(self) -> str:
        return "\n".join(map(str, self.values())) or "No scores: there is no ground truth."

    def to_dataframe(self) -> Any:
        import pandas as pd

        rows = [asdict(score) | {"left_out": score.remark} for score in self.values()]
        return pd.DataFrame(rows, columns=list(Score.__dataclass_fields__))


def score_answers(answers: Sequence[Answer], config: GraphConfig, judge: Judge | None) -> Scores:
    by_qid: dict[Qid, list[Answer]] = {qid: [] for qid in config.chain.order}
    for answer in answers:
        by_qid[answer.qid].append(answer)
    return Scores(
        [
            _score(qid, its, config, judge)
            for qid, its in by_qid.items()
            if any(answer.ground_truth is not None for answer in its)
        ]
    )


def mark(answer: Answer, config: GraphConfig, judge: Judge | None = None) -> float | str:
    """The answer's score from 0 to 1, or else why it has none."""
    question, truth = config.question(answer.qid), answer.ground_truth
    if answer.source not in (MODEL, PROGRAM):
        return f"given by {answer.source}"
    if truth is None:
        return "without ground truth"
    if is_command(answer, question):
        return weighted_f1(answer.text, truth)
    if question.keys:
        return _f1(answer.text, truth, question.keys)
    if question.answers:
        expected = allowed_form(truth, question)
        return (
            "whose truth is no allowed answer"
            if expected is None
            else float(answer.text == expected)
        )
    if question.program and (judge is None or not _is_sentence(answer)):
        return float(words(answer.text) == words(truth))
    if judge is None:
        return "of free text, which needs a judge"
    verdict = judge(answer)
    return "on which the judge was unclear" if verdict is None else float(verdict)


def _score(qid: Qid, answers: list[Answer], config: GraphConfig, judge: Judge | None) -> Score:
    marks = [mark(answer, config, judge) for answer in answers]
    values = [value for value in marks if isinstance(value, float)]
    question = config.question(qid)
    judged = judge and any(map(_is_sentence, answers))
    closed = question.answers or (question.program and not judged)
    metric = "F1" if question.keys else "exact match" if closed else "judge"
    if any(is_command(answer, question) for answer in answers):
        metric = "weighted F1"
    left_out = Counter(cause for cause in marks if isinstance(cause, str))
    return Score(
        qid, metric, sum(values) / len(values) if values else None, len(values), dict(left_out)
    )


def _is_sentence(answer: Answer) -> bool:
    return len(words(answer.text)) > 2


def _f1(text: str, truth: str, groups: Sequence[Sequence[str]]) -> float | str:
    # A true key that the model may not give still counts as missed.
    said, true = (
        {key for group in groups for key in keys_in(each, group)} | set(_OTHER_KEY.findall(each))
        for each in (text, truth)
    )
    return 2 * len(said & true) / (len(said) + len(true)) if true else "whose truth has no key"
