"""A player's static HTML: a poster over a timeline. player.js adds the video and controls."""

import math
from collections.abc import Iterable

from vurf_nb.media.video import Video
from vurf_nb.views.markup import Html, join, tag
from vurf_nb.views.run.layout import Footage, StepView
from vurf_nb.views.run.phrases import clock
from vurf_nb.views.run.sections.budget import Budget
from vurf_nb.views.run.sections.pictures import Pictures

_TICK_STEPS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MAX_TICKS = 7


def player(
    footage: Footage, steps: list[StepView], time_s: float, pictures: Pictures, budget: Budget
) -> Html:
    """`steps` are those on this footage. The last clip that they edited shows beside it."""
    video = footage.video
    edit = next((view.edit for view in reversed(steps) if view.edit), None)
    stages = [_stage(video, time_s, pictures, "Before" if edit else None)]
    if edit:
        stages.append(_stage(edit, time_s, pictures, "After"))
    about = f" {video.name} · {clock(video.duration)} · {video.size[0]}×{video.size[1]}"
    return tag(
        "div.vurf-player",
        tag("div.vurf-caption", tag("b", footage.title), tag("span.vurf-muted", about)),
        tag("div.vurf-stages", stages),
        tag("div.vurf-timeline", budget.take(join(map(_lanes, steps))), _axis(video)),
        style=f"--t0:{video.start_s:.3f};--t1:{video.end_s:.3f}",
        role="group",
        aria_label=f"Player of {video.name}",
    )


def _stage(video: Video, time_s: float, pictures: Pictures, label: str | None) -> Html:
    style = f"--aspect:{video.size[0] / video.size[1]:.4f}"
    frame = tag("div.vurf-frame", pictures.poster(video, time_s), style=style)
    return tag("div.vurf-stage", frame, data_label=label, data_clip=video.key)


def _lanes(view: StepView) -> Iterable[Html]:
    for lane in (lane for shown in view.on_timeline for lane in shown.lanes):
        yield tag(
            f"div.vurf-lane.{lane.kind}",
            tag("div.vurf-marks", lane.marks),
            data_lane=view.index,
            data_label=lane.label or view.step.name,
        )


def _axis(video: Video) -> Html:
    fitting = (step for step in _TICK_STEPS_S if video.duration / step <= _MAX_TICKS)
    step_s = next(fitting, video.duration / _MAX_TICKS)
    # A label hangs to the right of its tick, so the last has to leave room.
    last = math.floor((video.end_s - video.duration * 0.08) / step_s)
    times = [count * step_s for count in range(math.ceil(video.start_s / step_s), last + 1)]
    labels = [f"{t:g} s" if video.end_s < 60 else f"{t // 60:.0f}:{t % 60:02.3g}" for t in times]
    ticks = (
        tag("div.vurf-mark", style=f"--a:{time_s:.3f};--b:{time_s:.3f}", data_label=label)
        for time_s, label in zip(times, labels, strict=True)
    )
    return tag("div.vurf-lane.is-axis", tag("div.vurf-marks", ticks))
