import numpy as np
import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, colour_of, coloured
from tests.fakes import ScriptedChat
from tests.modules.tracking.scenes import ColourDetector
from vurf_nb.vision.temporal.occurrences import candidates, joined

CLIP = coloured(("red", 3.25), ("green", 6), ("red", 5), ("blue", 5.75))


class FaintGrounder(ColourGrounder):
    """Matches a colour to its name only faintly."""

    def embed_images(self, images):
        return self._unit(super().embed_texts([colour_of(image) for image in images]), 0)

    def embed_texts(self, texts):
        return self._unit(super().embed_texts(texts) * (1, 1, 1, 0), 16)

    def _unit(self, rows, filler):
        rows = np.column_stack([rows, np.full(len(rows), filler)])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def found(query, clip=CLIP, grounder=None):
    session = vurf.Session(grounder=grounder or ColourGrounder())
    events = session.run(f'E=FIND(VIDEO,"{query}")', clip).answer
    return [pytest.approx((event.start_s, event.end_s), abs=0.26) for event in events]


@pytest.mark.parametrize(
    ("query", "spans"),
    [
        ("red", [(0, 3.25), (9.25, 14.25)]),
        ("blue", [(14.25, 20)]),
        ("a dog", []),
        ("red is out of view", [(3.25, 9.25), (14.25, 20)]),
    ],
)
def test_every_occurrence_is_found(query, spans):
    assert found(query) == spans


def test_what_lasts_all_through_is_one_event():
    assert found("red", coloured(("red", 5))) == [(0, 5)]
    assert found("blue is out of view", coloured(("red", 5))) == [(0, 5)]


def test_a_faint_match_counts_in_one_shot_and_not_among_many():
    assert found("green", coloured(("green", 4)), FaintGrounder()) == [(0, 4)]
    many = coloured(*[("red", 2), ("green", 2), ("blue", 2)] * 3)
    assert found("green", many, FaintGrounder()) == []


def test_a_near_miss_is_no_event_and_a_doubt_that_says_where():
    clip = coloured(("red", 2), ("green", 2), *[("blue", 2), ("red", 2)] * 4)
    run = vurf.Session(grounder=FaintGrounder()).run('E=FIND(VIDEO,"green")\nN=COUNT(E)', clip)
    assert run.answer == 0 and "may be at 2." in run.doubts[0]


@pytest.mark.parametrize(
    ("leads", "cuts", "stretches"),
    [
        ("0009909900000", [], [(3, 8)]),
        ("0099000099000", [], [(2, 4), (8, 10)]),
        ("0009900004400", [], [(3, 5)]),
        ("0000099900000", [4, 10], [(4, 10)]),
        ("0009994444000", [6, 10], [(3, 6)]),
    ],
)
def test_stretches_span_dips_and_end_at_cuts(leads, cuts, stretches):
    shots = np.eye(3)[np.searchsorted(cuts, range(len(leads)), "right")]
    whole = joined(candidates(np.array(list(leads), float) / 100, shots))
    assert [(stretch.first, stretch.stop) for stretch in whole] == stretches


def test_an_empty_query_is_refused():
    with pytest.raises(vurf.VurfError, match="is not an event"):
        found("?")


@pytest.mark.parametrize(
    ("query", "said"),
    [("red push-ups", "2 or more"), ("red jumping", "2"), ("he jumps", "0")],
)
def test_a_count_of_quick_moves_is_only_a_lower_bound(query, said):
    program = f'E=FIND(VIDEO,"{query}")\nN=COUNT(E)'
    run = vurf.Session(grounder=ColourGrounder()).run(program, CLIP)
    assert f"{run.answer}{' or more' * ('may be more' in ' '.join(run.doubts))}" == said


def test_a_faint_match_in_a_few_frames_is_not_the_whole_clip():
    leads = np.array([0.02, 0.02, 0.02, 0.044, 0.045, 0.02, 0.02, 0.02])
    (stretch,) = candidates(leads, np.ones((8, 1)))
    assert (stretch.first, stretch.stop) == (3, 5)


def test_a_thing_that_the_detector_does_not_know_is_timed_by_the_grounder():
    session = vurf.Session(
        grounder=ColourGrounder(), vlm=ScriptedChat("1"), detector=ColourDetector()
    )
    start_s = session.run('T=TRACK(VIDEO,"blue sky")\nS=TIME(T,"start")', CLIP).answer
    assert start_s == pytest.approx(14.25, abs=0.26)
