"""Whether a program's last step gives the kind of answer that an English question asks for."""

import re

from vurf_nb.language.program import Program, Statement

ASKING = ("VQA", "PREDICT", "ANALYSE")

REQUEST = re.compile(
    r"(?:(?:please|can you|could you|would you|i want to|i need to|just|now) )*"
    r"(make|turn|add|put|send|save|cut|trim|keep|convert|create|draw|hide|replace|change|play|"
    r"erase|export|share|post|edit|fix|mute|blur|crop|zoom|remove|delete|e-?mail|upload|rotate|"
    r"reverse|track|anonymi[sz]e|translate|speed up|slow down) (?!sense|a guess|out\b)"
)
_QUESTION = re.compile(
    r"((?:in|on|to|from) )?(what|who|whose|where|why|which|how|is|are|was|were|do|does|did|has|have"
    r"|describe)\b"
)
_OPEN_QUESTION = re.compile(r"(?:(?:in|on|to|from) )?(what|who|whose|where|which|how)\b(?! about)")
_COMPUTED = re.compile(
    r"\d|\b(how (many|long|often|fast|far|much time)|wh(at|ich) (time|way|direction)|number of|"
    r"(from the|(go|mov|walk|run|driv|rid|head|turn)\w*( to the)?) (left|right) or|"
    r"(comes|happens) first|never|seconds?|minutes?|says?|said|next)\b"
)
# These sound like a direction or a time, and are read off one picture.
_SEEN_AT_A_GLANCE = re.compile(
    r"\b(?:wh(?:at|ich) (?:way|direction|side)\b.*\b(?:fac(?:es?|ing)|look(?:s|ing)?|"
    r"point(?:s|ing)?|lean(?:s|ing)?|tilt(?:s|ed|ing)?|parked|turned)\W*$|"
    r"which way (?:up|a?round)\b|(?:left|right)[- ]handed\b|"
    r"what (?:time|speed) (?:does|did) the (?:\w+ )?"
    r"(?:clock|watch|display|screen|sign|dial|dashboard|speedometer) (?:show|say|read)\W*$)"
)
_NOT_IN_PICTURES = re.compile(
    r"(?:when (?:is|are|does|did|do)|at what time|how (?:loud|noisy)(?!.*look)|"
    r"what (?:sound|noise|song)s?|(?:what )?(?:can|do) you hear|"
    r"(?:is|are|was|can)\b.*\b(?:audible|be heard)|do(?:es)? [\w ]{1,30} sound \w+\W*$|"
    r"is there (?:any )?(?:background )?(?:music|noise|sound|audio)(?=\W*$| playing| in the))\b"
)
# The words of which an open question has one, if it asks for this measure.
_ASKS_FOR = {
    "direction": r"way|direction|side|heading|where .*(?:go|head|mov|walk|run|driv|com|trav)\w*"
    r"|how .*(?:mov|go|trav|pan|turn)\w*|(?:motion|movement)|(?:left|right|up|down) or",
    "speed": r"fast\w*|speed\w*|quick\w*|slow\w*|pace|veloc\w*|rapid\w*|km/?h|mph|per \w+",
}
_MOVES_A_THING = re.compile(
    r"\b(?:stop(?:s|ped|ping)?|mov(?:es?|ed|ing)) (?:the|an?|his|her|their|its) "
    r"(?!whole|entire|moment|first|second|last|same|little|bit|lot|few)\w+"
)
_MAKE_CLIPS = ("CONCAT", "STACK")


def asks_what_is_seen(instruction: str) -> bool:
    """Whether plain VQA could answer it: a question, and about no amount, time or speech."""
    text = instruction.lower().strip()
    if not _QUESTION.match(text) or REQUEST.match(text):
        return False
    return bool(_SEEN_AT_A_GLANCE.search(text) or not _COMPUTED.search(text))


def unanswered(program: Program, text: str) -> str:
    """The words of the lower-case `text` that ask for another kind of answer, if any."""
    last = program.statements[-1]
    if last.module in ASKING:
        found = _NOT_IN_PICTURES.match(text)
        return found[0] if found and last.module == "VQA" else ""
    found = re.match(r"why\b(?! not| don)|wh(at|o)\b.* (wearing|holding|carrying)\W*$", text)
    if last.module in ("MOTION", "TIME"):
        found = found or _SEEN_AT_A_GLANCE.search(text)
    if last.module == "MOTION":
        found = found or _not_about_motion(str(last.arguments.get("measure", "direction")), text)
    if last.module in _MAKE_CLIPS or _compares_with_itself(last):
        found = found or re.match(r"(?:what|who|which)\b(?! about| if)", text)
    return found[0] if found else ""


def _not_about_motion(measure: str, text: str) -> re.Match[str] | None:
    opening = _OPEN_QUESTION.match(text)
    if measure in ("moving", "still"):  # Yes or no answers no open question.
        return opening or _MOVES_A_THING.search(text)
    asked = _ASKS_FOR.get(measure, _ASKS_FOR["direction"])
    return None if re.search(rf"\b(?:{asked})\b", text) else opening


def _compares_with_itself(step: Statement) -> bool:
    return step.module == "WHICH" and step.arguments.get("first") == step.arguments.get("second")
