import pytest

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from tests.graph.helpers import CHAIN, Echo, answers_seen, asked, clip, graph_of, run_with
from vurf_nb.models.chat import Reply


class Swayed(Echo):
    """Any answer that it is shown changes its own."""

    def __init__(self):
        super().__init__()
        self.replies = [lambda messages: Reply(f"{hash(messages[0].text)} {asked(messages)}")]


def names(answers):
    return [f"{answer.qid}@{answer.frame}" for answer in answers]


@pytest.mark.parametrize("cache", [True, False])
def test_only_what_depends_on_an_override_runs_again(cache):
    model = Swayed()
    run = run_with(model, graph_of(CHAIN), clip(3), ground_truth={24: "slow"}, cache=cache)
    run.setup.settings.store.clear()
    model.calls.clear()
    changed = run.override(8, "Brake!", frame=1)
    assert model.asked == ["43@1", "50@1", "19@2", "13@2", "47@2", "8@2", "43@2", "50@2"]
    assert names(changed.changed) == ["8@1", *model.asked]
    assert (changed[8][1].source, changed[8][1].was) == ("override", run[8][1].text)
    assert changed.calls == changed.estimate.calls == 8
    assert not run.changed


def test_an_unchanged_answer_ends_the_ripple():
    run = run_with(model := Echo(), graph_of(CHAIN), clip(2), ground_truth={24: "slow"})
    model.calls.clear()
    changed = run.override("15", "[mine@0]", frame=0)
    assert model.asked == ["7@0", "8@0"]
    assert answers_seen(model.calls[0]) == ["mine@0"]
    assert names(changed.changed) == ["15@0"]


def test_changes_add_up_and_are_marked_against_the_first_run():
    graph = graph_of({"NODE": [1, 2], "EDGE": {1: [2]}})
    run = run_with(Echo(), graph, clip(3), ground_truth={0: {1: "a"}, 1: {1: "b"}})
    changed = run.use_ground_truth(1).override(1, "mine", frame=1)
    assert [(a.text, a.source, a.was) for a in changed[1]] == [
        ("a", "ground truth", "[1@0]"),
        ("mine", "override", "[1@1]"),
        ("[1@2]", "model", None),
    ]
    assert changed.scores()[1].scored == 0


def test_one_object_can_be_overridden():
    graph = graph_of({"NODE": [1]}, {1: "<{object}>?"})
    run = run_with(Echo(), graph, clip(1), ground_truth={0: {1: {"van": "a", "bus": "b"}}})
    assert [a.text for a in run.override(1, "c", object="bus").answers] == ["[van@0]", "c"]


def test_bad_changes_are_refused():
    graph = graph_of({"NODE": [1]}, {1: {"text": "Wet?", "answers": ["yes", "no"]}})
    run = run_with(ScriptedChat("no"), graph, clip(2))
    assert run.override(1, True)[1][0].text == "yes"
    for change, cause in [
        (lambda: run.override(5, "yes"), "no question 5"),
        (lambda: run.override(1, "damp"), "one of yes, no"),
        (lambda: run.override(1, "yes", frame=7), "no frame 7. It has 0, 1"),
        (lambda: run.override(1, "yes", object="van"), "not asked about 'van'"),
        (lambda: run.use_ground_truth(1), "no ground truth"),
    ]:
        with pytest.raises(vurf.VurfError, match=cause):
            change()
