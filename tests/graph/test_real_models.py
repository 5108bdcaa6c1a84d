import pytest

import vurf_nb as vurf

pytestmark = pytest.mark.models


def test_the_driving_graph_brakes_for_a_real_stop_sign_and_cyclist(data):
    graph = vurf.QuestionGraph.load("driving")
    with pytest.warns(vurf.VurfWarning, match="its program answered it"):
        run = graph.run(data / "videos" / "drive_02.mp4", start=2, end=6, rate=1 / 3)
    at_sign, at_cyclist = ({a.qid: a for a in run.answers if a.frame == n} for n in (60, 150))
    assert "stop sign" in at_sign[15].text and "stop sign" in dict(at_sign[15].boxes)
    assert at_cyclist[47].text == "Yes: someone, to the right."
    assert at_sign[8].text.startswith("Yes") and at_cyclist[8].text.startswith("Yes")


def test_the_model_answers_the_driving_questions_on_a_real_drive(data):
    graph = vurf.QuestionGraph.load("driving_vlm")
    with pytest.warns(vurf.VurfWarning, match="the model answered it"):
        run = graph.run(data / "videos" / "drive_02.mp4", start=1, end=2)
    assert [answer.qid for answer in run.answers] == graph.order
    assert len({answer.text for answer in run.answers} - {""}) > 4
    directions, speeds = graph.config.question(50).keys
    direction, speed = run[50][0].text.split(", ")
    assert direction in directions
    assert speed in speeds


def test_the_room_graph_counts_and_looks_at_a_real_person(data):
    run = vurf.QuestionGraph.load("room").run(data / "videos" / "room_01.mp4", start=2, end=3)
    (count,), (posture,), (fall,) = run[1], run[2], run[4]
    assert (count.text, count.source) == ("1", "program")
    assert (posture.object, posture.text, fall.text) == ("person #1", "standing", "no")
    assert sum(posture.probabilities.values()) == pytest.approx(1)
