"""Writes the pages that come from the code. A test fails when they are stale."""

from dataclasses import fields
from pathlib import Path

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.language.signature import describe
from vurf_nb.models.roles import ROLES
from vurf_nb.runtime.registry import modules
from vurf_nb.settings import Settings

DOCS = Path(__file__).resolve().parents[1] / "docs"
MARK = "<!-- Written by scripts/generate_docs.py. Change the code, then run it. -->"

SETTINGS_LEAD = """\
A setting is taken from the first of these that gives it:

| Source | Example |
|---|---|
| Arguments | `vurf.Session(vqa_frames=4)`, or `vurf.configure(...)` for the default session |
| `%config` | `%config Vurf.vqa_frames = 4` |
| The environment | `VURF_VQA_FRAMES=4` |
| A TOML file or [profile](models.md#profiles), named by `VURF_CONFIG` or `config` | \
`vqa_frames = 4` |

A change takes effect at the next call. A settings file has flat keys, and may state `version = 1`.
"""


def modules_page() -> str:
    sections = ["# Modules", MARK, "How to call them is in [the language](language.md)."]
    for name, module in sorted(modules().items()):
        if not module.built_in:
            continue
        facts = {
            "Also spelt": module.signature.aliases,
            "Models": [ROLES[protocol].setting for protocol in module.models.values()],
            "Settings": list(module.settings.values()),
        }
        listed = [f"{kind}: `{'`, `'.join(names)}`." for kind, names in facts.items() if names]
        sections += [f"## {name}", f"```text\n{describe(module.signature)}\n```"]
        sections += [module.signature.doc, " ".join(listed)]
    return "\n\n".join(filter(None, sections)) + "\n"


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
