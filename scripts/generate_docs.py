"""Writes the pages that come from the code. A test fails when they are stale."""

from dataclasses import fields
from pathlib import Path

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.language.signature import describe
from vurf_nb.runtime.registry import modules
from vurf_nb.settings import Settings

DOCS = Path(__file__).resolve().parents[1] / "docs"
MARK = "<!-- Written by scripts/generate_docs.py. Change the code, then run it. -->"

MODULES_LEAD = """\
These are the steps of [a program](language.md). For the meaning of each argument, and the finer
points, run `%vurf_modules TRIM`, or `vurf modules TRIM` in a shell.\
"""

FAMILIES = {
    "Questions and logic": ("answering", "logic", "gathering"),
    "Time": ("time",),
    "Things and people": ("tracking", "posture", "space"),
    "Tables and curves": ("tables",),
    "Speech and text": ("speech", "reading"),
    "Editing and hiding": ("editing", "hiding"),
}
"""The page's headings, each with its parts of `vurf_nb.modules`."""

SETTINGS_LEAD = """\
A setting is taken from the first of these that gives it:

1. Arguments: `vurf.Session(vqa_frames=4)`, or `vurf.configure(...)` for the default session.
2. `%config Vurf.vqa_frames = 4`, which `None` takes back.
3. The environment: `VURF_VQA_FRAMES=4`.
4. A TOML file with flat keys, named by `config` or `VURF_CONFIG`. Or name a profile in `configs/`:
   `local` (the defaults), `gpu` (larger models), `openai`, `ollama` or `binder`.
"""


def modules_page() -> str:
    heading_of = {part: heading for heading, parts in FAMILIES.items() for part in parts}
    entries: dict[str, list[str]] = {heading: [] for heading in FAMILIES}
    for _, module in sorted(modules().items()):
        if module.built_in:
            signature, part = module.signature, module.function.__module__.split(".")[2]
            aliases = "".join(f" Also spelt `{alias}`." for alias in signature.aliases)
            entries[heading_of[part]].append(
                f"`{describe(signature)}`<br>\n{signature.summary}{aliases}"
            )
    sections = [f"## {heading}\n\n" + "\n\n".join(texts) for heading, texts in entries.items()]
    return "\n\n".join(["# Modules", MARK, MODULES_LEAD, *sections]) + "\n"


def settings_page() -> str:
    rows = ["| Setting | Default | Meaning |", "|---|---|---|"]
    for field in fields(Settings):
        default = f"`{field.default}`" if field.default != "" else ""
        choices = "`, `".join(field.metadata.get("choices", ()))
        meaning = field.metadata["help"] + (f" One of `{choices}`." if choices else "")
        rows.append(f"| `{field.name}` | {default} | {meaning} |")
    return "\n".join(["# Settings\n", f"{MARK}\n", SETTINGS_LEAD, *rows, ""])


PAGES = {"modules.md": modules_page, "settings.md": settings_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")
