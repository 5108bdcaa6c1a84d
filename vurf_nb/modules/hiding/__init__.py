"""BLUR, which fails closed: what may be the thing is hidden too."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.literals.things import read_things
from vurf_nb.language.literals.vocabulary import PLATE
from vurf_nb.language.sentences import Wording
from vurf_nb.media.editing.hiding import Hiding, Style
from vurf_nb.media.mapping import placed_tracks
from vurf_nb.media.values.cover import Cover
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.text import Text
from vurf_nb.media.values.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.models.faces import FaceModel
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.masks import MaskModel
from vurf_nb.models.pose import PoseModel
from vurf_nb.models.reader import TextReader
from vurf_nb.modules.drawn_arguments import Boxes, Place
from vurf_nb.modules.editing.subjects import subjects
from vurf_nb.modules.hiding.cover import HIDING, Coverer, TrackFps
from vurf_nb.modules.hiding.drawn import box_covers, region_cover
from vurf_nb.modules.hiding.plates import with_bare_vehicles
from vurf_nb.modules.hiding.refusals import require_findable, require_searched
from vurf_nb.runtime.registry import module
from vurf_nb.support.absence import NotInVideoError
from vurf_nb.support.events import attach, note
from vurf_nb.vision.heads import HeadFinder
from vurf_nb.vision.redaction.exemptions import spared, without_kept
from vurf_nb.vision.text.detection import with_reader


def _say_blur(step: Wording) -> str:
    verb = {"pixelate": "pixelates", "black": "blacks out"}.get(step["style"], "blurs")
    what = filter(None, [step.fill("[{track}][ except {keep}]"), step.fill("[{region}]")])
    return f"{verb} {' and '.join(what) or 'what is in the drawn boxes'}"


def _names_something(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    if all(arguments.get(name) is None for name in ("track", "region", "add")):
        return "BLUR needs a track or a region.", 'Give TRACK\'s result, or region="top left".'
    return None


@module(rule=_names_something, sentence=_say_blur, restyles=True)
def blur(
    video: Video,
    track: Tracks | Text | Events | None = None,
    style: Style = "blur",
    keep: Tracks | None = None,
    add: Boxes | None = None,
    region: Place | None = None,
    *,
    detector: Detector,
    faces: FaceModel,
    pose: PoseModel,
    masks: MaskModel,
    reader: TextReader,
    grounder: Grounder,
    fps: TrackFps,
) -> Video:
    """A clip with the tracked things or a fixed region hidden: blurred, pixelated or black.

    `keep` are tracks that stay sharp. Every frame is covered, from before a thing is first seen
    until after it is last seen, and so is what the detector only suspects to be one. `add` are
    boxes drawn on the player round things that were missed, which are followed both ways in time.
    `region` is a part of the picture, as for INSIDE. `track` may also be READ's text, or the lines
    that WHEN or QUOTE gives of it.
    """
    track = _lines_of(track) if isinstance(track, Events) else track
    heads, hidings = HeadFinder(faces, pose), []
    keep = keep if keep is None else replace(keep, tracks=tuple(chain(*keep.unmerged())))
    if track:
        subjects(video, track)
    for part in () if track is None else track.unmerged():
        if part:
            coverer = Coverer(with_reader(detector, reader, part.search.labels), heads, fps, HIDING)
            hidings.append(_of_tracks(video, part, style, keep, coverer, masks))
        elif add and not _names_something_else(part, detector):
            note(f"Nothing was found for {part.query!r}, so only what you drew is hidden of that.")
        elif not track:
            require_findable(part)
            subjects(video, part)
    covers = [*box_covers(video, add, fps)] if add else []
    covers += [region_cover(video, region)] if region else []
    hidings += [Hiding(style, cover, of_faces=True) for cover in covers]  # Any may be a face.
    if track is not None or add:
        cover = Cover.joined([hiding.cover for hiding in hidings])
        if track and any(PLATE in part.search.labels for part in track.unmerged()):
            cover = with_bare_vehicles(cover, video, detector, grounder, fps)
        attach(cover)
    if region:
        attach(region)
    return video._edited(hidings=(*video._edits.hidings, *hidings))


def _lines_of(events: Events) -> Text:
    if not isinstance(text := events.tracked, Text):
        raise VurfError("These events are only times. BLUR takes tracks, or lines of READ's text.")
    if not events:
        raise NotInVideoError.of(events.query)
    if not {event.track_id for event in events} <= {line.id for line in text}:
        raise VurfError(
            "An event that you added is only a time. Draw a box round its text instead."
        )
    return text.during(events)


def _names_something_else(tracks: Tracks, detector: Detector) -> bool:
    """Of "faces and badges" nothing is tracked, and boxes on the badges leave the faces."""
    queries = read_things(tracks.query, classes_of(detector))
    return bool(tracks.unknown) and any(query.labels for query in queries)


def _of_tracks(
    video: Video,
    tracks: Tracks,
    style: Style,
    keep: Tracks | None,
    coverer: Coverer,
    masks: MaskModel,
) -> Hiding:
    require_searched(video, tracks)
    hidden = list(placed_tracks(tracks, video))
    kept = None if keep is None else subjects(video, keep)
    if kept and hidden and not (hidden := without_kept(hidden, kept.tracks)):
        raise VurfError(
            f"Every track of {tracks.query!r} is also one of {kept.query!r}, so nothing is left "
            "to hide."
        )
    cover = coverer.cover(video, tracks, keep)
    of_faces = tracks.search.faces
    sharp = spared(video, cover, hidden, kept, masks) if kept and not of_faces else None
    return Hiding(style, cover, sharp, of_faces, tracks.search.labels)
