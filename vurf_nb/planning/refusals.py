"""What the user is told when the trained planner says that it cannot."""

import re
import unicodedata

from vurf_nb.planning.shorthand.steps import ShortStep

NOT_ENGLISH = (
    "The default planner reads only English. Write the instruction in English, or set planner to a "
    "model that knows your language."
)
_FORMAT = re.compile(r"\b(gif|webm|mp4|csv|srt|vtt)\b")
_VAGUE = (
    "The instruction does not say what to do. Name the question or the edit, as in "
    '"How many people come in?" or "Remove the first 5 seconds".'
)


def explain(refusal: ShortStep, instruction: str) -> str:
    about = refusal.text
    if refusal.word == "cannot" and (suffix := _FORMAT.search(instruction.lower())):
        return (
            "An instruction cannot choose a file's format. Ask only for the clip or the result, "
            f"and write it with --save name.{suffix[1]}."
        )
    if refusal.word == "cannot":
        return (
            f"No module can {about}, so nothing was done. Leave that part out, or add a module "
            "for it with @vurf.module. If the instruction was misread, reword it."
        )
    if refusal.word == "unclear keep":
        return f'That can be read in two ways. Say "Keep only {about}" or "Remove {about}".'
    if refusal.word == "unclear show":
        return f'That can be read in two ways. Say "Zoom in on {about}" or "Blur {about}".'
    return NOT_ENGLISH if refusal.word == "foreign" else _VAGUE


def is_in_another_script(instruction: str) -> bool:
    latin = ["LATIN" in unicodedata.name(c, "") for c in instruction if c.isalpha()]
    return 2 * sum(latin) < len(latin)
