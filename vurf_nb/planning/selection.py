"""Choosing the examples whose programs have the shape that an instruction calls for."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import log

from vurf_nb.planning.library import Library
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.shots import ANSWERS, SHOWS, Shot
from vurf_nb.planning.variants import on_clip, widened

# A trait counts for a shot if its chance is above the first figure. The second bounds its cost.
_EVEN_CHANCE, _LEAST_CHANCE = 0.45, 0.1
_WEIGHT_OF_RESULT_KIND = 2
_WEIGHT_OF_WORDING = 0.4
_COST_OF_COMBINING = 0.4
_CLOSE_SCORE = 0.35
_COMBINED_FROM = 30, 8  # How many of the best shots, and of the best cutters, are paired.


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
    chances, likeness = library.shapes.expected(instruction), library.shapes.likeness(instruction)

    def worth(traits: Iterable[str]) -> float:
        return sum(_gain(trait, chances.get(trait, 0)) for trait in sorted(traits))

    def best(shots: Iterable[Shot]) -> list[tuple[float, Shot]]:
        usable = (shot for shot in shots if _has_figures_for(shot, instruction))
        scored = [(worth(s.traits) + _WEIGHT_OF_WORDING * likeness.get(s, 0), s) for s in usable]
        return sorted(scored, key=lambda pair: -pair[0])

    bases = best(shot for shot in library.shots if _suits(shot, inputs))
    cutters = [cutter for _, cutter in best(library.cutters)[: _COMBINED_FROM[1]]]
    candidates: list[tuple[float, Shot, Shot | None]] = [(*base, None) for base in bases]
    for score, base in bases[: _COMBINED_FROM[0]]:
        for cutter in (cutter for cutter in cutters if _can_combine(base, cutter)):
            added = worth(cutter.traits - base.traits - {ANSWERS}) - _COST_OF_COMBINING
            candidates.append((score + added, base, cutter))
    used = set()
    for score, base, first in sorted(candidates, key=lambda candidate: -candidate[0]):
        if base not in used and (shot := _fitted(base, first, inputs)):
            used.add(base)
            yield score, shot


def _gain(trait: str, chance: float) -> float:
    weight = _WEIGHT_OF_RESULT_KIND if trait in (ANSWERS, SHOWS) else 1
    bounded = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE / 2)
    return weight * log(bounded / (1 - bounded) * (1 - _EVEN_CHANCE) / _EVEN_CHANCE)


def _has_figures_for(shot: Shot, instruction: Phrase) -> bool:
    """A shot that copies two times is of no use to an instruction that states one."""
    return all(
        len({slot for slot in shot.slots if slot.kind == kind}) <= len(instruction.figures(kind))
        for kind in ("number", "clock")
    )


def _suits(shot: Shot, inputs: Mapping[str, type]) -> bool:
    """With options to pick from, the result must be an answer."""
    return shot.inputs <= inputs.keys() and (shot.answers or "OPTIONS" not in inputs)


def _can_combine(base: Shot, cutter: Shot) -> bool:
    shared = (base.traits & cutter.traits) - {"TRIM", ANSWERS}
    return not shared and base.program.statements[0].module != "TRIM" and base.traits != {ANSWERS}


def _fitted(base: Shot, cutter: Shot | None, inputs: Mapping[str, type]) -> Shot | None:
    videos = sum(name.startswith("VIDEO") for name in inputs)
    shot = base
    if videos > 2 and {name for name in base.inputs if "VIDEO" in name} == {"VIDEO1", "VIDEO2"}:
        shot = widened(base, videos) or base
    return on_clip(shot, cutter) if cutter else shot
