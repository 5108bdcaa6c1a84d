"""The program, and a card for each step."""

from vurf_nb.language.program import Program
from vurf_nb.runtime.record import Step
from vurf_nb.support.events import ModelCall
from vurf_nb.views.code import highlighted
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run import phrases
from vurf_nb.views.run.answer import answer_scores
from vurf_nb.views.run.budget import Budget
from vurf_nb.views.run.pictures import SMALL, Pictures
from vurf_nb.views.run.reading import Reading, StepView

_LONGEST_SUMMARY = 200


def listing(program: Program, budget: Budget) -> Html:
    lines = (
        tag("li", tag("code", highlighted(str(statement))), data_line=index)
        for index, statement in enumerate(program.statements[: budget.max_steps])
    )
    return budget.take(tag("ol.vurf-code.vurf-listing", lines, aria_label="Program"))


def step_cards(reading: Reading, pictures: Pictures, budget: Budget) -> Html:
    cards = [_card(view, reading, pictures, budget) for view in reading.steps]
    if left_out := len(reading.run.steps) - len(cards):
        cards.append(tag("div.vurf-muted", f"And {phrases.counted(left_out, 'more step')}."))
    return tag("div.vurf-steps", cards, role="group", aria_label="Steps")


def _card(view: StepView, reading: Reading, pictures: Pictures, budget: Budget) -> Html:
    step, above = view.step, answer_scores(reading)
    shown = zip((step.value, *step.evidence), view.own, strict=False)
    details = [d.detail for item, d in shown if item is not above and step.module != "RESULT"]
    return tag(
        "div.vurf-card.vurf-step",
        _heading(view),
        _value(view, budget),
        budget.take(phrases.note_boxes(step.notes)),
        view.pictured and pictures.strip(view.footage.video, view.pictured, SMALL),
        map(budget.take, details),
        [budget.take(_call(call)) for call in step.calls],
        data_step=view.index,
        data_of=view.index,
    )


def _heading(view: StepView) -> Html:
    step = view.step
    name = tag(
        "span.vurf-step-name",
        tag("span.vurf-muted", f"{view.index + 1} "),
        tag("b", phrases.clipped(step.name, 40)),
        " ",
        tag("span.is-module", phrases.clipped(step.module, 40)),
    )
    return tag("div.vurf-row", name, " ", tag("span.vurf-push", _status(step)))


def _status(step: Step) -> Html:
    if step.error:
        return tag("span.vurf-badge.is-bad", "failed")
    if step.overridden:
        return tag("span.vurf-badge.is-warn", "set by you")
    seconds = f"{step.seconds:.1f}" if step.seconds >= 0.1 else "<0.1"
    time = tag("span.vurf-muted", f" {seconds} s")
    return tag("span", step.cached and tag("span.vurf-badge.is-good", "cached"), time)


def _value(view: StepView, budget: Budget) -> Html:
    if view.step.error:
        return tag("div.vurf-error", phrases.clipped(view.step.error, 2000))
    short = tag("div.vurf-value", phrases.clipped(view.summary, _LONGEST_SUMMARY) or "(empty)")
    if len(view.summary) <= _LONGEST_SUMMARY or view.own[0].detail:
        return short
    whole = phrases.fold("All of it", tag("div.vurf-long.vurf-value", view.summary, tabindex=0))
    return tag("div", short, budget.take(whole))


def _call(call: ModelCall) -> Html:
    tokens = call.prompt_tokens and f"{call.prompt_tokens} + {call.reply_tokens} tokens"
    about = " · ".join(part for part in (call.model, f"{call.seconds:.1f} s", tokens) if part)
    return phrases.fold(
        "Prompt and reply", phrases.exchange(call.prompt, call.reply), tag("div.vurf-muted", about)
    )
