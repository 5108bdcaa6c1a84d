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


def reversed_parts(program: Program, text: str) -> Iterator[str]:
    """The words of the lower-case `text` that the program turns round."""
    yield from other_stretch(program, text)
    yield from _spared_things(program, text)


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
