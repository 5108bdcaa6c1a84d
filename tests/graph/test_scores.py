import pytest

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from tests.graph.helpers import clip, graph_of, run_with


def run_of(question, replies, truths, qid=1):
    truth = {frame: {qid: answer} for frame, answer in enumerate(truths)}
    graph = graph_of({"NODE": [qid]}, {qid: question})
    return run_with(ScriptedChat(*replies), graph, clip(len(replies)), ground_truth=truth)


def test_closed_answers_must_match_and_junk_is_wrong():
    question = {"text": "Wet?", "answers": ["yes", "no"]}
    replies, truths = (
        ["yes", "yes", "no", "??", "no", "no"],
        ["Yes.", False, 0, "yes", "damp", None],
    )
    score = run_of(question, replies, truths).scores()["1"]
    assert (score.metric, score.value, score.scored) == ("exact match", 0.5, 4)
    assert score.left_out == {"whose truth is no allowed answer": 1, "without ground truth": 1}


@pytest.mark.parametrize(
    ("reply", "truth", "f1"),
    [
        ("FOLLOW_LANE, KEEP", "Direction Key = FOLLOW_LANE, Speed Key = KEEP", 1),
        ("FOLLOW_LANE, KEEP", ["FOLLOW_LANE", "STOP"], 0.25),
        ("FOLLOW_LANE, KEEP", "GO_STRAIGHT, KEEP", 1),
        ("GO_STRAIGHT, KEEP", "FOLLOW_LANE, KEEP", 0.5),
        ("FOLLOW_LANE, ACCELERATE", "FOLLOW_LANE, STOP", 0.125),
        ("FOLLOW_LANE, ACCELERATE", "FOLLOW_LANE, KEEP", 0.6),
        ("FOLLOW_LANE, DECELERATE", "FOLLOW_LANE, KEEP", 0.55),
        ("FOLLOW_LANE, ACCELERATE", "FOLLOW_LANE, DECELERATE", 0.4),
        ("DEVIATE_RIGHT, STOP", "DEVIATE_RIGHT, STOP", 1),
        ("keep going", "FOLLOW_LANE, KEEP", 0),
        ("STOP", "TURN_LEFT, STOP", 2 / 3),
        ("TURN_LEFT or TURN_RIGHT, STOP", "TURN_LEFT, STOP", 0.8),
        ("FOLLOW_LANE, KEEP", "DEVIATE_LEFT, KEEP", 0.5),
        ("No idea", "TURN_LEFT, STOP", 0),
    ],
)
def test_question_50_has_bench2drives_weighted_f1(reply, truth, f1):
    score = run_of("What now?", [reply], [truth], qid=50).scores()[50]
    assert (score.metric, score.value) == ("weighted F1", pytest.approx(f1))


def test_other_keys_have_a_plain_f1():
    question = {"text": "What now?", "keys": [["LEFT", "RIGHT"], ["KEEP", "STOP"]]}
    score = run_of(question, ["LEFT, KEEP"], ["LEFT, STOP"], qid=50).scores()[50]
    assert (score.metric, score.value) == ("F1", 0.5)


def test_free_text_is_scored_only_by_a_judge():
    run = run_of("What?", ["a dog", "a hound", "a cat", "a pup"], ["The dog."] * 4)
    assert (
        str(run.scores()) == "1: no score, 0 scored (left out: 4 of free text, which needs a judge)"
    )
    judge = ScriptedChat("Yes, it does.", "No", "Hmm")
    score = run.scores(judge)[1]
    assert (score.value, score.scored) == (pytest.approx(2 / 3), 3)
    assert "Correct answer: The dog.\nGiven answer: a hound" in judge.calls[0][0].text
    assert run.scores(judge).to_dataframe().loc[0, "left_out"] == "1 on which the judge was unclear"
    assert len(judge.calls) == 3


def test_the_planner_is_the_default_judge():
    session = vurf.Session(vlm=ScriptedChat("a cat"), planner=ScriptedChat("No"))
    run = graph_of({"NODE": [1]}).run(clip(1), ground_truth={1: "a dog"}, session=session)
    assert run.scores(judge=True)[1].value == 0


def test_without_ground_truth_there_are_no_scores():
    assert not run_with(ScriptedChat("x"), graph_of({"NODE": [1]}), clip(1)).scores()
