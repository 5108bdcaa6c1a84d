import numpy as np
import pytest

from vurf_nb.errors import VurfError
from vurf_nb.media.values.regions import Line, Region
from vurf_nb.support.codec import decode, encode


@pytest.mark.parametrize(
    ("name", "corners"),
    [
        ("the left half", (0, 0, 0.5, 1)),
        ("Right-hand side of the screen", (0.5, 0, 1, 1)),
        ("lower third", (0, 2 / 3, 1, 1)),
        ("the top two thirds", (0, 0, 1, 2 / 3)),
        ("left quarter", (0, 0, 0.25, 1)),
        ("top-left quarter", (0, 0, 0.5, 0.5)),
        ("bottom right corner", (0.5, 0.5, 1, 1)),
        ("the center", (1 / 3, 0, 2 / 3, 1)),
        ("bottom middle", (1 / 3, 0.5, 2 / 3, 1)),
        ("right 20%", (0.8, 0, 1, 1)),
        ("the whole frame", (0, 0, 1, 1)),
        ("(0.1, 0.2), (.5, 90%)", (0.1, 0.2, 0.5, 0.9)),
        ([0.1, 0.2, 0.5, 0.9], (0.1, 0.2, 0.5, 0.9)),
        (np.array([[0.1, 0.2], [0.5, 0.9]]), (0.1, 0.2, 0.5, 0.9)),
    ],
)
def test_a_rectangle_by_name_or_by_numbers(name, corners):
    points = np.array(Region.of(name).points)
    assert len(points) == 4
    assert (*points.min(0), *points.max(0)) == pytest.approx(corners, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("the middle", "0.5,0 0.5,1"),
        ("the horizontal centre line", "0,0.5 1,0.5"),
        ("x=0.3", "0.3,0 0.3,1"),
        ("Y = 70%", "0,0.7 1,0.7"),
        ("bottom quarter", "0,0.75 1,0.75"),
        ("0.2 0.9; 0.6 0.5", "0.2,0.9 0.6,0.5"),
    ],
)
def test_a_line_by_name_or_by_numbers(name, text):
    assert str(Line.of(name)) == text


@pytest.mark.parametrize("shape", [Region(((0, 1 / 3), (1e-9, 1), (0.7, 0.9))), Line((0, 0, 1, 1))])
def test_a_shape_survives_its_text_and_storing(shape):
    assert type(shape).of(str(shape)) == shape == decode(encode(shape))


@pytest.mark.parametrize(
    ("kind", "given", "cause"),
    [
        (Region, "the crosswalk", "not a part of the picture"),
        (Region, "left of the door", "not a part of the picture"),
        (Region, "not the left half", "not a part of the picture"),
        (Region, "left and right", "not a part of the picture"),
        (Region, "100,50 300,200", "fractions of the frame"),
        (Region, [0, 0, float("nan"), 1], "fractions of the frame"),
        (Region, "0.1,0.2 0.3", "x and a y"),
        (Region, "0.5,0 0.5,1", "no area"),
        (Region, "", "no area"),
        (Region, Line((0, 0, 1, 1)), "made of numbers"),
        (Line, "the door", "not a line"),
        (Line, "left", "not a line"),
        (Line, "x=-0.3", "fractions of the frame"),
        (Line, "0,0 0,0", "two different ends"),
        (Line, "0,0 1,1 1,0", "two different ends"),
    ],
)
def test_what_is_no_shape_is_refused(kind, given, cause):
    with pytest.raises(VurfError, match=cause):
        kind.of(given)
