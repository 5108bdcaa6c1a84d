"""Checking that the thing which a question asks about is in the video.

A small model describes a dog that is not there. A wrong denial is as bad, so any one model that
sees the thing lets the question through.
"""

from collections.abc import Sequence

from vurf_nb.media.video import Video
from vurf_nb.models.chat import Message, OneOf, VisionLanguageModel, converse, is_small
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.models.features.frames import scan_times
from vurf_nb.models.grounder import Grounder
from vurf_nb.modules.answering.subjects import Subject, subject_of
from vurf_nb.modules.time.presence import SURE, Matches
from vurf_nb.support.absence import NotInVideoError, option_for_absence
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
    absence = f"There {'are' if subject.is_plural else 'is'} no {subject.noun} in {where}."
    if options and option_for_absence(absence, options) is None:
        return
    if not is_present(video, subject, vlm, detector, grounder):
        raise NotInVideoError(absence)


def is_present(
    video: Video, subject: Subject, vlm: VisionLanguageModel, detector: Detector, grounder: Grounder
) -> bool:
    """The cheap looks come first. Only a thing that they miss is sought in the whole video."""
    if _is_detected(video, subject, detector, video.sample_times(1)):
        return True
    scan_s = scan_times(video)
    stride = -(-len(scan_s) // _GLANCE_FRAMES)
    for times_s in (scan_s[stride // 2 :: stride], scan_s):
        matches = Matches(video, subject.phrase, grounder, times_s)
        if matches.leads.max() >= SURE:
            return True
    best_s = matches.best_times_s(_BEST_FRAMES)
    return _is_detected(video, subject, detector, best_s) or _is_seen(video, subject, vlm, best_s)


def _is_seen(
    video: Video, subject: Subject, vlm: VisionLanguageModel, times_s: list[float]
) -> bool:
    question = f"{'Are there' if subject.is_plural else 'Is there'} {subject.phrase} in the image?"
    images = [frame.pixels for frame in video.frames(times_s, _ASKED_SIDE)]
    messages = [Message("user", render("answer_yes_or_no", question=question), images)]
    reply = converse(vlm, messages, max_tokens=4, constraint=OneOf(("yes", "no")))
    return reply.probabilities[0] >= _SEEN if reply.probabilities else reply.text != "no"


def _is_detected(video: Video, subject: Subject, detector: Detector, times_s: list[float]) -> bool:
    classes = classes_of(detector)
    labels = [name for name in subject.names if classes is None or name in classes][:1]
    return bool(labels) and any(
        found.score >= _DETECTED and found.label in labels
        for frame in video.frames(times_s, _DETECTOR_SIDE)
        for found in detector.detect(frame.pixels, labels)
    )
