"""The widgets of a run and of a video.

Nothing large is a trait: traits are stored in notebooks, and what the browser asks for is not.
"""

from dataclasses import asdict
from typing import Any

import traitlets

from vurf_nb.language import checker
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run, RunUpdated
from vurf_nb.runtime.registry import signatures
from vurf_nb.support.events import Progress
from vurf_nb.support.paths import expand
from vurf_nb.views.run import mending, page, saving, scene
from vurf_nb.views.run.cell import Origin, reproducing_cell
from vurf_nb.views.run.phrases import next_work
from vurf_nb.views.widget import Widget


class _SceneWidget(Widget):
    entry, css = "run/widget.js", page.LIVE_CSS

    revision = traitlets.Int().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self._clips: dict[str, Video] = {}

    def get_clip(self, key: str) -> bytes:
        return page.playable(self._clips[key])

    def get_exists(self, path: str) -> bool:
        return expand(path).exists()

    def _offer(self, shown: scene.Scene) -> dict[str, Any]:
        self._clips = shown.clips
        return shown.data


class VideoWidget(_SceneWidget):
    def __init__(self, video: Video) -> None:
        super().__init__()
        self.video = video

    def get_scene(self) -> dict[str, Any]:
        return self._offer(scene.video_scene(self.video))


class RunWidget(_SceneWidget):
    """`run` is the latest: each change makes a new one."""

    def __init__(self, run: Run, origin: Origin) -> None:
        super().__init__()
        self.run, self._origin = run, origin

    def get_scene(self) -> dict[str, Any]:
        run = self.run
        mend = {
            "program": str(run.program),
            "controls": mending.controls(run),
            "clip_steps": [at for at, s in enumerate(run.steps) if isinstance(s.value, Video)],
        }
        return self._offer(scene.run_scene(run)) | {"mend": mend}

    def get_diagnostics(self, program: str) -> list[dict[str, Any]]:
        return list(map(asdict, checker.check(program, signatures(), self.run.inputs.types())))

    def get_cell(self) -> str:
        return reproducing_cell(self.run, self._origin)

    def act_edit(self, program: str) -> None:
        self._become(mending.with_program(self.run, program))

    def act_set(self, name: str, text: str) -> None:
        self._become(mending.with_value(self.run, name, text))

    def act_unset(self, name: str) -> None:
        self._become(mending.without_override(self.run, name))

    def act_save(self, path: str, step: int | None = None) -> None:
        if step is None:
            saving.save_as(self.run, path)
        else:
            saving.save_clip(self.run, self.run.steps[step].value, path)

    def _become(self, run: Run) -> None:
        self._origin.follow(self.run, run)
        self.run = run
        self.update_twin(scene.static_run(run))
        self.revision += 1

    def _hear(self, event: object) -> None:
        if isinstance(event, RunUpdated) and not event.finished:
            event = Progress(next_work(event.run))
        super()._hear(event)
