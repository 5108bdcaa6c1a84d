"""A run's answers as rows, and as files in Bench2Drive-VL's layout."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from vurf_nb.graph.agenda import MODEL, Task
from vurf_nb.graph.answers import Answer
from vurf_nb.graph.fields import GraphError
from vurf_nb.graph.job import Job
from vurf_nb.graph.wording import as_asked
from vurf_nb.support.atomic import write_text
from vurf_nb.support.paths import expand

COLUMNS = (
    "frame", "time_s", "qid", "object", "question", "answer", "source", "ground_truth", "was",
    "seconds", "notes",
)  # fmt: skip


def row(answer: Answer) -> tuple[Any, ...]:
    where = answer.frame, answer.time_s, answer.qid, answer.object, answer.question
    what = answer.text, answer.source, answer.ground_truth, answer.was
    return *where, *what, round(answer.seconds, 3), " ".join(answer.notes)


def results_folder(job: Job, out: str | Path) -> Path:
    folder = expand(out) / job.footage.name
    if job.scenario and folder.resolve() == job.scenario.folder.resolve():
        raise GraphError(f"Results in {out} would replace the ground truth. Choose another folder.")
    return folder


def write_frame(
    job: Job, folder: Path, index: int, answered: Sequence[tuple[Task, Answer]], model: str
) -> None:
    frame = job.footage.frames[index]
    details = {"key_object_infos": {}, "extra_flags": {"time_s": frame.time_s}}
    document = {
        "scenario": job.footage.name,
        "frame_number": frame.number,
        **(job.scenario.details[frame.number] if job.scenario else details),
        "Cameras": {"CAM_FRONT": str(frame.file)} if frame.file else {},
        "QA": {"Category": [_entry(job, task, answer, model) for task, answer in answered]},
    }
    write_text(folder / f"{frame.number:05d}.json", json.dumps(document, indent=2))


def _entry(job: Job, task: Task, answer: Answer, model: str) -> dict[str, Any]:
    tags = [answer.object] if answer.object else []
    made_up = {"Q": task.question, "A": task.truth, "qid": task.qid, "object_tags": tags}
    by_model = answer.source == MODEL
    return {
        **(task.entry or made_up),
        "actual_Q": as_asked(task.question, job.config.question(task.qid))
        if by_model
        else task.question,
        "actual_gt": task.truth,
        "VLM_name": model if by_model else answer.source,
        "VLM_answer": answer.text,
        **_times("Q", answer.asked_at),
        **_times("A", answer.asked_at + answer.seconds),
        "answer_source": answer.source,
    }


def _times(prefix: str, timestamp: float) -> dict[str, Any]:
    readable = datetime.fromtimestamp(timestamp).isoformat(" ", "microseconds")
    return {f"{prefix}_timestamp": timestamp, f"{prefix}_time_readable": readable}
