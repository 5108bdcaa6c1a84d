"""Finding when something happens."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from vurf_nb.language.literals.events import EventQuery, Occurrence
from vurf_nb.media.spans import Span
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.models.chat import VisionLanguageModel, is_small
from vurf_nb.models.detector import Detector
from vurf_nb.models.features.frames import frame_features, scan_times
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.pose import PoseModel
from vurf_nb.modules.concepts.features import Extractor
from vurf_nb.modules.concepts.taught import Concepts
from vurf_nb.modules.time.confirming import SecondOpinion, occurrences
from vurf_nb.modules.time.finding import Query, as_taught, search, whole_clip_doubt
from vurf_nb.modules.time.posture_changes import spans_of_posture
from vurf_nb.modules.time.presence import Matches
from vurf_nb.runtime.definition import Setting
from vurf_nb.runtime.registry import module
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import note
from vurf_nb.support.templates import render
from vurf_nb.vision.temporal.peaks import Peak, peaks_above, split_level
from vurf_nb.vision.temporal.span_posterior import SpanPosterior

FrameBudget = Annotated[int, Setting("ground_frames")]

_FINE_STEP_S = 0.5
_BEST_LEVEL = 1 / 3  # Of the way from the clip's median score up to its highest.

# Differences in the query's score, in standard deviations of unrelated phrases' scores.
_FLAT, _GONE, _CLEAR = 0.25, 1.0, 2.0

_SAME_SPAN_IOU = 0.6
_CALIBRATION_POWER = 1.35  # The posterior expects a higher IoU than the benchmark finds.
_UNCERTAIN = 0.4
_MEASURED_CONFIDENCE = 0.65


@module(sentence=lambda step: f"the moment of “{step['query']}”{step.where}")
def ground(
    video: Video,
    query: Query,
    occurrence: Occurrence = "best",
    confirm: bool = True,
    *,
    model: Grounder,
    detector: Detector,
    pose: PoseModel,
    budget: FrameBudget,
    vlm: VisionLanguageModel,
    concepts: Concepts,
) -> Doubted[Interval]:
    """The interval in which the event `query` happens.

    It has a score over time, and a confidence: the overlap (IoU) to expect with the true interval.
    `occurrence` picks among several; so does "the first" or "the last" in the query. A query about
    something being out of view finds where that thing shows least. A posture or its change, such as
    "the man falls", is read from body keypoints, where those show it. A taught concept is used
    wherever the query names it. The vision-language model checks a doubtful match, and a large one
    places its edges, unless `confirm` is false.
    """
    text, doubts = query.text, []
    occurrence = query.occurrence if occurrence == "best" else occurrence
    if taught := as_taught(video, query, concepts, Extractor(model, detector, pose)):
        return _one_of(taught, video, occurrence)
    if query.posture:
        every_one = occurrence != "best"
        spans = spans_of_posture(query, query.posture, video, detector, model, pose, every_one)
        if spans.value:
            return Doubted(_among(spans.value, video, text, occurrence, model), spans.doubts)
        doubts.append(f"Body keypoints do not show “{text}”, so it was sought by looks.")
    second = SecondOpinion(vlm, detector) if confirm else None
    if second and not (query.absent or is_small(vlm)):
        checked = search(video, query, model, second, only_one=occurrence == "best")
        return _one_of(checked, video, occurrence)
    scan = _Scan(video, query, model)
    span, expected_iou = _locate(scan, occurrence, budget)
    confidence = expected_iou**_CALIBRATION_POWER
    if query.absent:
        found = bool(np.ptp(scan.matches) >= _GONE)
    else:  # As FIND decides it, so that the two agree.
        shown = occurrences(Matches(video, query.sought, model, scan_times(video)), second, most=1)
        found, doubts = bool(shown.value), [*doubts, *shown.doubts]
    if not found:
        note(f'"{text}" was not found. The interval is only the closest match.')
        confidence /= 2
    elif np.ptp(scan.matches) < _FLAT:
        doubts.append(f"“{text}” matches all of the clip about equally.")
    elif confidence < _UNCERTAIN:
        doubts.append(f"The time of “{text}” is uncertain.")
    else:
        doubts.append(whole_clip_doubt(video, query, [span]))
    times_s, scores = scan.curve()
    shares = (scores - scores.min()) / (np.ptp(scores) or 1)
    curve = tuple(zip(times_s.tolist(), shares.round(3).tolist(), strict=True))
    start_s, end_s = (round(edge_s, 3) for edge_s in span)
    best = Interval(start_s, end_s, video.source.key, round(confidence, 2), found, curve, text)
    return Doubted(best, doubts)


def _one_of(found: Doubted[Events], video: Video, occurrence: Occurrence) -> Doubted[Interval]:
    """The best has the highest score. If there is none, the interval is round that score."""
    events = found.value
    times_s, scores = np.array(events.curve).T

    def peak(span: Interval) -> float:
        return scores[(span.start_s <= times_s) & (times_s <= span.end_s)].max(initial=0)

    if not events:
        note(f'"{events.query}" was not found. The interval is only the closest match.')
        near = video.window(*(times_s[scores.argmax()] + [-1, 1]).tolist())
        chosen, confidence = Interval(near.start_s, near.end_s), 0.0
    elif occurrence == "best":
        chosen, confidence = max(events, key=peak), _MEASURED_CONFIDENCE / len(events)
        if len(events) > 1:
            note(f"It happens {len(events)} times. FIND gives them all.")
    else:
        chosen, confidence = events[0 if occurrence == "first" else -1], _MEASURED_CONFIDENCE
    about = events.source, round(confidence, 2), bool(events), events.curve, events.query
    return Doubted(Interval(chosen.start_s, chosen.end_s, *about), found.doubts)


def _among(
    spans: list[Span], video: Video, query: str, occurrence: Occurrence, model: Grounder
) -> Interval:
    """One of the times of a posture. The grounder tells "on the bed" from "on the chair"."""
    chosen, confidence = spans[-1 if occurrence == "last" else 0], _MEASURED_CONFIDENCE
    if occurrence == "best" and len(spans) > 1:
        middles_s = [(start_s + end_s) / 2 for start_s, end_s in spans]
        chosen = spans[int(Matches(video, query, model, middles_s).leads.argmax())]
        others = [f"{span[0]:.1f} to {span[1]:.1f} s" for span in spans if span != chosen]
        note(f"It also happens at {', '.join(others[:3])}.")
        confidence /= len(spans)
    times_s = sorted({*video.grid_times(_FINE_STEP_S), *(sum(span) / 2 for span in spans)})
    curve = tuple((t, float(any(start <= t <= end for start, end in spans))) for t in times_s)
    start_s, end_s = (round(edge_s, 3) for edge_s in chosen)
    return Interval(start_s, end_s, video.source.key, round(confidence, 2), True, curve, query)


class _Scan:
    """The query's `matches` at the scanned `times_s`, and at any others that were looked at."""

    def __init__(self, video: Video, query: EventQuery, model: Grounder) -> None:
        self.video, self._query, self._model = video, query.sought, model
        self._absence = query.absent
        texts = model.embed_texts([query.sought, *render("ground_contrasts").splitlines()])
        self.times_s = np.array(scan_times(video))
        features = frame_features(video, model, self.times_s.tolist())
        spread = max(float((features @ texts[1:].T).std(1).mean()), 1e-6)
        self._direction = texts[0].astype(float) / (-spread if self._absence else spread)
        self.matches = features @ self._direction
        self.rise = float(self.matches.max() - np.median(self.matches))
        steps = np.linalg.norm(np.diff(features, axis=0), axis=1)
        steps = np.pad(steps, 1, "edge") if len(steps) else np.zeros(2)
        self._changes = steps[1:] + steps[:-1]
        self._scores = dict(zip(self.times_s.tolist(), self.matches.tolist(), strict=True))

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        times_s, scores = np.array(sorted(self._scores.items())).T
        return times_s, scores

    def peaks(self, level: float) -> list[Peak]:
        return peaks_above(*self.curve(), level, self.video.start_s, self.video.end_s)

    def sharpened(self, level: float, occurrence: Occurrence, budget: int) -> Peak:
        """The peak, after looking at up to `budget` more frames round its edges."""
        while True:
            peak = _pick(self.peaks(level), occurrence)
            edges_s = [(a + b) / 2 for a, b in peak.edge_gaps if b - a > _FINE_STEP_S][:budget]
            if not edges_s:
                return peak
            scores = frame_features(self.video, self._model, edges_s) @ self._direction
            self._scores.update(zip(edges_s, scores.tolist(), strict=True))
            budget -= len(edges_s)

    def posterior(self, without: Sequence[Peak] = ()) -> SpanPosterior:
        # Past what noise can do, evidence grows with the square of the signal.
        matches = self.matches * max(1, self.rise / _CLEAR)
        for peak in without:
            matches[(peak.start_s <= self.times_s) & (self.times_s <= peak.end_s)] = matches.min()
        video = self.video
        return SpanPosterior(self.times_s, matches, self._changes, video.start_s, video.end_s)


def _locate(scan: _Scan, occurrence: Occurrence, budget: int) -> tuple[tuple[float, float], float]:
    """A span and its expected IoU. A peak that does not stand clear gives way to a safer span."""
    matches, video = scan.matches, scan.video
    if np.ptp(matches) < _FLAT:
        whole = video.start_s, video.end_s
        return whole, scan.posterior().expected_iou(*whole)
    level = split_level(matches)
    if occurrence == "best":
        level = max(level, np.median(matches) + _BEST_LEVEL * scan.rise)
    peaks = scan.peaks(level)
    peak = _pick(peaks, occurrence)
    others = [other for other in peaks if other is not peak]
    if occurrence == "best" and scan.rise < _CLEAR:
        posterior = scan.posterior()
        safest = posterior.best_span()
        if Interval(*safest).iou(Interval(peak.start_s, peak.end_s)) < _SAME_SPAN_IOU:
            return safest, posterior.expected_iou(*safest)
        expected_iou = posterior.expected_iou(peak.start_s, peak.end_s)
    else:
        rivals = [other for other in others if other.height - level > 0.8 * (peak.height - level)]
        expected_iou = scan.posterior(without=others).expected_iou(peak.start_s, peak.end_s)
        if rivals and occurrence == "best":
            spans = ", ".join(f"{p.start_s:.1f} to {p.end_s:.1f} s" for p in rivals[:3])
            note(f"It matches nearly as well at {spans}.")
            expected_iou /= 1 + len(rivals)
    peak = scan.sharpened(level, occurrence, budget)
    return (peak.start_s, peak.end_s), expected_iou


def _pick(peaks: list[Peak], occurrence: Occurrence) -> Peak:
    if occurrence == "best":
        return max(peaks, key=lambda peak: peak.height)
    lasting = [peak for peak in peaks if peak.area >= 0.1 * max(other.area for other in peaks)]
    return lasting[0 if occurrence == "first" else -1]
