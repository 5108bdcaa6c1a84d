"""Saving a run in the form that a file's name asks for."""

from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.media.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run
from vurf_nb.support.paths import expand
from vurf_nb.views.run import page
from vurf_nb.views.run.reading import Reading

_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov")


def check_name(path: str) -> None:
    if Path(path).suffix.lower() not in (*_VIDEO_SUFFIXES, *page.SUFFIXES, ".json"):
        raise DataFileError(
            f"Cannot tell what to save as {path}. End the name in .mp4 for the clip, "
            ".json for the run or .html for a page."
        )


def save_as(run: Run, path: str) -> None:
    check_name(path)
    if Path(path).suffix.lower() in _VIDEO_SUFFIXES:
        save_clip(run, _result_clip(run), path)
    elif Path(path).suffix.lower() in page.SUFFIXES:
        page.write(run, path)
    else:
        run.save(path)


def save_clip(run: Run, clip: Video, path: str) -> None:
    target = expand(path)
    sources = [file for video in run.videos for file in video.files if file.exists()]
    if target.exists() and any(map(target.samefile, sources)):
        raise DataFileError(f"{path} is one of this run's videos. Choose another name.")
    clip.save(target)


def _result_clip(run: Run) -> Video:
    if isinstance(run.answer, Video):
        return run.answer
    answering = Reading(run, len(run.steps)).answering
    if answering and isinstance(run.answer, Interval) and run.answer.found:
        return answering.footage.video.window(run.answer.start_s, run.answer.end_s)
    raise DataFileError(
        "The result is no clip, so no video was saved. Save the run as .json or .html, "
        'or a step\'s clip with run["NAME"].save(path).'
    )
