"""Questions about what is seen."""

import math

import numpy as np

from vurf_nb.language.questions import asks_if_it_happens
from vurf_nb.media.video import Video
from vurf_nb.models.chat import VisionLanguageModel, is_small
from vurf_nb.models.detector import Detector
from vurf_nb.models.grounder import Grounder
from vurf_nb.modules.answering.asking import FrameBudget, answer, look_at
from vurf_nb.modules.answering.premises import event_doubts, require_subject
from vurf_nb.modules.time.confirming import SecondOpinion
from vurf_nb.runtime.registry import module
from vurf_nb.support.doubts import Doubted

# Of 3 s, three frames answer as well as five do, and two much worse.
_DURATIONS_S, _SHARES_OF_BUDGET = (3, 7), (3 / 8, 1)


@module(sentence=lambda step: step.question("“{question}” of {video}"))
def vqa(
    video: Video,
    question: str,
    options: list[str] | None = None,
    *,
    model: VisionLanguageModel,
    frames: FrameBudget,
    detector: Detector,
    grounder: Grounder,
) -> Doubted[str]:
    """Answer a question about the video.

    The answer is one sentence, or "yes" or "no" for such a question, or one of the `options`. If
    the thing or the event that it presumes is not in the video, the answer says so. A small model's
    guesses are left out, or doubted.
    """
    require_subject(video, question, options, model, detector, grounder)
    presumed = event_doubts(video, question, options, grounder, SecondOpinion(model, detector))
    images = look_at(video, frames_for(video, frames))
    said = answer(model, question, options, images)
    doubts = [*presumed, *said.doubts]
    # However sure of it a small model is, one such denial in five is wrong.
    is_denial = said.value.casefold() == "no" and asks_if_it_happens(question)
    if is_denial and is_small(model) and len(images) > 1 and not said.doubts:
        seen = f"The model saw {len(images)} frames"
        doubts.append(f"{seen}, and may have missed it. FIND looks at more.")
    return Doubted(said.value, doubts)


def frames_for(video: Video, budget: int) -> int:
    """Frames a moment apart add time and little else, so a short clip gets part of the budget."""
    return math.ceil(budget * np.interp(round(video.duration, 3), _DURATIONS_S, _SHARES_OF_BUDGET))
