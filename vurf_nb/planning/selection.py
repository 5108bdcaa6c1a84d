"""Choosing the examples whose programs have the shape that an instruction calls for."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import fsum, log

from vurf_nb.planning.library import Library
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.shots import ANSWERS, SHOWS, Shot
from vurf_nb.planning.variants import on_clip, widened

_EVEN_CHANCE = 0.45  # Above this a trait counts for a shot, and below it against.
# No one trait decides alone, and a module's detail with no cue costs less than a module or a cut.
_LEAST_CHANCE, _LEAST_FOR_DETAIL, _MOST_CHANCE = 0.1, 0.27, 0.95
_WEIGHT_OF_RESULT_KIND = 2
_WEIGHT_OF_WORDING = 0.4
_COST_OF_COMBINING = 0.4
_CLOSE_SCORE = 0.35
_CHANCE_TO_PICK_A_VIDEO = 0.3
_BASES_COMBINED, _CUTTERS_COMBINED = 30, 8

Candidate = tuple[float, Shot, Shot | None]
"""A score, a shot, and the shot whose clip it is applied to."""


def choose(
    library: Library, instruction: Phrase, inputs: Mapping[str, type], count: int, close: bool
) -> list[Shot]:
    """The best first. `close` leaves out those that are clearly worse than the best."""
    found = list(islice(ranked(library, instruction, inputs), count))
    return [shot for score, shot in found if not close or score > found[0][0] - _CLOSE_SCORE]


def expects_answer(library: Library, instruction: Phrase) -> bool:
    """Whether the instruction asks a question, and not for a clip or the like."""
    chances = library.shapes.expected(instruction)
    return instruction.text.endswith("?") or chances.get(SHOWS, 0) < _EVEN_CHANCE


def ranked(
    library: Library, instruction: Phrase, inputs: Mapping[str, type]
) -> Iterator[tuple[float, Shot]]:
    """The shots that can serve with these inputs, the best first, each with its score."""
    scorer = _Scorer(library, instruction)
    usable = [shot for shot in library.shots if scorer.has_cues_for(shot)]
    bases = scorer.best(shot for shot in usable if _suits(shot, inputs))
    cutters = scorer.best(shot for shot in library.cutters if scorer.has_cues_for(shot))
    candidates: list[Candidate] = [(scorer.score(base), base, None) for base in bases]
    candidates += scorer.combinations(bases, [c for c in cutters if c.single_video == "VIDEO"])
    if pickers := [c for c in cutters if c.single_video != "VIDEO" and _suits(c, inputs)]:
        alone = {"VIDEO": object} | {k: v for k, v in inputs.items() if "VIDEO" not in k}
        candidates += scorer.combinations(
            scorer.best(s for s in usable if _suits(s, alone)), pickers
        )
    used = set()
    for score, base, cutter in sorted(candidates, key=lambda candidate: -candidate[0]):
        if base not in used:
            used.add(base)
            yield score, _fitted(base, cutter, inputs)


class _Scorer:
    def __init__(self, library: Library, instruction: Phrase) -> None:
        self._chances = library.shapes.expected(instruction)
        self._likeness = library.shapes.likeness(instruction)
        self._gains = {trait: _gain(trait, chance) for trait, chance in self._chances.items()}
        self._instruction = instruction

    def has_cues_for(self, shot: Shot) -> bool:
        """Not if it copies more figures than are stated, or singles out a video unasked."""
        picked = shot.single_video or "VIDEO"
        if picked != "VIDEO" and self._chances.get(picked, 0) < _CHANCE_TO_PICK_A_VIDEO:
            return False
        return shot.finds_its_figures_in(self._instruction)

    def score(self, shot: Shot) -> float:
        return self._worth(shot.traits) + _WEIGHT_OF_WORDING * self._likeness.get(shot, 0)

    def best(self, shots: Iterable[Shot]) -> list[Shot]:
        return sorted(shots, key=self.score, reverse=True)

    def combinations(self, bases: list[Shot], cutters: list[Shot]) -> Iterator[Candidate]:
        for cutter in cutters[:_CUTTERS_COMBINED]:
            # Filter first: the best bases are mostly shots that make this very cut.
            for base in islice((b for b in bases if _can_combine(b, cutter)), _BASES_COMBINED):
                added = self._worth(cutter.traits - base.traits - {ANSWERS})
                yield self.score(base) + added - _COST_OF_COMBINING, base, cutter

    def _worth(self, traits: Iterable[str]) -> float:
        return fsum(self._gains.get(trait) or _gain(trait, 0) for trait in traits)


def _gain(trait: str, chance: float) -> float:
    weight = _WEIGHT_OF_RESULT_KIND if trait in (ANSWERS, SHOWS) else 1
    is_detail = not trait.isidentifier() and not trait.startswith("TRIM.") and weight == 1
    bounded = min(max(chance, _LEAST_FOR_DETAIL if is_detail else _LEAST_CHANCE), _MOST_CHANCE)
    return weight * log(bounded / (1 - bounded) * (1 - _EVEN_CHANCE) / _EVEN_CHANCE)


def _suits(shot: Shot, inputs: Mapping[str, type]) -> bool:
    """With options to pick from, the result must be an answer."""
    return shot.inputs <= inputs.keys() and (shot.answers or "OPTIONS" not in inputs)


def _can_combine(base: Shot, cutter: Shot) -> bool:
    shared = (base.traits & cutter.traits) - {"TRIM", ANSWERS}
    return not shared and base.program.statements[0].module != "TRIM" and base.traits != {ANSWERS}


def _fitted(base: Shot, cutter: Shot | None, inputs: Mapping[str, type]) -> Shot:
    videos = sum(name.startswith("VIDEO") for name in inputs)
    shot = base
    if videos > 2 and {name for name in base.inputs if "VIDEO" in name} == {"VIDEO1", "VIDEO2"}:
        shot = widened(base, videos) or base
    return on_clip(shot, cutter) if cutter else shot
