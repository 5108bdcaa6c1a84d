import pytest

import vurf_nb as vurf
from vurf_nb.language.checker import check
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.selection import choose
from vurf_nb.planning.sources import Sources
from vurf_nb.planning.variants import on_clip, widened
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import resolve


def library(examples="general", one_video=True):
    vurf.check("A=RESULT(1)")  # Registers the modules.
    return Sources.of(None, resolve(examples=examples), one_video).library


def best(instruction, videos=1, examples="general", **given):
    inputs = input_types(videos, **given)
    return choose(library(examples, videos == 1), Phrase(instruction), inputs, 3, True)[0].program


def modules(program):
    return " ".join(step.module for step in program.statements)


@pytest.mark.parametrize(
    ("instruction", "videos", "expected"),
    [
        ("What does the baker do before she opens the oven?", 1, "GROUND TRIM_BEFORE VQA"),
        ("What does the baker open before she leaves?", 1, "GROUND TRIM_BEFORE VQA"),
        ("What colour is the baker's oven?", 1, "VQA"),
        ("How many ovens are there?", 1, "TRACK COUNT"),
        ("How many times does the baker sneeze?", 1, "VQA"),
        ("What does the baker do after she falls?", 1, "GROUND TRIM_AFTER VQA"),
        ("Blur everything but the baker in the last 2 seconds", 1, "TRIM TRACK BGBLUR"),
        ("How many ovens are in the second video?", 2, "TRACK COUNT"),
        ("Which video has the most ovens?", 3, "TRACK COUNT " * 3 + "WHICH"),
        ("What number is on the baker's apron?", 1, "VQA"),
        ("Is the baker taller than the oven?", 1, "VQA"),
        ("Is somebody baking?", 1, "VQA"),
        ("Where does the baker go?", 1, "VQA"),
        ("How bright is this video?", 1, "VQA"),
        ("How is the oven lit at the start?", 1, "TRIM VQA"),
        ("Keep only the baker in colour, for the first five seconds", 1, "TRIM TRACK COLORPOP"),
        ("What do the bakers in both videos do?", 2, "CONCAT VQA"),
        ("Is there an oven in both videos?", 2, "VQA VQA EVAL"),
        ("Join the clips.", 4, "CONCAT CONCAT CONCAT"),
    ],
)
def test_examples_are_chosen_by_shape_and_not_by_topic(instruction, videos, expected):
    assert modules(best(instruction, videos)) == expected


def test_with_options_the_program_must_give_an_answer():
    assert modules(best("When does the baker leave?")) == "GROUND"
    assert modules(best("When does the baker leave?", options=True)).endswith("VQA")


def test_a_set_for_one_video_borrows_examples_for_several():
    assert modules(best("Join the clips.", 2, examples="star")) == "CONCAT"


def test_every_made_up_variant_is_a_sound_program():
    shots = library().shots
    cutters = [shot for shot in library().cutters if shot.single_video == "VIDEO"][::25]
    pairs = [shot for shot in shots if shot.inputs == {"VIDEO1", "VIDEO2"}]
    made = [(on_clip(s, c), 1) for s in shots[::7] if s.single_video == "VIDEO" for c in cutters]
    made += [(on_clip(wide, cutters[0]), 4) for shot in pairs if (wide := widened(shot, 4))]
    assert len(made) > 200
    for shot, videos in made:
        assert check(str(shot.program), signatures(), input_types(videos)) == []
        assert len(shot.inputs) == videos


def test_a_users_module_is_found_by_its_examples_or_its_docstring():
    call = "ANSWER=BRIGHTNESS(video=VIDEO)"

    @vurf.module(examples=[("How bright is the video?", call), ("Measure the brightness.", call)])
    def brightness(video: vurf.Video) -> float:
        """The mean pixel value."""

    @vurf.module
    def shakiness(video: vurf.Video) -> float:
        """How much the camera shakes."""

    assert modules(best("What is the brightness of this clip?")) == "BRIGHTNESS"
    assert modules(best("How bright is it at the end?")) == "TRIM BRIGHTNESS"
    assert modules(best("Measure the shakiness.")) == "SHAKINESS"
    assert modules(best("How is the cake made?")) == "VQA"
    assert modules(best("What is the camera pointed at?")) == "VQA"


@pytest.mark.parametrize(
    ("when", "cut"),
    [
        ("in the first four seconds", "TRIM"),
        ("in the last 3 seconds", "TRIM"),
        ("after the lamp is switched on", "GROUND TRIM_AFTER"),
        ("before the train passes", "GROUND TRIM_BEFORE"),
    ],
)
def test_a_users_module_takes_a_cut_that_many_examples_make(when, cut):
    call = "ANSWER=SHAKINESS(video=VIDEO)"

    @vurf.module(examples=[("How shaky is the video?", call), ("Rate how shaky it is.", call)])
    def shakiness(video: vurf.Video) -> float:
        """How much the camera shakes."""

    assert modules(best(f"How shaky is it {when}?")) == f"{cut} SHAKINESS"


def test_a_modules_faulty_example_is_skipped_with_a_note():
    @vurf.module(examples=[("Double it.", "A=TWICE(nmber=2)")])
    def twice(number: int) -> int:
        """Double a number."""

    (skipped,) = library("star").skipped
    assert "module TWICE" in skipped
    assert "Did you mean number?" in skipped
