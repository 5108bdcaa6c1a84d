"""How well a phrase matches a video's frames, and whether that means that it is shown at all."""

import math
from collections.abc import Sequence

import numpy as np

from vurf_nb.media.video import Video
from vurf_nb.models.features.frames import frame_features
from vurf_nb.models.grounder import Grounder
from vurf_nb.support.templates import render
from vurf_nb.vision.temporal.occurrences import Stretch, candidates, is_cut, joined

SURE = 0.085
"""The lead from which a frame matches the phrase, whatever the video."""

_LEAST_IN_ONE_SHOT, _MORE_PER_LOG_SHOT = 0.04, 0.018
_BACKGROUND_SHARE = 0.2


class Matches:
    """A phrase's lead on a video's frames: its match, less that of unrelated phrases."""

    def __init__(
        self, video: Video, phrase: str, model: Grounder, times_s: Sequence[float]
    ) -> None:
        self.video, self.times_s, self.model = video, np.array(times_s), model
        self.phrase = phrase
        texts = model.embed_texts([phrase, *render("ground_contrasts").splitlines()])
        self.features = frame_features(video, model, times_s)
        self._text, self._chance = texts[0], float((self.features @ texts[1:].T).mean())
        self.leads = self.lead_of(self.features)
        self.shots = 1 + int(is_cut(self.features[:-1], self.features[1:]).sum())

    @property
    def is_trusted(self) -> bool:
        """A grounder of the user's own is taken at its word."""
        return not getattr(self.model, "confuses_actions", False)

    @property
    def least_lead(self) -> float:
        """What counts as shown. Each further shot is one more chance of a false match."""
        return min(SURE, _LEAST_IN_ONE_SHOT + _MORE_PER_LOG_SHOT * math.log(self.shots))

    def ranked(self, least_lead: float) -> list[Stretch]:
        """The stretches that stand out and have this lead, the best first."""
        found = [s for s in candidates(self.leads, self.features) if self.peak(s) >= least_lead]
        return sorted(joined(found), key=self.peak, reverse=True)

    def peak(self, stretch: Stretch) -> float:
        return float(self.leads[stretch.rows].max())

    def stands_apart(self, stretch: Stretch) -> bool:
        """Whether it is at a cut, and other shots do not match at all."""
        around = self.features[max(0, stretch.first - 1) : stretch.stop + 1]
        contrast = self.peak(stretch) - np.quantile(self.leads, _BACKGROUND_SHARE)
        return bool(is_cut(around[:-1], around[1:]).any() and contrast >= SURE)

    def lead_of(self, features: np.ndarray) -> np.ndarray:
        return features @ self._text - self._chance

    def features_at(self, times_s: Sequence[float]) -> np.ndarray:
        return frame_features(self.video, self.model, times_s)

    def best_times_s(self, count: int, rows: slice = slice(None)) -> list[float]:
        best = np.argsort(-self.leads[rows], kind="stable")[:count]
        return sorted(self.times_s[rows][best].tolist())
