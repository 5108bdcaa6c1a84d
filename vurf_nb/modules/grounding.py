"""Finding when something happens."""

import math
import re
from typing import Annotated, Literal

import numpy as np

from vurf_nb.media.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.models.grounder import Grounder
from vurf_nb.modules.answering import FRAME_SIDE
from vurf_nb.modules.peaks import Peak, peaks_above, split_level
from vurf_nb.runtime.definition import Setting
from vurf_nb.runtime.registry import module
from vurf_nb.support.events import note, progress
from vurf_nb.support.templates import render

Occurrence = Literal["best", "first", "last"]

_FINE_STEP_S = 0.5
_SPARSE_STEP_S = 4.0
_FEWEST_FRAMES = 16
_COARSE_SHARE = 7 / 8
_BEST_LEVEL = 1 / 3  # Of the way from the clip's median score up to its highest.

# In standard deviations by which the query beats unrelated phrases on its best frame.
_NOT_FOUND, _WEAK, _FLAT = 1.0, 2.0, 0.25

# Image-text models are blind to order and to negation, so these words are read here.
_ORDINAL = re.compile(r"\b(?:the|his|her|its|their) (first|last|final)\b(?! aid| floor)", re.I)
_ABSENCE = re.compile(
    r"^(?:there (?:is|are) )?(?:no|nobody)\b|\b(?:disappears?|vanish(?:es)?|not (?:visible|seen)|"
    r"(?:is|are) (?:gone|absent|missing)|"
    r"(?:not in|out of) (?:the )?(?:picture|view|frame|sight|shot|scene))\b",
    re.I,
)


@module
def ground(
    video: Video,
    query: str,
    occurrence: Occurrence = "best",
    *,
    model: Grounder,
    budget: Annotated[int, Setting("ground_frames")],
) -> Interval:
    """The interval in which the event `query` happens.

    It has a score over time and a confidence. `occurrence` picks among several; so does "the
    first" or "the last" in the query. A query about something being out of view finds where that
    thing shows least.
    """
    search = _Search(video, query, model)
    wanted = max(_FEWEST_FRAMES, math.ceil(video.duration / _FINE_STEP_S) + 1)
    search.score(video.sample_times(min(wanted, int(budget * _COARSE_SHARE))))
    if occurrence == "best" and (ordinal := _ORDINAL.search(query)):
        occurrence = "first" if ordinal[1].lower() == "first" else "last"
    coarse = search.curve()[1]
    level = split_level(coarse)
    if occurrence == "best":
        level = max(level, np.median(coarse) + _BEST_LEVEL * (coarse.max() - np.median(coarse)))
    while True:
        peaks = peaks_above(*search.curve(), level, video.start_s, video.end_s)
        peak = _pick(peaks, occurrence)
        edges = [(a + b) / 2 for a, b in peak.edge_gaps if b - a > _FINE_STEP_S]
        if not (edges := edges[: max(0, budget - len(search.scores))]):
            break
        search.score(edges)
    if (step_s := video.duration / len(coarse)) > _SPARSE_STEP_S:
        note(
            f"One frame in {step_s:.0f} s was searched, so a short event may be missed. "
            "Trim first, or raise the setting ground_frames."
        )
    return search.interval(peak, peaks if occurrence == "best" else [peak], level)


def _pick(peaks: list[Peak], occurrence: Occurrence) -> Peak:
    if occurrence == "best":
        return max(peaks, key=lambda peak: peak.height)
    lasting = [peak for peak in peaks if peak.area >= 0.1 * max(other.area for other in peaks)]
    return lasting[0 if occurrence == "first" else -1]


class _Search:
    """The query's score on the frames seen so far, beside those of unrelated phrases."""

    def __init__(self, video: Video, query: str, model: Grounder) -> None:
        self._video, self._query, self._model = video, query, model
        self._absence = bool(_ABSENCE.search(query))
        sought = re.sub(r"(?i)^(?:there (?:is|are) )?(?:nobody|no one)\b", "a person", query)
        sought = _ABSENCE.sub("", sought).strip() or query
        self._texts = model.embed_texts([sought, *render("ground_contrasts").splitlines()])
        self.scores: dict[float, np.ndarray] = {}

    def score(self, times_s: list[float]) -> None:
        for done, frame in enumerate(self._video.frames(times_s, FRAME_SIDE)):
            progress("Searching the video", done, len(times_s))
            self.scores[frame.time_s] = self._texts @ self._model.embed_images([frame.pixels])[0]

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        times_s = sorted(self.scores)
        matches = np.array([self.scores[time_s][0] for time_s in times_s], float)
        return np.array(times_s), -matches if self._absence else matches

    def interval(self, peak: Peak, rivals: list[Peak], level: float) -> Interval:
        times_s, scores = self.curve()
        table = np.array(list(self.scores.values()), float)
        spread = np.maximum(table[:, 1:].std(1), 1e-6)
        rise = float(np.ptp(scores) / spread.mean())
        lead = (
            rise if self._absence else float(((table[:, 0] - table[:, 1:].mean(1)) / spread).max())
        )
        confidence = 0.5 + 0.5 * math.tanh((lead - _WEAK) * 0.75)
        others = [
            p for p in rivals if p is not peak and p.height - level > 0.8 * (peak.height - level)
        ]
        if lead < _NOT_FOUND:
            note(f'"{self._query}" was not found. The interval is only the closest match.')
        elif lead < _WEAK:
            note(f'The match for "{self._query}" is weak. Check the interval.')
        elif rise < _FLAT:
            note(f'"{self._query}" matches all of the clip about equally. Check the interval.')
            confidence /= 2
        elif others:
            spans = ", ".join(f"{p.start_s:.1f} to {p.end_s:.1f} s" for p in others[:3])
            note(f"It matches nearly as well at {spans}.")
            confidence *= 0.75
        shown = (scores - scores.min()) / (np.ptp(scores) or 1)
        curve = tuple(zip(times_s.tolist(), shown.round(3).tolist(), strict=True))
        span = round(peak.start_s, 3), round(peak.end_s, 3)
        return Interval(
            *span, self._video.source.key, round(confidence, 2), lead >= _NOT_FOUND, curve
        )
