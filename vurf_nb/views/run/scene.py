"""The whole view of a run or a video: its markup, and the data that viewer.js adds to it."""

from dataclasses import dataclass, field
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.media.preview import preview
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run
from vurf_nb.support.events import collect_notes
from vurf_nb.views.display import Static
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run import phrases
from vurf_nb.views.run.answer import answer_section, answer_text
from vurf_nb.views.run.budget import Budget
from vurf_nb.views.run.cards import listing, step_cards
from vurf_nb.views.run.pictures import Pictures, data_uri
from vurf_nb.views.run.planning import CSS, attempts_fold
from vurf_nb.views.run.players import player
from vurf_nb.views.run.reading import Footage, Reading, StepView

_INLINE_CLIP_BYTES, _INLINE_CLIP_SIDE, _LONGEST_INLINE_CLIP_S = 80_000, 320, 20


@dataclass(frozen=True)
class Scene:
    """`clips` are the videos, by key, that `data` may ask to play."""

    data: dict[str, Any]
    clips: dict[str, Video] = field(repr=False)


def static_run(run: Run, alone: bool = False) -> Static:
    """`alone`: no widget will show, so a short clip that is the answer plays here."""
    budget = Budget.for_notebook()
    clip = budget.take(_inline_clip(run.answer)) if alone else Html()
    return Static(_run_markup(Reading(run, budget.max_steps), budget, clip), _as_text(run), CSS)


def run_scene(run: Run) -> Scene:
    budget = Budget.for_screen()
    reading = Reading(run, budget.max_steps)
    all_footage = list(reading.footage.values())
    data = {
        "html": _run_markup(reading, budget),
        "players": [_player_data(f, _opening_s(f, reading)) for f in all_footage],
        "steps": [_step_data(view, reading) for view in reading.steps],
        "focus": reading.focus and reading.focus.index,
    }
    edits = [view.edit for view in reading.steps if view.edit]
    return _scene(data, [*(footage.video for footage in all_footage), *edits])


def steps_so_far(run: Run) -> Html:
    budget = Budget.for_notebook()
    cards = step_cards(Reading(run, budget.max_steps), Pictures(budget), budget)
    return tag("div.vurf-stack.is-wide", listing(run.program, budget), cards)


def static_video(video: Video) -> Static:
    return Static(_video_markup(video), repr(video), CSS)


def video_scene(video: Video) -> Scene:
    players = [_player_data(Footage("", video), video.start_s)]
    return _scene({"html": _video_markup(video), "players": players, "steps": []}, [video])


def _scene(data: dict[str, Any], videos: list[Video]) -> Scene:
    clips = {
        v.key: {
            "start_s": v.start_s,
            "end_s": v.end_s,
            "size": v.size,
            "has_sound": v.source.audio_channels > 0,
        }
        for v in videos
    }
    return Scene(data | {"clips": clips}, {video.key: video for video in videos})


def _run_markup(reading: Reading, budget: Budget, clip: str = "") -> Html:
    run, pictures = reading.run, Pictures(budget)
    # Built in order of importance, since the budget may run out.
    answer, program = answer_section(reading, pictures), listing(run.program, budget)
    players = [
        player(
            f,
            [v for v in reading.steps if v.footage is f],
            _opening_s(f, reading),
            pictures,
            budget,
        )
        for f in reading.footage.values()
    ]
    cards, attempts = step_cards(reading, pictures, budget), attempts_fold(run.plan, budget)
    is_wide = len(players) > 1 or any(view.edit for view in reading.steps)
    return tag(
        "div.vurf-stack.vurf-run",
        answer,
        clip,
        phrases.note_boxes(pictures.problems.values()),
        tag("div.vurf-program", program),
        tag(f"div.vurf-bench.{'is-wide' * is_wide}", tag("div.vurf-players", players), cards),
        attempts,
        tag("div.vurf-row.vurf-footer", tag("span.vurf-muted", _credits(run, budget))),
    )


def _video_markup(video: Video) -> Html:
    pictures = Pictures(budget := Budget.for_notebook())
    shown = player(Footage("", video), [], video.start_s, pictures, budget)
    return tag("div.vurf-stack.vurf-alone", shown, phrases.note_boxes(pictures.problems.values()))


def _credits(run: Run, budget: Budget) -> str:
    models = dict.fromkeys(name.rpartition("/")[2] for name in run.models.values())
    parts = [f"{run.seconds:.1f} s in all", *models]
    if run.plan and run.plan.program != run.program:
        parts.append("program edited by you")
    if budget.exceeded:
        parts.append("some pictures or prompts are left out, to keep this small")
    return " · ".join(parts)


def _opening_s(footage: Footage, reading: Reading) -> float:
    """A time at which the player shows something of the answer."""
    shown = [v.pictured for v in reading.grounds if v.footage is footage and v.pictured]
    return shown[0].shots_s[len(shown[0].shots_s) // 2] if shown else footage.video.start_s


def _player_data(footage: Footage, time_s: float) -> dict[str, Any]:
    return {"clip": footage.video.key, "time_s": time_s}


def _step_data(view: StepView, reading: Reading) -> dict[str, Any]:
    return {
        "name": view.step.name,
        "player": list(reading.footage.values()).index(view.footage),
        "shows": reading.lenders(view.index),
        "span_s": view.span_s,
        "edit": view.edit and view.edit.key,
        "layers": [shown.overlay() for shown in view.layered if shown.overlay],
    }


def _inline_clip(answer: object) -> Html:
    if not isinstance(answer, Video) or answer.duration > _LONGEST_INLINE_CLIP_S:
        return Html()
    try:
        with collect_notes():
            small = preview(answer, _INLINE_CLIP_BYTES, _INLINE_CLIP_SIDE)
    except VurfError:
        return Html()  # The pictures say why.
    return tag("video", src=data_uri(small.data, small.mime), controls=True, width=small.size[0])


def _as_text(run: Run) -> str:
    lines = [f"No answer. {run.error}" if run.error else f"Answer: {answer_text(run)}"]
    for view, statement in zip(Reading(run, 40).steps, run.program.statements, strict=False):
        outcome = phrases.clipped(view.step.error or view.summary, 100)
        lines.append(f"{phrases.clipped(str(statement), 200)}  # {' '.join(outcome.split())}")
    return "\n".join([*lines, *(f"Note: {text}" for text in run.all_notes[:12])])
