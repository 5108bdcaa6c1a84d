import pytest

import vurf_nb as vurf
from tests.planning.scripts import stages, write_set

pytestmark = pytest.mark.models


def modules(plan):
    return " ".join(step.module for step in plan.program.statements)


@pytest.mark.parametrize(
    ("instruction", "videos", "expected", "part"),
    [
        ("What does the man do after he drinks?", 1, "GROUND TRIM_AFTER VQA", 'drinks"'),
        ("Who waves in the last three seconds?", 1, "TRIM VQA", 'start="-3s"'),
        ("What falls just after the door slams?", 1, "GROUND TRIM_AFTER VQA", "seconds=4"),
        ("Who enters the office last?", 1, "TRACK TRIM CROP VQA", '"last person'),
        ("Who enters the office?", 1, "VQA", "office"),
        ("Who is there in the last 3 seconds?", 1, "TRIM VQA", 'start="-3s"'),
        (
            "Are there more dogs in the first video than cats in the second?",
            2,
            "TRACK COUNT TRACK COUNT EVAL",
            'VIDEO2,query="cats"',
        ),
        ("How many cups are there?", 1, "TRACK COUNT", '"cups"'),
        ("Keep only the dog in colour, for the first 2s", 1, "TRIM TRACK COLORPOP", '"dog"'),
        ("Delete the first 3 seconds.", 1, "TRIM REMOVE", 'start=0,end="3s"'),
        ("Remove the part where the cat jumps.", 1, "GROUND REMOVE", 'cat jumps"'),
        ("Cut off the last 2 seconds and crop to the cat.", 1, "TRIM REMOVE TRACK CROP", '"cat"'),
        ("Color pop the dog in the last 3 seconds.", 1, "TRIM TRACK COLORPOP", '"dog"'),
        ("What does the nurse remove?", 1, "VQA", "remove?"),
        ("What did she open before she sat down?", 1, "GROUND TRIM_BEFORE VQA", 'she sat down"'),
        ("Describe the room.", 1, "VQA", 'room."'),
        ("Describe the last five seconds.", 1, "TRIM SUMMARIZE", 'start="-5s"'),
        ("Give me a clip from 3 to 8 seconds.", 1, "TRIM", 'start="3s",end="8s"'),
        ("In which video does someone fall?", 3, "POSE CLASSIFY " * 3 + "WHICH", '"falling"'),
    ],
)
def test_the_default_planner(instruction, videos, expected, part):
    plan = vurf.plan(instruction, videos)
    assert (modules(plan), stages(plan), plan.notes) == (expected, ["first"], ())
    assert part in str(plan.program)


def test_a_users_module_with_two_examples_gets_used():
    @vurf.module(
        examples=[
            ("Read the text on the van.", 'ANSWER=READ_TEXT(video=VIDEO,surface="van")'),
            ("Read out the poster.", 'ANSWER=READ_TEXT(video=VIDEO,surface="poster")'),
        ]
    )
    def read_text(video: vurf.Video, surface: str) -> str:
        """The words that are written on something."""

    program = vurf.plan("Read the text on the blackboard.").program
    assert str(program) == 'ANSWER=READ_TEXT(video=VIDEO,surface="blackboard")'


@pytest.mark.parametrize(
    ("when", "cut"),
    [
        ("in the first four seconds", ["TRIM"]),
        ("after the taxi appears", ["GROUND", "TRIM_AFTER"]),
    ],
)
def test_a_users_module_is_applied_to_the_part_that_is_asked_about(when, cut):
    call = "ANSWER=CUTS(video=VIDEO)"

    @vurf.module(examples=[("How many cuts are there?", call), ("Count the cuts.", call)])
    def cuts(video: vurf.Video) -> int:
        """How many times the picture cuts to another shot."""

    *cutting, last = vurf.plan(f"How many cuts are {when}?").program.statements
    assert [step.module for step in cutting] == cut
    assert str(last) == f"ANSWER=CUTS(video={cutting[-1].target})"


def test_refining_a_set_leaves_sound_programs(tmp_path):
    result = vurf.refine(write_set(tmp_path), rounds=1, progress=False)
    assert all(merge.context_free for merge in result.rounds[0].merges)
    assert [vurf.check(example.program) for example in result.examples] == [[], []]
