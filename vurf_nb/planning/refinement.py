"""Self-refinement of a whole example set, ahead of time, and the user's verdicts on it."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vurf_nb.errors import VurfError
from vurf_nb.language import checker
from vurf_nb.language.comments import commented, read_comments
from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.planning.examples import Example, example_inputs, save_examples
from vurf_nb.planning.invented import InventedFunction, invented_functions
from vurf_nb.planning.library import Shot
from vurf_nb.planning.merging import Merge, merge_once
from vurf_nb.planning.sources import Sources
from vurf_nb.planning.writers.choice import writer_for
from vurf_nb.runtime.registry import signatures
from vurf_nb.support.events import progress

Score = Callable[[Path], float]
"""How well the example set in this file does. Higher is better."""


@dataclass(frozen=True)
class Round:
    """One merge for each example. A round that scored worse is not `kept`, and is the last."""

    merges: tuple[Merge, ...]
    score: float | None = None
    kept: bool = True


@dataclass(eq=False)
class Refinement:
    """`score` is that of the original set. `choices` are the user's own programs, by index.

    `verdicts` say whether the user accepts a merge, by the indices of its example and its round.
    `inputs` are the files that were read, which `save` never replaces.
    """

    originals: tuple[Example, ...]
    rounds: list[Round] = field(default_factory=list)
    score: float | None = None
    choices: dict[int, str] = field(default_factory=dict)
    inputs: tuple[Path, ...] = ()
    verdicts: dict[tuple[int, int], bool] = field(default_factory=dict)

    def after(self, rounds: int) -> list[Example]:
        """The set as the first so many rounds left it."""
        kept = [done for done in self.rounds[:rounds] if done.kept]
        return _updated(self.originals, kept[-1].merges) if kept else list(self.originals)

    @property
    def examples(self) -> list[Example]:
        """The set after all rounds, and the user's verdicts and choices."""
        return [
            replace(example, program=self.choices.get(index) or self._merged(index))
            for index, example in enumerate(self.originals)
        ]

    @property
    def changed(self) -> list[int]:
        """The indices at which `examples` differ from the originals."""
        return [i for i, example in enumerate(self.examples) if example != self.originals[i]]

    @property
    def invented(self) -> list[InventedFunction]:
        """The functions that the context-free programs call and no module provides."""
        merges = self.rounds[0].merges if self.rounds else ()
        return invented_functions((merge.context_free for merge in merges), signatures())

    def check(self, index: int, program: str) -> list[Diagnostic]:
        """What the checker finds in a program meant for one example."""
        return checker.check(program, signatures(), self._inputs(index))

    def choose(self, index: int, program: str) -> None:
        """Settle on a program for one example. One that fails the checker is refused."""
        checked = checker.compile_program(program, signatures(), self._inputs(index))
        self.choices[index] = commented(checked, read_comments(program))

    def taken(self, index: int) -> list[int]:
        """The rounds whose merges of one example stand.

        A merge builds on the one before it, and so falls with it unless it is accepted itself.
        """
        taken, stands = [], True
        for round, done in enumerate(self.rounds):
            if done.merges[index].changed:
                stands = self.verdicts.get((index, round), stands and done.kept)
                taken += [round] * stands
        return taken

    def judge(self, index: int, round: int, accepted: bool) -> None:
        """Accept or reject one round's merge. Rejecting it withdraws later acceptances too."""
        merge = self.rounds[round].merges[index]
        if not merge.changed:
            raise VurfError(f"Round {round + 1} leaves this example as it is. {merge.problem}")
        self.verdicts[index, round] = accepted
        for later in range(round + 1, len(self.rounds)):
            if not accepted and self.verdicts.get((index, later)):
                del self.verdicts[index, later]

    def restore(self, index: int) -> None:
        """Give one example its original program again."""
        self.choices.pop(index, None)
        if taken := self.taken(index):
            self.judge(index, taken[0], accepted=False)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write `examples` to a file that `--examples` loads."""
        save_examples(self.examples, path, overwrite, self.inputs)

    def __repr__(self) -> str:
        sizes = f"examples={len(self.originals)}, rounds={len(self.rounds)}"
        return f"Refinement({sizes}, changed={len(self.changed)}, invented={len(self.invented)})"

    def _merged(self, index: int) -> str:
        taken = self.taken(index)
        if not taken:
            return self.originals[index].program
        return self.rounds[taken[-1]].merges[index].merged

    def _inputs(self, index: int) -> dict[str, type]:
        if index not in range(len(self.originals)):
            raise VurfError(f"The examples are numbered from 0 to {len(self.originals) - 1}.")
        return example_inputs(self.originals[index], generous=True)


def refine_examples(sources: Sources, score: Score | None = None) -> Refinement:
    """Rounds over the whole set, until one changes nothing or scores worse."""
    sources.library  # noqa: B018 - a faulty example is refused before any model loads
    shots = [Shot.of(example, signatures()) for example in sources.examples]
    originals = [
        replace(e, program=str(s.program)) for e, s in zip(sources.examples, shots, strict=True)
    ]
    refinement = Refinement(tuple(originals), score=_scored(originals, score))
    best = refinement.score
    for number in range(sources.settings.refine_rounds):
        current = replace(sources, examples=refinement.after(number))
        merges = _merges(current, refinement.rounds[-1].merges if number else None, number)
        changed = any(merge.changed for merge in merges)
        scored = _scored(_updated(originals, merges), score) if changed else best
        kept = scored is None or best is None or scored >= best
        refinement.rounds.append(Round(merges, scored, kept))
        if not (changed and kept):
            break
        best = scored
    return refinement


def _merges(sources: Sources, earlier: Sequence[Merge] | None, number: int) -> tuple[Merge, ...]:
    merges = []
    for index, example in enumerate(sources.examples):
        progress(f"Refining the examples, round {number + 1}", index, len(sources.examples))
        last = earlier[index] if earlier else None
        settled = last is not None and not last.changed
        merges.append(last if last and settled else _merge(sources, example, last))
    return tuple(merges)


def _merge(sources: Sources, example: Example, last: Merge | None) -> Merge:
    """Cached one by one, so that an interrupted refinement goes on where it stopped."""

    def compute() -> Merge:
        writer = writer_for(example.instruction, example_inputs(example), sources, refining=True)
        return merge_once(writer, writer.judge(example.program), last.context_free if last else "")

    return sources.remembered(compute, "merge", example.instruction, example.program)[0]


def _updated(examples: Sequence[Example], merges: Sequence[Merge]) -> list[Example]:
    return [replace(e, program=merge.result) for e, merge in zip(examples, merges, strict=True)]


def _scored(examples: Sequence[Example], score: Score | None) -> float | None:
    if score is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        save_examples(examples, path := Path(folder) / "examples.txt")
        return float(score(path))
