"""Progress as text on standard error, for terminals, logs and plain Python in a notebook."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vurf_nb.support.events import Progress, listen

_REDRAW_S = 0.2
_LOG_EVERY_S = 30.0
_ESTIMATE_AFTER_S = 1.0


@dataclass(frozen=True)
class BatchProgress:
    """How far a whole batch is. Its steps meanwhile emit `Progress` of their own."""

    progress: Progress


class TimeLeft:
    """An estimate from the pace since the first task ended, as that one also loaded the models."""

    def __init__(self, tasks: int) -> None:
        self._left, self._timed, self._since = tasks, -1, 0.0

    def after_one_more(self) -> str:
        """Such as ", about 4 min left"; empty while there is little to go by."""
        self._left, self._timed = self._left - 1, self._timed + 1
        self._since = self._since if self._timed else time.monotonic()
        elapsed_s = time.monotonic() - self._since
        if not self._left or elapsed_s < _ESTIMATE_AFTER_S:
            return ""
        left_s = elapsed_s / self._timed * self._left
        if left_s < 90:
            return f", about {max(1, round(left_s))} s left"
        amount = f"{left_s / 60:.0f} min" if left_s < 5400 else f"{left_s / 3600:.1f} h"
        return f", about {amount} left"


class _Line:
    def __init__(self) -> None:
        self.redraws = sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")
        self.overall, self.width, self.shown_at = "", 0, time.monotonic()

    def hear(self, event: object) -> None:
        if isinstance(event, BatchProgress):
            self.overall = event.progress.label
            self._show(self.overall, urgent=self.redraws and not self.width)
        elif isinstance(event, Progress):
            share = f" {event.done / event.total:.0%}" if event.total else ""
            text = " | ".join(filter(None, [self.overall, event.label + share]))
            self._show(text, urgent=self.redraws and not event.total)

    def erase(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)

    def _show(self, text: str, urgent: bool) -> None:
        pause_s = _REDRAW_S if self.redraws else _LOG_EVERY_S
        if not urgent and time.monotonic() - self.shown_at < pause_s:
            return
        self.shown_at = time.monotonic()
        if self.redraws:
            text = text[: shutil.get_terminal_size((120, 24)).columns - 1]
            print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width = len(text)
        else:
            print(text, file=sys.stderr, flush=True)


@contextmanager
def console_progress() -> Iterator[None]:
    line = _Line()
    try:
        with listen(line.hear):
            yield
    finally:
        line.erase()
