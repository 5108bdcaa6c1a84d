"""One object has one track and one class, from where it comes into view until it goes."""

import numpy as np
import pytest

import vurf_nb as vurf
from tests.modules.tracking.scenes import (
    FPS,
    Block,
    ColourDetector,
    ColourGrounder,
    frames,
    scene,
    session,
    tracked,
)
from vurf_nb.models.detector import Detection

STILL = Block("red", [(0, 40, 60), (99, 40, 60)])
COUNTED = 'T=TRACK(VIDEO,"{}")\nN=COUNT(T)'


class Scripted:
    """Gives the boxes of each call in turn, and then the last again."""

    classes = ("person", "car", "truck")

    def __init__(self, *calls):
        self.calls = list(calls)

    def detect(self, image, labels):
        boxes = self.calls.pop(0) if len(self.calls) > 1 else self.calls[0]
        return [Detection(*row) for row in boxes]


def flickering(seconds):
    """Something changes in every frame, so that the detector is run on each keyframe."""
    return scene([Block("blue", [(t, 5, 5 + t % 2 * 120) for t in range(99)], (14, 14))], seconds)


def test_cars_and_trucks_add_up_to_vehicles():
    blocks = [STILL, Block("blue", [(0, 200, 60), (9, 200, 60)])]
    detector = ColourDetector(red={"car": 0.5, "truck": 0.49}, blue="car")
    grounder = ColourGrounder(truck="red")
    labels = {
        query: sorted(
            one.label for one in tracked(scene(blocks, 2), query, detector, grounder).value
        )
        for query in ("cars", "trucks", "vehicles", "cars and trucks")
    }
    both = ["car", "truck"]
    assert labels == {
        "cars": ["car"],
        "trucks": ["truck"],
        "vehicles": both,
        "cars and trucks": both,
    }


def test_a_pickup_with_a_box_as_a_car_and_one_as_a_truck_is_one_vehicle():
    detector = Scripted([("car", 0.99, (50, 40, 150, 100)), ("truck", 0.9, (54, 38, 156, 100))])
    assert len(tracked(scene([], 2), "cars and trucks", detector).value) == 1


def test_a_trunk_and_legs_are_no_people_of_their_own():
    whole, trunk, legs = (
        ("person", 0.99, box)
        for box in ((100, 10, 180, 170), (101, 11, 180, 80), (102, 95, 179, 170))
    )
    calls = [[whole]] * 4 + [[trunk, legs]] * 2 + [[whole, trunk]] * 3 + [[whole]]
    assert len(tracked(flickering(6), "people", Scripted(*calls)).value) == 1


def test_the_bonnet_of_the_car_that_films_is_no_car():
    detector = Scripted([("car", 0.99, (0, 140, 320, 180)), ("car", 0.99, (100, 60, 160, 100))])
    (track,) = tracked(scene([], 2), "cars", detector).value
    assert track.box_at(1)[0] == pytest.approx(100)


def test_a_car_that_is_read_as_other_things_on_its_way_is_followed_all_the_way():
    class FromAbove(ColourDetector):
        def detect(self, image, labels):
            found = super().detect(image, labels)
            return [Detection("cup" if d.box[0] < 110 else "car", 0.99, d.box) for d in found]

    car = Block("red", [(0, 5, 40), (4, 210, 40)], (100, 60))
    step = tracked(scene([car], 4), "cars", FromAbove(red="car"), ColourGrounder(car="red"))
    assert [bool(track.box_at(0.2) and track.box_at(3.8)) for track in step.value] == [True]


@pytest.mark.parametrize("line", ["x=0.04", "x=0.5", "x=0.96"])
def test_a_line_near_the_edge_is_crossed_though_the_detector_misses_what_is_cut_off(line):
    class WholeOnly(ColourDetector):
        def detect(self, image, labels):
            return [d for d in super().detect(image, labels) if d.box[2] - d.box[0] >= 40]

    video = scene([Block("red", [(0.5, -60, 60), (4.5, 330, 60)])], 5)
    program = f'T=TRACK(VIDEO,"cars")\nX=CROSSING(T,line="{line}")'
    assert len(session(WholeOnly(red="car")).run(program, video).answer) == 1


@pytest.mark.parametrize("fps", [5, 8, 10])
def test_boxes_do_not_lag_at_any_frame_rate(fps):
    block = Block("red", [(0, 10, 60), (2, 250, 60)])
    video = vurf.Video(np.array(list(frames([block], 2))), fps=fps)
    (track,) = tracked(video, "car", ColourDetector(red="car")).value
    for number in range(2 * FPS):
        assert track.box_at(number / fps) == pytest.approx(block.box_at(number / FPS), abs=3)


@pytest.mark.parametrize(("query", "lefts"), [("moving cars", []), ("parked cars", [100])])
def test_a_small_box_that_jitters_or_is_partly_hidden_does_not_move(query, lefts):
    boxes = [(100, 60, 112, 68), (103, 61, 114, 69), (100, 60, 107, 68), (98, 59, 110, 67)]
    calls = [[("car", 0.99, box)] for box in boxes * 4]
    tracks = tracked(flickering(4), query, Scripted(*calls)).value
    assert [round(track.box_at(0)[0]) for track in tracks] == lefts


@pytest.mark.parametrize(("query", "count"), [("moving cars", 2), ("cars that drive past", 1)])
def test_far_traffic_moves_but_does_not_drive_past(query, count):
    far = Block("blue", [(0, 20, 10), (3, 70, 10)], (16, 12))
    video = scene([far, Block("red", [(0, 10, 100), (3, 250, 100)])], 3)
    assert len(tracked(video, query, ColourDetector(red="car", blue="car")).value) == count


def test_a_time_lapse_is_searched_in_every_frame_where_things_jump():
    passing = [
        Block(colour, [(t, -50, y), (t + 1.5, 330, y)], (60, 60))
        for colour, t, y in (("red", 0.5, 20), ("blue", 3, 100), ("green", 5.5, 40))
    ]
    video = vurf.Video(np.array(list(frames(passing, 8))), fps=120)
    detector = ColourDetector(red="car", blue="car", green="car")
    run = session(detector).run(COUNTED.format("cars"), video)
    assert run.answer == 3 and not run.doubts


def test_jumps_put_counts_in_doubt_but_not_a_blur():
    block = Block("red", [(0, 0, 60), (8, 270, 60)], (30, 30))
    video = vurf.Video(np.array(list(frames([block], 8)))[::FPS], fps=1)
    mine = session(ColourDetector(red="car"))
    for step in ("COUNT(T)", "CROSSING(T)", 'STATS(T,"mean","duration")', 'WHEN(T,"leaving")'):
        run = mine.run(f'T=TRACK(VIDEO,"cars")\nX={step}', video)
        assert not run.steps[0].doubts and "jump too far" in run.doubts[0], step
    assert mine.run('T=TRACK(VIDEO,"cars")\nX=BLUR(VIDEO,T)', video).answer.edited


def test_tracks_that_begin_in_mid_picture_put_a_count_in_doubt():
    blocks = [
        Block(colour, [(t, x, 70), (t + 1, x + 20, 70)], (30, 30))
        for colour, t, x in (("red", 2, 60), ("blue", 3.5, 140), ("green", 5, 210))
    ]
    detector = ColourDetector(red="cup", blue="cup", green="cup")
    run = session(detector).run(COUNTED.format("cups"), scene(blocks, 8))
    assert run.answer == 3 and "mid-picture" in run.doubts[0]
    for step, is_doubted in [
        ('FILTER(T,"duration > 0.5")', True),
        ('PICK(T,by="duration")', True),
        ("PICK(T,n=2)", True),
        ('FILTER(T,"track == 1")', False),
        ('PICK(T,by="left")', False),
    ]:
        assert bool(run.rerun(f'T=TRACK(VIDEO,"cups")\nX={step}').doubts) == is_doubted, step


@pytest.mark.parametrize(("query", "is_doubted"), [("red cars", True), ("cars", False)])
def test_a_colour_cannot_be_judged_in_tinted_noisy_grey_footage(query, is_doubted):
    random = np.random.default_rng(0)
    greys = np.array(list(frames([], 2)))[..., :1] + random.normal(0, 6, (2 * FPS, 180, 320, 1))
    video = vurf.Video(np.clip(greys + np.array([12, 10, 16]), 0, 255).astype(np.uint8), fps=FPS)
    step = tracked(video, query, Scripted([("car", 0.99, (50, 40, 150, 100))]))
    assert len(step.value) == 1 and any("no colour" in x for x in step.doubts) == is_doubted


WANDERING = Block("red", [(0, 20, 20), (2, 250, 20), (4, 20, 110)], (36, 36))


def test_an_unknown_thing_is_found_by_its_motion():
    other = Block("blue", [(0, 270, 130), (4, 150, 130)], (36, 36))
    grounder = ColourGrounder(lizard="red", lizards="red", shadow="blue")
    step = tracked(scene([WANDERING, other], 4), "the lizard", ColourDetector(), grounder)
    (track,) = step.value
    assert (track.label, step.doubts) == ("lizard", ())
    assert track.box_at(1) == pytest.approx(WANDERING.box_at(1), abs=4)
    several = tracked(scene([WANDERING], 4), "lizards", ColourDetector(), grounder)
    assert "keep still" in several.doubts[0]


@pytest.mark.parametrize(("meanings", "pan_px_s"), [({"dog": "red"}, 0), ({"lizard": "red"}, 30)])
def test_not_so_if_it_looks_like_something_else_or_the_camera_moves(meanings, pan_px_s):
    video = scene([WANDERING], 4, pan_px_s=pan_px_s)
    step = tracked(video, "the lizard", ColourDetector(), ColourGrounder(**meanings))
    assert step.value.unknown == ("lizard",)


def test_only_the_part_that_changed_is_searched():
    class InParts(ColourDetector):
        pixels = 0

        def detect(self, image, labels):
            self.pixels += image[..., 0].size
            return super().detect(image, labels)

        def detect_part(self, image, labels, whole, detail):
            return self.detect(image, labels)

    walker = Block("blue", [(0, 150, 110), (8, 280, 110)], (20, 40))
    detector = InParts(red="person", blue="person")
    still, moving = tracked(scene([STILL, walker], 8), "people", detector).value
    assert detector.pixels < 6 * 320 * 180  # Each keyframe in whole would be 25 frames.
    for time_s in (1, 4, 7.5):
        assert still.box_at(time_s) == pytest.approx(STILL.box_at(time_s), abs=2)
        assert moving.box_at(time_s) == pytest.approx(walker.box_at(time_s), abs=3)
