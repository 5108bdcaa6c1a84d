import json

import pytest

import vurf_nb as vurf
from tests.clips import coloured
from tests.fakes import ScriptedChat
from tests.magics.shell import shell  # noqa: F401
from tests.planning.scripts import (
    CONTEXT_FREE,
    DIRECT,
    FAULTY,
    QUESTION,
    SOUND,
    planned,
    refiner,
    stages,
    write_set,
)
from vurf_nb.api.refinement import refine_examples
from vurf_nb.planning.examples import load_examples
from vurf_nb.planning.invented import invented_functions
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import notebook_layer


def test_one_query_is_refined_until_nothing_changes():
    plan, model = planned(DIRECT, CONTEXT_FREE, FAULTY, SOUND, refine=True, refine_rounds=5)
    assert stages(plan) == ["first", "context-free", "merge", "correction", "merge"]
    assert str(plan.program) == SOUND
    (alone,) = model.calls[1]
    assert QUESTION in alone.text
    assert "GROUND" not in alone.text
    assert model.calls[2][-2].text == DIRECT
    assert CONTEXT_FREE in model.calls[2][-1].text


@pytest.mark.parametrize("merged", [CONTEXT_FREE, SOUND.replace("video=CLIP", "video=VIDEO"), ""])
def test_a_merge_that_fails_the_checker_is_never_accepted(merged):
    plan, _ = planned(DIRECT, CONTEXT_FREE, merged, refine=True)
    assert (str(plan.program), plan.fallback) == (DIRECT, False)


def test_a_merge_may_shorten_a_program_but_not_lose_the_event():
    without_event = 'ANSWER=VQA(video=VIDEO,question="What does the man do?")'
    assert str(planned(SOUND, CONTEXT_FREE, without_event, refine=True)[0].program) == SOUND
    assert str(planned(SOUND, CONTEXT_FREE, DIRECT, refine=True)[0].program) == DIRECT


def refined(tmp_path, model=None, **arguments):
    session = vurf.Session(planner=model or refiner())
    return refine_examples(write_set(tmp_path), session=session, **arguments)


def test_a_set_is_refined_in_rounds_and_goes_on_from_the_cache(tmp_path):
    result = refined(tmp_path, model := refiner(), rounds=5)
    assert (len(result.rounds), result.changed, len(model.calls)) == (2, [1], 5)
    assert [result.after(rounds)[1].program for rounds in (0, 1)] == [DIRECT, SOUND]
    assert refined(tmp_path, model, rounds=5).examples == result.examples
    assert len(model.calls) == 5


@pytest.mark.parametrize(("later", "kept"), [(0.4, False), (0.5, True)])
def test_a_round_is_kept_only_if_it_does_no_worse(tmp_path, later, kept):
    result = refined(tmp_path, score=lambda path: later if "GROUND" in path.read_text() else 0.5)
    assert (result.score, result.rounds[0].score, result.rounds[0].kept) == (0.5, later, kept)
    assert result.examples[1].program == (SOUND if kept else DIRECT)


def test_labelled_questions_score_each_round(tmp_path):
    trimmed = 'P=TRIM(video=VIDEO,start=0,end="1s")\n' + DIRECT.replace("=VIDEO", "=P")
    merging = refiner(trimmed).replies[0]

    def plan(messages):
        copied = next((m.text for m in messages if "TRIM(video=VIDEO" in m.text), DIRECT)
        return copied if messages[-1].text == QUESTION else merging(messages)

    def look(messages):
        return "A" if messages[-1].images[-1][0, 0, 2] > 128 else "B"

    coloured(("red", 2), ("blue", 2)).save(tmp_path / "clip.mp4")
    row = {"videos": ["clip.mp4"], "question": QUESTION, "options": ["blue", "red"], "answer": 0}
    (tmp_path / "qa.jsonl").write_text(json.dumps(row))
    session = vurf.Session(planner=ScriptedChat(plan), vlm=ScriptedChat(look))
    files = {"questions": tmp_path / "qa.jsonl", "videos": tmp_path}
    result = vurf.refine(write_set(tmp_path), session=session, progress=False, **files)
    assert (result.score, result.rounds[0].score, result.changed) == (1, 0, [])


def test_a_choice_must_pass_the_checker(tmp_path):
    result = refined(tmp_path)
    with pytest.raises(vurf.VurfError, match="no module GRUOND"):
        result.choose(1, FAULTY)
    result.choose(1, DIRECT)
    assert result.changed == []


def test_invented_functions_are_ranked_and_their_skeletons_define_modules():
    odd = 'X=Skip_Past(VIDEO,BELL,from=2)\nnot a step\nY=if(a="""x)'
    vurf.check("A=RESULT(1)")
    found = invented_functions([CONTEXT_FREE, odd], signatures())
    assert [(f.name, len(f.calls)) for f in found] == [("SKIP_PAST", 2), ("FIND_EVENT", 1)]
    assert (
        "(video: vurf.Video, bell: object, from_: int | None = None) -> vurf.Video"
        in found[0].skeleton
    )
    for function in found:
        exec(function.skeleton, {"__name__": "cell"})  # noqa: S102
    assert vurf.check(CONTEXT_FREE) == []


def test_the_magic_shows_saves_and_does_not_overwrite(shell, tmp_path):  # noqa: F811
    notebook_layer.update(planner=refiner(SOUND.replace("bell rings", "<b>bell</b> rings")))
    write_set(tmp_path)
    shell.run_line_magic("vurf_refine", "set.txt --save better.txt --out result")
    html = shell.shown[-1]["text/html"]
    assert "1 of 2 examples changed" in html
    assert all(part in html for part in ("<ins", "<del", ">invented<", "@vurf.module", "&lt;b&gt;"))
    assert load_examples("better.txt") == shell.user_ns["result"].examples
    with pytest.raises(vurf.VurfError, match="exists already"):
        shell.run_line_magic("vurf_refine", "result --save better.txt")
    with pytest.raises(vurf.VurfError, match="is a source"):
        shell.run_line_magic("vurf_refine", "result --save set.txt --overwrite")
    with pytest.raises(vurf.VurfError, match="required: SET"):
        shell.run_line_magic("vurf_refine", "")
    assert load_examples("set.txt")[1].program == DIRECT
