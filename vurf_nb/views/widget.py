"""The base of every widget: assets, requests from the browser, progress and errors."""

import threading
import uuid
from collections.abc import Callable
from typing import Any, ClassVar

import anywidget
import traitlets

from vurf_nb.api.questions import default_session
from vurf_nb.errors import VurfError
from vurf_nb.support.events import Progress, collect_notes, listen
from vurf_nb.views.assets import script, styles
from vurf_nb.views.display import Static
from vurf_nb.views.progress import ProgressLine, progress_bar

Message = dict[str, Any]


class Widget(anywidget.AnyWidget):
    """In the browser, `act("save", {path})` calls `act_save(path=...)`, and `get("x")` `get_x()`.

    Actions change things, one after the other. A `get_` method only reads, and returns JSON data
    or bytes. A subclass names its `entry` script and `css` files, relative to this folder.
    """

    entry: ClassVar[str]
    css: ClassVar[tuple[str, ...]] = ()

    twin_id = traitlets.Unicode().tag(sync=True)
    progress = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._esm, self._css = script(self.entry), styles(*self.css)
        super().__init__(twin_id=uuid.uuid4().hex[:12], **traits)
        self.twin: Any = None
        self._line, self._stop = ProgressLine(), threading.Event()
        self._last_action: threading.Thread | None = None
        self.on_msg(self._receive)

    def update_twin(self, static: Static) -> None:
        """Keep what a saved notebook will show in step with the widget."""
        if self.twin:
            self.twin.update(static.bundle(self.twin_id), raw=True)

    def close(self) -> None:
        super().close()
        if layout := self._trait_values.get("layout"):  # A widget of its own, which would stay.
            layout.close()

    def _receive(self, _: Any, message: Message, buffers: list[bytes]) -> None:
        # The kernel's interrupt reaches cells only. On a thread, an action can hear "stop".
        if "stop" in message:
            self._stop.set()
        elif "get" in message:
            _started(self._get, message)
        else:
            self._last_action = _started(self._act, message, self._last_action)

    def _get(self, message: Message) -> None:
        try:
            with default_session().active(), collect_notes():
                value = getattr(self, f"get_{message['get']}")(**message["arguments"])
        except Exception as error:
            self.send({"id": message["id"], "error": _worded(error)})
            return
        if isinstance(value, bytes):
            self.send({"id": message["id"]}, [value])
        else:
            self.send({"id": message["id"], "value": value})

    def _act(self, message: Message, after: threading.Thread | None) -> None:
        if after:
            after.join()
        self.error = ""
        self._stop.clear()
        try:
            with default_session().active(), listen(self._hear):
                getattr(self, f"act_{message['act']}")(**message["arguments"])
        except (Exception, KeyboardInterrupt) as error:  # Raised here, it would be shown nowhere.
            self.error = _worded(error)
        self.progress = ""
        self.send({"id": message["id"], "error": self.error})

    def _hear(self, event: object) -> None:
        if self._stop.is_set():
            self._stop.clear()
            raise KeyboardInterrupt
        if isinstance(event, Progress) and self._line.due(event):
            self.progress = progress_bar(event)


def _started(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _worded(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Stopped."
    return str(error) if isinstance(error, VurfError) else f"{type(error).__name__}: {error}"
