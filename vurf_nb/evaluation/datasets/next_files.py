"""The JSON files that come with NExT-QA and NExT-GQA: video paths by id, and true intervals."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError
from vurf_nb.evaluation.datasets.questions import DatasetQuestion
from vurf_nb.support.text_files import read_text


def video_map_near(source: Path, videos: Path) -> Path | None:
    maps = (place / "map_vid_vidorID.json" for place in (source.parent, videos, videos.parent))
    return next((path for path in maps if path.is_file()), None)


def span_file_beside(source: Path) -> Path | None:
    """`gsub_val.json` goes with `val.csv`."""
    files = source.parent.glob("*gsub_*.json")
    return next((file for file in files if file.stem.replace("gsub_", "") == source.stem), None)


def read_video_map(path: str | Path) -> dict[str, Any]:
    return _read_object(path, "video map")


def with_spans(questions: Sequence[DatasetQuestion], path: str | Path) -> list[DatasetQuestion]:
    try:
        by_id = {
            f"{video}_{number}": tuple((max(0.0, min(a, b)), float(max(a, b))) for a, b in found)
            for video, entry in _read_object(path, "span file").items()
            for number, found in entry["location"].items()
        }
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DataFileError(f"{path} is not in the form of NExT-GQA's gsub files.") from error
    if not any(question.id in by_id for question in questions):
        raise DataFileError(f"{path} has spans for none of the questions.")
    return [replace(q, spans=by_id.get(q.id, q.spans)) for q in questions]


def _read_object(path: str | Path, what: str) -> dict[str, Any]:
    try:
        document = json.loads(read_text(path, what))
    except (ValueError, RecursionError) as error:
        raise DataFileError(f"The {what} {path} is not valid JSON: {error}.") from error
    if not isinstance(document, dict):
        raise DataFileError(f"The {what} {path} must be a JSON object, keyed by video id.")
    return document
