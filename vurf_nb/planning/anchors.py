"""Where in an instruction a copied text starts, learnt from where the examples' texts start.

Left free, a small model often copies the subject of the question in place of the event that
follows "after".
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from vurf_nb.language.program import Statement
from vurf_nb.planning.phrases import Phrase, Slot
from vurf_nb.planning.shots import Shot

Lead = tuple[str, ...]
"""The one or two word stems before a place, or the punctuation there."""

Frame = tuple[str | None, ...]
"""A text's fixed parts, with None for each run of copied words."""

Way = tuple[str | tuple[int, ...], ...]
"""A text's fixed parts, and for each run of copied words, the places where it may start."""

_LEAST_TRUST = 0.25
_SHARE_OF_BEST = 0.5


class Anchors:
    def __init__(self, shots: Sequence[Shot]) -> None:
        self._uses = Counter(lead for shot in shots for lead in _all_leads(shot.instruction))
        self._starts: dict[object, dict[Frame, list[Counter[Lead]]]] = defaultdict(dict)
        for shot in shots:
            for step, name, shape in shot.literals:
                runs = [part for part in shape if isinstance(part, Slot) and part.kind == "words"]
                if runs and isinstance(step.arguments[name], str):
                    frames = self._starts[_role(shot, step, name)]
                    counts = frames.setdefault(_frame(shape), [Counter() for _ in runs])
                    for count, run in zip(counts, runs, strict=True):
                        leads = _leads(shot.instruction, run.first)
                        # A run that is joined to an earlier one needs the longer lead: "after he".
                        count.update(leads if run is runs[0] else leads[-1:])

    def ways(self, shot: Shot, step: Statement, name: str, instruction: Phrase) -> list[Way]:
        """How this argument may be written. With no known lead, any words may be copied."""
        value, places = step.arguments[name], range(len(instruction.words))
        frames = self._starts.get(_role(shot, step, name), {}) if isinstance(value, str) else {}
        trusts = {
            frame: [[self._trust(count, instruction, at) for at in places] for count in counts]
            for frame, counts in frames.items()
        }
        best = max((max(runs[-1], default=0) for runs in trusts.values()), default=0)
        if best < _LEAST_TRUST:
            own = next(shape for s, n, shape in shot.literals if s is step and n == name)
            return [
                tuple(tuple(places) if part is None else part for part in _one_run(_frame(own)))
            ]
        return [
            _way(frame, runs)
            for frame, runs in trusts.items()
            if max(runs[-1]) >= max(_LEAST_TRUST, _SHARE_OF_BEST * best)
        ]

    def _trust(self, count: Counter[Lead], instruction: Phrase, place: int) -> float:
        """How often what stands before this place led into such a text."""
        return max(count[lead] / (self._uses[lead] + 1) for lead in _leads(instruction, place))


def _way(frame: Frame, runs: list[list[float]]) -> Way:
    starts = (
        tuple(at for at, trust in enumerate(run) if trust >= _SHARE_OF_BEST * max(run))
        for run in runs
    )
    return tuple(next(starts) if part is None else part for part in frame)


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
