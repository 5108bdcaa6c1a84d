"""A second opinion on a match, from the vision-language model.

An image-text model matches "she spills the coffee" to any picture of coffee. A small chat model is
unreliable too, but errs in other places, and is seldom sure that a true event is not shown.
"""

from dataclasses import dataclass

import numpy as np

from vurf_nb.media.values.evidence import WeakMatch
from vurf_nb.models.chat import Message, OneOf, VisionLanguageModel, converse, is_small
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.modules.time.presence import SURE, Matches
from vurf_nb.modules.tracking.vocabulary import PERSON
from vurf_nb.support.events import attach, note
from vurf_nb.support.templates import render

DENIED, _DOUBTED, _CONFIRMED = 0.02, 0.1, 0.5  # The model's probability of "yes".
_FRAMES, _SIDE_PX, _DETECTOR_SIDE_PX = 2, 512, 854
_DETECTED, _CLOSE_UP_REACH = 0.7, 0.6


@dataclass(frozen=True)
class SecondOpinion:
    vlm: VisionLanguageModel
    detector: Detector

    def chance_shown(self, matches: Matches) -> float | None:
        """None unless both models are of the kind for which the thresholds were measured."""
        if not (getattr(matches.model, "confuses_actions", False) and is_small(self.vlm)):
            return None
        video, times_s = matches.video, matches.best_times_s(_FRAMES)
        chance = self._asked(matches.phrase, [f.pixels for f in video.frames(times_s, _SIDE_PX)])
        if chance is None or chance >= _DOUBTED:
            return chance
        # What a hand does is lost in a picture of the whole room.
        close = [self._close_up(f.pixels) for f in video.frames(times_s, _DETECTOR_SIDE_PX)]
        return max(chance, self._asked(matches.phrase, close) or 0)

    def _asked(self, phrase: str, images: list[np.ndarray]) -> float | None:
        prompt = render("answer_yes_or_no", question=f"Does this show: {phrase.rstrip('.')}?")
        messages = [Message("user", prompt, images)]
        reply = converse(self.vlm, messages, max_tokens=4, constraint=OneOf(("yes", "no")))
        return reply.probabilities[0] if reply.probabilities else None

    def _close_up(self, pixels: np.ndarray) -> np.ndarray:
        """A square round the people, or the whole picture if there are none."""
        knows_people = PERSON in (classes_of(self.detector) or [PERSON])
        found = self.detector.detect(pixels, [PERSON]) if knows_people else []
        boxes = np.array([d.box for d in found if d.label == PERSON and d.score > _DETECTED])
        if not len(boxes):
            return pixels
        low, high = boxes[:, :2].min(0), boxes[:, 2:].max(0)
        middle, reach = (low + high) / 2, _CLOSE_UP_REACH * (high - low).max()
        left, top, right, bottom = np.r_[middle - reach, middle + reach + 1].clip(0).astype(int)
        return np.ascontiguousarray(pixels[top:bottom, left:right])


def flag_if_weak(phrase: str, lead: float, chance: float | None) -> None:
    """A note if neither model is sure. A strong doubt of the second also bars an edit."""
    if chance is not None and chance < _DOUBTED:
        note(f'The match for "{phrase}" is weak. Check it.')
        attach(WeakMatch(phrase))
    elif lead < SURE and (chance or 0) < _CONFIRMED:
        note(f'The match for "{phrase}" is rather weak. Check it.')
