import cv2
import numpy as np
import pytest

import vurf_nb as vurf
from tests.modules.tracking.scenes import FPS, WIDTH, Block, ColourDetector, frames, scene, session
from vurf_nb.errors import VurfError
from vurf_nb.language.parser import parse
from vurf_nb.media.editing.crop import Crop
from vurf_nb.modules.space.motion import motion as doubted_motion
from vurf_nb.modules.space.motion import moving_spans
from vurf_nb.modules.space.ranking import ranked
from vurf_nb.support.absence import NotInVideoError
from vurf_nb.support.directions import Direction
from vurf_nb.support.events import collect_notes

TIMES_S = np.arange(2 * FPS) / FPS


def tracks_in(clip, *boxes):
    """Each of `boxes` gives an object's box at a time."""
    times_s = np.arange(round(clip.duration * FPS)) / FPS
    made = [np.array([box_at(time_s) for time_s in times_s], float) for box_at in boxes]
    tracks = [vurf.Track(id, "car", 1, times_s, one) for id, one in enumerate(made, 1)]
    return vurf.Tracks("cars", tuple(tracks), clip.source.key, clip)


def motion(*arguments, **options):
    found = doubted_motion(*arguments, **options)
    assert not found.doubts
    return found.value


def filmed(*blocks, seconds=2, pan=0):
    def box_of(block):
        return lambda time_s: np.subtract(block.box_at(time_s), [round(pan * time_s), 0] * 2)

    return tracks_in(scene(blocks, seconds, pan_px_s=pan), *map(box_of, blocks))


def driving(scales, bonnet=False):
    """The picture grows about its centre by each of `scales`."""
    (picture,) = frames([], 1 / FPS)
    zooms = (cv2.getRotationMatrix2D((160, 90), 0, scale) for scale in scales)
    pictures = np.array([cv2.warpAffine(picture, zoom, (320, 180)) for zoom in zooms])
    if bonnet:
        pictures[:, 130:] = picture[130:]
    return vurf.Video(pictures, fps=FPS)


def spans(of, moving):
    return [(event.start_s, event.end_s) for event in moving_spans(of, moving)]


@pytest.mark.parametrize(
    ("to", "way"),
    [((200, 60), "right"), ((20, 60), "left"), ((110, 5), "up"), ((112, 61), "not moving")],
)
def test_the_direction_of_a_track(to, way):
    assert motion(filmed(Block("red", [(0, 110, 60), (2, *to)])), "direction") == way


@pytest.mark.parametrize(
    ("options", "origin"),
    [
        (None, "from the left"),
        (["the right", "the left"], "the left"),
        (["from right to left", "from left to right"], "from left to right"),
    ],
)
def test_what_goes_right_comes_from_the_left(options, origin):
    tracks = filmed(Block("red", [(0, 20, 60), (2, 200, 60)]))
    assert motion(tracks, "origin", options=options) == origin


def test_a_pan_is_taken_out():
    parked = filmed(Block("red", [(0, 220, 60), (2, 220, 60)]), pan=60)
    followed = filmed(Block("red", [(0, 100, 60), (2, 220, 60)]), pan=60)
    assert motion(parked, "moving") is False
    assert motion(parked, "speed") == 0
    assert motion(followed, "direction") == Direction.RIGHT
    assert motion(followed, "speed") == pytest.approx(60 / WIDTH, rel=0.05)
    assert motion(followed.video, "direction") == Direction.RIGHT
    assert motion(followed.video, "speed") == pytest.approx(60 / WIDTH, rel=0.05)


def test_speed_has_a_real_unit_only_with_a_scale():
    car = filmed(Block("red", [(0, 20, 60), (2, 180, 60)], size=(60, 30)))
    assert str(motion(car, "speed")) == "0.25 widths/s"
    assert motion(car, "speed", "frame 40 m wide").unit == "km/h"
    assert motion(car, "speed", "frame 40 m wide") == pytest.approx(36, rel=0.02)
    assert motion(car, "speed", "4.5 metres long", "m/s") == pytest.approx(6, rel=0.02)
    assert motion(car, "speed", "150 cm tall", "mph") == pytest.approx(8.95, rel=0.02)
    with pytest.raises(VurfError, match="km/h needs a real length"):
        motion(car, "speed", unit="km/h")
    with pytest.raises(VurfError, match="Cannot read the scale"):
        motion(car, "speed", "4.5")


def test_speed_is_in_widths_of_a_cropped_frame():
    car = filmed(Block("red", [(0, 20, 60), (2, 100, 60)]))
    half = Crop((160, 180), np.array([0.0]), np.array([[0, 0, 160, 180.0]]))
    cropped = vurf.Tracks("cars", car.tracks, car.source, car.video._cropped(half))
    assert motion(cropped, "speed") == pytest.approx(40 / 160, rel=0.05)


def test_a_stop_is_timed():
    car = filmed(Block("red", [(0, 10, 60), (1, 90, 60), (3, 90, 60), (4, 170, 60)]), seconds=4)
    assert spans(car, False) == [pytest.approx((1, 3), abs=0.35)]
    assert spans(car, True)[-1][1] == 4
    assert motion(car, "still") is motion(car, "moving") is True


def test_growing_is_coming_nearer_but_falling_is_not_going_away():
    def nearing(time_s):
        return np.array([120 + 25 * time_s, 90] * 2) + np.array([-10, -20, 10, 20]) * 1.7**time_s

    def falling(time_s):
        down = np.clip(time_s - 0.5, 0, 1)
        return 150 - 40 * down, 40 + 100 * down, 190 + 40 * down, 170

    clip = scene([], 2)
    near = tracks_in(clip, nearing)
    assert motion(near, "direction") == Direction.TOWARDS
    assert motion(near, "direction", options=["to the left", "to the right"]) == Direction.RIGHT
    assert motion(tracks_in(clip, falling), "direction") == Direction.DOWN
    with pytest.raises(VurfError, match="line of sight"):
        motion(near, "speed", "1.7 m tall")


def test_one_who_comes_back_has_the_direction_of_the_way_out():
    with collect_notes() as notes:
        way = motion(filmed(Block("red", [(0, 200, 60), (1, 80, 60), (2, 200, 60)])), "direction")
    assert way == Direction.LEFT
    assert "where it began" in notes[0]


def test_a_dashcam_goes_forward_and_stops_behind_its_bonnet():
    clip = driving(np.exp(0.2 * np.minimum(np.arange(3 * FPS) / FPS, 1.5)), bonnet=True)
    assert motion(clip, "direction") == Direction.FORWARD
    assert spans(clip, False) == [pytest.approx((1.5, 3), abs=0.35)]
    assert motion(clip.trim(0, 1.4), "still") is False
    assert motion(driving(np.exp(0.2 * TIMES_S[::-1])), "direction") == Direction.BACKWARD


def test_driving_forward_is_taken_out():
    def parked(time_s):
        return (160, 90, 160, 90) + np.array([40, 5, 70, 35]) * np.exp(0.4 * time_s)

    def crossing(time_s):
        return parked(time_s) - np.array([1, 0, 1, 0]) * 40 * time_s * np.exp(0.4 * time_s)

    clip = driving(np.exp(0.4 * TIMES_S))
    assert motion(tracks_in(clip, parked), "moving") is False
    assert motion(tracks_in(clip, crossing), "direction") == Direction.LEFT
    assert motion(tracks_in(clip, lambda _: (140, 95, 190, 135)), "direction") == Direction.AWAY


def test_a_large_thing_that_passes_is_no_camera_motion():
    lorry = Block("red", [(0.5, -150, 0), (3, 320, 0)], size=(150, 180))
    assert motion(scene([lorry], 3.5), "moving") is False


def test_on_a_plain_background_tracks_move_and_the_camera_is_unknown():
    block = Block("red", [(0, 20, 60), (2, 200, 60)])
    pictures = np.array(list(frames([block], 2)))
    pictures[pictures[..., 0] == pictures[..., 1]] = 0
    clip = vurf.Video(pictures, fps=FPS)
    assert motion(tracks_in(clip, block.box_at), "direction") == Direction.RIGHT
    with pytest.raises(VurfError, match="too plain"):
        motion(clip, "moving")


def test_no_tracks_do_not_move_and_have_no_direction():
    none = tracks_in(scene([], 1))
    assert motion(none, "moving") is False
    with pytest.raises(NotInVideoError, match="cars"):
        motion(none, "direction")


def test_tracks_are_ranked():
    cars = filmed(
        Block("red", [(0, 5, 5), (2, 65, 5)], size=(30, 30)),
        Block("green", [(0, 240, 100), (2, 240, 100)], size=(70, 70)),
        Block("blue", [(0, 20, 65), (2, 180, 65)], size=(40, 40)),
    )
    orders = {by: [car.id for car in ranked(cars, by)] for by in ("size", "speed", "left", "right")}
    assert orders == {"size": [2, 3, 1], "speed": [3, 1, 2], "left": [1, 3, 2], "right": [2, 3, 1]}


WHICH_WAY = 'T=TRACK(video=VIDEO,query="people")\nWAY=MOTION(of=T,measure="direction")'


def test_a_program_picks_the_option():
    clip = scene([Block("red", [(0, 200, 60), (2, 140, 60)])], 2)
    options = ["from left to right", "from right to left"]
    run = session(ColourDetector(red="person")).run(WHICH_WAY, clip, options=options)
    assert (run.answer, run.choice) == ("left", 1)


@pytest.mark.models
def test_a_pedestrian_goes_right_in_front_of_a_car_that_has_stopped(data):
    clip = vurf.Video(data / "videos" / "drive_02.mp4")
    assert vurf.run(WHICH_WAY, clip.trim(4.5, 6.2)).answer == Direction.RIGHT
    assert motion(clip.trim(2, 5), "direction") == Direction.FORWARD
    # JAAD has the car stop at 3.8 s. The creep before that is too slow to count as moving.
    ((stops_s, until_s),) = spans(clip.trim(2, 5), False)
    assert 2.8 < stops_s < 4.2 and until_s == 5


def test_a_few_steps_seen_from_a_moving_car_are_a_guess_and_not_stillness():
    zooms = np.exp(0.2 * TIMES_S)

    def walker(time_s):
        zoom = np.exp(0.2 * time_s)
        left = 160 + (-70 + 28 * time_s / TIMES_S[-1]) * zoom
        return left, 90, left + 12 * zoom, 90 + 30 * zoom

    tracks = tracks_in(driving(zooms), walker)
    guess = doubted_motion(tracks, "direction", options=["to the left", "to the right"])
    assert guess.value == Direction.RIGHT and "too little" in guess.doubts[0]
    assert doubted_motion(tracks, "direction").doubts
    lines = parse(vurf.QuestionGraph.load("driving").config.question(47).program).statements
    (offered,) = (line.arguments["options"] for line in lines if line.module == "MOTION")
    assert doubted_motion(tracks, "direction", options=offered).value == Direction.STILL


def test_a_tiny_box_that_jitters_is_not_moving():
    def far(time_s):
        left = 100 + 5 * (int(time_s) % 2)
        return left, 60, left + 7, 65

    assert motion(tracks_in(scene([], 3), far), "moving") is False
