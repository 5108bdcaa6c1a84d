"""People's keypoints and postures over time, in the source's time and pixels."""

from dataclasses import dataclass, field

import numpy as np

from vurf_nb.support.codec import storable

KEYPOINTS = (
    "nose", "left_eye", "right_eye", "left_ear", "right_ear", "left_shoulder", "right_shoulder",
    "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip", "right_hip",
    "left_knee", "right_knee", "left_ankle", "right_ankle",
)  # fmt: skip
"""COCO's order."""

BONES = (
    (0, 1), (0, 2), (1, 3), (2, 4), (5, 6), (5, 7), (7, 9), (6, 8), (8, 10),
    (5, 11), (6, 12), (11, 12), (11, 13), (13, 15), (12, 14), (14, 16),
)  # fmt: skip


@storable
@dataclass(frozen=True, eq=False)
class PersonPose:
    """`keypoints[i]` is 17 rows of x, y and visibility at `times_s[i]`; NaN when not seen."""

    id: int
    times_s: np.ndarray = field(repr=False)
    keypoints: np.ndarray = field(repr=False)


@storable
@dataclass(frozen=True, eq=False)
class Poses:
    people: tuple[PersonPose, ...]
    source: str = field(repr=False)


@storable
@dataclass(frozen=True)
class PostureSpan:
    person: int
    label: str
    start_s: float
    end_s: float


@storable
@dataclass(frozen=True)
class Postures:
    """The evidence of CLASSIFY: what each person does, and when."""

    spans: tuple[PostureSpan, ...]
    source: str = field(repr=False)
