import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, coloured
from tests.growth import assert_linear
from vurf_nb.language.literals.events import read_event
from vurf_nb.language.literals.motions import state_named
from vurf_nb.language.literals.postures import read_joint, read_posture
from vurf_nb.language.literals.words import LiteralError, Words


@pytest.mark.parametrize(
    ("text", "who", "held", "is_change"),
    [
        ("the man falls to the floor", "the man", "falling", True),
        ("The old lady fell over.", "the old lady", "falling", True),
        ("the fall", "person", "falling", True),
        ("sitting down", "person", "sitting", True),
        ("she sits down on the sofa for the last time", "she", "sitting", True),
        ("the boy in red gets up from the bed", "the boy in red", "standing", True),
        ("he is lying down", "he", "lying", False),
    ],
)
def test_a_posture_is_for_keypoints(text, who, held, is_change):
    query = read_event(text)
    assert (query.who, query.posture.is_change) == (who, is_change) and held in query.posture.held


@pytest.mark.parametrize(
    "text",
    [
        "he falls asleep", "she falls in love", "he sits on a couch", "he sits down and eats",
        "a waterfall", "the chair falls", "he almost falls", "no entry sign", "a no-entry sign",
        "a do not disturb sign", "she says no", "he is missing a shoe", "लड़की नाचती है",
    ],
)  # fmt: skip
def test_other_text_goes_to_the_model_as_it_is(text):
    query = read_event(text)
    assert (query.sought, query.absent, query.posture) == (text, False, None)


@pytest.mark.parametrize(
    ("text", "sought"),
    [
        ("no cars on the road", "cars on the road"),
        ("there's no entry sign", "entry sign"),
        ("no stop sign", "stop sign"),
        ("nobody is in the room", "a person is in the room"),
        ("the dog isn't visible", "the dog"),
        ("the ball disappears behind the tree", "the ball"),
        ("the no parking sign is out of view", "the no parking sign"),
        ("the man is not sitting", "the man sitting"),
    ],
)
def test_an_absence(text, sought):
    query = read_event(text)
    assert (query.sought, query.absent) == (sought, True)


@pytest.mark.parametrize("module", ["GROUND", "FIND"])
@pytest.mark.parametrize(
    "text", ["the car does not stop", "a man without a hat", "he doesn't sit down", "nothing moves"]
)
def test_the_checker_refuses_any_other_negation(module, text):
    (fault,) = vurf.check(f'E={module}(VIDEO,"{text}")')
    assert "GAPS" in fault.suggestion


def test_the_last_is_the_same_one_for_ground_and_find():
    clip = coloured(("red", 4), ("green", 6), ("red", 4), ("green", 6))
    program = 'S=GROUND(VIDEO,"the last red")\nE=FIND(VIDEO,"the last red")'
    run = vurf.Session(grounder=ColourGrounder()).run(program, clip)
    (event,) = run["E"]
    assert (event.start_s, run["S"].start_s) == pytest.approx((10, 10), abs=0.5)


def test_labels():
    assert read_posture("no fall").meant == {"standing", "sitting", "lying", "bending", "walking"}
    assert read_posture("sits down").before and not read_posture("sitting down").before
    assert list(map(state_named, ["not parked", "drives", "comes in", "not leaving", "movie"])) == [
        *("moving", "moving", "entering", None, None)
    ]
    assert read_joint("the Left knee") == ("left", "knee")
    with pytest.raises(LiteralError, match="left knee"):
        read_joint("left nee")


@pytest.mark.parametrize(("of", "label"), [("P", "dancing"), ("VIDEO", "entering")])
def test_the_checker_refuses_a_label_that_does_not_fit(of, label):
    (fault,) = vurf.check(f'P=POSE(VIDEO)\nE=WHEN({of},"{label}")')
    assert (fault.line, fault.severity) == (2, "error") and "FIND" in str(fault)


@pytest.mark.parametrize("unit", ["a", "1", "1:", "1,", "n'"])
def test_words_are_found_in_linear_time(unit):
    assert_linear(Words, "", unit)


@pytest.mark.parametrize(
    ("text", "sought"), [("the ice skating", "ice skating"), ("the man skating", "the man skating")]
)
def test_an_activity_is_sought_without_its_article(text, sought):
    assert read_event(text).sought == sought
