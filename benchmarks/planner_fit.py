"""Whether a program fits a question, judged by rule from the question's wording alone.

These rules serve the planner benchmark. The planner never sees them.
"""

import re

from vurf_nb.language.program import Program, Statement

_PART = re.compile(
    r"\b(?:at|in|near|around|towards?|during|by|from|after|before) (?:the )?(?:very )?"
    r"(start|beginning|middle|end|ending)\b(?: part)?(?: of (?:the |this )?(?:video|clip))?"
    r"(?! of| part)|\bat (first)\b"
)
_PART_NAMES = {"beginning": "start", "first": "start", "ending": "end"}
_RELATION = re.compile(r"\b(after|before|while|whilst|when|whenever|as|during|until|once)\b")
_CUTS = {
    "after": "TRIM_AFTER",
    "once": "TRIM_AFTER",
    "before": "TRIM_BEFORE",
    "until": "TRIM_BEFORE",
}
_PRONOUNS = {"he", "she", "it", "they"}
_SMALL_WORDS = _PRONOUNS | {"the", "a", "an", "is", "was", "were", "are", "s", "of", "in", "on"}
_ENOUGH = 2 / 3


def misfit(question: str, program: Program) -> str | None:
    """What is wrong with the program for this question, or None if it fits."""
    text = " ".join(re.findall(r"[\w/]+", question.lower()))
    parts = {_PART_NAMES.get(a or b, a or b) for a, b in _PART.findall(text)}
    main, *pieces = _RELATION.split(_PART.sub("", text))
    clauses = list(zip(pieces[::2], pieces[1::2], strict=True))
    steps = program.statements
    return (
        _wrong_part(parts, steps)
        or _wrong_cut(clauses, steps)
        or _wrong_ending(text, steps)
        or _wrong_event(main, clauses, steps)
        or _wrong_question(main, steps)
    )


def _wrong_part(stated: set[str], steps: tuple[Statement, ...]) -> str | None:
    trims = [s.arguments for s in steps if s.module == "TRIM" and "interval" not in s.arguments]
    if not trims:
        return "part ignored" if stated else None
    if not stated:
        return "part invented"
    start, end = trims[0].get("start", 0), trims[0].get("end", 1)
    if isinstance(start, str) or isinstance(end, str):
        second = {(0, "1s"): "start", ("-1s", 1): "end"}.get((start, end))
        return None if second in stated else "wrong part"
    kept = {"start": start == 0 and end <= 0.5, "end": start >= 0.5 and end == 1}
    kept["middle"] = start <= 0.5 <= end and end - start <= 0.5
    return None if any(kept[part] for part in stated) else "wrong part"


def _wrong_cut(clauses: list[tuple[str, str]], steps: tuple[Statement, ...]) -> str | None:
    words = {word for word, _ in clauses}
    needed = {_CUTS[word] for word in words & {"after", "before"}}
    cuts = {step.module for step in steps if "interval" in step.arguments}
    if needed and not (cuts & needed and any(step.module == "GROUND" for step in steps)):
        return "after or before ignored"
    return "cut invented" if cuts - {_CUTS.get(word, "TRIM") for word in words} else None


def _wrong_ending(text: str, steps: tuple[Statement, ...]) -> str | None:
    if re.search(r"\bhow many (?!times)", text):
        wanted = "COUNT"
    else:
        wanted = "PREDICT" if re.search(r"\b(will|would)\b.*\bnext\b", text) else "VQA"
    return None if steps[-1].module == wanted else f"does not end in {wanted}"


def _wrong_event(
    main: str, clauses: list[tuple[str, str]], steps: tuple[Statement, ...]
) -> str | None:
    cuts = {step.module for step in steps if "interval" in step.arguments}
    for step in (step for step in steps if step.module == "GROUND"):
        query = _content(step.arguments["query"])
        named = [i for i, (word, _) in enumerate(clauses) if _CUTS.get(word, "TRIM") in cuts]
        if not any(_names_event(query, main, clauses[i:]) for i in named):
            return "wrong event"
    return None


def _names_event(query: set[str], main: str, clauses: list[tuple[str, str]]) -> bool:
    clause = clauses[0][1]
    first = "".join(clause.split()[:1])
    allowed = _content(" ".join(map(" ".join, clauses))) - {clauses[0][0]}
    if first in _PRONOUNS or first.endswith("ing"):  # Its subject stands in the main clause.
        allowed |= _content(main) - {"what", "why", "how", "which", "do", "does", "did"}
    return query <= allowed and _covers(query, _content(clause))


def _wrong_question(main: str, steps: tuple[Statement, ...]) -> str | None:
    asked = steps[-1].arguments.get("question") or steps[-1].arguments.get("query")
    if asked:
        return None if _covers(_content(asked), _content(main)) else "question changed"
    tracked = _content(" ".join(s.arguments["query"] for s in steps if s.module == "TRACK"))
    following = re.findall(r"how many (.*)", main)[:1]
    counted = _content(" ".join("".join(following).split()[:3]))
    return None if tracked & counted and tracked <= _content(main) else "wrong object"


def _content(text: str) -> set[str]:
    return set(re.findall(r"[\w/]+", text.lower())) - _SMALL_WORDS


def _covers(found: set[str], wanted: set[str]) -> bool:
    return len(found & wanted) >= _ENOUGH * len(wanted)
