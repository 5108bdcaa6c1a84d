import json
import shutil

import pytest

import vurf_nb as vurf
from tests.evaluation.world import COLOURS, LAST, QUESTIONS
from vurf_nb.models.chat import Reply

GROUNDED = """SPAN=GROUND(video=VIDEO,query="blue")
CLIP=TRIM(video=VIDEO,interval=SPAN)
ANSWER=VQA(video=CLIP,question="Which colour?")"""
ROW = {"videos": ["rgb.mp4"], "question": "Which colour is it when it is blue?", "options": COLOURS}


class Writer:
    """Replies as a function of the conversation's text says."""

    def __init__(self, write):
        self.write = write

    def chat(self, messages, **_):
        return Reply(self.write("\n".join(message.text for message in messages)))


def test_predicted_against_true_intervals(evaluate, session):
    session.configure(planner=Writer(lambda _: GROUNDED))
    rows = [ROW | {"answer": 1, "start_s": 2, "end_s": 4}, ROW | {"answer": 1}]
    with pytest.warns(vurf.VurfWarning, match="Only the 1 of 2 questions with a true interval"):
        report = evaluate(rows=rows, experiment="intervals")
    assert [result.answer for result in report.results] == ["blue", "green", "green"]
    assert [result.iou for result in report.results] == pytest.approx([0, 1, 1], abs=0.1)
    assert report.run("1", "true interval").steps[0].overridden


def test_with_and_without_transcripts(evaluate, session, tmp_path):
    @vurf.module
    def listen(video: vurf.Video, transcript: vurf.Transcript | None = None) -> str:
        """The colour that is said."""
        return str(transcript or "red")

    (tmp_path / "rgb.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\ngreen\n")
    session.configure(planner=Writer(lambda _: "ANSWER=LISTEN(video=VIDEO)"))
    report = evaluate(rows=[ROW | {"answer": 1}], experiment="transcripts", transcripts=tmp_path)
    assert {r.method: r.right for r in report.results} == {
        "with transcript": True,
        "without transcript": False,
    }


def test_a_transcript_beside_its_video_is_not_taken_for_withheld(session, clips, tmp_path):
    shutil.copy(clips / "rgb.mp4", tmp_path)
    (tmp_path / "rgb.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\ngreen\n")
    (questions := tmp_path / "q.jsonl").write_text(json.dumps(ROW | {"transcript": "rgb.vtt"}))
    with pytest.raises(vurf.VurfError, match="cannot be withheld"):
        vurf.evaluate(questions, tmp_path, experiment="transcripts", session=session)


@pytest.fixture
def one_example(tmp_path):
    path = tmp_path / "examples.txt"
    path.write_text('Instruction: What is there?\nA=VQA(video=VIDEO,question="What is there?")\n')
    return path


def test_the_ablation_counts_an_invalid_program_as_wrong(evaluate, session, one_example):
    sound = f'ANSWER=VQA(video=VIDEO,question="{LAST}")'
    slips_once = Writer(lambda text: sound if "GLANCE" in text else "ANSWER=GLANCE(video=VIDEO)")
    session.configure(planner=slips_once, examples=one_example, refine_rounds=1)
    report = evaluate(rows=QUESTIONS[1:2], experiment="ablation")
    assert {r.method: (r.status, r.right) for r in report.results} == {
        "both": ("answered", True),
        "correction only": ("answered", True),
        "refinement only": ("invalid", False),
        "neither": ("invalid", False),
    }
    session.configure(correction="off")
    lenient = evaluate(rows=QUESTIONS[1:2])
    assert lenient.accuracy == 1
    assert "fell back on plain VQA" in lenient.notes[0]


def test_accuracy_against_rounds_of_refinement(evaluate, session, one_example, tmp_path):
    def write(text):
        """Trims only once it has seen that done, which refining the example brings about."""
        asked = QUESTIONS[0]["question"] in text
        question = QUESTIONS[0]["question"] if asked else "What is there?"
        if asked and "CLIP=TRIM(video=VIDEO" not in text:
            return f'A=VQA(video=VIDEO,question="{question}")'
        return f'CLIP=TRIM(video=VIDEO,start=0,end=0.25)\nA=VQA(video=CLIP,question="{question}")'

    session.configure(planner=Writer(write), examples=one_example, refine_rounds=2)
    report = evaluate(rows=QUESTIONS[:1], experiment="rounds", out=tmp_path / "rounds.jsonl")
    (line, *_) = report.plot().axes[0].lines
    assert line.get_xydata().tolist() == [[0, 0], [1, 1], [2, 1]]
    assert "TRIM" not in one_example.read_text()
