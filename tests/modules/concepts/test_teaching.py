import json
from pathlib import Path

import numpy as np
import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, coloured
from tests.modules.concepts.arena import DAY_1, DAY_2, Blind
from vurf_nb.media.values.evidence import Learnt
from vurf_nb.runtime.corrections.marks import Marks
from vurf_nb.vision.kernel_ridge import KernelRidge

STORED = Path(__file__).parents[2] / "stored" / "concepts_v1.json"


def session(concepts=None):
    return vurf.Session(grounder=Blind(), detector=Blind(), concepts=concepts)


def spans(events):
    return [pytest.approx((event.start_s, event.end_s), abs=0.8) for event in events]


def found(query, concepts, video=DAY_2, module="FIND"):
    return session(concepts).run(f'E={module}(VIDEO,"{query}")', video)


@pytest.fixture
def concepts():
    examples = {
        "shaking": [DAY_1.trim(4, 8)],
        "hopping": DAY_1.trim(12, 16),
        None: DAY_1.trim(0, 4),
    }
    return vurf.teach(examples, session=session())


def test_concepts_are_found_in_another_video_and_resting_is_none_of_them(concepts):
    assert concepts.names == ["shaking", "hopping"] and concepts.subject == "foreground"
    shaking, hopping = found("shaking", concepts), found("the mouse hops", concepts)
    assert spans(shaking.answer) == [(8, 13)] and spans(hopping.answer) == [(0, 3)]
    assert shaking.answer[0].label == "shaking" and not shaking.doubts
    assert spans([found("it shakes", concepts, module="GROUND").answer]) == [(8, 13)]


def test_a_query_that_says_more_than_the_name_is_doubted(concepts):
    assert "says more" in found("shaking its head", concepts).doubts[0]


def test_a_state_of_the_scene_is_learnt_from_the_frame():
    day, night = coloured(("red", 3), ("green", 3)), coloured(("blue", 2), ("red", 4), ("green", 2))
    models = vurf.Session(grounder=ColourGrounder(), detector=Blind())
    door = vurf.teach({"open door": day.trim(0, 2.5), None: day.trim(3, 6)}, session=models)
    run = models.derive(concepts=door).run('E=FIND(VIDEO,"an open door")', night)
    assert spans(run.answer) == [(2, 6)] and "by frame" in repr(door)
    assert "one example" in run.doubts[0]


def test_a_concept_with_no_counter_example_or_with_contradicting_ones_is_doubted():
    alone = vurf.teach({"shaking": DAY_1.trim(4, 8)}, session=session())
    assert "no example of what it is not" in found("shaking", alone).doubts[0]
    mixed = {"shaking": [DAY_1.trim(4, 8), DAY_1.trim(12, 16)]}
    mixed[None] = [DAY_1.trim(20, 24), DAY_1.trim(28, 32)]
    assert "held-out" in found("shaking", vurf.teach(mixed, session=session())).doubts[0]


def test_marks_teach_a_step_and_stay_as_they_were_made(tmp_path):
    marks = {"E.marks": "yes:4..8,no:0..4,no:12..16"}
    run = session().run('E=FIND(VIDEO,"shaking")', DAY_1, overrides=marks)
    assert spans(run.answer) == [(4, 8), (20, 24)] and run.answer[0].end_s >= 8
    assert [(e.right, e.examples) for e in run.steps[0].evidence if isinstance(e, Learnt)] == [
        (3, 3)
    ]
    run.save(tmp_path / "run.json")
    again = vurf.load_run(tmp_path / "run.json")
    assert again.overrides["E.marks"] == run.overrides["E.marks"]
    assert spans(found("shaking", vurf.teach(run, session=session())).answer) == [(8, 13)]


def test_marks_are_set_aside_when_the_query_changes():
    run = session().run('E=FIND(VIDEO,"shaking")', DAY_1, overrides={"E.marks": "yes:4..8"})
    other = run.rerun(program='E=FIND(VIDEO,"flying")')
    assert not other.answer and next(iter(other.corrections)).unused


def test_a_later_mark_overrules_an_earlier_one():
    assert str(Marks.of("yes:1..5,no:4..6,yes:0..1")) == "yes:0..4,no:4..6"


def test_the_file_serves_a_folder_and_a_changed_file_is_read_anew(concepts, tmp_path):
    concepts.save(path := tmp_path / "mouse.json")
    program = 'E=FIND(VIDEO,"shaking")\nN=COUNT(E)'
    rows = vurf.ask_each(program, [DAY_1, DAY_2], session=session(path), progress=False)
    assert [row.answer for row in rows] == [2, 1]
    swapped = {"shaking": DAY_1.trim(12, 16), None: [DAY_1.trim(0, 4), DAY_1.trim(4, 8)]}
    vurf.teach(swapped, session=session()).save(path)
    assert spans(found("shaking", path).answer) == [(0, 3)]


def test_the_first_version_of_the_file_opens():
    assert spans(found("shaking", STORED).answer) == [(8, 13)]


def test_other_files_are_neither_read_nor_replaced(concepts, tmp_path):
    (other := tmp_path / "other.json").write_text("{}")
    for use in (concepts.save, lambda path: found("shaking", path)):
        with pytest.raises(vurf.VurfError, match="not a file of concepts"):
            use(other)
    assert other.read_text() == "{}"
    other.write_text(json.dumps(json.loads(STORED.read_text()) | {"version": 2}))
    with pytest.raises(vurf.VurfError, match="newer format"):
        found("shaking", other)


def test_another_grounder_is_refused(concepts):
    with pytest.raises(vurf.VurfError, match="taught with the grounder blind"):
        session(concepts).derive(grounder=ColourGrounder()).run('E=FIND(VIDEO,"shaking")', DAY_2)


@pytest.mark.parametrize(
    "examples", [{}, [DAY_1], {None: DAY_1}, {"a": []}, {3: DAY_1}, {"?": DAY_1}]
)
def test_bad_examples_are_refused(examples):
    with pytest.raises(vurf.VurfError, match="name and its clips"):
        vurf.teach(examples, session=session())


def test_held_out_scores_are_those_of_a_model_that_lacks_the_fold():
    rows = (
        np.random.default_rng(0).normal(size=(30, 4)) * 2
    )  # So far apart that the length is fixed.
    labels, folds = rows[:, 0] > 0, np.arange(30) % 3
    rest = KernelRidge(rows[folds > 0], labels[folds > 0])
    held_out = KernelRidge(rows, labels).held_out(folds)
    assert held_out[folds == 0] == pytest.approx(rest.scores(rows[folds == 0]))


@pytest.mark.models
def test_sitting_is_learnt_from_one_clip_and_found_in_another(data):
    one, other = (vurf.Video(data / "videos" / f"room_0{n}.mp4") for n in (6, 4))
    concepts = vurf.teach({"resting": one.trim(3, 5), None: other.trim(4, 6)})
    run = vurf.Session(concepts=concepts).run('E=FIND(VIDEO,"resting")', other.trim(4))
    assert concepts.subject == "person" and len(run.answer) == 1
    assert 6.5 < run.answer[0].start_s < 8.5


def test_search_uses_a_concept_that_its_query_names(concepts):
    hits = vurf.search("it hops", [DAY_2], by="seen", session=session(concepts), progress=False)
    assert spans(hits.found) == [(0, 3)] and not hits.found[0].doubtful


def test_a_behaviour_that_was_never_marked_is_not_taken_for_the_concept():
    marks = {"E.marks": "yes:4..8,no:12..16"}
    found = session().run('E=FIND(VIDEO,"shaking")', DAY_1, overrides=marks).answer
    assert spans(found) == [(4, 8), (20, 24)]
