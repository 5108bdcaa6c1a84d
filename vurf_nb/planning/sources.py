"""What the planner works from, and the cache of what it wrote."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from vurf_nb.language.signature import describe
from vurf_nb.models.chat import ChatModel
from vurf_nb.models.roles import identity_of
from vurf_nb.planning.examples import DEFAULT_SET, Example, load_examples
from vurf_nb.planning.library import Library, library_of, module_examples
from vurf_nb.planning.shots import Shot
from vurf_nb.runtime.fingerprint import package_stamp
from vurf_nb.runtime.registry import modules, signatures
from vurf_nb.settings import Settings
from vurf_nb.support.codec import digest
from vurf_nb.support.store import MISSING

T = TypeVar("T")

_SETTINGS = ("shots", "grammar", "correction", "correction_rounds", "refine_rounds", "plan_tokens")


@dataclass(frozen=True)
class Sources:
    model: ChatModel
    settings: Settings
    examples: Sequence[Example]

    @classmethod
    def of(cls, model: ChatModel, settings: Settings, one_video: bool) -> "Sources":
        """A set with no example for one video, or none for several, borrows the default ones."""
        examples = load_examples(settings.examples)
        if not any((example.videos == 1) == one_video for example in examples):
            examples += [e for e in load_examples(DEFAULT_SET) if (e.videos == 1) == one_video]
        return cls(model, settings, examples)

    @cached_property
    def library(self) -> Library:
        return library_of(self._all_examples, signatures())

    @cached_property
    def forms(self) -> tuple[Shot, ...]:
        """Shots that show valid calls. The default set's stand in for modules that this omits."""
        default = library_of(load_examples(DEFAULT_SET), signatures())
        return (*self.library.shots, *default.shots)

    def remembered(self, compute: Callable[[], T], *about: object) -> tuple[T, bool]:
        """What `compute` gives, and whether it came from the cache, which loads no model."""
        key = digest(self._key, about)
        if (value := self.settings.store.get("plans", key)) is not MISSING:
            return value, True
        self.settings.store.put("plans", key, value := compute())
        return value, False

    @cached_property
    def _all_examples(self) -> list[Example]:
        return [*module_examples(modules()), *self.examples]

    @cached_property
    def _key(self) -> str:
        return digest(
            package_stamp(),
            _planning_stamp(),
            identity_of(self.model),
            [getattr(self.settings, name) for name in _SETTINGS],
            [[example.instruction, example.program] for example in self._all_examples],
            [_described(name) for name in sorted(signatures())],
        )


def _described(name: str) -> str:
    signature = signatures()[name]
    bounds = [parameter.bounds for parameter in signature.parameters]
    return f"{describe(signature)}|{signature.summary}|{signature.aliases}|{bounds}"


@cache
def _planning_stamp() -> str:
    code = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(code)).hexdigest()
