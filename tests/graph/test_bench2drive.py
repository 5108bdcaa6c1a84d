import json
from datetime import datetime

import pytest

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from tests.graph.helpers import CHAIN, ORDER, Echo, answers_seen, entry, run_with, write_scenario

load = vurf.QuestionGraph.load


def frame_of(number, without=()):
    entries = [entry(qid, f"[true{qid}@{number}]") for qid in [*ORDER, 99] if qid not in without]
    return [each for each in entries if each["qid"] != 50] + [entry(50, "FOLLOW_LANE, STOP")]


@pytest.fixture
def scenario(tmp_path):
    vehicles = [entry(47, "a", "van", object_tags=["<c1>"], layer=2), entry(47, "b", "bus")]
    frames = {12: frame_of(12, [47]) + vehicles, 13: frame_of(13, [47, 24])}
    return write_scenario(tmp_path, frames)


def test_each_frames_questions_come_from_its_file(scenario):
    images, vqa = scenario
    run = run_with(model := Echo(), load(CHAIN), images, ground_truth=vqa)
    seen = dict(zip(model.asked, map(answers_seen, model.calls), strict=True))
    assert seen["reworded@12"] == ["true24@12", "13@12"]
    assert seen["8@12"] == ["19@12", "15@12", "7@12", "13@12", "reworded@12", "reworded@12"]
    assert seen["19@13"] == ["7@12", "43@12"]
    assert seen["8@13"] == ["19@13", "15@13", "7@13", "13@13"]
    assert (len(model.calls), run.estimate.calls) == (15, 16)  # The two 47s have one prompt.
    assert ([frame.time_s for frame in run.frames], run.notes) == ([1.2, 1.3], [])


def test_each_entry_of_a_qid_is_asked_separately(tmp_path):
    vehicles = [entry(21, "a", "van", object_tags=["<c1>"]), entry(21, "b", "bus")]
    images, vqa = write_scenario(tmp_path, {5: [entry(8, "No."), *vehicles]})
    run_with(model := Echo(), load({"NODE": [21, 8], "EDGE": {21: [8]}}), images, ground_truth=vqa)
    assert model.asked == ["van@5", "bus@5", "8@5"]
    assert list(map(answers_seen, model.calls)) == [[], [], ["van@5", "bus@5"]]


def test_results_are_in_its_layout_with_ground_truth_marked(scenario, tmp_path):
    images, vqa = scenario
    model = ScriptedChat("FOLLOW_LANE, KEEP")
    camera = images / "camera" / "rgb_front"
    run = run_with(model, load(CHAIN), camera, ground_truth=vqa / images.name, out=tmp_path / "out")
    written = tmp_path / "out" / "Town01_Route3" / "00012.json"
    document = json.loads(written.read_text())
    entries = document.pop("QA")["Category"]
    assert document.pop("video").startswith("Town01_Route3-")
    assert document == {
        "scenario": "Town01_Route3",
        "frame_number": 12,
        "key_object_infos": {"<c1>": {"id": 12}},
        "extra_flags": {"ego_speed": 3.5},
        "Cameras": {"CAM_FRONT": "Town01_Route3/camera/rgb_front/00012.jpg"},
    }
    assert [each["qid"] for each in entries] == [19, 15, 24, 7, 13, 47, 47, 8, 43, 50]
    van = entries[5]
    for moment in "QA":
        readable = datetime.strptime(van.pop(f"{moment}_time_readable"), "%Y-%m-%d %H:%M:%S.%f")
        assert readable.timestamp() == pytest.approx(van.pop(f"{moment}_timestamp"), abs=1e-3)
    assert van == entry(47, "a", "van", object_tags=["<c1>"], layer=2) | {
        "actual_Q": f"{run[47][0].question}\nAnswer in one short sentence.",
        "actual_gt": "a",
        "VLM_name": "scripted",
        "VLM_answer": "FOLLOW_LANE, KEEP",
        "answer_source": "model",
    }
    assert (entries[2]["VLM_answer"], entries[2]["answer_source"]) == (
        "[true24@12]",
        "ground truth",
    )
    assert (run.save(tmp_path / "again") / "00012.json").read_text() == written.read_text()
    scores = run.scores()
    assert (scores[50].value, scores[24].value) == (0.25, None)


@pytest.mark.parametrize("qid", [24, 25, 27, 28, 29, 46, 47])
@pytest.mark.parametrize("use_gt", [True, False])
def test_no_prompt_gives_away_the_true_vehicles(qid, use_gt, tmp_path):
    stored = entry(qid, "Slow.") | {"Q": "They are the red van and the bus. How do they move?"}
    images, vqa = write_scenario(tmp_path, {1: [stored, entry(8, "No.")]})
    graph = load({"NODE": [qid, 8], "EDGE": {qid: [8]}, "USE_GT": [qid] * use_gt})
    run_with(model := Echo(), graph, images, ground_truth=vqa)
    assert "vehicle" in model.calls[-1][0].text
    assert not any("red van" in call[0].text for call in model.calls)


def test_every_labelled_frame_is_asked_unless_the_call_thins_them(tmp_path):
    images, vqa = write_scenario(tmp_path, {n: [entry(1, "x")] for n in range(3, 22)})
    config = {"CHAIN": {"NODE": [1]}, "CONTROL_RATE": 2.0}
    for extra, choices, numbers in [
        ({}, {}, range(3, 22)),
        ({}, {"rate": 2}, [3, 8, 13, 18]),
        ({"TASK_CONFIGS": {"FRAME_PER_SEC": 20}}, {"rate": 2}, [3, 13]),
        ({}, {"start": 1, "end": 2}, range(10, 20)),
    ]:
        run = run_with(Echo(), load(config | extra), images, ground_truth=vqa, **choices)
        assert [answer.text for answer in run.answers] == [f"[1@{n}]" for n in numbers]


def test_a_frame_with_no_image_is_reported(scenario):
    images, vqa = scenario
    (images / "camera" / "rgb_front" / "00012.jpg").unlink()
    with pytest.warns(vurf.VurfWarning, match="Frame 12 has ground truth but no image"):
        run = run_with(Echo(), load(CHAIN), images, ground_truth=vqa)
    assert [frame.number for frame in run.frames] == [13]


def test_refusals_name_the_cause(scenario):
    images, vqa = scenario

    def refused(cause, graph=CHAIN, source=images, **choices):
        with pytest.raises(vurf.VurfError, match=cause):
            run_with(model := Echo(), load(graph), source, **{"ground_truth": vqa} | choices)
        assert not model.calls

    refused("Choose one of them: Town01_Route3", source=images.parent)
    refused("no ground truth for Town01_Route3", ground_truth=vqa.parent)
    refused("no text for question 5", graph={"NODE": [19, 5]})
    refused("would replace the ground truth", out=vqa)
    (vqa / images.name / "00013.json").write_text('{"QA": {"planning": [{"qid": 8}]}}')
    refused("00013.json: an entry for qid 8 has no question")
    (vqa / images.name / "00013.json").write_text('{"QA": {"planning": [')
    refused("00013.json is not valid JSON")
