"""WHEN, GAPS, OVERLAP, PICK and TIME: making events from other results, and measuring them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar

from vurf_nb.errors import VurfError
from vurf_nb.language.literals.events import read_event
from vurf_nb.language.literals.measures import read_level
from vurf_nb.language.literals.motions import STATES, state_named
from vurf_nb.language.literals.postures import read_posture
from vurf_nb.language.literals.words import LiteralError
from vurf_nb.language.sentences import Wording, ordinal
from vurf_nb.media.mapping import spans_lacking
from vurf_nb.media.spans import without
from vurf_nb.media.values.events import Event, Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.poses import Poses
from vurf_nb.media.values.series import Series
from vurf_nb.media.values.text import Text
from vurf_nb.media.values.tracks import Track, Tracks
from vurf_nb.media.values.transcript import Transcript
from vurf_nb.media.video import Video
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.speech import SpeechModel
from vurf_nb.modules.space.motion import moving_spans
from vurf_nb.modules.space.ranking import ranked
from vurf_nb.modules.speech import timing
from vurf_nb.modules.tables.series import at_level
from vurf_nb.modules.time import extraction
from vurf_nb.modules.time.finding import search
from vurf_nb.modules.time.posture_changes import posture_events
from vurf_nb.modules.tracking.counting import identity_doubts
from vurf_nb.runtime.basis import NO_BASIS, Basis
from vurf_nb.runtime.registry import module
from vurf_nb.support.absence import NotInVideoError
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import note
from vurf_nb.support.quantities import SECONDS, Quantity, seconds
from vurf_nb.vision.motion.paths import clip_of

Timed = Events | Interval | Tracks
Several = TypeVar("Several", Events, Tracks)
Order = Literal["time", "duration", "size", "nearness", "speed", "left", "right", "top", "bottom"]

_VIDEO_LABELS = (
    'Of a video, WHEN tells "speech", "silence", and when the camera is "moving" or "still".',
    "Other sounds cannot be told apart. For what is seen, use FIND.",
)


def _label_fits(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    kinds, label = getattr(arguments["of"], "kinds", ()), arguments.get("label", "")
    if not isinstance(label, str):
        return None
    if kinds == (Poses,) and label.strip():
        read_posture(label)
    if kinds == (Series,) and label.strip():
        read_level(label)
    is_known = state_named(label) in ("moving", "still") or label.lower() in timing.SOUNDS
    return _VIDEO_LABELS if kinds == (Video,) and not is_known else None


def _say_when(step: Wording) -> str:
    label = step["label"]
    if step.is_a("of", Transcript):
        return f"the times when “{label}” is said" if label else "the times with speech"
    if step.is_a("of", Text):
        return f"the times when {f'“{label}”' if label else 'text'} shows"
    if step.is_a("of", Video) and label.lower() in timing.SOUNDS:
        return f"the times with {label}"
    if step.is_a("of", Series):
        return f"the times when {step['of'].removesuffix(' over time')} is {label or 'known'}"
    subject = "the camera" if step.is_a("of", Video) else step["of"].removeprefix("the poses of ")
    if label.endswith(("s up", "s down")):
        return f"the times when {'someone' if subject == 'people' else subject} {label}"
    return f"the times with {subject} {label or 'in view'}"


@module(rule=_label_fits, sentence=_say_when)
def when(
    of: Tracks | Poses | Transcript | Text | Events | Series | Video,
    label: str | None = None,
    *,
    grounder: Grounder,
    speech: SpeechModel | None = None,
    basis: Basis = NO_BASIS,
) -> Doubted[Events]:
    """When tracks are in view, a posture holds, or words are said or show.

    `label` picks the posture, such as "sitting", a change of it ("sits down", "gets up", "lies
    down"), or the words. Of tracks it picks "entering", "leaving", "moving", "still" or a class,
    and of events those with that label. Of a video, it is "speech", "silence", or when the camera
    is "moving" or "still". A thing that the detector does not know is searched for as by FIND.
    Of a series, `label` is a level: "> 90", "2 to 4", "highest" or "lowest".
    """
    label = (label or "").strip()
    if isinstance(of, Transcript):
        return timing.spoken(of, label, basis.searched, speech)
    counts_objects = isinstance(of, Tracks) and state_named(label) in ("entering", "leaving")
    return Doubted(_times_of(of, label, grounder), identity_doubts(of) * counts_objects)


def _times_of(
    of: Tracks | Poses | Events | Series | Video, label: str, grounder: Grounder
) -> Events:
    if isinstance(of, Series):
        return at_level(of, label)
    if isinstance(of, Poses):
        return (
            posture_events(of, read_posture(label), label) if label else extraction.in_posture(of)
        )
    if isinstance(of, Text):
        return timing.written(of, label)
    if isinstance(of, Video) and label.lower() in timing.SOUNDS:
        return timing.by_sound(of, label.lower())
    if isinstance(of, Events):
        return extraction.labelled(of, label)
    state = state_named(label)
    if state in ("moving", "still"):
        return moving_spans(of, state == "moving")
    if isinstance(of, Video):
        raise LiteralError(*_VIDEO_LABELS)
    if label and not state:
        return _of_class(of, label)
    visits = _timed(of, grounder)
    return extraction.ends_of(visits, of.video or clip_of(of), state) if state else visits


def _timed(value: Timed, grounder: Grounder) -> Events:
    if isinstance(value, Tracks) and value.unknown and value.video:
        note(
            f"The detector does not know {value.query!r}, so the grounder searched for it instead."
        )
        return search(value.video, read_event(value.query), grounder).value
    return extraction.as_events(value)


def _of_class(tracks: Tracks, label: str) -> Events:
    classes = sorted({one.label.casefold() for one in tracks})
    if tracks and label.casefold() not in classes:
        raise VurfError(
            f"These tracks have no label {label!r}. Use {', '.join(map(repr, STATES))} or a "
            f"class ({', '.join(classes)}). For a posture, give WHEN the result of POSE."
        )
    return extraction.labelled(extraction.in_view(tracks), label)


def _say_gaps(step: Wording) -> str:
    return f"the times without {step['events'].removeprefix('the times with ')}"


@module(sentence=_say_gaps, step_name="GAPS")
def gaps(video: Video, events: Timed, *, grounder: Grounder, basis: Basis = NO_BASIS) -> Events:
    """The rest of the video: each stretch before, between and after the events.

    Time in which they were not sought is left out.
    """
    given = _timed(events, grounder)
    rest = whole = extraction.rest_of(video, given)
    for clip in () if isinstance(events, Interval) else basis.searched:
        rest = without(rest, spans_lacking(clip, video))
    if (left_s := sum(b - a for a, b in without(whole, rest))) > 1 / video.fps:
        note(f"{left_s:.1f} s were not searched, and so do not count as a gap.")
    query = f"time without {given.query or 'the events'}"
    return Events([(a, b) for a, b in rest if b - a >= 0.999 / video.fps], query, video.source.key)


@module(sentence=lambda step: f"{step.times('first')} that fall within {step.times('second')}")
def overlap(first: Timed, second: Timed, same_track: bool = False) -> Events:
    """Where both hold: the parts of the first events that fall within the second.

    They keep the labels and track ids of the first, or of the second if only those have ids. With
    `same_track`, both must hold for one and the same track.
    """
    kept, within = extraction.as_events(first), extraction.as_events(second)
    if None not in (kept.source, within.source) and kept.source != within.source:
        raise VurfError("OVERLAP needs events from one video, but these are from two.")
    if same_track and any(event.track_id is None for event in (*kept, *within)):
        raise VurfError("same_track needs events that come from tracks. Leave it out.")
    query = " during ".join(filter(None, [kept.query, within.query]))
    if _specificity(within) > _specificity(kept):
        kept, within = within, kept
    ids = {event.track_id if same_track else None for event in kept}
    spans = {
        id: Events(other for other in within if id is None or other.track_id == id).merged()
        for id in ids
    }
    parts = [
        replace(event, start_s=start_s, end_s=end_s)
        for event in kept
        for span in spans[event.track_id if same_track else None]
        for start_s, end_s in [(max(event.start_s, span.start_s), min(event.end_s, span.end_s))]
        if start_s < end_s or (start_s == end_s and not (event.duration and span.duration))
    ]
    return replace(
        kept, events=tuple(parts), query=query, source=kept.source or within.source, curve=()
    )


def _specificity(events: Events) -> tuple[bool, bool]:
    """Instants, and then events of tracks, are the ones that a count should be of."""
    instants = bool(events) and not any(event.duration for event in events)
    return instants, any(event.track_id is not None for event in events)


_EXTREMES = {
    "duration": ("longest", "shortest"),
    "size": ("largest", "smallest"),
    "nearness": ("nearest", "farthest"),
    "speed": ("fastest", "slowest"),
    "left": ("leftmost", "rightmost"),
    "right": ("rightmost", "leftmost"),
    "top": ("highest", "lowest"),
    "bottom": ("lowest", "highest"),
}


def _say_pick(step: Wording) -> str:
    if not isinstance(n := step.values.get("n", 1), int):
        return step.fill("number {n} of {of}")
    rank = _EXTREMES.get(step["by"], ("", "last"))[n < 0]
    which = rank if abs(n) == 1 and rank else f"{ordinal(abs(n))} {rank}".strip()
    return f"the {which} of {step['of']}"


@module(sentence=_say_pick, step_name="ONE")
def pick(of: Several, n: int = 1, by: Order = "time") -> Doubted[Several]:
    """The nth event or track in order of time; -1 is the last.

    `by` orders them otherwise: the longest, largest, nearest or fastest comes first, or the one
    farthest to the side that is named. Events have only a time and a duration, which is their
    size. If there are fewer than n, the result is empty.
    """
    if n == 0:
        raise VurfError("n counts from 1, which is the first, or from -1, which is the last.")
    place = slice(n - 1, n) if n > 0 else slice(n, n + 1 or None)
    query = of.query
    if 0 < len(of) < abs(n):
        query = f"{query or 'event'} number {abs(n)}"
        note(f"There {'is' if len(of) == 1 else 'are'} only {len(of)} to pick from.")
    # The pieces of a split track are shorter than it, and each takes a place in the order.
    doubts = identity_doubts(of) if by == "duration" or abs(n) > 1 else ()
    if isinstance(of, Events):
        events = tuple(_ordered_events(of, by)[place])
        return Doubted(replace(of, events=events, query=query, curve=()), doubts)
    return Doubted(replace(of, query=query, tracks=tuple(_ordered_tracks(of, by)[place])), doubts)


def _ordered_tracks(tracks: Tracks, by: Order) -> list[Track]:
    rows = tracks.rows().dropna(subset="start")
    if by in ("time", "duration"):
        order = rows["start"] if by == "time" else -rows["duration"]
        return [tracks.tracks[row] for row in order.sort_values(kind="stable").index]
    return ranked(replace(tracks, tracks=tuple(tracks.tracks[row] for row in rows.index)), by)


def _ordered_events(events: Events, by: str) -> list[Event]:
    if by not in ("time", "duration", "size"):
        raise VurfError(f'Events have no {by}. Use by="time" or "duration", or PICK from tracks.')
    return list(events) if by == "time" else sorted(events, key=lambda event: -event.duration)


@module(
    name="TIME", sentence=lambda step: f"the {step['measure']} of {step.times('of')}", step_name="T"
)
def measure_time(
    of: Video | Timed,
    measure: Literal["start", "end", "duration"] = "duration",
    *,
    grounder: Grounder,
) -> float:
    """Seconds: the start, end or duration of a video, an interval, events or tracks.

    Of several, it is the first start, the last end, or the time that at least one of them covers.
    Times count from the start of the whole video, however it was trimmed.
    """
    if isinstance(of, Video):
        of = Interval(of.start_s, of.end_s, of.source.key)
    events = _timed(of, grounder)
    if not events:
        absence = NotInVideoError.of(events.query)
        if measure == "duration":
            return Quantity(0, SECONDS, absence=str(absence))
        raise absence
    if measure == "duration":
        return seconds(_total_s(events))
    time_s = events[0].start_s if measure == "start" else events.merged()[-1].end_s
    return seconds(time_s, events.source)


def _total_s(events: Events) -> float:
    return sum(span.duration for span in events.merged())
