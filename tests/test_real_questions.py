"""From instruction to answer, with the default models on real clips."""

import json
import subprocess
import sys

import pytest

import vurf_nb as vurf

pytestmark = pytest.mark.models

QUESTION = "What does the man do after he drinks?"
OPTIONS = ["he walks out", "he falls to the floor", "he sits on the bed", "he opens the curtains"]
PROGRAM = """
SPAN=GROUND(video=VIDEO,query="the man drinks")
CLIP=TRIM_AFTER(video=VIDEO,interval=SPAN)
ANSWER=VQA(video=CLIP,question="What does the man do?")
"""
ASK_AGAIN = """
import json, sys, vurf_nb
run = vurf_nb.ask(*sys.argv[1:])
heavy = sorted({"torch", "onnxruntime", "transformers"} & set(sys.modules))
print(json.dumps([run.answer, all(step.cached for step in run.steps), heavy]))
"""


@pytest.fixture
def room(data):
    return data / "videos" / "room_01.mp4"


def tells_of_the_fall(answer):
    return any(word in answer.lower() for word in ("fall", "fell", "lying", "lies", "lay"))


def test_an_open_question_and_the_same_after_a_restart(room):
    run = vurf.ask(QUESTION, room)
    assert [step.module for step in run.steps] == ["GROUND", "TRIM_AFTER", "VQA"]
    assert run.steps[0].value.iou(vurf.Interval(3.5, 5.7)) > 0.4
    assert tells_of_the_fall(run.answer)
    again = subprocess.run([sys.executable, "-c", ASK_AGAIN, QUESTION, room], capture_output=True)
    assert (json.loads(again.stdout), again.stderr) == ([run.answer, True, []], b"")


def test_a_question_with_options(room):
    assert vurf.ask(QUESTION, room, options=OPTIONS).choice == 1


def test_a_typed_program(room):
    assert tells_of_the_fall(vurf.run(PROGRAM, room).answer)


def test_what_does_not_happen_is_not_found(room):
    assert not vurf.run('S=GROUND(VIDEO,"an aeroplane lands on a runway")', room).answer.found


def test_anticipation(room):
    options = ["drink from the bottle", "ride a bicycle", "play the piano"]
    run = vurf.ask("What will the man do next?", vurf.Video(room).trim(0, 3.7), options=options)
    assert [step.module for step in run.steps] == ["SUMMARIZE", "PREDICT"]
    assert run.steps[0].value.startswith("0.0 to") and run.choice == 0


def test_a_question_about_speech(data):
    run = vurf.ask("Which telescope does the narrator name?", data / "videos" / "facility_01.mp4")
    assert run.steps[-1].module == "ANALYSE" and "Webb" in run.answer
