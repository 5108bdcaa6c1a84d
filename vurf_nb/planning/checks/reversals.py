"""Whether an edit does the opposite of its instruction, which for hiding or muting is a leak."""

import re
from collections.abc import Iterator

from vurf_nb.language.program import Name, Program

_OPENING = re.compile(r"\b(?:first|opening|initial) (?:\S+ ?)?(?:s|secs?|seconds?|min\w*|%)(?!\w)")
_EXCEPT = r"except|apart from|aside from|other than|save for|excluding|outside(?: of)?|besides"
# Words before "the first 5 seconds" that can make the instruction one about the rest.
_THE_REST = re.compile(
    rf"\b(?:{_EXCEPT}|but|bar|not|after|past|beyond|from|following|without|minus|skip\w*|"
    r"ignor\w+|drop|remove|delete|lose|cut|trim|chop|keep|leave|rid|sound|audio)\b|n't"
)
_ALL_BUT = re.compile(
    r"^(?:please )?(?:mute|silence|blur|hide|pixelate|anonymi[sz]e)\b[^.;]*"
    rf"\b(?:{_EXCEPT}|(?:all|everything) but) (?:(?:for|in) )*the $"
)
_SPARED = re.compile(
    r"\b(?:don'?t|do not|never|no need to) (?:blur|hide|pixelate|censor|cover|mask) "
    r"(?:the|my|our|any) ([\w ]+?)(?=[,.;]| but | just | only |$)"
    r"(?!.*\b(?:them|it|him|her|instead)\b)"  # As in "don't blur the faces, black them out".
)
_HIDE = r"blur|hide|pixelate|censor|anonymi[sz]e|black out"
_ONLY_EXCEPTION = re.compile(
    rf"\b(?:(?:don'?t|do not|never) (?:{_HIDE}) any\w+|(?:{_HIDE}) (?:nobody|no one|nothing)),? "
    rf"(?:{_EXCEPT}|but)\b"
)
_HIDDEN_THING = re.compile(
    rf"(?:^|[,.;] |\b(?:and|but|then|please|you) )((?:{_HIDE}) (?:out )?+(?:the |all |my )*+"
    r"(?!back|every|any|rest\b|whole|entire|surround|scenery|room\b|it\b|this\b|what|around|"
    rf"behind|but\b|of\b|that\b|else\b|(?:{_EXCEPT})\b)\w+)(?![\w ]* (?:behind|around) )"
)
_NOT_A_BLUR = re.compile(r"\b(?:pixelat\w+|black(?:ed)? out|mosaic)\b")
_ONE_SIDE = re.compile(
    r"\b(?:(keep|show)|cut|trim|chop|remove|delete|drop|skip|lose|discard|get rid of)"
    r"(?: (?:out|off|away|only|me))? (?:everything|anything|all|it all|the (?:part|bit|footage)) "
    r"(?:that (?:comes|happens) )?(?:(before|until|up to|prior to)|after|past|following)\b"
)


def reversed_parts(program: Program, text: str) -> Iterator[str]:
    """The words of the lower-case `text` that the program turns round."""
    yield from other_stretch(program, text)
    yield from _spared_things(program, text)
    yield from _sharp_things(program, text)
    yield from _other_side(program, text)


def other_stretch(program: Program, text: str) -> Iterator[str]:
    """An edit of the first seconds that is made to the rest, or the other way round."""
    trims = [step for step in program.statements if step.module == "TRIM"]
    is_partial = any(
        step.module == "SPLICE" or (step.module == "MUTE" and "events" in step.arguments)
        for step in program.statements
    )
    opening = _OPENING.search(text)
    if not (opening and is_partial and len(trims) == 1) or "interval" in trims[0].arguments:
        return
    lead, from_the_start = text[: opening.start()], not trims[0].arguments.get("start")
    says_more = re.search(r"\w", text[opening.end() :].replace("only", ""))
    if _ALL_BUT.search(lead) if from_the_start else not (says_more or _THE_REST.search(lead)):
        yield opening[0]


def _spared_things(program: Program, text: str) -> Iterator[str]:
    queries = {s.target: str(s.arguments.get("query")).lower() for s in program.statements}
    tracks = (s.arguments.get("track") for s in program.statements if s.module == "BLUR")
    hidden = {queries.get(track.id) for track in tracks if isinstance(track, Name)}
    yield from (found[0] for found in _SPARED.finditer(text) if found[1] in hidden)


def _sharp_things(program: Program, text: str) -> Iterator[str]:
    """What was to be hidden is the one thing left sharp, or is covered in a weaker way."""
    modules = {step.module for step in program.statements}
    if any(step.module == "BLUR" and "keep" in step.arguments for step in program.statements):
        yield from _ONLY_EXCEPTION.findall(text)
    if "BLUR" not in modules and modules & {"BGBLUR", "COLORPOP"}:
        yield from (*_HIDDEN_THING.findall(text), *_NOT_A_BLUR.findall(text))


def _other_side(program: Program, text: str) -> Iterator[str]:
    """The side of an event that was to go is kept, or the other way round."""
    sides = [step for step in program.statements if step.module.startswith("TRIM")]
    said = list(_ONE_SIDE.finditer(text))
    if not len(sides) == len(said) == 1 or sides[0].module not in ("TRIM_BEFORE", "TRIM_AFTER"):
        return
    removals = (step.arguments for step in program.statements if step.module == "REMOVE")
    is_removed = any(Name(sides[0].target) in removal.values() for removal in removals)
    keeps_earlier = (sides[0].module == "TRIM_BEFORE") != is_removed
    to_keep, names_earlier = map(bool, said[0].groups())
    if keeps_earlier != (to_keep == names_earlier):
        yield said[0][0]
