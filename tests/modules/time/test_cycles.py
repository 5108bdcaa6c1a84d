from dataclasses import replace

import numpy as np
import pytest

import vurf_nb as vurf
from tests.modules.posture.figures import person, poses
from tests.modules.space.made_tracks import along, tracks_of
from vurf_nb.modules.time.cycles import repeats, shots
from vurf_nb.vision.temporal.cycles import find_cycles


def squats(count, start_s=0, **how):
    return person(
        *((start_s + n, ("standing", "sitting")[n % 2]) for n in range(2 * count + 1)), **how
    )


def part(whole, start_s, end_s, number):
    rows = (start_s <= whole.times_s) & (whole.times_s < end_s)
    return replace(whole, id=number, times_s=whole.times_s[rows], keypoints=whole.keypoints[rows])


@pytest.mark.parametrize("count", [1, 2, 12])
def test_each_cycle_is_an_event_of_its_length(count):
    found = repeats(poses(squats(count)))
    assert [event.duration for event in found.value] == pytest.approx([2] * count, abs=0.2)
    assert bool(found.doubts) == (count == 1)


def test_no_repetitions_are_doubted_where_nobody_is_followed_for_long():
    still = person((0, "standing"), (12, "standing"))
    assert not repeats(poses(still)).doubts
    assert repeats(poses(*(part(still, 3 * n, 3 * n + 2, n + 1) for n in range(4)))).doubts


def test_a_pause_between_sets_is_a_gap():
    times_s = np.arange(0, 30, 0.1)
    signal = np.where((times_s < 6) | (times_s > 20), -np.cos(np.pi * times_s), -1)
    cycles = find_cycles(times_s, signal, 0.1)
    assert [round(cycle.start_s) for cycle in cycles] == [0, 2, 4, 20, 22, 24, 26, 28]
    assert max(cycle.duration_s for cycle in cycles) < 2.5


def test_a_person_who_is_split_over_tracks_is_counted_once():
    whole = squats(8)
    split = part(whole, 0, 5, 1), part(whole, 5.5, 13, 2), part(whole, 11, 17, 3)
    bystander = person((0, "standing"), (16, "standing"), number=4)
    bystander.keypoints[..., 0] += 400
    found = repeats(poses(*split, bystander)).value
    assert [event.track_id for event in found] == [2] * 8


def test_two_who_repeat_are_told_apart_and_doubted():
    other = squats(4, number=2)
    other.keypoints[..., 0] += 400
    found = repeats(poses(squats(5), other))
    assert len(found.value) == 9 and "5 of track 1, 4 of track 2" in found.doubts[0]


def test_standing_walking_and_sitting_down_are_no_repetitions():
    still = (0, "standing"), (20, "standing")
    pacing = person(*still, stride=40)
    pacing.keypoints[..., 0] += 300 * np.sin(pacing.times_s)[:, None]
    sitting_down = person((0, "standing"), (2, "standing"), (3, "sitting"), (9, "sitting"))
    for one in person(*still), person(*still, speed=80, stride=40), pacing, sitting_down:
        assert not repeats(poses(one)).value


def test_a_swinging_thing_repeats_but_a_person_who_paces_does_not():
    path = [(t, 200 - 100 * np.cos(np.pi * t / 2), 100) for t in np.arange(0, 12.01, 0.25)]
    assert len(repeats(tracks_of(along(path, label="sports ball"))).value) == 3
    assert not repeats(tracks_of(along(path))).value


def test_a_cut_ends_a_shot_and_a_flash_does_not():
    scenes = np.random.default_rng(0).integers(0, 160, (3, 6, 8, 3), np.uint8)
    frames = scenes.repeat([20, 10, 30], 0).repeat(16, 1).repeat(16, 2)
    frames[45] += 90
    found = shots(vurf.Video(frames, fps=10).trim(0.5))
    assert [(shot.start_s, shot.end_s) for shot in found] == [(0.5, 2), (2, 3), (3, 6)]


def test_the_shots_of_real_clips(data):
    first, second = shots(vurf.Video(data / "videos/facility_01.mp4"))
    assert first.end_s == second.start_s == pytest.approx(8, abs=0.05)
    assert len(shots(vurf.Video(data / "videos/room_05.mp4"))) == 1


@pytest.mark.models
def test_a_real_man_who_sits_down_and_gets_up_three_times(data):
    room = vurf.Video(data / "videos/room_06.mp4")
    down = [frame.pixels for frame in room.frames(np.arange(0.375, 1.375, 0.125))]
    program = 'P=POSE(VIDEO)\nR=REPEATS(P)\nS=SERIES(P,"hip")\nA=STATS(S,"min",by=R)'
    run = vurf.run(program, vurf.Video((down + down[::-1]) * 3, fps=8))
    assert [event.duration for event in run["R"]] == pytest.approx([2] * 3, abs=0.5)
    assert (run.answer.to_dataframe()["min"] < run["S"].values.max() - 15).all()
    assert not vurf.run("P=POSE(VIDEO)\nR=REPEATS(P)", room.trim(0, 5)).answer
