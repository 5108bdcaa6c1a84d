"""The `%%vurf` cell that gives a run again, with the user's changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run
from vurf_nb.support.options import lettered
from vurf_nb.views.run.notation import write_value


def _user_namespace() -> dict[str, Any]:
    from IPython import get_ipython

    return getattr(get_ipython(), "user_ns", {})


@dataclass(frozen=True)
class Origin:
    """The words of the cell that made a run. All are empty for a run made in Python."""

    videos: Sequence[str] = ()
    transcript: str | None = None
    out: str | None = None
    namespace: dict[str, Any] = field(default_factory=_user_namespace, repr=False)

    def follow(self, old: Run, new: Run) -> None:
        """Keep the `--out` variable current, unless the user has since put it to other use."""
        if self.out and self.namespace.get(self.out) is old:
            self.namespace[self.out] = new


def reproducing_cell(run: Run, origin: Origin) -> str:
    words = list(origin.videos) or [_video_word(video, origin) for video in run.videos]
    if run.inputs.transcript is not None:
        words += ["--transcript", origin.transcript or _variable(run.inputs.transcript, origin)]
    if origin.out:
        words += ["--out", origin.out]
    used = {step.name: step.value for step in run.steps if step.overridden}
    for name, given in run.overrides.items():
        value = write_value(used.get(name, given))
        words += ["--set", f"{name}={value or '$' + _variable(given, origin)}"]
    question = [f"# {line}" for line in (run.instruction or "").splitlines()]
    options = [lettered([" ".join(option.split()) for option in run.options])] * bool(run.options)
    line = " ".join(["%%vurf", *map(_quoted, words)])
    return "\n".join([line, *question, str(run.program), *options])


def _video_word(video: Video, origin: Origin) -> str:
    if video.name.startswith("sample:") and video == video.original:
        return video.name
    if len(video.files) == 1 and video.files[0].is_file() and video == Video(video.files[0]):
        return str(video.files[0])
    return _variable(video, origin)


def _variable(value: Any, origin: Origin) -> str:
    for name, held in list(origin.namespace.items()):
        same = held is value or (isinstance(held, Video) and held == value)
        if same and not name.startswith("_"):
            return name
    kind = type(value).__name__
    raise VurfError(f"A cell cannot spell this run's {kind}. Put it in a variable, and copy again.")


def _quoted(word: str) -> str:
    if re.fullmatch(r"""[^\s"'#]+""", word):
        return word
    return f'"{word}"' if "'" in word else f"'{word}'"
