"""Whether a free-text reply gives the expected answer to a question that has no options."""

import re

from vurf_nb.support.options import words

_DOUBT = re.compile(
    r"\bno (idea|clue|way)\b|\b(un(sure|clear|certain|known|able)|impossible to|hard to)\b"
    r"|(n['’]t|\bnot|\bcannot) (be |really )?(know|tell|say|sure|certain|determine|answer)"
)
_CLAUSE_END = re.compile(r"[,;:!?\n–—]|\.(?!\d)|\s-\s|\bbut\b")
_LIST_SEPARATOR = re.compile(r"[,;/\n]|\band\b|\.(?!\d)")
_NEGATIONS = {"no", "not", "t", "never", "cannot", "neither", "nor", "without"}
_BOUNDS = {"than", "least", "most", "over", "under"}
_SUBJECTS = {"i", "he", "she", "it", "we", "they", "there", "this", "that"}
_POLAR = {"yes", "no"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def gives_answer(reply: str, expected: str) -> bool:
    """The reply must state the expected words, and not deny them, doubt them or offer others."""
    reply, expected = reply.casefold().replace("*", ""), expected.casefold()
    said, wanted = _words(reply), _words(expected)
    if not wanted:  # Such as the letter A, which is also an article.
        return reply.strip(" .") == expected.strip(" .")
    if said == wanted:
        return True
    extra = set(said) - set(wanted)
    if "or" in extra or (_DOUBT.search(reply) and not _DOUBT.search(expected)):
        return False
    clauses = [found for clause in _CLAUSE_END.split(reply) if (found := _words(clause))]
    if len(wanted) == 1 and wanted[0] in _POLAR:
        return {_yes_or_no(clause) for clause in clauses} - {None} == set(wanted)
    if any(map(_NUMBER.fullmatch, wanted)) and any(map(_NUMBER.fullmatch, extra)):
        return False
    if _LIST_SEPARATOR.search(expected.rstrip(".")):
        return _states(said, wanted)
    return any(_states(clause, wanted) for clause in clauses) and not _is_list(reply, wanted)


def _words(text: str) -> list[str]:
    return words(re.sub(r"(?<=\d)\.0+\b", "", text))


def _yes_or_no(clause: list[str]) -> str | None:
    """A "no" answers the question in "No, ..." and "No he does not", but not in "No one knows"."""
    if clause[0] == "yes" or (clause[0] == "no" and _SUBJECTS.issuperset(clause[1:2])):
        return clause[0]
    return clause[-1] if clause[-1] in _POLAR and clause[-2:-1] in (["is"], ["say"]) else None


def _states(clause: list[str], wanted: list[str]) -> bool:
    for start in range(len(clause)):
        if clause[start : start + len(wanted)] == wanted:
            before, after = clause[:start], clause[start + len(wanted) :]
            bounded = _NUMBER.fullmatch(wanted[0]) and _BOUNDS & set(before[-1:])
            if not (bounded or _NEGATIONS & set(before) or {"not", "t"} & set(after[1:3])):
                return True
    return False


def _is_list(reply: str, wanted: list[str]) -> bool:
    """A reply such as "red, green and blue" holds the right colour, whatever that is."""
    items = [found for item in _LIST_SEPARATOR.split(reply) if (found := _words(item))]
    short = [item for item in items if len(item) <= len(wanted) and item[0] not in _POLAR]
    return any(item != wanted for item in short) and (wanted in short or len(short) > 1)
