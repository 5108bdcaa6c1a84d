"""The views' JavaScript and CSS, each as the one text that a notebook needs."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "frontend"
_IMPORT = re.compile(r'^import\s[^;]*?from\s+"(\.[^"]+)";\n', re.M)


@cache
def script(entry: str) -> str:
    """The module `entry` after all that it imports, so top-level names must not clash."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            add((path.parent / imported).resolve())
        sources.setdefault(path, _IMPORT.sub("", text))

    add(_FOLDER / entry)
    return "\n".join(sources.values())


@cache
def styles(*files: str) -> str:
    """The theme, then `files`, without comments: every saved output holds a copy."""
    text = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("theme.css", *files))
    return re.sub(r"\s+", " ", re.sub(r"/\*.*?\*/", "", text, flags=re.S))
