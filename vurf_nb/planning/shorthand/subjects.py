"""Ties a posture to the one who is named. The planner's bare `pose` reads everyone's."""

import re

from vurf_nb.modules.posture.subjects import named_subjects

_BARE_POSE = re.compile(r"(^|[^;]*; )pose; when (\w+)")
_GIVES_TRACKS = ("track", "pick", "inside")


def with_subjects(shorthand: str, instruction: str) -> str:
    """So "Does the woman fall?" is not answered by the man's fall."""
    if re.search(r"@\d", shorthand):
        return shorthand  # A further step would renumber those referred to.

    def narrowed(found: re.Match[str]) -> str:
        people = {one.phrase for one in named_subjects(instruction, found[2]) if one.is_told_apart}
        if len(people) != 1 or found[1].strip().startswith(_GIVES_TRACKS):
            return found[0]
        return f"{found[1]}track {people.pop()}; pose; when {found[2]}"

    return _BARE_POSE.sub(narrowed, shorthand)
