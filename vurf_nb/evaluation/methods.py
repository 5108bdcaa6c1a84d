"""The ways of answering that an evaluation compares, and the paper's experiments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.settings import Settings
from vurf_nb.support.wording import suggest

KINDS = ("program", "direct", "blind")


@dataclass(frozen=True)
class Method:
    """`Method("direct", name="4 frames", settings={"vqa_frames": 4})`.

    `kind` is "program" (plan, then run), "direct" (one VQA step) or "blind" (no video).
    `refine` refines each question's program; `example_rounds` refines the example set beforehand.
    `strict` counts an invalid program as wrong, where `ask` would fall back on plain VQA.
    `true_intervals` puts the labelled span in place of GROUND's, or trims direct's clip to it.
    """

    kind: str
    _: KW_ONLY
    name: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)  # It may hold a key.
    refine: bool = False
    example_rounds: int = 0
    strict: bool = False
    true_intervals: bool = False
    transcripts: bool = True

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise VurfError(f"There is no method {self.kind!r}. {suggest(str(self.kind), KINDS)}")
        object.__setattr__(self, "name", self.name or self.kind)

    @property
    def recipe(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("name", "settings")}


MethodChoice = str | Method | Sequence[str | Method]


def chosen_methods(choice: MethodChoice, events: bool) -> list[Method]:
    """`events`: the set is of phrases to find, where one VQA step has nothing to give."""
    if choice == "all":
        choice = [kind for kind in KINDS if not (events and kind == "direct")]
    if isinstance(choice, str):
        choice = [name.strip().lower() for name in choice.split(",")]
    listed = choice if isinstance(choice, Sequence) else [choice]
    methods = [item if isinstance(item, Method) else Method(item) for item in listed]
    names = [method.name for method in methods]
    if not names or len(set(names)) < len(names):
        raise VurfError(f"Give at least one method, each with a name of its own, not {names}.")
    if events and any(method.kind == "direct" for method in methods):
        raise VurfError("Events are found by program (GROUND) or blind (whole clip), not direct.")
    return methods


def experiment_methods(name: str, settings: Settings) -> list[Method]:
    if name not in EXPERIMENTS:
        raise VurfError(f"There is no experiment {name!r}. {suggest(str(name), EXPERIMENTS)}")
    return EXPERIMENTS[name](settings)


def _ablation(settings: Settings) -> list[Method]:
    """The grammar is off, as in the paper: with it there is no invalid program to correct."""
    on = "checker" if settings.correction == "off" else settings.correction
    arms = {
        "both": (on, settings.refine_rounds),
        "correction only": (on, 0),
        "refinement only": ("off", settings.refine_rounds),
        "neither": ("off", 0),
    }
    return [
        Method(
            "program",
            name=name,
            settings={"correction": correction, "grammar": False},
            example_rounds=rounds,
            strict=True,
        )
        for name, (correction, rounds) in arms.items()
    ]


def _intervals(_: Settings) -> list[Method]:
    return [
        Method("program", name="predicted interval"),
        Method("program", name="true interval", true_intervals=True),
        Method("direct", name="direct on true interval", true_intervals=True),
    ]


def _transcripts(_: Settings) -> list[Method]:
    return [
        Method("program", name="with transcript"),
        Method("program", name="without transcript", transcripts=False),
    ]


def _rounds(settings: Settings) -> list[Method]:
    return [
        Method("program", name=f"round {rounds}", example_rounds=rounds, strict=True)
        for rounds in range(settings.refine_rounds + 1)
    ]


EXPERIMENTS: dict[str, Callable[[Settings], list[Method]]] = {
    "ablation": _ablation,
    "intervals": _intervals,
    "transcripts": _transcripts,
    "rounds": _rounds,
}
