"""Whether a match may be stated.

An image-text model finds things, and tells one scene from another. But it matches "she spills the
coffee" to any picture of coffee. A small chat model is unreliable too, but errs in other places.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vurf_nb.language.literals.events import names_a_thing, names_an_activity
from vurf_nb.language.literals.vocabulary import PERSON
from vurf_nb.media.video import Video
from vurf_nb.models.chat import Message, OneOf, VisionLanguageModel, converse, is_small
from vurf_nb.models.detector import Detector, classes_of
from vurf_nb.modules.time.presence import SURE, Matches
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import note
from vurf_nb.support.options import words
from vurf_nb.support.templates import render
from vurf_nb.vision.temporal.occurrences import Stretch

# benchmarks/calibration.py chooses the thresholds for stating, with each video left out in turn.
# Leads: from which a thing's miss is in doubt, under which an action is foreign to the scene, how
# far under the least one the second model may overrule, and from which none needs a second look.
NEAR, _FOREIGN, _OVERRULED, _BEYOND_DOUBT = 0.03, 0.0, 0.015, 0.09
# The model's probability of "yes": under which it rules a match out, and from which it confirms a
# thing or a scene, an action that has a shot to itself, and an action within a shot.
_DENIED, _FOR_A_THING, _FOR_A_SHOT, _FOR_AN_ACTION = 0.04, 0.3, 0.5, 0.85
_CHANCE_SAID = {"yes": 1.0, "no": 0.0}  # For a server that gives no probabilities.
_FRAMES, _SIDE_PX, _DETECTOR_SIDE_PX, _MOST_LOOKS = 2, 512, 854, 6
_DETECTED, _CLOSE_UP_REACH = 0.7, 0.6
_SHOTS_IF_EDITED = 3

TEACH = "Check it, or teach it by example."


@dataclass(frozen=True)
class SecondOpinion:
    vlm: VisionLanguageModel
    detector: Detector

    def chance_shown(self, phrase: str, video: Video, times_s: Sequence[float]) -> float | None:
        """None if the reply is neither yes nor no."""
        chance = self._asked(phrase, [frame.pixels for frame in video.frames(times_s, _SIDE_PX)])
        if chance is None or chance >= _DENIED or not is_small(self.vlm):
            return chance
        # What a hand does is lost in a picture of the whole room.
        close = [self._close_up(f.pixels) for f in video.frames(times_s, _DETECTOR_SIDE_PX)]
        return max(chance, self._asked(phrase, close) or 0)

    def chance_at_best(self, matches: Matches, rows: slice = slice(None)) -> float | None:
        return self.chance_shown(matches.phrase, matches.video, matches.best_times_s(_FRAMES, rows))

    def _asked(self, phrase: str, images: list[np.ndarray]) -> float | None:
        prompt = render("answer_yes_or_no", question=f"Does this show: {phrase.rstrip('.')}?")
        messages = [Message("user", prompt, images)]
        reply = converse(self.vlm, messages, max_tokens=4, constraint=OneOf(("yes", "no")))
        if reply.probabilities:
            return reply.probabilities[0]
        return _CHANCE_SAID.get("".join(words(reply.text)[:1]))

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


def doubt_of_times(phrase: str) -> str:
    """No score tells when an action within a shot is well placed, though one tells that it is."""
    return f"“{phrase}” seems to happen, but its times are a guess. {TEACH}"


def occurrences(
    matches: Matches, second: SecondOpinion | None, most: int | None = None
) -> Doubted[list[Stretch]]:
    """The stretches that may show the phrase, or the `most` best. An empty list may be doubted."""
    phrase, leads, is_trusted = matches.phrase, matches.leads, matches.is_trusted
    is_scene = matches.shots >= _SHOTS_IF_EDITED and names_an_activity(phrase)
    is_thing, second = is_trusted or names_a_thing(phrase), None if is_trusted else second
    found = matches.ranked(matches.least_lead)
    if is_scene and second and not found:  # Beside a clear match, a faint one is something else.
        found = matches.ranked(matches.least_lead - _OVERRULED)
    kept, doubt, edges_doubt = list[Stretch](), "", ""
    for rank, stretch in enumerate(found[:most]):
        lead, stands_apart = matches.peak(stretch), matches.stands_apart(stretch)
        is_plain = is_thing or (is_scene and stands_apart)
        if is_plain and lead >= (SURE if is_trusted else _BEYOND_DOUBT):
            kept.append(stretch)
            continue
        is_faint, chance = lead < matches.least_lead, None
        if second and rank < _MOST_LOOKS and not doubt:
            chance = second.chance_at_best(matches, stretch.rows)
        if chance is not None and chance < _DENIED and not kept:
            note(f"Some frames resemble “{phrase}”, but the vision-language model rules it out.")
            return Doubted([])
        needed = _FOR_A_THING if is_plain else _FOR_A_SHOT if stands_apart else _FOR_AN_ACTION
        if (chance or 0) >= needed:
            kept.append(stretch)
            if not (is_plain or stands_apart):
                edges_doubt = doubt_of_times(phrase)
        elif not is_faint:
            kept.append(stretch)
            weak = f"The match for “{phrase}” is weak."
            doubt = weak if is_plain else f"“{phrase}” may only fit the scene. {TEACH}"
    if not (kept or is_scene) and leads.max() >= (NEAR if is_thing else _FOREIGN):
        chance = second.chance_at_best(matches) if second and not is_thing else None
        if chance is None or chance >= _DENIED:
            doubt = f"“{phrase}” may be at {matches.best_times_s(1)[0]:.1f} s. {TEACH}"
    return Doubted(sorted(kept, key=lambda stretch: stretch.first), doubt or edges_doubt)
