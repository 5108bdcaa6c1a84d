"""A set of taught concepts, and its file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

import vurf_nb
from vurf_nb.errors import DataFileError, SettingsError
from vurf_nb.language.words import spoken_words, stem
from vurf_nb.media.video import Video
from vurf_nb.models.chat import model_name
from vurf_nb.models.roles import role
from vurf_nb.modules.concepts.classifier import Classifier, ConceptExample, best_classifier
from vurf_nb.modules.concepts.features import Extractor, kinds_for
from vurf_nb.settings import Settings
from vurf_nb.support import codec
from vurf_nb.support.events import note, progress
from vurf_nb.support.outputs import write_output
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

FORMAT, FORMAT_VERSION = "vurf_nb.concepts", 1

Marked = tuple[str | None, bool, Video]
"""A concept, whether the clip shows it, and the clip."""

_ROWS_AN_EXAMPLE, _CLIPS_FOR_THE_SUBJECT = 16, 8


@role("concepts", "vurf_nb.modules.concepts.taught:load")
@codec.storable
@dataclass(frozen=True, eq=False, repr=False)
class Concepts:
    """What `vurf.teach` gives.

    The examples' features are of this `subject`, and their embeddings are this `grounder`'s.
    """

    examples: tuple[ConceptExample, ...] = ()
    subject: str = ""
    grounder: str = ""
    _classifiers: dict[str, Classifier] = field(default_factory=dict, init=False)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(e.concept for e in self.examples if e.concept and e.is_right))

    @property
    def name(self) -> str:
        return ", ".join(self.names)

    @cached_property
    def identity(self) -> str:
        return codec.digest(self)

    def named_in(self, query: str) -> tuple[str, bool]:
        """The longest name in the query, in any inflection, and whether the query ends with it."""
        said = _stems(query)
        name = max((n for n in self.names if _stems(n) in said), key=len, default="")
        return name, said.endswith(_stems(name))

    def name_for(self, query: str) -> str:
        """The concept that marks on this query's events add to."""
        name, is_all = self.named_in(query)
        return name if name and is_all else query.strip()

    def classifier(self, name: str) -> Classifier:
        if name not in self._classifiers:
            self._classifiers[name] = best_classifier(name, self.examples)
        return self._classifiers[name]

    def check_grounder(self, extractor: Extractor) -> None:
        if self.examples and self.grounder != (now := model_name(extractor.grounder)):
            raise SettingsError(
                f"These concepts were taught with the grounder {self.grounder}, not {now}. "
                "Set that one, or teach them again."
            )

    def plus(self, marked: Sequence[Marked], extractor: Extractor) -> "Concepts":
        """With these examples too. One replaces an earlier one of that concept and clip."""
        self.check_grounder(extractor)
        clips = [clip for name, is_right, clip in marked if name and is_right]
        subject = self.subject or extractor.subject_in(_spread(clips, _CLIPS_FOR_THE_SUBJECT))
        examples = {(one.concept, one.key): one for one in self.examples}
        for done, (name, is_right, clip) in enumerate(marked):
            progress("Reading the examples", done, len(marked))
            tables = {k: next(extractor.features(clip, subject, k)) for k in kinds_for(subject)}
            if len(extractor.subjects(clip, subject)) > 1:
                note(f"Where an example has more than one {subject}, the most prominent is meant.")
            features = {
                kind: np.array(_spread(table, _ROWS_AN_EXAMPLE), np.float16)
                for kind, table in tables.items()
            }
            examples[name, clip.key] = ConceptExample(name, is_right, clip.key, features)
        grounder = model_name(extractor.grounder)
        return replace(self, examples=(*examples.values(),), subject=subject, grounder=grounder)

    def save(self, path: str | Path) -> None:
        """As JSON, which holds features and no pictures. It replaces only a file of concepts."""
        if expand(path).is_file():
            _read(path)
        header = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": vurf_nb.__version__}
        write_output(path, json.dumps(header | {"concepts": codec.encode(self)}), (".json",), ())

    def __repr__(self) -> str:
        lines = []
        for name in self.names:
            learnt = self.classifier(name)
            lines.append(
                f"{name}: by {' and '.join(learnt.kinds)} of the {self.subject}; right on "
                f"{learnt.held_out.sum()} of {len(learnt.labels)} held-out examples"
            )
        return "\n".join(lines) or "No concepts."


def load(path: str, _: Settings | None = None) -> Concepts:
    return _read(path) if path else Concepts()


def _read(path: str | Path) -> Concepts:
    try:
        document = json.loads(read_text(path, "file of concepts"))
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, dict) and document.get("format") == FORMAT:
        if (version := document.get("version")) != FORMAT_VERSION:
            raise DataFileError(f"{path} is in a newer format, version {version}. Upgrade vurf_nb.")
        if isinstance(concepts := codec.decode(document.get("concepts")), Concepts):
            return concepts
    raise DataFileError(f"{path} is not a file of concepts, or is damaged. Name another.")


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, spoken_words(text)))} "


def _spread(items: Sequence | np.ndarray, most: int) -> list:
    return [items[at] for at in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]
