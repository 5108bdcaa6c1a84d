"""People's keypoints and postures over time, in the source's time and pixels."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from vurf_nb.media.values.events import Event, Events
from vurf_nb.support.codec import storable

if TYPE_CHECKING:
    import pandas as pd

    from vurf_nb.media.video import Video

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
    """What POSE found in the clip `video`. A person's `id` is that of their track."""

    people: tuple[PersonPose, ...]
    source: str = field(repr=False)
    video: "Video | None" = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.people)

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each keypoint at each time: track_id, time_s, keypoint, x, y, visibility."""
        import pandas as pd

        types = {"track_id": "int64", "time_s": "float64", "keypoint": "object"}
        types |= dict.fromkeys(("x", "y", "visibility"), "float64")
        rows = [
            (person.id, time_s, name, *values)
            for person in self.people
            for time_s, pose in zip(person.times_s.round(4), person.keypoints, strict=True)
            for name, values in zip(KEYPOINTS, pose.astype(float).round(3).tolist(), strict=True)
            if not math.isnan(values[0])
        ]
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def __str__(self) -> str:
        if not self.people:
            return "no poses: no person's keypoints were found"
        start_s = min(person.times_s[0] for person in self.people)
        end_s = max(person.times_s[-1] for person in self.people)
        who = "1 person" if len(self) == 1 else f"{len(self)} people"
        return f"keypoints of {who} from {start_s:.1f} s to {end_s:.1f} s"


@storable
@dataclass(frozen=True)
class PostureSpan:
    person: int
    label: str
    start_s: float
    end_s: float

    def __str__(self) -> str:
        return (
            f"person {self.person} is {self.label} from {self.start_s:.1f} s to {self.end_s:.1f} s"
        )


@storable
@dataclass(frozen=True)
class Postures:
    """The evidence of CLASSIFY: what each person does, and when."""

    spans: tuple[PostureSpan, ...]
    source: str = field(repr=False)

    def events(self) -> Events:
        events = [Event(s.start_s, s.end_s, label=s.label, track_id=s.person) for s in self.spans]
        return Events(events, "postures", self.source)

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each span, with the columns of `Events`. The posture is the label."""
        return self.events().to_dataframe()
