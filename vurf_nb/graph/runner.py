"""A run from start to end: the estimate, tracking, answers, files and events."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vurf_nb.graph.agenda import MODEL, Slot
from vurf_nb.graph.answers import Answer, Override
from vurf_nb.graph.engine import Engine
from vurf_nb.graph.estimate import estimate
from vurf_nb.graph.job import Job
from vurf_nb.graph.programs import with_tracked_objects
from vurf_nb.graph.record import GraphRun, GraphUpdated
from vurf_nb.models.chat import model_name
from vurf_nb.settings import activate
from vurf_nb.support.events import collect_notes, emit, progress


def new_run(job: Job, notes: Sequence[str]) -> GraphRun:
    engine = Engine(job)
    return GraphRun(job, estimate(engine), model_name(engine.model), _what_if, list(notes))


def complete(
    run: GraphRun, folder: Path | None = None, earlier: Mapping[Slot, Answer] | None = None
) -> None:
    """Fill in `run`. Whatever stops it, its answers so far stay in it and in the cache."""
    started = time.perf_counter()
    emit(GraphUpdated(run))
    try:
        with collect_notes() as notes:
            progress(str(run.estimate))
            tasks = with_tracked_objects(run.job.agenda, run.job.tasks, run.job.settings)
            run.job = replace(run.job, tasks=tasks)
            _answer_all(run, Engine(run.job, run.overrides, earlier), folder)
    except KeyboardInterrupt:
        run.error = f"Interrupted after {_so_far(run)}. Run it again to go on from there."
        raise
    except Exception as error:
        run.error = f"Stopped after {_so_far(run)}. {error}"
        raise
    finally:
        run.notes += [text for text in notes if text not in run.notes]
        run.seconds = time.perf_counter() - started
        emit(GraphUpdated(run, finished=True))


def _answer_all(run: GraphRun, engine: Engine, folder: Path | None) -> None:
    before = run.original.by_slot if run.original else {}
    if folder:
        run.save(folder.parent)  # The frames that have no question.
    with closing(engine.answers()) as answers:  # A notebook keeps the traceback of an interrupt.
        for task, answer in answers:
            old = before.get(task.slot, answer).text
            run.by_slot[task.slot] = replace(answer, was=None if old == answer.text else old)
            run.calls += answer.source == MODEL and not answer.cached
            if folder:
                run.save_frame(folder, task.index)
            emit(GraphUpdated(run, task.index))
            progress("Answering", len(run.by_slot), len(run.job.tasks))


def _what_if(run: GraphRun, overrides: Sequence[Override]) -> GraphRun:
    original = run.original or run
    with activate(run.job.settings):
        needed = replace(estimate(Engine(run.job, overrides, run.by_slot)), program_runs=0)
        needed = replace(needed, exact=not needed.calls)  # An unchanged answer ends the ripple.
        new = GraphRun(run.job, needed, run.model, _what_if, [*run.notes], (*overrides,), original)
        complete(new, earlier=run.by_slot)
    return new


def _so_far(run: GraphRun) -> str:
    return f"{len(run.by_slot):,} of {len(run.job.tasks):,} answers"
