"""FIND: every occurrence of an event, or none."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from vurf_nb.language.literals.events import EventQuery, names_a_thing, read_event
from vurf_nb.language.signature import ReadBy
from vurf_nb.media.spans import Span, merged
from vurf_nb.media.values.events import Events
from vurf_nb.media.video import Video
from vurf_nb.models.chat import VisionLanguageModel, is_small
from vurf_nb.models.detector import Detector
from vurf_nb.models.features.frames import scan_times
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.pose import PoseModel
from vurf_nb.modules.concepts.features import Extractor
from vurf_nb.modules.concepts.finding import find_concept, with_marks
from vurf_nb.modules.concepts.taught import Concepts
from vurf_nb.modules.time import extraction
from vurf_nb.modules.time.confirming import NEAR, SecondOpinion, occurrences
from vurf_nb.modules.time.posture_changes import by_keypoints
from vurf_nb.modules.time.presence import SURE, Matches
from vurf_nb.runtime.corrections.marks import NO_MARKS, Marks
from vurf_nb.runtime.definition import Setting
from vurf_nb.runtime.registry import module
from vurf_nb.support.doubts import Doubted
from vurf_nb.vision.temporal.occurrences import Stretch, candidates, is_cut
from vurf_nb.vision.temporal.probing import Prober

Query = Annotated[EventQuery, ReadBy(read_event)]

_FINE_STEP_S = 0.5
_GLIMPSE_S = -0.25, 0.0, 0.25  # A single frame shows no movement.
_WHOLE_SHARE = 0.9


@module(sentence=lambda step: f"the times of “{step['query']}”{step.where}")
def find(
    video: Video,
    query: Query,
    presumed: bool = False,
    *,
    grounder: Grounder,
    detector: Detector,
    pose_model: PoseModel,
    vlm: VisionLanguageModel,
    concepts: Concepts,
    fps: Annotated[float, Setting("track_fps")],
    marks: Marks = NO_MARKS,
) -> Doubted[Events]:
    """Every occurrence of the event `query`, and none if it does not happen.

    It reads its query as GROUND does. So a posture or its change is read from keypoints, and "the
    first" or "the last" keeps only that one. An action that only fits the scene is doubted. It
    learns from the events that you mark as right or wrong. If it is `presumed` to happen and is not
    found, the closest match is given, with a doubt.
    """
    found = as_taught(video, query, concepts, Extractor(grounder, detector, pose_model), marks)
    if not found and query.posture:
        found = by_keypoints(query, query.posture, video, detector, grounder, pose_model, fps)
    found = found or search(video, query, grounder, SecondOpinion(vlm, detector))
    if presumed and not (found.value or query.absent):
        matches = Matches(video, query.sought, grounder, scan_times(video))
        span = _span_s(matches, matches.ranked(matches.leads.max())[0])
        doubt = f"“{query.text}” was not found. This is only the closest match."
        return Doubted(Events([span], query.text, video.source.key, found.value.curve), doubt)
    if query.occurrence == "best" or not (events := found.value):
        return found
    chosen = events[0 if query.occurrence == "first" else -1]
    return Doubted(replace(events, events=(chosen,)), found.doubts)


def as_taught(
    video: Video, query: EventQuery, concepts: Concepts, models: Extractor, marks: Marks = NO_MARKS
) -> Doubted[Events] | None:
    """None unless the query names a concept, or has marks."""
    if marks != NO_MARKS:
        name = concepts.name_for(query.text)
        concepts = with_marks(concepts, name, video, marks, models)
        return find_concept(video, name, concepts, models, marks)
    name, is_all = concepts.named_in(query.text)
    if not name:
        return None
    found = find_concept(video, name, concepts, models)
    rest = f"Only the concept “{name}” was sought, and “{query.text}” says more."
    is_read = is_all or query.occurrence != "best"
    return Doubted(found.value, [*found.doubts, "" if is_read else rest])


def search(
    video: Video,
    query: EventQuery,
    grounder: Grounder,
    second: SecondOpinion | None = None,
    only_one: bool = False,
) -> Doubted[Events]:
    """By how the frames look. A query about something being out of view gives the rest."""
    matches = Matches(video, query.sought, grounder, scan_times(video))
    if not (found := second and verified(matches, second, only_one and not query.absent)):
        shown = occurrences(matches, second)
        doubts = shown.doubts if shown.value or not query.absent else ()
        found = Doubted([_span_s(matches, stretch) for stretch in shown.value], doubts)
    spans, scores = found.value, np.clip(matches.leads / max(matches.leads.max(), SURE), 0, 1)
    doubts = (*found.doubts, "" if query.absent else whole_clip_doubt(video, query, spans))
    if query.absent:
        spans, scores = extraction.rest_of(video, Events(spans)), 1 - scores
    curve = tuple(zip(matches.times_s.tolist(), scores.round(3).tolist(), strict=True))
    return Doubted(Events(spans, query.text, video.source.key, curve), doubts)


def whole_clip_doubt(video: Video, query: EventQuery, spans: list[Span]) -> str:
    """A thing may be in view all through, but the whole clip is no event."""
    is_whole = any(end_s - start_s > _WHOLE_SHARE * video.duration for start_s, end_s in spans)
    is_event = not names_a_thing(query.sought)
    return f"“{query.text}” matches all of the clip." if is_whole and is_event else ""


def verified(matches: Matches, second: SecondOpinion, only_one: bool) -> Doubted[list[Span]] | None:
    """The grounder proposes, and a large model decides. None without one that answers."""
    if is_small(second.vlm) or (matches.is_trusted and matches.leads.max() < NEAR):
        return None
    video, phrase, times_s = matches.video, matches.phrase, matches.times_s

    def shows(time_s: float) -> bool:
        glimpse_s = np.clip(time_s + np.array(_GLIMPSE_S), video.start_s, video.end_s).tolist()
        if (chance := second.chance_shown(phrase, video, glimpse_s)) is None:
            raise _NoVerdictError
        return chance >= 0.5

    proposed = candidates(matches.leads, matches.features)
    beside = (row for one in proposed for row in (one.first - 1, one.stop))
    stops_s = [float(times_s[row]) for row in beside if 0 <= row < len(times_s)]
    prober = Prober(shows, (video.start_s, video.end_s), stops_s)
    try:
        spans = prober.spans(times_s, matches.leads, NEAR, only_one)
    except _NoVerdictError:
        return None
    if not prober.ran_out:
        return Doubted(spans)
    matching = (one for one in proposed if matches.leads[one.rows].max() >= matches.least_lead)
    spans += [span for one in matching if not prober.has_tried(span := _span_s(matches, one))]
    return Doubted(merged(spans), f"Only the likeliest moments were checked for “{phrase}”.")


class _NoVerdictError(Exception):
    pass


def _span_s(matches: Matches, stretch: Stretch) -> tuple[float, float]:
    return _edge_s(matches, stretch, stretch.first), _edge_s(matches, stretch, stretch.stop)


def _edge_s(matches: Matches, stretch: Stretch, row: int) -> float:
    """When the stretch starts or ends, between the sample `row` and the one before."""
    if row in (0, len(matches.times_s)):
        return matches.video.end_s if row else matches.video.start_s
    (before_s, after_s), sides = (
        matches.times_s[row - 1 : row + 1],
        matches.features[row - 1 : row + 1],
    )
    middle_s = float(before_s + after_s) / 2
    if after_s - before_s <= _FINE_STEP_S:
        return round(middle_s, 3)
    (middle,) = matches.features_at([middle_s])
    if is_cut(*sides):
        is_past = bool((sides @ middle).argmax())
    else:
        is_past = bool(matches.lead_of(middle) >= stretch.level) == (row == stretch.first)
    return round(float(middle_s + (before_s if is_past else after_s)) / 2, 3)
