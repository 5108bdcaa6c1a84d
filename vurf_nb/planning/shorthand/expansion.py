"""From shorthand to a program, or to the planner's refusal."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.language.signature import Signature
from vurf_nb.media.video import Video
from vurf_nb.planning.many_videos import GATHER
from vurf_nb.planning.shorthand.steps import EACH, INPUT, REFUSALS, ShortStep, read_steps
from vurf_nb.planning.shorthand.wiring import Wiring

_NAMES_BY_TYPE = {"Tracks": "FOUND", "Interval": "SPAN", "Events": "EVENTS", "Video": "CLIP"}
_NAMES_BY_TYPE |= {"Poses": "BODY", "Transcript": "WORDS"}


def refusal_in(text: str, signatures: Mapping[str, Signature]) -> ShortStep | None:
    return next((step for step in read_steps(text, signatures) if step.word in REFUSALS), None)


def expand(
    text: str, instruction: str, inputs: Mapping[str, type], signatures: Mapping[str, Signature]
) -> Program:
    """The program, not yet checked. `cannot add music` becomes a call of ADD_MUSIC."""
    steps = read_steps(text, signatures)
    if steps and steps[-1].word == GATHER:  # It is written out for every video later.
        *steps, last = (step for step in steps if step.word != EACH)
        lists = {"videos": "@VIDEO", "answers": f"@{sum(s.word in signatures for s in steps)}"}
        steps, inputs = [*steps, ShortStep(GATHER, lists | last.arguments)], {"VIDEO": Video}
    wiring = Wiring(instruction, inputs, signatures)
    for step in _for_each_video(steps, wiring.videos):
        if INPUT.fullmatch(step.word):
            wiring.turn_to(step.word.upper())
        elif step.word == "cannot":
            name = "_".join(re.findall(r"[a-z][a-z0-9]*", (step.text or instruction).lower())[:3])
            wiring.add(ShortStep(name.upper() or "UNKNOWN"))
        elif step.word not in REFUSALS:
            wiring.add(step)
    modules = [statement.module for statement in wiring.statements]
    is_of_a_part = "GROUND" in modules or modules == ["TRIM", "VQA"]
    if "OPTIONS" in inputs and is_of_a_part and modules[-1] == "VQA":
        # The options were written for the whole question, and the model chooses better with it.
        wiring.statements[-1].arguments["question"] = instruction
    return _renamed(wiring, signatures)


def _for_each_video(steps: Sequence[ShortStep], videos: Sequence[str]) -> list[ShortStep]:
    """`each` repeats what follows it for every video, up to the step that joins the results."""
    words = [step.word for step in steps]
    if EACH not in words:
        return list(steps)
    start = words.index(EACH)
    joining = [i for i, word in enumerate(words) if word in ("WHICH", "CONCAT", "STACK")]
    joining = joining or [i for i, word in enumerate(words) if word == "EVAL"]
    end = max([i for i in joining if i > start], default=len(steps))
    body = [step for step in steps[start + 1 : end] if step.word != EACH]
    repeated = [step for video in videos for step in (ShortStep(video.lower()), *body)]
    times = len(videos) - 1 if end < len(steps) and words[end] in ("CONCAT", "STACK") else 1
    return [*steps[:start], *repeated, *list(steps[end : end + 1]) * times, *steps[end + 1 :]]


def _renamed(wiring: Wiring, signatures: Mapping[str, Signature]) -> Program:
    stems = {step.target: _stem(step, wiring, signatures) for step in wiring.statements}
    repeats, seen, names = Counter(stems.values()), Counter[str](), {}
    for old, stem in stems.items():
        seen[stem] += 1
        names[old] = f"{stem}{seen[stem]}" if repeats[stem] > 1 else stem

    def value(name: str, old: Any) -> Any:
        if isinstance(old, Name):
            return Name(names.get(old.id, old.id))
        if name in ("expr", "videos", "answers") and isinstance(old, str):
            return re.sub(r"\{(\w+)\}", lambda found: f"{{{names.get(found[1], found[1])}}}", old)
        return old

    return Program(
        tuple(
            Statement(names[s.target], s.module, {k: value(k, v) for k, v in s.arguments.items()})
            for s in wiring.statements
        )
    )


def _stem(step: Statement, wiring: Wiring, signatures: Mapping[str, Signature]) -> str:
    kind = wiring.types[step.target][0]
    if step is wiring.statements[-1]:
        return "EDITED" if kind is Video else "ANSWER"
    if step.module == "TRIM" and "interval" not in step.arguments:
        return "PART"
    declared = step.module in signatures and signatures[step.module].traits.get("step_name")
    return declared or _NAMES_BY_TYPE.get(kind.__name__, "A")
