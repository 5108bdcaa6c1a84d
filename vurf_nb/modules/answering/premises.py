"""Checking that the thing and the event which a question presumes are in the video.

A small model describes a dog that is not there. A wrong denial is as bad, so any one model that
sees the thing lets the question through.
"""

from collections.abc import Sequence

from vurf_nb.language.denials import option_for_absence
from vurf_nb.language.literals.events import read_event
from vurf_nb.language.literals.nouns import Noun
from vurf_nb.language.literals.vocabulary import PERSON, singulars
from vurf_nb.language.literals.words import LiteralError
from vurf_nb.language.questions import premise_of, subject_of
from vurf_nb.media.video import Video
from vurf_nb.models.chat import Message, OneOf, VisionLanguageModel, converse, is_small
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.models.features.frames import scan_times
from vurf_nb.models.grounder import Grounder
from vurf_nb.modules.time.confirming import SecondOpinion, doubt_of_times
from vurf_nb.modules.time.finding import search
from vurf_nb.modules.time.presence import SURE, Matches
from vurf_nb.support.absence import NotInVideoError
from vurf_nb.support.templates import render

_DETECTED, _SEEN = 0.8, 0.35
_DETECTOR_SIDE = 854
_GLANCE_FRAMES, _BEST_FRAMES, _ASKED_SIDE = 4, 2, 512


def require_subject(
    video: Video,
    question: str,
    options: Sequence[str] | None,
    vlm: VisionLanguageModel,
    detector: Detector,
    grounder: Grounder,
) -> None:
    """Raises `NotInVideoError`, unless no option could say so. A large model says so itself."""
    if not is_small(vlm) or not (subject := subject_of(question)):
        return
    where = "the video" if video == video.original else "this part of the video"
    absence = f"There {'are' if subject.plural else 'is'} no {subject.said} in {where}."
    if options and option_for_absence(absence, options) is None:
        return
    if not is_present(video, subject, vlm, detector, grounder):
        raise NotInVideoError(absence)


def event_doubts(
    video: Video,
    question: str,
    options: Sequence[str] | None,
    grounder: Grounder,
    second: SecondOpinion,
) -> tuple[str, ...]:
    """FIND's, about the event that the question presumes. Its absence is raised as a thing's is."""
    if video != video.original:  # It may have been cut to what follows the event.
        return ()
    try:
        query = read_event(premise_of(question))
    except LiteralError:
        return ()
    # The grounder is blind to postures, and a large model says itself what it does not see.
    if query.absent or query.posture or not is_small(second.vlm):
        return ()
    found = search(video, query, grounder, second, only_one=True)
    if found.value or found.doubts:
        return tuple(doubt for doubt in found.doubts if doubt != doubt_of_times(query.sought))
    absence = NotInVideoError.of(query.text)
    if options and option_for_absence(str(absence), options) is None:
        return (f"{absence} No option says so.",)
    raise absence


def phrase_for(subject: Noun) -> str:
    """Of a person, only that there is one is checked."""
    if subject.labels == (PERSON,):
        return "people" if subject.plural else "a person"
    article = "" if subject.plural else "an " if subject.said[0] in "aeiou" else "a "
    return article + subject.said


def is_present(
    video: Video, subject: Noun, vlm: VisionLanguageModel, detector: Detector, grounder: Grounder
) -> bool:
    """The cheap looks come first. Only a thing that they miss is sought in the whole video."""
    if _is_detected(video, subject, detector, video.sample_times(1)):
        return True
    scan_s = scan_times(video)
    stride = -(-len(scan_s) // _GLANCE_FRAMES)
    for times_s in (scan_s[stride // 2 :: stride], scan_s):
        matches = Matches(video, phrase_for(subject), grounder, times_s)
        if matches.leads.max() >= SURE:
            return True
    best_s = matches.best_times_s(_BEST_FRAMES)
    return _is_detected(video, subject, detector, best_s) or _is_seen(video, subject, vlm, best_s)


def _is_seen(video: Video, subject: Noun, vlm: VisionLanguageModel, times_s: list[float]) -> bool:
    question = (
        f"{'Are there' if subject.plural else 'Is there'} {phrase_for(subject)} in the image?"
    )
    images = [frame.pixels for frame in video.frames(times_s, _ASKED_SIDE)]
    messages = [Message("user", render("answer_yes_or_no", question=question), images)]
    reply = converse(vlm, messages, max_tokens=4, constraint=OneOf(("yes", "no")))
    return reply.probabilities[0] >= _SEEN if reply.probabilities else reply.text != "no"


def _is_detected(video: Video, subject: Noun, detector: Detector, times_s: list[float]) -> bool:
    classes = classes_of(detector)
    names = [*subject.labels, *singulars(subject.said)]
    labels = [name for name in names if classes is None or name in classes]
    return bool(labels) and any(
        found.score >= _DETECTED and found.label in labels
        for frame in video.frames(times_s, _DETECTOR_SIDE)
        for found in detector.detect(frame.pixels, labels)
    )
