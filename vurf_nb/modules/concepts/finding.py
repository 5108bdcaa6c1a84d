"""Finding a taught concept in a video."""

import numpy as np

from vurf_nb.errors import VurfError
from vurf_nb.media.spans import Span, merged, within, without
from vurf_nb.media.values.events import Event, Events
from vurf_nb.media.values.evidence import Learnt
from vurf_nb.media.video import Video
from vurf_nb.modules.concepts.classifier import THRESHOLD, Classifier
from vurf_nb.modules.concepts.features import FOREGROUND, FRAME, STEP_S, Extractor, row_times
from vurf_nb.modules.concepts.taught import Concepts
from vurf_nb.runtime.corrections.marks import NO_MARKS, Marks
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import attach
from vurf_nb.vision.descriptors import WINDOW_S

_SHORTEST_S = 0.75  # Of an event, and of the pause between two.
_UNSURE, _WORTH_ASKING = 0.1, 0.4  # How far a score lies from the threshold.
_UNLIKE = 0.3  # The score under which an absence may be stated.
_MOMENTS_OFFERED = 3
_RELIABLE, _MOST_UNSURE, _MOST_UNSEEN = 0.85, 0.5, 0.5


def with_marks(
    concepts: Concepts, name: str, video: Video, marks: Marks, extractor: Extractor
) -> Concepts:
    """A mark outside a trim still teaches."""
    whole = video if video.edited else video.original
    marked = [
        (name, is_right, whole.window(*span))
        for is_right, spans in ((True, marks.right), (False, marks.wrong))
        for span in within(spans, whole.start_s, whole.end_s)
    ]
    if name not in concepts.names and not any(is_right for _, is_right, _ in marked):
        raise VurfError(f"To learn “{name}”, mark an event as right, or add one.")
    return concepts.plus(marked, extractor)


def find_concept(
    video: Video, name: str, concepts: Concepts, extractor: Extractor, marks: Marks = NO_MARKS
) -> Doubted[Events]:
    """When any subject in view does it. What the user has marked stays as they marked it."""
    concepts.check_grounder(extractor)
    classifier, times_s = concepts.classifier(name), row_times(video)
    tables = {kind: extractor.features(video, concepts.subject, kind) for kind in classifier.kinds}
    by_subject = (dict(zip(tables, own, strict=True)) for own in zip(*tables.values(), strict=True))
    known = np.fmax.reduce([classifier.scores(features) for features in by_subject])
    scores = np.nan_to_num(known).clip(0, 1)
    right = within(marks.right, video.start_s, video.end_s)

    def spans_at(threshold: float) -> list[Span]:
        unmarked = without(_spans_of(video, times_s, scores > threshold), [*right, *marks.wrong])
        return merged([*right, *(s for s in unmarked if s[1] - s[0] >= _shortest_s(video))])

    spans = spans_at(THRESHOLD)
    events = [
        Event(*span, confidence=_mean_in(span, times_s, scores), label=name) for span in spans
    ]
    margins = np.abs(scores - THRESHOLD)
    for start_s, end_s in (*marks.right, *marks.wrong):
        margins[(start_s <= times_s) & (times_s <= end_s)] = np.inf
    doubts = [_doubt_of(name, classifier)]
    if (margins < _UNSURE).sum() > max(_MOST_UNSURE * (scores > THRESHOLD).sum(), 1 / STEP_S):
        doubts.append(f"Much of this clip is only partly like the examples of “{name}”.")
    elif (near := spans_at(_UNLIKE)) and not spans_at(THRESHOLD + _UNSURE):
        doubts.append(f"At {near[0][0]:.1f} s the clip is partly like the examples of “{name}”.")
    if np.isnan(known).mean() > _MOST_UNSEEN:
        subject = "moving subject" if concepts.subject == FOREGROUND else concepts.subject
        doubts.append(f"In most of this clip no {subject} could be made out, to judge “{name}” by.")
    counts = int(classifier.held_out.sum()), len(classifier.held_out)
    attach(Learnt(name, classifier.kinds, *counts, _least_sure(video, times_s, margins, marks)))
    curve = tuple(zip(times_s.tolist(), scores.round(3).tolist(), strict=True))
    return Doubted(Events(events, name, video.source.key, curve), doubts)


def _doubt_of(name: str, classifier: Classifier) -> str:
    if classifier.labels.all():
        return f"“{name}” was taught with no example of what it is not."
    if FRAME in classifier.kinds and classifier.labels.sum() == 1:
        return f"“{name}” has one example, whose frames may be alike in other ways. Mark another."
    if classifier.accuracy < _RELIABLE:
        return f"“{name}” is right on only {classifier.accuracy:.0%} of its held-out examples."
    return ""


def _shortest_s(video: Video) -> float:
    return min(_SHORTEST_S, video.duration / 2) - 1e-6


def _spans_of(video: Video, times_s: np.ndarray, is_shown: np.ndarray) -> list[Span]:
    edges_s = np.r_[video.start_s, (times_s[1:] + times_s[:-1]) / 2, video.end_s].round(3)
    rows = np.flatnonzero(is_shown)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) * STEP_S > _SHORTEST_S) + 1)
    return [(float(edges_s[run[0]]), float(edges_s[run[-1] + 1])) for run in runs if len(run)]


def _mean_in(span: Span, times_s: np.ndarray, scores: np.ndarray) -> float:
    return round(float(np.interp(np.linspace(*span), times_s, scores).mean()), 2)


def _least_sure(video: Video, times_s: np.ndarray, margins: np.ndarray, marks: Marks) -> Events:
    """Unmarked moments whose scores are nearest the threshold. They teach it the most."""
    moments: list[Span] = []
    while len(moments) < _MOMENTS_OFFERED and margins.min() < _WORTH_ASKING:
        time_s = float(times_s[margins.argmin()])
        around = video.window(time_s - WINDOW_S / 2, time_s + WINDOW_S / 2)
        free = without([(around.start_s, around.end_s)], [*marks.right, *marks.wrong])
        moments += [span for span in free if span[0] <= time_s <= span[1]]
        margins = np.where(np.abs(times_s - time_s) < 2 * WINDOW_S, np.inf, margins)
    return Events(moments, source=video.source.key)
