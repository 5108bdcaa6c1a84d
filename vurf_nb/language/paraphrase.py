"""Says in plain words what a program will do, so that a misreading is seen before the wait.

It is written from the program alone, never from the instruction or by a model.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from vurf_nb.language.expression_syntax import REFERENCE
from vurf_nb.language.program import Name, Program, Statement, format_value

_LONGEST_PHRASE = 400
_WHOLE = "the video"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_RANKS = {
    "duration": ("longest", "shortest"),
    "size": ("largest", "smallest"),
    "nearness": ("nearest", "farthest"),
    "speed": ("fastest", "slowest"),
    "left": ("leftmost", "rightmost"),
    "right": ("rightmost", "leftmost"),
    "top": ("highest", "lowest"),
    "bottom": ("lowest", "highest"),
}
_OPERATORS = {" == 0": " is zero", " >= ": " is at least ", " <= ": " is at most ", " == ": " is "}
_OPERATORS |= {" != ": " is not ", " > ": " is more than ", " < ": " is less than "}
_OPERATORS |= {" + ": " plus ", " - ": " minus ", " * ": " times ", " / ": " divided by "}


def paraphrase(program: Program) -> str:
    """One sentence, such as "Blurs everything except the woman." """
    inputs = {"TRANSCRIPT": "the transcript", "OPTIONS": "the options", "VIDEO": _WHOLE}
    known, last = {name: _Phrase(noun) for name, noun in inputs.items()}, None
    for statement in program.statements:
        known[statement.target] = phrase = _phrase(_Step(statement, known))
        if statement.module == "RESULT" or not any(
            s.module == "RESULT" for s in program.statements
        ):
            last = phrase
    if last is None:
        return ""
    is_sought = last.noun[:1] == "“" and ", otherwise " not in last.noun
    verb = "says" if last.noun.startswith("whether") else "finds" if is_sought else "gives"
    text = ", then ".join(last.actions) or f"{verb} {last.noun}"
    return f"{text[0].upper()}{text[1:]}."


@dataclass(frozen=True)
class _Phrase:
    """A step's result as a `noun`, and the `actions` that make it if it is the program's."""

    noun: str
    actions: tuple[str, ...] = ()


class _Step:
    """`step["track"]` is that argument in words, and empty if it is not given."""

    def __init__(self, statement: Statement, known: Mapping[str, _Phrase]) -> None:
        self.module, self.values, self._known = statement.module, statement.arguments, known

    def __getitem__(self, argument: str) -> str:
        value = self.values.get(argument)
        if isinstance(value, Name):
            return self.named(value.id).noun[:_LONGEST_PHRASE]
        return "" if value is None else value if isinstance(value, str) else format_value(value)

    def named(self, name: str) -> _Phrase:
        return self._known.get(name) or _Phrase(re.sub(r"^VIDEO(\d+)$", r"video \1", name))

    def phrase(self, argument: str) -> _Phrase:
        value = self.values.get(argument)
        return self.named(value.id) if isinstance(value, Name) else _Phrase(self[argument])

    def add(self, words: str, argument: str) -> str:
        return f" {words} {self[argument]}" if self[argument] else ""

    @property
    def where(self) -> str:
        return "" if self["video"] == _WHOLE else self.add("in", "video")


def _phrase(step: _Step) -> _Phrase:
    module, earlier = step.module, step.phrase("video").actions[-12:]
    if module == "RESULT":
        return step.phrase("var")
    if module in _PARTS:
        part = _PARTS[module](step)
        whole = "" if step["video"] == _WHOLE else step.add("of", "video")
        if step["times_of"]:
            part, whole = f"{part} of the original", ""
        return _Phrase(part + whole, (*earlier, f"keeps only {part}{'' if earlier else whole}"))
    if module in _EDITS:
        close = module == "CROP" and step["track"]
        noun = f"a close-up of {step['track']}" if close else "the edited clip"
        where = "" if earlier else step.where
        return _Phrase(noun, (*earlier, _EDITS[module](step) + where))
    if module in _QUESTIONS:
        action = _QUESTIONS[module](step)
        return _Phrase(f"the answer {action.replace('asks', 'to', 1)}", (action,))
    if module in _VALUES:
        return _Phrase(_VALUES[module](step))
    given = ", ".join(step[argument] for argument in step.values)
    call = module + (f" on {given}" if given else "")
    return _Phrase(f"the result of {call}", (*earlier, f"runs {call}"))


def _place(step: _Step, bound: str) -> str:
    value, text = step.values[bound], step[bound]
    if isinstance(value, int | float):
        return f"{value:.0%} of the way"
    return f"{text[1:]} before the end" if text.startswith("-") else text


def _trimmed(step: _Step) -> str:
    start, end = step.values.get("start", 0), step.values.get("end", 1)
    if step["interval"]:
        return _time_of(step["interval"])
    if start == 0 and isinstance(end, int | float):
        return f"the first {end:.0%}"
    if end == 1 and isinstance(start, int | float):
        return f"the last {1 - start:.0%}"
    if start == 0:
        counts_back = isinstance(end, Name) or step["end"].startswith("-")
        return f"the part up to {_place(step, 'end')}" if counts_back else f"the first {end}"
    if end == 1:
        last = step["start"].startswith("-")
        return f"the last {step['start'][1:]}" if last else f"the part from {step['start']} on"
    if start == end:
        return f"the moment at {_place(step, 'start')}"
    return f"the part from {_place(step, 'start')} to {_place(step, 'end')}"


def _time_of(noun: str) -> str:
    return f"the time with {noun} in view" if noun.startswith("“") else noun


def _beside(step: _Step, side: str) -> str:
    return f"the {step['seconds'] + 's' if step['seconds'] else 'part'} {side} {step['interval']}"


def _cut(step: _Step, argument: str) -> str:
    """A part of the step's own clip needs no "of the edited clip"."""
    return _time_of(step[argument].removesuffix(f" of {step['video']}"))


def _blurred(step: _Step) -> str:
    verb = {"pixelate": "pixelates", "black": "blacks out"}.get(step["style"], "blurs")
    return f"{verb} {step['track']}{step.add('except', 'keep')}"


def _cropped(step: _Step) -> str:
    zoom = f"zooms in on {step['track']}" if step["track"] else "crops the picture"
    return zoom + step.add("to the shape", "aspect")


def _paired(step: _Step, verb: str, between: str) -> str:
    def clip(argument: str) -> str:
        phrase = step.phrase(argument)
        if "edited" not in phrase.noun and "close-up" not in phrase.noun:
            return phrase.noun
        edits = " and ".join(phrase.actions)
        source = next(iter(re.findall(r"\bvideo \d+", edits)), "a copy")
        return f"{source} (where it {edits.replace(f' in {source}', '')})"

    return f"{verb} {clip('video1')[:_LONGEST_PHRASE]} {between} {clip('video2')[:_LONGEST_PHRASE]}"


def _spliced(step: _Step) -> str:
    own = step.phrase("part").actions[len(step.phrase("video").actions) :]
    part, *edits = [action.removeprefix("keeps only ") for action in own] or [step["part"]]
    return f"in {part} only, {' and '.join(edits).replace(f' in {part}', '') or 'changes nothing'}"


def _picked(step: _Step) -> str:
    n, by = step.values.get("n", 1), step["by"]
    if not isinstance(n, int):
        return f"number {step['n']} of {step['of']}"
    place = _ORDINALS[abs(n) - 1] if 0 < abs(n) <= len(_ORDINALS) else f"{abs(n)}th"
    rank = _RANKS.get(by, ("", "last"))[n < 0]
    which = rank if abs(n) == 1 and rank else f"{place} {rank}".strip()
    return f"the {which} of {step['of']}"


def _when(step: _Step) -> str:
    of, label = step["of"], step["label"]
    if of.startswith(("what is said", "the transcript")):
        return f"the times when “{label}” is said" if label else "the times with speech"
    subject = "the camera" if of.startswith(("the video", "video")) else of
    subject = subject.removeprefix("the poses of ")
    if re.fullmatch(r"\w+s (up|down)", label):
        return f"the times when {re.sub('^people', 'someone', subject)} {label}"
    return f"the times with {subject} {label or 'in view'}"


def _counted(step: _Step) -> str:
    at_once = {"most": "greatest", "fewest": "smallest"}.get(step["mode"])
    counted = re.sub(r"^the (?=times|crossings)", "", step["track"])
    return (
        f"the {at_once} number of {counted} at one time" if at_once else f"the number of {counted}"
    )


def _moved(step: _Step) -> str:
    of = "the camera" if step["of"].startswith(("the video", "video")) else step["of"]
    if (measure := step["measure"] or "direction") in ("moving", "still"):
        return f"whether {of} ever {'moves' if measure == 'moving' else 'stands still'}"
    return f"the {measure} of {of}{step.add('in', 'unit')}{step.add('at a scale of', 'scale')}"


def _computed(step: _Step) -> str:
    text = re.sub(r"'([^']*)'", r"“\1”", step["expr"]).replace(" else ", ", otherwise ")
    tests = bool(re.search(r"[<>=]|\b(and|or|not)\b", text)) and " if " not in text
    for operator, words in _OPERATORS.items():
        text = re.sub(re.escape(operator) + (r"(?![.\d])" if "0" in operator else ""), words, text)
    text = re.sub(r"\bnot (?=\{)", "the opposite of ", text)
    text = REFERENCE.sub(lambda found: step.named(found[1]).noun[:_LONGEST_PHRASE], text)
    text = re.sub(r"^the number of (.*) is more than 0$", r"there are any \1", text)
    text = re.sub(r"^the number of (.*) is zero$", r"there are no \1", text)
    text = text.replace(" less than the start ", " before the start ")
    text = text.replace(" more than the start ", " after the start ")
    return f"whether {text}" if tests and not text.startswith("the opposite") else text


def _chosen(step: _Step) -> str:
    each = re.sub(r" (in|of) video 1\b", "", step["first"]).replace("video 1", "the video")
    equals = step["equals"] or "yes"
    wanted = {"most": "greatest", "fewest": "smallest"}.get(equals, f"“{equals}”")
    return f"the videos for which {each} is {wanted}"


def _gathered(step: _Step) -> str:
    first = REFERENCE.search(step["answers"])
    each = re.sub(r" (in|of) video 1\b", "", step.named(first[1]).noun if first else "the answer")
    verdict = "“no”" if step.values.get("having") is False else "“yes”"
    ways = {
        "total": f"the sum over all videos of {each}",
        "mean": f"the mean over all videos of {each}",
        "most": f"the video for which {each} is greatest",
        "fewest": f"the video for which {each} is smallest",
        "which": f"the videos for which {each} is {verdict}",
        "count": f"the number of videos for which {each} is {verdict}",
        "any": f"whether {each} is {verdict} for any video",
        "all": f"whether {each} is {verdict} for every video",
    }
    return ways.get(step["how"], f"{each}, for each video")


Wording = Mapping[str, Callable[[_Step], str]]

_PARTS: Wording = {
    "TRIM": _trimmed,
    "TRIM_AFTER": lambda s: _beside(s, "after"),
    "TRIM_BEFORE": lambda s: _beside(s, "before"),
    "TRIM_BETWEEN": lambda s: f"the part between {s['first']} and {s['second']}",
}
_EDITS: Wording = {
    "BLUR": _blurred,
    "BGBLUR": lambda s: f"blurs everything except {s['track']}",
    "COLORPOP": lambda s: f"turns everything grey except {s['track']}",
    "GRAY": lambda s: f"turns {s['track'] or 'the whole picture'} grey",
    "CROP": _cropped,
    "MUTE": lambda s: f"mutes {_cut(s, 'events') or 'all the sound'}",
    "SPEED": lambda s: f"plays it at {s['factor']} times the speed",
    "DRAW": lambda s: f"draws {'boxes round ' * s['of'].startswith('“')}{s['of']} on the picture",
    "REMOVE": lambda s: f"removes {_cut(s, 'part') or _cut(s, 'interval')}",
    "CONCAT": lambda s: _paired(s, "plays", "and then"),
    "STACK": lambda s: _paired(s, "shows", "beside"),
    "SPLICE": _spliced,
}
_QUESTIONS: Wording = {
    "VQA": lambda s: f"asks “{s['question']}” of {s['video']}",
    "ANALYSE": lambda s: f"asks “{s['query']}” of {s['transcript']}{s.add('and', 'summary')}",
}
_VALUES: Wording = {
    "TRACK": lambda s: f"“{s['query']}”{'' if 'edited' in s.where else s.where}",
    "MERGE": lambda s: f"{s['track1']} together with {s['track2']}",
    "GROUND": lambda s: f"the moment of “{s['query']}”{s.where}",
    "FIND": lambda s: f"the times of “{s['query']}”{s.where}",
    "WHEN": _when,
    "GAPS": lambda s: f"the times without {s['events'].removeprefix('the times with ')}",
    "OVERLAP": lambda s: f"{_time_of(s['first'])} that fall within {_time_of(s['second'])}",
    "PICK": _picked,
    "TIME": lambda s: f"the {s['measure'] or 'duration'} of {_time_of(s['of'])}",
    "COUNT": _counted,
    "INSIDE": lambda s: f"{s['track']} within {s['region']}",
    "CROSSING": lambda s: (
        f"the crossings of the line “{s['line'] or 'middle'}” by {s['track']}"
        f"{s.add('going', 'direction')}"
    ),
    "MOTION": _moved,
    "POSE": lambda s: f"the poses of {s['track'] or 'people'}{s.where}",
    "CLASSIFY": lambda s: s["pose"].replace("poses", "posture", 1) + s.add("out of", "labels"),
    "TRANSCRIBE": lambda s: f"what is said{s.where}",
    "SUMMARIZE": lambda s: f"a description of {s['video']}",
    "PREDICT": lambda s: f"a guess at “{s['query']}” from {s['summary']}",
    "GET_TIME_INDEX": lambda s: f"the place of {s['time']} as a fraction of {s['video']}",
    "EVAL": _computed,
    "WHICH": _chosen,
    "GATHER": _gathered,
}
