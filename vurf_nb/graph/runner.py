"""Carrying out a run or a what-if: track objects, answer, write results, report progress."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vurf_nb.graph.record import GraphRun, GraphUpdated
from vurf_nb.graph.results.folder import ResultsFolder
from vurf_nb.graph.run.agenda import MODEL, Slot
from vurf_nb.graph.run.answers import Answer, Override
from vurf_nb.graph.run.engine import Engine
from vurf_nb.graph.run.estimate import estimate
from vurf_nb.graph.run.programs import with_tracked_objects
from vurf_nb.graph.run.setup import RunSetup
from vurf_nb.models.chat import model_name
from vurf_nb.settings import activate
from vurf_nb.support.events import collect_notes, emit, progress
from vurf_nb.support.redaction import redacted


def new_run(setup: RunSetup, notes: Sequence[str]) -> GraphRun:
    engine = Engine(setup)
    name = model_name(engine.model)
    if Path(name).is_absolute():  # Results are shared, and a user's folders are private.
        name = Path(name).name
    return GraphRun(setup, estimate(engine), name, _what_if, list(notes))


def complete(
    run: GraphRun, folder: ResultsFolder | None = None, earlier: Mapping[Slot, Answer] | None = None
) -> None:
    """Fill in `run`. Whatever stops it, its answers so far stay in it and in the cache."""
    started = time.perf_counter()
    emit(GraphUpdated(run))
    try:
        with collect_notes() as notes:
            progress(str(run.estimate))
            tasks = with_tracked_objects(run.setup.agenda, run.setup.tasks, run.setup.settings)
            run.setup = replace(run.setup, tasks=tasks)
            _answer_all(run, Engine(run.setup, run.overrides, earlier), folder)
    except KeyboardInterrupt:
        run.error = f"Interrupted after {_so_far(run)}. Run it again to go on from there."
        raise
    except Exception as error:
        run.error = f"Stopped after {_so_far(run)}. {redacted(str(error))}"
        raise
    finally:
        run.notes += [text for text in notes if text not in run.notes]
        run.seconds = time.perf_counter() - started
        emit(GraphUpdated(run, finished=True))


def _answer_all(run: GraphRun, engine: Engine, folder: ResultsFolder | None) -> None:
    before = run.original.by_slot if run.original else {}
    if folder:
        for index in range(len(run.frames)):  # Writes the frames that have no question.
            folder.write_frame(run.setup, index, run.by_slot)
    with closing(engine.answers()) as answers:  # A notebook keeps the traceback of an interrupt.
        for task, answer in answers:
            old = before.get(task.slot, answer).text
            run.by_slot[task.slot] = replace(answer, was=None if old == answer.text else old)
            run.calls += answer.source == MODEL and not answer.cached
            if folder:
                folder.write_frame(run.setup, task.index, run.by_slot)
            emit(GraphUpdated(run, task.index))
            progress("Answering", len(run.by_slot), len(run.setup.tasks))


def _what_if(run: GraphRun, overrides: Sequence[Override]) -> GraphRun:
    original = run.original or run
    with activate(run.setup.settings):
        needed = replace(estimate(Engine(run.setup, overrides, run.by_slot)), program_runs=0)
        needed = replace(needed, exact=not needed.calls)  # If one answer stays, later ones may.
        new = GraphRun(
            run.setup, needed, run.model, _what_if, [*run.notes], (*overrides,), original
        )
        complete(new, earlier=run.by_slot)
    return new


def _so_far(run: GraphRun) -> str:
    return f"{len(run.by_slot):,} of {len(run.setup.tasks):,} answers"
