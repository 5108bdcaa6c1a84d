"""Checking that a report's CSV and plot replace no file that the report was made from."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from vurf_nb.errors import DataFileError, VurfError
from vurf_nb.evaluation.datasets.questions import TEXT_COLUMNS
from vurf_nb.evaluation.results_file import ResultsFile
from vurf_nb.runtime.run_file import read_run
from vurf_nb.support.outputs import PathLike, checked_output
from vurf_nb.support.paths import expand
from vurf_nb.support.tables import read_rows

PLOT_SUFFIXES = (".png", ".pdf", ".svg")


def check_exports(
    file: ResultsFile, csv: PathLike | None, plot: PathLike | None, inputs: Collection[Path] = ()
) -> None:
    """`inputs` are files that are about to be read, and that `file` has not recorded yet."""
    if csv is not None:
        target = checked_output(csv, (".csv",), protected_files(file, inputs))
        if _is_question_set(target):
            raise DataFileError(
                f"{csv} holds questions, not exported results. Choose another name."
            )
    if plot is not None:
        target = checked_output(plot, PLOT_SUFFIXES, protected_files(file, inputs))
        if target.suffix.lower() == ".png" and target.parent in {*file.inputs, *inputs}:
            raise DataFileError(f"{plot} would become a frame of a video. Choose another folder.")


def protected_files(file: ResultsFile, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Lazily, since they are only looked at when the output exists."""
    yield file.path
    for path in {*file.inputs, *inputs}:
        yield from path.iterdir() if path.is_dir() else [path]  # A folder of frames.
    if not file.inputs:  # Release 0.1.0 recorded none.
        for setup in file.setups.values():
            yield expand(setup.get("settings", {}).get("examples", ""))
        for result in {r.videos: r for r in file.results.values() if r.program}.values():
            with suppress(VurfError):
                yield from read_run(file.run_path(result.key)).input_files


def _is_question_set(path: Path) -> bool:
    """By its content, since the set may have been moved, and release 0.1.0 recorded no path."""
    try:
        columns = {name for row in read_rows(path, TEXT_COLUMNS)[:1] for name in row.cells}
    except VurfError:
        return False
    return bool(columns) and not {"method", "status", "expected"} <= columns
