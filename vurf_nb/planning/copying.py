"""Lark terminals for texts that are made of the instruction's own words."""

from vurf_nb.planning.anchors import Way
from vurf_nb.planning.calls import quoted
from vurf_nb.planning.phrases import Phrase

MOST_WORDS_COPIED = 120


def text_pattern(ways: list[Way]) -> str:
    """A text in quotes, written in any of these ways."""

    def part(piece: str | tuple[int, ...]) -> str:
        if isinstance(piece, str):
            return _inside_quotes(piece)
        return f"({' | '.join(f'FROM{place}' for place in piece)})"

    options = " | ".join(" ".join(map(part, way)) for way in ways)
    return f'"\\"" ({options}) "\\""'


def word_terminals(instruction: Phrase) -> str:
    """FROM3 is any run of the instruction's words that starts with the fourth, as it is written."""
    words, text, rules = instruction.words, instruction.text, []
    for index, (word, following) in enumerate(zip(words, [*words[1:], None], strict=True)):
        rules.append(f"FROM{index}: {_inside_quotes(text[word.start : word.end])}")
        if following:
            rules[-1] += f" ({_inside_quotes(text[word.end : following.start])} FROM{index + 1})?"
    return "\n".join(rules)


def _inside_quotes(text: str) -> str:
    """Escaped twice: as a program writes it, and as Lark does."""
    return quoted(quoted(text)[1:-1])
