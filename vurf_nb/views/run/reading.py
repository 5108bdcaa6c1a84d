"""A run as the view reads it: its footage, what each step shows, and what the answer rests on."""

from dataclasses import dataclass, replace
from functools import cached_property

import vurf_nb.views.run.kinds  # noqa: F401 - registers the depictions
from vurf_nb.media.video import Video
from vurf_nb.runtime.inputs import video_names
from vurf_nb.runtime.interpreter import answering_index
from vurf_nb.runtime.record import Run, Step
from vurf_nb.views.run.depiction import Depiction, Span, depict, spread
from vurf_nb.views.run.lineage import parents

_MAX_GROUNDS = 4


@dataclass(frozen=True)
class Footage:
    """What one player shows: a source without edits, over the range that the run uses."""

    title: str
    video: Video


@dataclass(frozen=True)
class StepView:
    """`own` depicts the step's value and then its evidence; `given`, its arguments."""

    index: int
    step: Step
    own: list[Depiction]
    given: list[Depiction]
    footage: Footage

    @property
    def summary(self) -> str:
        return self.own[0].summary

    @property
    def placed(self) -> list[Depiction]:
        """Those that belong on this step's player. RESULT adds nothing to the step it names."""
        return [] if self.step.module == "RESULT" else self._on_footage(self.own)

    @property
    def layered(self) -> list[Depiction]:
        return [shown for shown in (*self._on_footage(self.given), *self.placed) if shown.overlay]

    @property
    def pictured(self) -> Depiction | None:
        return next((shown for shown in self.placed if shown.shots_s), None)

    @property
    def span_s(self) -> Span | None:
        shown = [self.pictured, *self._on_footage([*self.own, *self.given])]
        ends = next((part.span_s for part in shown if part and part.span_s), None)
        video = self.footage.video  # Subtitles, or a user's interval, may outlast it.
        return ends and (max(ends[0], video.start_s), min(ends[1], video.end_s))

    @property
    def edit(self) -> Video | None:
        """The edited clip that the step made, or else looked at."""
        clips = (shown.video for shown in self._on_footage(self.own))
        return next((clip for clip in clips if clip and clip.edited), None)

    def _on_footage(self, depictions: list[Depiction]) -> list[Depiction]:
        return [s for s in depictions if s.source in (None, self.footage.video.source.key)]


class Reading:
    def __init__(self, run: Run, max_steps: int) -> None:
        self.run, self._steps = run, run.steps[:max_steps]

    @cached_property
    def footage(self) -> dict[str, Footage]:
        """By source: those of the inputs, then any that steps made by joining clips."""
        named = list(zip(video_names(len(self.run.videos)), self.run.videos, strict=True))
        named += [(step.name, step.value) for step in self._steps if isinstance(step.value, Video)]
        found = {}
        for name, video in named:
            if (key := video.source.key) not in found:
                same = [other for _, other in named if other.source.key == key]
                ends = min(v.start_s for v in same), max(v.end_s for v in same)
                found[key] = Footage(name, video.original.window(*ends))
        return found

    @cached_property
    def steps(self) -> list[StepView]:
        views: list[StepView] = []
        for index, step in enumerate(self._steps):
            own = [depicted(value) for value in (step.value, *step.evidence)]
            given = [depicted(value) for value in step.arguments.values()]
            own += _moment(step, own, given)
            sources = [shown.source for shown in own + given if shown.source in self.footage]
            earlier = [views[parent].footage for parent in parents(self.run.program, index)]
            choices = [
                *(self.footage[str(key)] for key in sources),
                *earlier,
                *self.footage.values(),
            ]
            views.append(StepView(index, step, own, given, choices[0]))
        return views

    @cached_property
    def answering(self) -> StepView | None:
        index = answering_index(self.run.program)
        return self.steps[index] if not self.run.error and index < len(self.steps) else None

    @cached_property
    def grounds(self) -> list[StepView]:
        """The steps nearest to the answer that looked at the video."""
        found, seen = [], set()
        waiting = [self.answering.index] if self.answering else []
        while waiting:
            if (index := waiting.pop()) in seen:
                continue
            seen.add(index)
            view = self.steps[index]
            parents_look = any(self.steps[at].pictured for at in parents(self.run.program, index))
            if view.pictured or (any(s.span_s for s in view.placed) and not parents_look):
                found.append(view)
            elif not view.step.overridden:
                waiting += parents(self.run.program, index)
        return sorted(found, key=lambda view: view.index)[:_MAX_GROUNDS]

    def lenders(self, index: int) -> list[int]:
        """The steps whose overlays show for this one. A mere computation borrows its parents'."""
        view = self.steps[index]
        if view.layered or view.span_s:
            return [index]
        earlier = parents(self.run.program, index)
        return [parent for parent in earlier if self.steps[parent].layered] or [index]

    @property
    def focus(self) -> StepView | None:
        """The step to select first: the one that failed, or else the one that answered."""
        return self.answering or (self.steps[-1] if self.steps else None)


def depicted(value: object) -> Depiction:
    try:
        return depict(value)
    except Exception as error:  # A user's module may give anything; the run must still show.
        return Depiction(f"A {type(value).__name__} that cannot be shown: {error}")


def _moment(step: Step, own: list[Depiction], given: list[Depiction]) -> list[Depiction]:
    """For a value such as "falling": the step's input, pictured while that lasts."""
    spans = [shown.moments[own[0].summary] for shown in own if own[0].summary in shown.moments]
    pictured = [shown for shown in given if shown.shots_s]
    if not spans or not pictured:
        return []
    shown, caption = pictured[0], f"The longest spell of {step.value}"
    where = Depiction(source=shown.source, video=shown.video, shapes=shown.shapes)
    return [replace(where, span_s=spans[0], shots_s=spread(*spans[0]), caption=caption)]
