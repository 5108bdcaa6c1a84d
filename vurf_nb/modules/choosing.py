"""Which of the user's options a run's answer means."""

from vurf_nb.models.chat import LanguageModel
from vurf_nb.models.roles import identity_of, model_for
from vurf_nb.modules.asking import answer
from vurf_nb.runtime.fingerprint import package_stamp
from vurf_nb.runtime.interpreter import answering_index
from vurf_nb.runtime.record import Run
from vurf_nb.settings import Settings
from vurf_nb.support.codec import digest
from vurf_nb.support.events import collect_notes, note
from vurf_nb.support.options import match_value, words
from vurf_nb.support.templates import render


def choose_option(run: Run, settings: Settings) -> int | None:
    """By wording where that settles it. Any looser match is noted, and no match is None."""
    value, options = run.answer, run.options
    step = run.steps[answering_index(run.program)]
    if not isinstance(value, str | int | float):
        note("The result is not a text, a number or a truth value, so it picks no option.")
        return None
    if step.arguments.get("options") == list(options) and not step.overridden:
        return (
            options.index(value) if value in options else None
        )  # The step has chosen, or failed to.
    if (index := match_value(value, options)) is not None:
        return index
    numbers = [_number(option) for option in options]
    if not isinstance(value, bool | str) and None not in numbers:
        distances = [abs(value - (number or 0)) for number in numbers]
        index = distances.index(min(distances))
        note(f"The result, {value}, is none of the options. The nearest is {options[index]}.")
        return index
    return _ask_planner(run, settings)


def _number(option: str) -> float | None:
    found = [float(word) for word in words(option) if word[-1] in "0123456789"]
    return found[0] if len(found) == 1 else None


def _ask_planner(run: Run, settings: Settings) -> int | None:
    model = model_for(LanguageModel, settings)
    result = {True: "yes", False: "no"}[run.answer] if isinstance(run.answer, bool) else run.answer
    context = render("match_option", result=result)
    question = run.instruction or "Which choice says the same?"
    key = digest(package_stamp(), identity_of(model), context, question, run.options)
    with collect_notes():
        picked = settings.store.memo(
            "choices", key, lambda: answer(model, question, run.options, context=context)
        )
    if picked not in run.options:
        note(f"The result, {result!r}, is none of the options.")
        return None
    note(f"The result, {result!r}, is not worded as an option. The planner read it as {picked!r}.")
    return run.options.index(picked)
