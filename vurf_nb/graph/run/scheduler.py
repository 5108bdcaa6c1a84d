"""Running tasks in order, or several at a time as far as their dependencies allow."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_TASKS_AHEAD_PER_WORKER = 16
_SECONDS_BETWEEN_INTERRUPT_CHECKS = 0.25  # On Windows, a wait without a time-out ignores Ctrl+C.


def schedule(
    tasks: Iterable[T],
    ready: Callable[[T], bool],
    begin: Callable[[T], R | Callable[[], R]],
    workers: int,
) -> Iterator[tuple[T, R]]:
    """Each task with its result. A task depends only on earlier ones.

    `begin` runs on this thread, and gives the result or else the slow part as a function. `ready`
    is asked only after the caller has had every finished result.
    """
    if workers <= 1:
        for task in tasks:
            begun = begin(task)
            yield task, begun() if callable(begun) else begun
        return
    pool = ThreadPoolExecutor(workers, thread_name_prefix="vurf-graph")
    later, running = iter(tasks), dict[Future[R], T]()
    waiting: list[T] = []
    try:
        while True:
            waiting += islice(later, workers * _TASKS_AHEAD_PER_WORKER - len(waiting))
            free = (place for place, task in enumerate(waiting) if ready(task))
            if len(running) < workers and (place := next(free, None)) is not None:
                begun = begin(task := waiting.pop(place))
                if callable(begun):
                    running[pool.submit(copy_context().run, begun)] = task
                else:
                    yield task, begun
            elif running:
                done = wait(running, _SECONDS_BETWEEN_INTERRUPT_CHECKS, FIRST_COMPLETED).done
                for future in sorted(done, key=lambda each: each.exception() is not None):
                    yield running.pop(future), future.result()
            else:
                return
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
