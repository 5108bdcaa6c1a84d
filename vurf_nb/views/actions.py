"""Running a widget's actions in turn, off the kernel's thread, so that Stop can abandon them."""

import threading
from collections.abc import Callable
from contextvars import ContextVar

from vurf_nb.errors import VurfError
from vurf_nb.support.events import listen
from vurf_nb.support.redaction import redacted

STOPPED = "Stopped."

_running: ContextVar["Action | None"] = ContextVar("action", default=None)


class Action:
    """Starts `work` once `after` has ended. `reply` is called once, with the error or with "".

    A thread cannot be interrupted while it waits for a server or a model. So `stop` replies at
    once, and the work ends unheard at its next event or `commit`.
    """

    def __init__(
        self, work: Callable[[], object], reply: Callable[[str], None], after: "Action | None"
    ) -> None:
        self._reply, self._after = reply, after
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._stopped = self._committed = False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def stop(self) -> None:
        """Those that come before it are stopped too."""
        with self._lock:
            self._stopped, abandoned = True, not self._committed
        if after := self._after:
            after.stop()
        if abandoned:
            self._end(STOPPED)

    def _run(self, work: Callable[[], object]) -> None:
        if self._after:
            self._after._ended.wait()
        self._after = None
        _running.set(self)
        try:
            self._check()
            with listen(self._check):
                work()
        except (Exception, KeyboardInterrupt) as error:  # Raised here, it would be shown nowhere.
            self._end(message_of(error))
        else:
            self._end("")

    def _check(self, _: object = None) -> None:
        if self._stopped:
            raise KeyboardInterrupt

    def _end(self, error: str) -> None:
        with self._lock:
            if not self._ended.is_set():
                self._reply(error)
                self._ended.set()


def commit() -> None:
    """Call this between an action's long work and its changes. It raises if Stop came first."""
    if action := _running.get():
        with action._lock:
            action._check()
            action._committed = True


def message_of(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return STOPPED
    kind = "" if isinstance(error, VurfError) else f"{type(error).__name__}: "
    return redacted(f"{kind}{error}")
