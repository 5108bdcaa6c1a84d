"""The files that go with a question set: videos, transcripts, and NExT's id map and spans."""

import json
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError
from vurf_nb.evaluation.questions import Question
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

VIDEO_MAP = "map_vid_vidorID.json"

_VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".m4v", ".mpg", ".ts", ".flv", ".gif")
_TRANSCRIPT_SUFFIXES = (".vtt", ".srt", ".txt")


@dataclass(frozen=True)
class Case:
    """A question with its files. `missing` says which of them were not found."""

    question: Question
    videos: tuple[str, ...] = ()
    transcript: str | None = None
    missing: str = ""


class Folder:
    """Finds a file by its path, or else by its name or stem anywhere beneath, in any case."""

    def __init__(self, root: Path, suffixes: Collection[str], deep: bool = True) -> None:
        if not root.is_dir():
            raise DataFileError(f"There is no folder {root}.")
        self.root, self._suffixes, self._deep = root.resolve(), suffixes, deep

    def find(self, name: str) -> Path | None:
        path = self.root / expand(name.replace("\\", "/"))
        for candidate in (path, *(Path(f"{path}{suffix}") for suffix in self._suffixes)):
            if os.path.isfile(candidate):  # noqa: PTH113 - Path's raises for a very long name
                return candidate
        found = self._by_name.get(path.name.casefold(), [])
        if len({file.parent for file in found}) > 1:
            raise DataFileError(f"{name} may be {found[0]} or {found[-1]}. Give its path.")
        return found[0] if found else path if os.path.isdir(path) else None  # noqa: PTH112

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for file in sorted(self.root.glob("**/*" if self._deep else "*")):
            if file.suffix.lower() in self._suffixes:
                files.setdefault(file.name.casefold(), []).append(file)
                files.setdefault(file.stem.casefold(), []).append(file)
        return files


def with_spans(questions: list[Question], source: Path, spans: str | Path | None) -> list[Question]:
    """Add NExT-GQA's true intervals, from `spans` or from the `gsub_` file beside the set."""
    beside = (
        f for f in source.parent.glob("*gsub_*.json") if f.stem.replace("gsub_", "") == source.stem
    )
    path = spans or next(beside, None)
    if path is None:
        return questions
    try:
        by_id = {
            f"{video}_{number}": tuple((max(0.0, min(a, b)), float(max(a, b))) for a, b in found)
            for video, entry in _read_object(path, "span file").items()
            for number, found in entry["location"].items()
        }
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DataFileError(f"{path} is not in the form of NExT-GQA's gsub files.") from error
    if not any(question.id in by_id for question in questions):
        raise DataFileError(f"{path} has spans for none of the questions in {source}.")
    return [replace(q, spans=by_id.get(q.id, q.spans)) for q in questions]


def find_files(
    questions: Sequence[Question],
    source: Path,
    videos: str | Path | None,
    transcripts: str | Path | None,
    video_map: str | Path | None,
) -> list[Case]:
    """What is not given is looked for where the datasets keep it."""
    folder = _video_folder(source, videos)
    maps = (place / VIDEO_MAP for place in (source.parent, folder.root, folder.root.parent))
    video_map = video_map or next((path for path in maps if path.is_file()), None)
    paths = _read_object(video_map, "video map") if video_map else {}
    if transcripts is None and folder.root.name == "video":
        transcripts = next(folder.root.parent.glob("transcript"), None)  # Social-IQ's layout.
    spoken = Folder(expand(transcripts), _TRANSCRIPT_SUFFIXES) if transcripts else None
    named = spoken or Folder(source.parent, _TRANSCRIPT_SUFFIXES, deep=False)

    def case(question: Question) -> Case:
        found = [_video(name, paths, folder) for name in question.videos]
        absent = [name for name, path in zip(question.videos, found, strict=True) if not path]
        if absent or not found:
            return Case(question, missing=f"No video {', '.join(absent) or 'is named'}.")
        if question.transcript:
            transcript = named.find(question.transcript)
            if transcript is None:
                return Case(question, missing=f"No transcript {question.transcript[:80]}.")
        else:
            transcript = spoken.find(Path(found[0]).stem) if spoken and len(found) == 1 else None
        return Case(question, tuple(found), str(transcript) if transcript else None)

    cases = [case(question) for question in questions]
    if all(case.missing for case in cases):
        raise DataFileError(
            f"All {len(cases)} questions have a missing file in {folder.root}. {cases[0].missing} "
            "Give the folder that holds the videos, or use the method blind without one."
        )
    return cases


def _video_folder(source: Path, videos: str | Path | None) -> Folder:
    if videos is not None:
        return Folder(expand(videos), _VIDEO_SUFFIXES)
    if (source.parent / "videos").is_dir():
        return Folder(source.parent / "videos", _VIDEO_SUFFIXES)
    return Folder(source.parent, _VIDEO_SUFFIXES, deep=False)  # It may be a whole home folder.


def _video(name: str, paths: dict[str, Any], folder: Folder) -> str:
    if re.match("sample:|https?://", name):
        return name
    return str(folder.find(str(paths.get(name, name))) or "")


def _read_object(path: str | Path, what: str) -> dict[str, Any]:
    try:
        document = json.loads(read_text(path, what))
    except (ValueError, RecursionError) as error:
        raise DataFileError(f"The {what} {path} is not valid JSON: {error}.") from error
    if not isinstance(document, dict):
        raise DataFileError(f"The {what} {path} must be a JSON object, keyed by video id.")
    return document
