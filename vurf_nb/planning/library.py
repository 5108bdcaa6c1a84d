"""All the examples that the planner can draw on, checked and indexed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from vurf_nb.errors import DataFileError
from vurf_nb.language.diagnostics import ProgramError
from vurf_nb.language.program import Name, Statement
from vurf_nb.language.signature import Signature
from vurf_nb.media.video import Video
from vurf_nb.planning.anchors import Anchors
from vurf_nb.planning.examples import Example
from vurf_nb.planning.shapes import Shapes
from vurf_nb.planning.shots import ANSWERS, Shot
from vurf_nb.planning.variants import clip_words
from vurf_nb.runtime.definition import Module
from vurf_nb.support.resources import shipped


@dataclass(frozen=True)
class Library:
    """`skipped` says which examples cannot be used, and why."""

    shots: tuple[Shot, ...]
    skipped: tuple[str, ...] = ()

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.shots)

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.shots)

    @cached_property
    def cutters(self) -> list[Shot]:
        return [shot for shot in self.shots if clip_words(shot)]


def module_examples(modules: Mapping[str, Module]) -> Iterator[Example]:
    """The examples that modules bring. A user's simple module also has its docstring as one."""
    for name, module in modules.items():
        origin = f"An example of the module {name}"
        yield from (Example(*pair, origin) for pair in module.examples)
        needed = [p for p in module.signature.parameters if p.required]
        if not module.built_in and [p.types for p in needed] == [(Video,)]:
            call = Statement("ANSWER", name, {needed[0].name: Name("VIDEO")})
            yield Example(f"{name.lower()}: {module.signature.summary}", str(call), origin)


def library_of(examples: Iterable[Example], signatures: Mapping[str, Signature]) -> Library:
    """A faulty example in the user's own file is an error. Any other is skipped."""
    return _build(tuple(examples), _Unhashed(signatures))


class _Unhashed(dict[str, Signature]):
    """Lets signatures, whose defaults may be lists, be part of a cache's key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


@lru_cache(maxsize=4)
def _build(examples: Sequence[Example], signatures: _Unhashed) -> Library:
    shots, skipped = [], []
    for example in examples:
        try:
            shots.append(Shot.of(example, signatures))
        except ProgramError as error:
            fault = error.diagnostics[0]
            problem = f"{example.origin}, step {fault.line}: {fault.cause} {fault.suggestion}"
            if not example.origin.startswith(("An example", str(shipped("prompts")))):
                raise DataFileError(problem) from None
            skipped.append(f"{problem} It was not used.")
    labels = frozenset(
        (name, shape[0])
        for shot in shots
        for _, name, shape in shot.literals
        if len(shape) == 1 and isinstance(shape[0], str) and shape[0].isalpha()
    )
    shots = [replace(shot, labels=labels) for shot in shots]
    cuts = {clip_words(shot): shot.traits for shot in shots if len(shot.program.statements) == 2}
    return Library(tuple(_with_usual_cut(shot, cuts) for shot in shots), tuple(skipped))


def _with_usual_cut(shot: Shot, cuts: Mapping[str | None, frozenset[str]]) -> Shot:
    """A shot may cut "at the end" its own way. It is still to be found by those words."""
    named = [words for words in cuts if words and words in shot.instruction.text]
    if shot.program.statements[0].module != "TRIM" or clip_words(shot) or not named:
        return shot
    return replace(shot, usual_cut=cuts[max(named, key=len)] - {ANSWERS})
