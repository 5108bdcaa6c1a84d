"""One pass over a clip: the detector on sparse keyframes, optical flow on the frames between."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detection, Detector
from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.flow import movement
from vurf_nb.modules.tracking.looks import look_of
from vurf_nb.support.events import progress

MAX_SIDE_PX = 854
_FLOW_FPS = 12
_LEAST_SCORE = 0.25
_MOST_SIGHTINGS = 100
_DUPLICATE_IOU = 0.7
_THUMBNAIL_PX = 128
_NOISE_LEVEL = 14


@dataclass
class Sighting:
    """One object in one keyframe. `path` is its box there, and then where flow carries it."""

    scores: dict[str, float]
    look: np.ndarray
    path: list[np.ndarray]
    own_shifts: list[np.ndarray] = field(default_factory=list)

    @property
    def box(self) -> np.ndarray:
        return self.path[0]

    @property
    def score(self) -> float:
        return min(1.0, sum(self.scores.values()))


@dataclass
class Keyframe:
    """`times_s` go with each path, up to the next keyframe. `pan` is the picture's total shift."""

    times_s: list[float]
    sightings: list[Sighting]
    size: tuple[int, int]
    pan: np.ndarray
    shot: int


def scan(video: Video, detector: Detector, labels: Sequence[str], fps: float) -> Iterator[Keyframe]:
    """Boxes are in the pixels of the scanned frames, and times are source times."""
    import cv2

    schedule, detect = _schedule(video, fps), _SkippingDetector(detector, labels)
    keyframe, before, pan, shot = None, np.empty(0), np.zeros(2), 0
    for time_s, frame in zip(schedule, video.frames(list(schedule), MAX_SIDE_PX), strict=True):
        grey = cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2GRAY)
        if keyframe:
            camera_shift, cut = _advance(keyframe, time_s, before, grey)
            pan, shot = pan + camera_shift, shot + cut
        if schedule[time_s]:
            if keyframe:
                yield keyframe
            progress("Tracking", time_s - video.start_s, video.duration)
            sightings = _sightings(frame.pixels, detect(frame.pixels))
            keyframe = Keyframe([time_s], sightings, (grey.shape[1], grey.shape[0]), pan, shot)
        before = grey
    if keyframe:
        yield keyframe


def _schedule(video: Video, fps: float) -> dict[float, bool]:
    """The times to decode, and whether each is a keyframe.

    Keyframes lie on a grid of source time, so that trims share detections, and at the two ends.
    """
    fps = min(fps, video.fps)
    between = max(1, round(min(_FLOW_FPS, video.fps) / fps))
    rate = fps * between
    first_s, last_s = video.start_s, video.end_s - 0.5 / video.fps
    if video.duration < 1.5 / video.fps:
        return {first_s: True}
    ticks = range(math.floor(first_s * rate + 0.25) + 1, math.ceil(last_s * rate - 0.25))
    return {first_s: True} | {tick / rate: tick % between == 0 for tick in ticks} | {last_s: True}


def _advance(
    keyframe: Keyframe, time_s: float, before: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, bool]:
    boxes = np.array([sighting.path[-1] for sighting in keyframe.sightings]).reshape(-1, 4)
    moved = movement(before, after, boxes)
    keyframe.times_s.append(time_s)
    for sighting, box, own in zip(keyframe.sightings, moved.boxes, moved.own_shifts, strict=True):
        sighting.path.append(box)
        sighting.own_shifts.append(own)
    return moved.camera_shift, moved.cut


class _SkippingDetector:
    """Repeats the last detections for as long as the picture stays as it was then."""

    def __init__(self, detector: Detector, labels: Sequence[str]) -> None:
        self.detector, self.labels = detector, labels
        self.thumbnail: np.ndarray | None = None
        self.found: Sequence[Detection] = ()

    def __call__(self, pixels: np.ndarray) -> Sequence[Detection]:
        import cv2

        thumbnail = cv2.resize(pixels, (_THUMBNAIL_PX,) * 2, interpolation=cv2.INTER_AREA)
        if self.thumbnail is None or cv2.absdiff(thumbnail, self.thumbnail).max() > _NOISE_LEVEL:
            self.thumbnail, self.found = thumbnail, self.detector.detect(pixels, self.labels)
        return self.found


def _sightings(pixels: np.ndarray, detections: Sequence[Detection]) -> list[Sighting]:
    """One for each object, surest first, with all the labels that its box was given."""
    scores_by_box: dict[tuple[float, ...], dict[str, float]] = {}
    for detection in detections:
        scores_by_box.setdefault(tuple(detection.box), {})[detection.label] = detection.score
    kept: list[Sighting] = []
    for corners, scores in sorted(scores_by_box.items(), key=lambda row: -sum(row[1].values())):
        box = geometry.clipped(np.array(corners, float), (pixels.shape[1], pixels.shape[0]))
        if sum(scores.values()) < _LEAST_SCORE or len(kept) == _MOST_SIGHTINGS:
            break
        rivals = np.array([s.box for s in kept if s.scores.keys() & scores.keys()]).reshape(-1, 4)
        if (box[2:] > box[:2]).all() and not (geometry.iou(rivals, box) > _DUPLICATE_IOU).any():
            kept.append(Sighting(scores, look_of(pixels, box), [box]))
    return kept
