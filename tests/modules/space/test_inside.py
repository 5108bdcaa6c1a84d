import numpy as np
import pytest

import vurf_nb as vurf
from tests.modules.space.made_tracks import GONE, along, blank, lingering, tracks_of
from tests.modules.tracking.scenes import Block, ColourDetector, scene, session
from vurf_nb.errors import VurfError
from vurf_nb.media.editing.crop import Crop
from vurf_nb.modules.space.inside import inside
from vurf_nb.support.events import collect_notes

THERE_AND_BACK = along([(0, 100, 100), (4, 300, 100), (8, 100, 100)])


def spells(tracks, *arguments, **options):
    table = inside(tracks, *arguments, **options).to_dataframe()
    ends = table.groupby(["track_id", "spell"]).time_s.agg(["min", "max"]).round(1)
    return [(track_id, *span) for (track_id, _), *span in ends.itertuples()]


def test_tracks_keep_their_ids_and_only_their_time_in_the_region():
    tracks = tracks_of(THERE_AND_BACK, along([(0, 300, 50), (9, 350, 50)], id=7))
    assert spells(tracks, "left half") == [(1, 0, 2), (1, 6, 8)]
    assert spells(tracks, "right half") == [(1, 2, 6), (7, 0, 9)]
    (walker,) = inside(tracks, "left half")
    assert walker.box_at(1) == THERE_AND_BACK.box_at(1)
    assert walker.box_at(2.1) is walker.box_at(5.9) is None


def test_a_concave_polygon_and_a_narrow_strip():
    tracks = tracks_of(along([(0, 0, 100), (8, 400, 100)]))
    arch = "0.25,1 0.25,0 0.75,0 0.75,1 0.625,1 0.625,0.2 0.375,0.2 0.375,1"
    assert spells(tracks, arch) == [(1, 2, 3), (1, 5, 6)]
    assert spells(tracks, "0.5,0 0.525,1") == [(1, 4, 4.2)]


def test_lingering_on_the_border_is_one_visit():
    path = [(0, 100, 100), *lingering(2, 8, 200), (10, 300, 100), *lingering(12, 18, 200)]
    assert len(spells(tracks_of(along(path)), "right half")) == 1


def test_time_out_of_view_is_not_time_inside():
    path = [(0, 50, 100), (2, 50, 100), (4, *GONE), (6, 50, 100), (8, 50, 100)]
    assert spells(tracks_of(along(path)), "left") == [(1, 0, 2), (1, 6, 8)]


def test_feet_at_the_frames_edge_are_on_the_ground_there():
    tracks, ground = tracks_of(along([(0, 100, 160), (4, 300, 160)])), "0.5,0.9 1,1"
    with collect_notes() as notes:
        assert not inside(tracks, ground)
    assert 'part="feet"' in notes[0]
    assert spells(tracks, ground, part="feet") == [(1, 2, 4)]
    assert spells(tracks, ground, part="any") == [(1, 1.6, 4)]


def test_other_tracks_boxes_are_a_region_that_moves():
    stands = tracks_of(along([(0, 200, 100), (10, 200, 100)]))
    bus = tracks_of(along([(0, 0, 100), (10, 400, 100)], size=(160, 120), label="bus"))
    assert spells(stands, bus) == [(1, 3, 7)]
    assert spells(stands, bus, part="any") == [(1, 2.5, 7.5)]
    assert spells(stands, stands) == []


def test_a_region_that_was_not_found_is_said_and_not_counted_as_empty():
    program = """
        PEOPLE=TRACK(video=VIDEO,query="people")
        BUS=TRACK(video=VIDEO,query="bus")
        THERE=INSIDE(track=PEOPLE,region=BUS)
        N=COUNT(track=THERE)
    """
    clip = scene([Block("red", [(0, 20, 60), (2, 200, 60)])], 2)
    run = session(ColourDetector(red="person")).run(program, clip)
    assert "finds no “bus”" in run.answer


def test_tracks_of_other_footage_are_refused():
    with pytest.raises(VurfError, match="from one video"):
        inside(tracks_of(THERE_AND_BACK), tracks_of(THERE_AND_BACK, video=blank(9)))


def test_the_region_moves_with_a_crop():
    crop = Crop((100, 100), np.array([0, 8.0]), np.array([[0, 0, 200, 200], [200, 0, 400, 200.0]]))
    stands = tracks_of(along([(0, 200, 100), (8, 200, 100)]), video=blank()._cropped(crop))
    assert spells(stands, "left half") == [(1, 4, 8)]


PROGRAM = """
    T=TRACK(video=VIDEO,query="people")
    AREA=INSIDE(track=T,region="{}")
    N=COUNT(track=AREA)
"""


def test_a_generated_scene_is_counted():
    blocks = [
        Block("red", [(0, 10, 10), (2, 100, 10)]),
        Block("blue", [(0, 250, 110), (2, 200, 110)]),
    ]
    models, clip = session(ColourDetector(red="person", blue="person")), scene(blocks, 2)
    counts = [models.run(PROGRAM.format(name), clip).answer for name in ("top", "top right")]
    assert counts == [1, 0]


@pytest.mark.models
def test_a_pedestrian_is_in_the_right_half_once_past_the_car(data):
    clip = vurf.Video(data / "videos" / "drive_02.mp4").trim(4.5, 6.2)
    (walker,) = vurf.run(PROGRAM.format("right half"), clip)["AREA"]
    assert walker.box_at(4.7) is None
    assert walker.box_at(6)[0] > 960
