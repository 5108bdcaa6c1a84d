"""Small words that change what is asked, such as "at once", and that a planner may pass over."""

import re
from collections.abc import Iterator

from vurf_nb.language.program import Program

# Words, the programs in which they matter, and the sign that such a program has kept them.
_QUALIFIERS = (
    (r"at once|at the same time|simultaneously", r"COUNT\(track=FOUND", r"mode=|OVERLAP"),
    (r"\b(diff?e?rent|distinct|unique)\b", r'mode="most"', r"$^"),
    (r"\b(not|without)\b|n't\b", r"VQA\(.*(WHICH|EVAL)\(", r"not\b|n't|without|\"no\""),
    (r"\b(second|third|fourth|fifth)\b", r"FIND\([^\n]*\b(second|third|fourth|fifth) ", r"PICK"),
    (
        r"^(when (is|are|do|did)|what|who|which|how)",
        r"ANSWER=EVAL\(.*([<>]|==| and | or )",
        r" if ",
    ),
    (r"^list|\b(every time|timestamps)\b", r'ANSWER=TIME\([^\n]*"start"', r"PICK"),
    (r"\b(sooner|earlier|shorter|slower|fewer|less)\b", r'WHICH\([^\n]*"most"', r"$^"),
    (r"\bmiddle (third|half)\b", r"TRIM\([^\n]*start=0\.", r"end="),
    (
        r"(fraction|percent\w*|proportion|share) of the (time|video|clip|first|last)",
        r"COUNT\(",
        r"$^",
    ),
    (
        r"^how many (?!.*\b(most|max|peak|once|same|simul|together|busiest|any|one |ever|concurr))"
        r"[^?]*",
        r'ANSWER=COUNT\(track=(?!EVENTS).*"most"',
        r"$^",
    ),
    (r"\bwithin \w+ \w+ of\b", r"ANSWER=EVAL", r"TRIM|\bT2\b"),
    (r"\bbefore the end\b", r"ANSWER=TIME", r"TRIM"),
    (
        r"\b(left|right) of the (?!frame|pic|screen|ima|shot|vid|scene|cent|mid|room)",
        r"INSIDE",
        r"$^",
    ),
    (
        r"\b(until|till|(after|before) (the|he|she|they)) \w+",
        r"EDITED=(BLUR|BGBLUR|GRAY|MUTE)\(video=VIDEO,",
        r"TRIM|GAPS",
    ),
    (r"\b(nobody|no one|never)\b", r"CLASSIFY\(.*WHICH\(", r"$^"),
    (r"\bthe same\b", r"VQA\(video=VIDEO1,[^\n]* the same ", r"$^"),
    (r"\bbetween\b", r'TIME\(of=(\w+),measure="end".*TIME\(of=\1,', r"$^"),
    (r"\bgaps?\b", r"ANSWER=(TIME|COUNT)\(", r"GAPS|BETWEEN|gap"),
    (
        r"\b(average|mean) number of (?!sec|min)(?!.*\b(per|an?|each) )\w+",
        r"COUNT\(.*TIME\(",
        r"$^",
    ),
    (r"^(how long|how much time)", r"ANSWER=TIME\(of=CROSSINGS,measure=.duration", r"$^"),
    (r"^(?!.*\b(pos|skel|key ?p|joint|body|stick|land|limb)).+", r"ANSWER=POSE\(", r"$^"),
    (r"\b(before|after|than)\b", r"\{(\w+)\} [<>-] \{\1\}", r"$^"),
    (r"and a half", r'TRIM\([^\n]*"', r"30|\.5|90|150"),
    (r"leave (the rest|everything else)", r"TRIM\(.*video=(CLIP|PART)", r"SPLICE|REMOVE"),
    (r"(?<!\ba )\bwhile\b", r"ANSWER=(EVAL|COUNT|TIME)\(", r"OVERLAP|TRIM|while"),
    (r"\b(towards?|away from) (the camera|us)\b", r'MOTION\([^\n]*"(moving|still)"', r"$^"),
    (r"\bstops? (at|before|behind)\b", r"CROSSING\(", r"still|stop"),
    (r"'s faces?\b|\bfaces\b", r"=BLUR\(", r"face|head"),
)


def dropped_qualifiers(program: Program, text: str) -> Iterator[str]:
    written = str(program)
    for said, applies, kept in _QUALIFIERS:
        found = re.search(said, text)
        if found and re.search(applies, written, re.S) and not re.search(kept, written, re.I):
            yield found[0]
