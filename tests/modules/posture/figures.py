"""Stick figures in known postures. A torso is 100 pixels long, and the floor is at y = 400."""

import numpy as np

from vurf_nb.media.values.poses import KEYPOINTS, PersonPose, Poses

JOINTS = ("shoulder", "hip", "knee", "ankle")
FIGURES = {
    "standing": [(0, 140), (0, 240), (0, 320), (0, 400)],
    "sitting": [(0, 220), (0, 320), (80, 320), (80, 400)],
    "sitting, from the front": [(0, 205), (0, 305), (0, 320), (0, 400)],
    "bending": [(95, 210), (0, 240), (5, 320), (0, 400)],
    "lying": [(-260, 385), (-160, 390), (-80, 390), (0, 400)],
    "on the floor": [(-160, 290), (-160, 390), (-80, 385), (0, 400)],
    "lying, feet to the camera": [(0, 362), (0, 385), (0, 393), (0, 400)],
}


def keypoints(joints, stride=0.0):
    rows = np.tile([*joints[0], 1.0], (len(KEYPOINTS), 1))
    for joint, point in zip(JOINTS, joints, strict=True):
        for side, sign in (("left", 1), ("right", -1)):
            apart = 10 + stride * (joint == "ankle")
            rows[KEYPOINTS.index(f"{side}_{joint}"), :2] = point[0] + sign * apart, point[1]
    return rows


def person(*moments, number=1, speed=0, stride=0):
    """Moves evenly from each (time, figure) to the next, with a little noise."""
    known_s = [time_s for time_s, _ in moments]
    figures = np.array([FIGURES[name] for _, name in moments], float).reshape(len(moments), -1)
    times_s = np.arange(known_s[0], known_s[-1] + 0.01, 0.125)
    joints = np.array([np.interp(times_s, known_s, axis) for axis in figures.T]).T.reshape(-1, 4, 2)
    rows = np.array(
        [keypoints(j, stride * np.sin(6 * t)) for j, t in zip(joints, times_s, strict=True)]
    )
    rows[..., 0] += 300 + speed * times_s[:, None]
    rows[..., :2] += np.random.default_rng(0).normal(0, 2, rows[..., :2].shape)
    return PersonPose(number, times_s, rows)


def poses(*people, video=None):
    return Poses(people, "source", video)
