"""Question 50, the driving command, scored as Bench2Drive-VL scores it: by a weighted F1."""

import math
import re

from vurf_nb.graph.config.loading import driving_questions
from vurf_nb.graph.config.questions import QuestionConfig
from vurf_nb.graph.run.answers import Answer
from vurf_nb.graph.run.prompts import keys_in

COMMAND_QID = 50

# By the true speed key and the given one. Every other pair has a weight of 1.
_WEIGHTS = {
    ("KEEP", "ACCELERATE"): 1.2,
    ("KEEP", "DECELERATE"): 1.1,
    ("DECELERATE", "ACCELERATE"): 0.8,
    ("STOP", "KEEP"): 0.5,
    ("STOP", "ACCELERATE"): 0.25,
}


def is_command(answer: Answer, question: QuestionConfig) -> bool:
    """A user's own question 50 is none, unless it has Bench2Drive-VL's keys."""
    if answer.qid != COMMAND_QID or question.answers:
        return False
    truth, known = answer.ground_truth or "", {key for group in _groups() for key in group}
    if not question.keys:
        return bool(_as_written(truth))
    return known.issuperset(key for group in question.keys for key in group) and bool(_meant(truth))


def weighted_f1(text: str, truth: str) -> float:
    """From 0 to 1. `truth` names at least one key."""
    given, true = _as_written(text), _meant(truth)
    if "GO_STRAIGHT" in true and "FOLLOW_LANE" in given:  # A lane may run on through a junction.
        given = given - {"FOLLOW_LANE"} | {"GO_STRAIGHT"}
    f1 = 2 * len(given & true) / (len(given) + len(true))
    return min(1.0, f1 * math.prod(_WEIGHTS.get((t, g), 1) for t in true for g in given))


def _groups() -> tuple[tuple[str, ...], ...]:
    return driving_questions()[COMMAND_QID].keys


def _as_written(text: str) -> set[str]:
    return set(re.findall(r"\w+", text)) & {key for group in _groups() for key in group}


def _meant(truth: str) -> set[str]:
    """A label that a person typed may read "follow lane, stop"."""
    return {key for group in _groups() for key in keys_in(truth, group)}
