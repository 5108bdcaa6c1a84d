import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, coloured

TWICE = [("red", 2), ("green", 2), ("red", 3), ("green", 2), ("blue", 3)]


def ground(arguments, clip, **settings):
    run = vurf.Session(**{"grounder": ColourGrounder()} | settings).run(
        f"S=GROUND(VIDEO,{arguments})", clip
    )
    return run.answer, " ".join(run.all_notes)


@pytest.mark.parametrize(
    ("arguments", "span"),
    [
        ('"blue"', (9, 12)),
        ('"green",occurrence="first"', (2, 4)),
        ('"green",occurrence="last"', (7, 9)),
        ('"the last green one"', (7, 9)),
        ('"green for the first time"', (2, 4)),
        ('"the red is out of view",occurrence="last"', (7, 12)),
    ],
)
def test_the_interval_is_where_the_query_matches(arguments, span):
    found, notes = ground(arguments, coloured(*TWICE))
    assert (found.start_s, found.end_s) == pytest.approx(span, abs=0.4)
    assert found.found and found.confidence > 0.8 and not notes
    assert max(score for _, score in found.curve) == 1


def test_an_interval_found_in_a_trim_is_in_the_sources_time():
    found, _ = ground('"green"', coloured(*TWICE).trim(5, 12))
    assert (found.start_s, found.end_s) == pytest.approx((7, 9), abs=0.4)


@pytest.mark.parametrize(
    ("clip", "told", "found"),
    [
        (TWICE, "nearly as well at", True),
        ([("red", 5)], "not found", False),
        ([("green", 5)], "equally", True),
    ],
)
def test_a_doubtful_interval_says_so(clip, told, found):
    interval, notes = ground('"green"', coloured(*clip))
    assert told in notes and interval.found == found and interval.confidence < 0.8


def test_a_long_video_is_searched_coarse_to_fine_within_the_budget():
    model = ColourGrounder()
    clip = coloured(("red", 301), ("green", 42), ("red", 257), fps=2)
    found, notes = ground('"green"', clip, grounder=model, ground_frames=48)
    assert (found.start_s, found.end_s) == pytest.approx((301, 343), abs=1)
    assert model.frames_seen <= 48 and "may be missed" in notes


def test_a_single_frame_can_be_searched():
    found, _ = ground('"green"', coloured(("green", 0.25)))
    assert (found.start_s, found.end_s) == (0, 0.25)
