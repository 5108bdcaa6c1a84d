"""Spreading tasks over a Dask cluster, a video to a worker.

A video's tasks are sent one by one to the worker that has its frames cached. So each result
comes back as it is made, and a lost worker costs only the task that it was on.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.evaluation.results import Result
from vurf_nb.evaluation.scoring import Outcome, Task, perform
from vurf_nb.runtime.definition import Module
from vurf_nb.runtime.fingerprint import fingerprint
from vurf_nb.runtime.registry import module, modules
from vurf_nb.runtime.run_file import encode_run
from vurf_nb.support.codec import decode
from vurf_nb.support.events import progress
from vurf_nb.support.extras import require

_POLL_S = 0.5
_one_at_a_time = threading.Lock()  # A process has one copy of each model, which uses all its cores.


@dataclass
class _Lane:
    """One video's remaining tasks. The first is running as `future`."""

    tasks: deque[Task]
    worker: str | None
    future: Any = None


def spread(by_video: Iterable[Sequence[Task]], client: Any) -> Generator[Outcome, None, None]:
    distributed = require("distributed", "cluster")
    if not isinstance(client, distributed.Client):
        raise VurfError(f"client must be a Dask Client, not {type(client).__name__}.")
    waiting, own = deque(by_video), [m for m in modules().values() if not m.built_in]
    lanes: list[_Lane] = []
    try:
        while waiting or lanes:
            _open_lanes(lanes, waiting, set(client.nthreads()))
            for lane in lanes:
                lane.future = lane.future or _submit(client, lane, own)
            with suppress(TimeoutError):
                distributed.wait([lane.future for lane in lanes], _POLL_S, "FIRST_COMPLETED")
            for lane in lanes:
                if lane.future.done() and (outcome := _collect(lane, distributed)):
                    yield outcome
            lanes = [lane for lane in lanes if lane.tasks]
    finally:
        if client.status == "running":
            client.cancel([lane.future for lane in lanes if lane.future])


def _open_lanes(lanes: list[_Lane], waiting: deque[Sequence[Task]], workers: set[str]) -> None:
    if not workers:
        progress("Waiting for a Dask worker")
    idle = sorted(workers - {lane.worker for lane in lanes})
    # With no worker, one task is still sent: that is what makes an adaptive cluster start one.
    while waiting and len(lanes) < max(1, len(workers)):
        lanes.append(_Lane(deque(waiting.popleft()), idle.pop() if idle else None))


def _submit(client: Any, lane: _Lane, own: list[Module]) -> Any:
    place = {"workers": [lane.worker], "allow_other_workers": True} if lane.worker else {}
    return client.submit(_perform_on_worker, lane.tasks[0], own, pure=False, **place)


def _collect(lane: _Lane, distributed: Any) -> Outcome | None:
    """None if the result was lost with its worker just now; Dask then computes it again."""
    try:
        lane.worker, result, run = lane.future.result(timeout=60)
    except TimeoutError:
        return None
    except distributed.KilledWorker:
        cause = "Each worker that took this question died. They may need more memory."
        result, run = lane.tasks[0].result(status="model_error", error=cause), None
    lane.tasks.popleft()
    lane.future = None
    return result, decode(run)


def _perform_on_worker(task: Task, own: list[Module]) -> tuple[str, Result, Any]:
    from distributed import get_worker

    with _one_at_a_time:
        for defined in own:
            _register(defined)
        result, run = perform(task)
    return get_worker().address, result, run and encode_run(run)


def _register(defined: Module) -> None:
    """A module from the user's notebook is unknown to a worker."""
    signature, known = defined.signature, modules().get(defined.signature.name)
    if known and fingerprint(replace(known, revision=defined.revision)) == fingerprint(defined):
        return
    module(
        name=signature.name,
        aliases=signature.aliases,
        examples=defined.examples,
        rule=signature.rule,
        cache=defined.cache,
    )(defined.function)
