"""Which shape of program an instruction calls for, learnt from the examples themselves.

Choosing examples by topic matches "baby" and "dog", and a small model then copies the wrong
steps. So each trait of a program is traced to the phrases that bring it about: those that the
examples drop from their texts, and agree on. That singles out "after" and "how many" with no
list of keywords.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.shots import Shot

Cue = tuple[str, ...]

_LONGEST_CUE = 4
_EDGES, _GAP = {"^", "$"}, "..."
# A cue's doubt is how many examples against it are assumed before any is seen.
_DOUBT_IF_DROPPED, _DOUBT_IF_COPIED, _DOUBT_PER_FURTHER_WORD = 0.7, 1.5, 0.3
_DOUBT_OF_EXCEPTION = 0.7
_CREDIT_SHARPNESS = 6
_LEAST_TO_CANCEL_BY_ONE_WORD = 3
_LEAST_CHANCE = 0.05
_COMMON_SHARE = 0.025


class Shapes:
    """A cue is a run of up to four word stems, one word as it is spelt, or one with the first."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        self._holders: dict[Cue, set[Shot]] = defaultdict(set)
        self._doubt: dict[Cue, float] = {}
        self._cues = {shot: self._index(shot) for shot in shots}
        self._having: dict[str, list[Shot]] = defaultdict(list)
        for shot in shots:
            for trait in shot.traits:
                self._having[trait].append(shot)
        self._brings: dict[Cue, dict[str, float]] = defaultdict(dict)
        for trait, having in self._having.items():
            for cue, chance in self._causes(having).items():
                self._brings[cue][trait] = chance

    def expected(self, instruction: Phrase) -> dict[str, float]:
        """The chance of each trait, from the cue that speaks for it most strongly."""
        found = [(cue, first) for cue, first in _cues(instruction) if cue in self._holders]
        exceptions = [(cue, first) for cue, first in found if self._applies(cue, instruction)]
        chances: dict[str, float] = {}
        for cue, first in found:
            around = [c for c, at in exceptions if self._may_cancel(c, at - first, cue)]
            for trait, chance in self._brings.get(cue, {}).items():
                kept = min((self._agreement(other, trait) for other in around), default=1)
                chances[trait] = max(chances.get(trait, 0), chance * kept)
        return chances

    def likeness(self, instruction: Phrase) -> dict[Shot, float]:
        """From 0 to 1, how much of the instruction's wording each shot shares."""
        cues = sorted({cue for cue, _ in _cues(instruction) if cue in self._holders})
        rarities = (log(1 + len(self._cues) / len(self._holders[cue])) for cue in cues)
        weights = [rarity / self._doubt[c] ** 2 for c, rarity in zip(cues, rarities, strict=True)]
        total, shared = sum(weights), defaultdict[Shot, float](float)
        for cue, weight in zip(cues, weights, strict=True):
            for shot in self._holders[cue]:
                shared[shot] += weight / total
        return shared

    def is_common(self, stem: str) -> bool:
        """Whether so many instructions have the word that it tells nothing, like "the"."""
        return len(self._holders.get((stem,), ())) > max(2, _COMMON_SHARE * len(self._cues))

    def _index(self, shot: Shot) -> set[Cue]:
        spans = (range(s.first + 1, s.last + 2) for s in shot.slots if s.kind == "words")
        copied = {place for span in spans for place in span}
        cues = dict(_cues(shot.instruction))
        for cue, first in cues.items():
            share = sum(first + i in copied for i, _ in enumerate(cue)) / len(set(cue) - _EDGES)
            doubt = _DOUBT_IF_DROPPED + (_DOUBT_IF_COPIED - _DOUBT_IF_DROPPED) * share
            doubt += _DOUBT_PER_FURTHER_WORD * (len(cue) - 1 + 2 * (_GAP in cue[0]))
            earlier = len(self._holders[cue])
            self._doubt[cue] = (doubt + earlier * self._doubt.get(cue, 0)) / (earlier + 1)
            self._holders[cue].add(shot)
        return set(cues)

    def _causes(self, having: list[Shot]) -> dict[Cue, float]:
        """For each cue, the chance that it brings the trait which these shots have."""
        seen = Counter(cue for shot in having for cue in self._cues[shot])
        # Any cue agrees with a trait that nearly every example has, so that proves less.
        odds = max(1.0, len(having) / (len(self._cues) - len(having) + 1))
        against = {c: odds * (len(self._holders[c]) - n + self._doubt[c]) for c, n in seen.items()}
        chances = {cue: count / (count + against[cue]) for cue, count in seen.items()}
        for _ in range(2):  # An example counts for a cue only as far as no better cue explains it.
            credit: dict[Cue, float] = defaultdict(float)
            for cues in (self._cues[shot] for shot in having if self._cues[shot]):
                best = max(chances[cue] for cue in cues)
                for cue in cues:
                    credit[cue] += (chances[cue] / best) ** _CREDIT_SHARPNESS
            chances = {cue: credit[cue] / (credit[cue] + against[cue]) for cue in seen}
        return {cue: chance for cue, chance in chances.items() if chance > _LEAST_CHANCE}

    def _applies(self, cue: Cue, instruction: Phrase) -> bool:
        """The example "open before 9 seconds" says nothing of "open before she left"."""
        return any(shot.finds_its_figures_in(instruction) for shot in self._holders[cue])

    def _may_cancel(self, other: Cue, offset: int, cue: Cue) -> bool:
        """A more exact cue can cancel one that it overlaps, as "how many times" does "how many"."""
        length = len(cue) - (cue[-1] == "$")
        if _GAP not in other[0] and not other[0].startswith("="):
            return offset <= 0 and offset + len(other) >= length
        overlaps = offset == 0 and length == 1 if _GAP in other[0] else 0 <= offset < length
        return overlaps and len(self._holders[other]) >= _LEAST_TO_CANCEL_BY_ONE_WORD

    def _agreement(self, cue: Cue, trait: str) -> float:
        holders = self._holders[cue]
        if any(trait in shot.traits for shot in holders):
            return 1
        return _DOUBT_OF_EXCEPTION / (len(holders) + _DOUBT_OF_EXCEPTION)


def _cues(instruction: Phrase) -> Iterator[tuple[Cue, int]]:
    """Each cue with its place, where the first word's is 1."""
    stems = ["^", *instruction.stems, "$"]
    for length in range(1, _LONGEST_CUE + 1):
        for first in range(len(stems) - length + 1):
            if set(cue := tuple(stems[first : first + length])) - _EDGES:
                yield cue, first
    for place, form in enumerate(instruction.forms, 1):
        if form.isalpha():
            yield (f"={form}",), place
        if place > 2:  # "Does ... fall" asks for something else than "Why ... fall".
            yield (f"{stems[1]}{_GAP}{stems[place]}",), place
