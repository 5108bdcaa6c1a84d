"""Accepting and rejecting the merges of a refinement that has several rounds."""

import pytest

import vurf_nb as vurf
from vurf_nb.planning.examples import Example, load_examples
from vurf_nb.planning.merging import Merge
from vurf_nb.planning.refinement import Refinement, Round

ORIGINAL, FIRST, SECOND, MINE = (f'A=VQA(video=VIDEO,question="{n}?")' for n in range(4))


@pytest.fixture
def refinement():
    rounds = [Round((Merge(ORIGINAL, "", FIRST),)), Round((Merge(FIRST, "", SECOND),))]
    return Refinement((Example("Who?", ORIGINAL),), rounds)


@pytest.mark.parametrize(
    ("verdicts", "program"),
    [
        ([], SECOND),
        ([(0, True)], SECOND),
        ([(1, False)], FIRST),
        ([(0, False)], ORIGINAL),
        ([(0, False), (1, False)], ORIGINAL),
        ([(0, False), (1, True)], SECOND),
        ([(1, True), (0, False)], ORIGINAL),
        ([(1, False), (0, False), (0, True)], FIRST),
    ],
)
def test_a_verdict_on_one_round_respects_the_others(refinement, verdicts, program):
    for round, accepted in verdicts:
        refinement.judge(0, round, accepted)
    assert refinement.examples[0].program == program


def test_an_edit_keeps_its_comments_until_the_original_is_restored(refinement):
    refinement.judge(0, 1, accepted=True)
    refinement.choose(0, f"# why\n{MINE}")
    assert refinement.examples[0].program == f"# why\n{MINE}"
    refinement.restore(0)
    assert refinement.changed == []


def test_a_set_loads_by_the_name_that_it_was_saved_as(refinement, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refinement.save("star")
    assert load_examples("star") == refinement.examples
    with pytest.raises(vurf.VurfError, match="names the default set"):
        refinement.save("general")
