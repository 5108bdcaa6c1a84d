"""Shots made from other shots, so that a set need not spell out every combination."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from vurf_nb.language.arguments import is_expression
from vurf_nb.language.expression_syntax import REFERENCE
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.planning.phrases import Phrase, Slot
from vurf_nb.planning.shots import Shot

_CHAIN = re.compile(r"\{(\w+)1\}(.*?) (==|\+|and|or) \{\1[2]\}\2")


def clip_words(shot: Shot) -> str | None:
    """If the shot cuts a clip, or picks a video, and then asks about it, the words that name it.

    For "Who wins at the end?" they are "at the end".
    """
    *cutting, last = shot.program.statements
    asked = [part for step, _, shape in shot.literals if step is last for part in shape]
    slots = [part for part in asked if isinstance(part, Slot)]
    narrows = shot.single_video == "VIDEO" if cutting else shot.single_video not in ("VIDEO", None)
    if last.module != "VQA" or not narrows or len(shot.inputs) > 1 or not slots:
        return None
    words, text = shot.instruction.words, shot.instruction.text
    around = text[: words[slots[0].first].start], text[words[slots[-1].last].end :]
    left = " ".join(part.strip(" ,:.?") for part in around).strip()
    return left[0].lower() + left[1:] if left else None


def on_clip(base: Shot, cutter: Shot) -> Shot:
    """`base`, applied to the clip that `cutter` cuts. `cutter` must have `clip_words`."""
    *cutting, asking = cutter.program.statements
    taken = {step.target for step in base.program.statements}
    steps: list[Statement] = []
    clips = {}
    for video in sorted(name for name in base.inputs if name.startswith("VIDEO")):
        wanted = (step.target + video.removeprefix("VIDEO") for step in cutting)
        fresh = (f"CUT_{name}" if name in taken else name for name in wanted)
        names = dict(zip((step.target for step in cutting), fresh, strict=True)) | {"VIDEO": video}
        steps += _renamed(cutter, cutting, _through(names))
        clips[video] = _through(names)(asking.arguments["video"].id)
    steps += _renamed(base, base.program.statements, _through(clips))
    body = base.instruction.text.rstrip(".?! ")
    text = f"{body} {clip_words(cutter)}{base.instruction.text[len(body) :]}"
    return replace(base, instruction=Phrase(text), program=Program(tuple(steps)))


def widened(shot: Shot, videos: int) -> Shot | None:
    """A shot that treats two videos alike, for more videos. None if it does not."""
    steps = shot.program.statements
    if steps[0].module == "CONCAT":
        return _with_steps(shot, [*_joined(steps[0], videos), *steps[1:]])
    *both, last = steps
    first, second = both[: len(both) // 2], both[len(both) // 2 :]
    if not first or _for_video(shot, first, 2) != second:
        return None
    results = [_numbered(videos_so_far)(first[-1].target) for videos_so_far in range(1, videos + 1)]
    arguments = _gathering(shot, last, results)
    each = [step for number in range(1, videos + 1) for step in _for_video(shot, first, number)]
    return _with_steps(shot, [*each, replace(last, arguments=arguments)]) if arguments else None


def _with_steps(shot: Shot, steps: list[Statement]) -> Shot:
    return replace(shot, program=Program(tuple(steps)))


def _joined(step: Statement, videos: int) -> list[Statement]:
    clips = ["VIDEO1", *(f"{step.target}{number}" for number in range(2, videos)), step.target]
    pairs = ((Name(clips[i - 1]), Name(f"VIDEO{i + 1}")) for i in range(1, videos))
    return [
        Statement(target, step.module, dict(zip(step.arguments, pair, strict=False)))
        for target, pair in zip(clips[1:], pairs, strict=True)
    ]


def _gathering(shot: Shot, last: Statement, results: list[str]) -> dict[str, Any] | None:
    """The last step's arguments, taking in one result for each video."""
    parameters = shot.signatures[last.module].parameters
    first = last.arguments.get(parameters[0].name) if parameters else None
    if first and is_expression(parameters[0], first) and (chain := _CHAIN.fullmatch(first)):
        return {
            parameters[0].name: f" {chain[3]} ".join(f"{{{name}}}{chain[2]}" for name in results)
        }
    fixed = {name: value for name, value in last.arguments.items() if not isinstance(value, Name)}
    free = [
        p.name for p in parameters[:-1] if p.name not in fixed and p.types == parameters[0].types
    ]
    if first != Name(results[0]) or len(free) < len(results):
        return None
    return dict(zip(free, map(Name, results), strict=False)) | fixed


def _for_video(shot: Shot, steps: list[Statement], number: int) -> list[Statement]:
    return _renamed(shot, steps, _numbered(number))


def _numbered(number: int) -> Callable[[str], str]:
    return lambda name: re.sub("1$", str(number), name)


def _through(names: dict[str, str]) -> Callable[[str], str]:
    return lambda name: names.get(name, name)


def _renamed(shot: Shot, steps: Iterable[Statement], new: Callable[[str], str]) -> list[Statement]:
    def value_of(step: Statement, name: str) -> Any:
        value = step.arguments[name]
        if is_expression(shot.parameter(step, name), value):
            return REFERENCE.sub(lambda found: f"{{{new(found[1])}}}", value)
        return Name(new(value.id)) if isinstance(value, Name) else value

    return [
        Statement(new(step.target), step.module, {n: value_of(step, n) for n in step.arguments})
        for step in steps
    ]
