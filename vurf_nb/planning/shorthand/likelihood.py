"""How likely the trained planner finds its own program."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from vurf_nb.models.chat import Token

_LABEL_OR_WORD = re.compile(r"'[^';]*'|\w+")
_QUERY_OPENING = re.compile(r"\b(?:track|find|ground)( )(\w+)")


def likelihood(tokens: Sequence[Token], instruction: str, is_edit: bool) -> float:
    """The probability of its choices. It hesitates over copying a rare word, which is no choice.

    Nor is the word at which a question's phrase begins, as in "the tall man" or "man". In an edit
    that counts, since it may decide whom to hide.
    """
    text, said = "".join(token.text for token in tokens), re.findall(r"\w+", instruction.lower())
    copied = {
        place
        for found in _LABEL_OR_WORD.finditer(text)
        if found[0].startswith("'") or found[0].lower() in said
        for place in range(found.start() + 1, found.end())
    }
    if not is_edit:
        copied |= {at.start(1) for at in _QUERY_OPENING.finditer(text) if at[2].lower() in said}
    starts = accumulate((len(token.text) for token in tokens), initial=0)
    pairs = zip(tokens, starts, strict=False)
    return math.prod(token.probability for token, start in pairs if start not in copied)
