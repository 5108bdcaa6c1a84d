"""Teaching describes only the subjects and the frames that it needs."""

import numpy as np
import pytest

import vurf_nb as vurf
from tests.modules.concepts.arena import DAY_1, Blind
from vurf_nb.media.values.tracks import Track
from vurf_nb.modules.concepts.features import CROP, FOREGROUND, MOTION, Extractor


def track(number, start_s, end_s):
    boxes = np.tile([10.0, 20, 60, 70], (2, 1))
    return Track(number, FOREGROUND, 1.0, np.array([start_s, end_s]), boxes)


def test_of_an_example_only_the_most_prominent_subject_is_described(monkeypatch):
    described, describe = [], Extractor._of
    monkeypatch.setattr(Extractor, "_tracks", lambda *_: [track(n, 0, 4) for n in (1, 2, 3)])
    monkeypatch.setattr(Extractor, "_of", lambda *a: described.append(a[2].id) or describe(*a))
    with pytest.warns(vurf.VurfWarning, match="most prominent"):
        session = vurf.Session(grounder=Blind(), detector=Blind())
        vurf.teach({"walking": DAY_1.trim(0, 4)}, session=session)
    assert set(described) == {1}


@pytest.mark.parametrize("kind", [MOTION, CROP])
def test_a_subject_costs_only_the_frames_that_it_is_in(kind, monkeypatch):
    read, frames = [], vurf.Video.frames
    monkeypatch.setattr(Extractor, "_tracks", lambda *_: [track(1, 10, 12)])
    monkeypatch.setattr(vurf.Video, "frames", lambda *a: read.extend(a[1]) or frames(*a))
    (table,) = Extractor(Blind(), Blind(), Blind()).features(DAY_1, FOREGROUND, kind)
    assert min(read) >= 9.8 and max(read) <= 12
    assert np.isfinite(table).all(1).tolist() == [10 <= row / 4 <= 12 for row in range(len(table))]
