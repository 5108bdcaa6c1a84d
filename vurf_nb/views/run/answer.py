"""The top of the view: the answer, and what it rests on."""

from vurf_nb.media.evidence import OptionScores
from vurf_nb.runtime.record import Run
from vurf_nb.support.options import letters
from vurf_nb.views.markup import Html, join, tag
from vurf_nb.views.run import phrases
from vurf_nb.views.run.kinds.words import option_table
from vurf_nb.views.run.pictures import LARGE, Pictures
from vurf_nb.views.run.reading import Reading, StepView, depicted

_LONGEST_HEADLINE, _LONGEST_ANSWER, _MAX_NOTES = 110, 4000, 12


def answer_section(reading: Reading, pictures: Pictures) -> Html:
    run = reading.run
    return tag(
        "div.vurf-stack.vurf-answer",
        tag("div", question(run.instruction), _outcome(run)),
        _options(reading),
        phrases.note_boxes(run.all_notes[:_MAX_NOTES]),
        [_evidence(view, reading, pictures) for view in reading.grounds],
        role="group",
        aria_label="Answer",
    )


def question(instruction: str | None) -> Html:
    return tag("div.vurf-question", phrases.clipped(instruction, 1000)) if instruction else Html()


def answer_text(run: Run) -> str:
    result = depicted(run.answer).summary
    if run.choice is None:
        return phrases.clipped(result, _LONGEST_ANSWER) or "(empty)"
    option = run.options[run.choice]
    computed = "" if result == option else f" (the result is {result})"
    return phrases.clipped(
        f"{letters(run.options)[run.choice]}. {option}{computed}", _LONGEST_ANSWER
    )


def _outcome(run: Run) -> Html:
    if run.error:
        return join(tag("div.vurf-headline", "No answer"), tag("div.vurf-error", run.error[:2000]))
    text = answer_text(run)
    size = "vurf-headline" if len(text) <= _LONGEST_HEADLINE else "vurf-prose"
    unanswered = bool(run.options) and run.choice is None
    return tag(
        "div.vurf-row",
        tag(f"div.{size}", tag("b", text), aria_live="polite"),
        unanswered and tag("span.vurf-badge.is-warn", "none of the options"),
        [tag("span.vurf-badge.is-warn", f"{name} set by you") for name in run.overrides],
    )


def _options(reading: Reading) -> Html:
    run = reading.run
    if not run.options:
        return Html()
    scores = answer_scores(reading)
    return option_table(run.options, run.choice, scores.probabilities if scores else ())


def answer_scores(reading: Reading) -> OptionScores | None:
    evidence = reading.answering.step.evidence if reading.answering else ()
    scores = [item for item in evidence if isinstance(item, OptionScores)]
    return next((s for s in reversed(scores) if s.options == reading.run.options), None)


def _evidence(view: StepView, reading: Reading, pictures: Pictures) -> Html:
    shown = view.pictured or next(shown for shown in view.placed if shown.span_s)
    where = f" in {view.footage.title}" if len(reading.footage) > 1 else ""
    return tag(
        "div.vurf-evidence",
        tag(
            "div.vurf-row",
            view.span_s and _play_button(*view.span_s),
            " ",
            tag("span.vurf-muted", shown.caption + where),
        ),
        pictures.strip(view.footage.video, shown, LARGE),
        data_of=view.index,
    )


def _play_button(start_s: float, end_s: float) -> Html:
    """Plain text until viewer.js makes a button of it."""
    ends = f"{start_s:.3f} {end_s:.3f}"
    return tag("span.vurf-span", phrases.span(start_s, end_s), data_play=ends)
