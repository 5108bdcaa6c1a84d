"""Bench2Drive-VL's files: a scenario's images, and its ground truth with a file for each frame."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vurf_nb.graph.fields import GraphError, Qid, find_qid, listed
from vurf_nb.graph.json_text import parse_json
from vurf_nb.graph.labels import Label, Labels
from vurf_nb.graph.questions import answer_text
from vurf_nb.support.events import progress
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text


@dataclass(frozen=True)
class ScenarioTruth:
    """`details` has, for every frame with a file, what its results must repeat."""

    folder: Path
    labels: Labels
    details: dict[int, dict[str, Any]]


def is_truth_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and expand(source).is_dir()


def read_truth_folder(source: Any, scenario: str, qids: Collection[Qid]) -> ScenarioTruth:
    """`source` is `<vqa>` or `<vqa>/<scenario>`."""
    given = expand(source)
    folder = given / scenario if (given / scenario).is_dir() else given
    files = {int(path.stem): path for path in folder.glob("*.json") if path.stem.isdecimal()}
    if not files:
        inside = sorted(path.name for path in given.iterdir() if path.is_dir())
        raise GraphError(
            f"{source} has no ground truth for {scenario}: no files such as {scenario}/00012.json."
            + (f" It has the folders {listed(inside)}." if inside else "")
        )
    truth = ScenarioTruth(folder, {}, {})
    for done, (number, path) in enumerate(sorted(files.items())):
        progress("Reading the ground truth", done, len(files))
        document = parse_json(read_text(path, "ground truth"), str(path))
        for entry in _entries(document, path):
            if (qid := find_qid(entry.get("qid"))) is not None and qid in qids:
                truth.labels.setdefault((number, qid), []).append(_label(entry, path))
        truth.details[number] = {
            k: document.get(k, {}) for k in ("key_object_infos", "extra_flags")
        }
    return truth


def _entries(document: Any, path: Path) -> Iterator[Mapping[str, Any]]:
    categories = document.get("QA") if isinstance(document, dict) else None
    for entries in categories.values() if isinstance(categories, dict) else [categories]:
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise GraphError(f'{path} needs "QA", with lists of {{"Q", "A", "qid"}} entries.')
        yield from entries


def _label(entry: Mapping[str, Any], path: Path) -> Label:
    question, answer, tags = entry.get("Q"), entry.get("A"), entry.get("object_tags")
    if not isinstance(question, str) or not question.strip():
        raise GraphError(f'{path}: an entry for qid {entry["qid"]} has no question in "Q".')
    name = answer_text(tags[0]) if isinstance(tags, list) and len(tags) == 1 else ""
    return Label(
        None if answer is None else answer_text(answer), name, answer_text(question), entry
    )
