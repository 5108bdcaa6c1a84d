"""The kinds of feature that a concept can rest on, four times a second."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self

import numpy as np

from vurf_nb.language.literals.things import read_things
from vurf_nb.language.literals.vocabulary import PERSON, SYNONYMS
from vurf_nb.media.frames import size_of
from vurf_nb.media.values.tracks import Track
from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.models.features.frames import frame_features
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.pose import PoseModel
from vurf_nb.models.roles import identity_of, model_for
from vurf_nb.modules.tracking.following import follow
from vurf_nb.runtime.fingerprint import package_stamp
from vurf_nb.settings import Settings, current
from vurf_nb.support.codec import digest
from vurf_nb.support.events import collect_notes, progress
from vurf_nb.vision import descriptors
from vurf_nb.vision.boxes import area
from vurf_nb.vision.detection.background import BackgroundSubtractor
from vurf_nb.vision.posture.estimation import estimate
from vurf_nb.vision.tracking.embeddings import letterboxed

STEP_S = 0.25
POSE, MOTION, CROP, FRAME = KINDS = "keypoints", "motion", "crop", "frame"
FOREGROUND, SCENE = "foreground", "scene"
"""The subjects that no detector finds: what moves before a fixed camera, and the whole picture."""

_EMBEDDING_STEP_S, _DETECTIONS_A_SECOND, _SIDE_PX, _DETECTED = 1.0, 1.0, 854, 0.8
_GLANCES = 2  # In the middle of an action, as when bent double, a subject is most often missed.
_LIVING = (PERSON, *SYNONYMS["animal"])


def row_times(video: Video) -> np.ndarray:
    return np.array(video.grid_times(STEP_S))


def kinds_for(subject: str) -> tuple[str, ...]:
    return KINDS if subject == PERSON else (MOTION, FRAME) if subject == SCENE else KINDS[1:]


@dataclass(frozen=True)
class Extractor:
    grounder: Grounder
    detector: Detector
    pose: PoseModel

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            model_for(Grounder, settings),
            model_for(Detector, settings),
            model_for(PoseModel, settings),
        )

    def subject_in(self, clips: list[Video]) -> str:
        """The kind of person or animal that most of the clips show, or else the foreground."""
        labels = [name for name in _LIVING if name in (classes_of(self.detector) or _LIVING)]
        seen = [
            {
                found.label
                for frame in clip.frames(clip.sample_times(_GLANCES), _SIDE_PX)
                for found in self.detector.detect(frame.pixels, labels)
                if found.score >= _DETECTED
            }
            for clip in clips
        ]
        counts = {label: sum(label in found for found in seen) for label in labels}
        usual = [label for label, count in counts.items() if 2 * count > len(seen)]
        return max(usual, key=counts.__getitem__, default=FOREGROUND)

    def features(self, video: Video, subject: str, kind: str) -> Iterator[np.ndarray]:
        """A table for each subject in view, the most prominent first, with `row_times`' rows.

        Each is made only when it is asked for. With nobody in view there is one table, of NaN.
        """
        times_s = row_times(video)
        if kind == FRAME:
            sampled_s = video.grid_times(_EMBEDDING_STEP_S)
            yield _held(frame_features(video, self.grounder, sampled_s), sampled_s, times_s)
            return
        for number, track in enumerate(self.subjects(video, subject)):
            seen = np.isfinite(track.boxes_at(times_s)[:, 0])
            key = digest(self._key(video, subject), kind, number)
            describe = partial(self._of, video, track, kind, times_s[seen])
            rows = current().store.memo_array("concepts", key, describe)
            table = np.full((len(times_s), rows.shape[1]), np.nan, np.float32)
            table[seen] = rows
            yield table

    def subjects(self, video: Video, subject: str) -> list[Track]:
        key = self._key(video, subject)
        return current().store.memo("concepts", key, lambda: self._tracks(video, subject))

    def _key(self, video: Video, subject: str) -> str:
        models = map(identity_of, (self.grounder, self.detector, self.pose))
        return digest(package_stamp(), video, subject, *models)

    def _tracks(self, video: Video, subject: str) -> list[Track]:
        if subject == FOREGROUND:
            return [_foreground_track(video)]
        if subject == SCENE:
            times_s = row_times(video)
            return [Track(1, SCENE, 1.0, times_s, np.array([*map(video.region_at, times_s)]))]
        things = read_things(subject, classes_of(self.detector))
        with collect_notes():
            found = follow(video, things, self.detector, self.grounder, _DETECTIONS_A_SECOND)
        return found.tracks or [Track(1, subject, 0.0, np.zeros(1), np.full((1, 4), np.nan))]

    def _of(self, video: Video, track: Track, kind: str, times_s: np.ndarray) -> np.ndarray:
        if kind == MOTION:
            rows = descriptors.motion_descriptor(video, track, times_s)
        elif kind == CROP:
            rows = self._crops(video, track, times_s)
        elif people := estimate(video, [track], self.pose):
            rows = descriptors.pose_descriptor(people[0], times_s)
        else:
            rows = np.full((len(times_s), descriptors.POSE_WIDTH), np.nan)
        return rows.astype(np.float32)

    def _crops(self, video: Video, track: Track, times_s: np.ndarray) -> np.ndarray:
        grid_s = np.array(video.grid_times(_EMBEDDING_STEP_S))
        rows = np.full((len(grid_s), self.grounder.embed_texts([SCENE]).shape[1]), np.nan)
        seen = np.flatnonzero(np.isfinite(track.boxes_at(grid_s)[:, 0]))
        for at, frame in zip(seen, video.frames(grid_s[seen], _SIDE_PX), strict=True):
            progress("Looking closer at the subject", int(at), len(grid_s))
            if (box := descriptors.box_in(video, track, frame.time_s, frame.pixels)) is not None:
                (rows[at],) = self.grounder.embed_images([letterboxed(frame.pixels, box)])
        return _held(rows, grid_s.tolist(), times_s)


def _foreground_track(video: Video) -> Track:
    """The largest thing that differs from the whole source's background, also in a short trim."""
    subtractor, times_s = _subtractor(video if video.edited else video.original), row_times(video)
    boxes = np.full((len(times_s), 4), np.nan)
    for at, frame in enumerate(video.frames(times_s, _SIDE_PX) if subtractor.is_usable else ()):
        if found := [np.array(one.box) for one in subtractor.detect(frame.pixels, [FOREGROUND])]:
            shares = max(found, key=lambda box: float(area(box))).reshape(2, 2) / size_of(
                frame.pixels
            )
            low, high = np.reshape(video.region_at(times_s[at]), (2, 2))
            boxes[at] = (low + shares * (high - low)).ravel()
    return Track(1, FOREGROUND, 1.0, times_s, boxes)


_subtractor = lru_cache(maxsize=2)(BackgroundSubtractor)


def _held(rows: np.ndarray, sampled_s: list[float], times_s: np.ndarray) -> np.ndarray:
    """The nearest sample's row, at each time."""
    between_s = (np.array(sampled_s[1:]) + sampled_s[:-1]) / 2
    return rows[np.searchsorted(between_s, times_s)]
