"""Program text with syntax colours. The text need not be a valid program."""

import re
from collections.abc import Iterator

from vurf_nb.views.markup import Html, join, tag

_TOKEN = re.compile(
    r"""(?<!\\)(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
    r"|(?P<comment>\#.*)"
    r"|(?P<target>^[ \t]*\w+(?=\s*=\s*\w+\s*\())"
    r"|(?P<module>\b\w+(?=\s*\())"
    r"|(?P<argument>\b\w+\s*=)"
    r"|(?P<number>\b\d[\d.]*)"
    r"|(?P<comma>,)",
    re.M,
)


def program_block(program: object) -> Html:
    return tag("pre.vurf-code", highlighted(str(program)))


def highlighted(text: str) -> Html:
    return join(_pieces(text))


def _pieces(text: str) -> Iterator[str]:
    position = 0
    for token in _TOKEN.finditer(text):
        yield text[position : token.start()]
        # Programs have few spaces, so a narrow window needs other places to wrap.
        yield Html(",<wbr>") if token[0] == "," else tag(f"span.is-{token.lastgroup}", token[0])
        position = token.end()
    yield text[position:]
