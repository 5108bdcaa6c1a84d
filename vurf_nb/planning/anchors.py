"""Where in an instruction a copied text starts, learnt from where the examples' texts start.

Left free, a small model often copies the subject of the question in place of the event that
follows "after".
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from vurf_nb.language.program import Statement
from vurf_nb.planning.phrases import Phrase, Slot
from vurf_nb.planning.shots import Shot

Lead = tuple[str, ...]
"""The one or two word stems before a place, or the punctuation there."""

Frame = tuple[str | None, ...]
"""A text's fixed parts, with None for each run of copied words."""

Way = tuple[str | tuple[int, ...], ...]
"""A text's fixed parts, and for its last run of copied words, the places where it may start."""

_LEAST_TRUST = 0.25
_SHARE_OF_BEST = 0.5
_MOST_WORDS_IN_EARLIER_RUN = 5


@dataclass
class _Surroundings:
    """What the examples have before a run, and the words that they have after it."""

    leads: Counter[Lead] = field(default_factory=Counter)
    followers: set[str] = field(default_factory=set)


class Anchors:
    def __init__(self, shots: Sequence[Shot]) -> None:
        self._uses = Counter(lead for shot in shots for lead in _all_leads(shot.instruction))
        self._seen: dict[object, dict[Frame, list[_Surroundings]]] = defaultdict(dict)
        for shot in shots:
            for step, name, shape in shot.literals:
                runs = [part for part in shape if isinstance(part, Slot) and part.kind == "words"]
                if runs and isinstance(step.arguments[name], str):
                    frames = self._seen[_role(shot, step, name)]
                    seen = frames.setdefault(_frame(shape), [_Surroundings() for _ in runs])
                    _record(seen, runs, shot.instruction)

    def ways(self, shot: Shot, step: Statement, name: str, instruction: Phrase) -> list[Way]:
        """How this argument may be written. With no known lead, any words may be copied."""
        is_text = isinstance(step.arguments[name], str)
        frames = self._seen.get(_role(shot, step, name), {}) if is_text else {}
        trusts = {frame: self._trusts(seen[-1], instruction) for frame, seen in frames.items()}
        best = max(map(max, trusts.values()), default=0)
        ways: list[Way] = []
        for frame, its_trusts in trusts.items():
            if max(its_trusts) >= max(_LEAST_TRUST, _SHARE_OF_BEST * best):
                starts = _likely(its_trusts)
                earlier = (self._spans(seen, instruction, starts[0]) for seen in frames[frame][:-1])
                ways += [_filled(frame, [*texts, starts]) for texts in product(*earlier)]
        own = next(shape for s, n, shape in shot.literals if s is step and n == name)
        ways = ways or [_filled(_one_run(_frame(own)), [tuple(range(len(instruction.words)))])]
        return list(dict.fromkeys(_ended_like(instruction, way) for way in ways))

    def _spans(self, seen: _Surroundings, instruction: Phrase, before: int) -> Iterator[str]:
        """A run ahead of the last, such as the subject that stands in for "he".

        It needs a known end as well, or the model runs on into the rest of the question.
        """
        words = instruction.words
        for first in _likely(self._trusts(seen, instruction)):
            if words[first].form == words[before - 1].form:  # "He" cannot stand in for "he".
                continue
            places = range(first + 1, min(before, first + _MOST_WORDS_IN_EARLIER_RUN + 1))
            if end := next((at for at in places if instruction.stems[at] in seen.followers), None):
                yield instruction.text[words[first].start : words[end - 1].end]

    def _trusts(self, seen: _Surroundings, instruction: Phrase) -> list[float]:
        """For each place, how often what stands before it led into such a run."""
        return [
            max(seen.leads[lead] / (self._uses[lead] + 1) for lead in _leads(instruction, place))
            for place in range(len(instruction.words))
        ]


def _record(seen: list[_Surroundings], runs: list[Slot], instruction: Phrase) -> None:
    for surroundings, run in zip(seen, runs, strict=True):
        leads = _leads(instruction, run.first)
        # A run that is joined to an earlier one needs the longer lead: "after he".
        surroundings.leads.update(leads if run is runs[0] else leads[-1:])
        surroundings.followers.update(instruction.stems[run.last + 1 : run.last + 2])


def _likely(trusts: list[float]) -> tuple[int, ...]:
    return tuple(at for at, trust in enumerate(trusts) if trust >= _SHARE_OF_BEST * max(trusts))


def _filled(frame: Frame, runs: Sequence[str | tuple[int, ...]]) -> Way:
    rest = iter(runs)
    return tuple(next(rest) if part is None else part for part in frame)


def _ended_like(instruction: Phrase, way: Way) -> Way:
    """A request such as "Describe the room." stays one, though most examples are questions."""
    is_request = instruction.text.endswith(".") and "?" not in instruction.text
    return (*way[:-1], ".") if is_request and way[-1] == "?" else way


def _role(shot: Shot, step: Statement, name: str) -> tuple[str, str, str, int]:
    """The argument, what its step's result is for, and how many other texts it had before."""
    steps = shot.program.statements
    later = steps[steps.index(step) + 1 :]
    user = next((other.module for other in later if step.target in shot.reads(other)), "")
    texts = [str(other.arguments.get(name)) for other in steps if other.module == step.module]
    return step.module, name, user, list(dict.fromkeys(texts)).index(str(step.arguments[name]))


def _frame(shape: Sequence[str | Slot]) -> Frame:
    return tuple(part if isinstance(part, str) else None for part in shape)


def _one_run(frame: Frame) -> Frame:
    return frame[: frame.index(None) + 1] + frame[len(frame) - frame[::-1].index(None) :]


def _leads(instruction: Phrase, place: int) -> list[Lead]:
    if place == 0:
        return [("^",)]
    words, stems = instruction.words, ("^", *instruction.stems)
    if set(instruction.text[words[place - 1].end : words[place].start]) & set(",.:;?!"):
        return [(",",)]
    return [stems[place : place + 1], stems[place - 1 : place + 1]]


def _all_leads(instruction: Phrase) -> set[Lead]:
    return {lead for at in range(len(instruction.words)) for lead in _leads(instruction, at)}
