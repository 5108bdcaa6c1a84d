"""The base of every widget: assets, actions sent from the browser, progress and errors."""

import logging
import uuid
from typing import Any, ClassVar

import anywidget
import traitlets

from vurf_nb.errors import VurfError
from vurf_nb.support.events import Progress, listen
from vurf_nb.views.assets import script, styles
from vurf_nb.views.display import Static
from vurf_nb.views.progress import ProgressLine, progress_bar


class Widget(anywidget.AnyWidget):
    """`act("save", {path})` in the browser calls `self.act_save(path=...)`.

    A subclass names its `entry` script and its `css` files, relative to this folder.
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
        self._line = ProgressLine()
        self.on_msg(self._receive)

    def update_twin(self, static: Static) -> None:
        """Keep what a saved notebook will show in step with the widget."""
        if self.twin:
            self.twin.update(static.bundle(self.twin_id), raw=True)

    def close(self) -> None:
        super().close()
        if layout := self._trait_values.get("layout"):  # A widget of its own, which would stay.
            layout.close()

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[bytes]) -> None:
        self.error = ""
        try:
            with listen(self._hear):
                getattr(self, f"act_{message['action']}")(**message["arguments"])
        except KeyboardInterrupt:
            self.error = "Stopped."
        except VurfError as error:
            self.error = str(error)
        except Exception as error:  # Raised in a callback, it would be shown nowhere.
            logging.getLogger(__name__).debug("A widget's action failed.", exc_info=True)
            self.error = f"{type(error).__name__}: {error}"
        finally:
            self.progress = ""
            self.send({"done": message["id"]})

    def _hear(self, event: object) -> None:
        if isinstance(event, Progress) and self._line.due(event):
            self.progress = progress_bar(event)
