"""Putting a question to a chat model, open or among options."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.media.evidence import OptionScores
from vurf_nb.models.chat import ChatModel, Message, OneOf, converse
from vurf_nb.support.events import attach, note
from vurf_nb.support.options import checked_options, lettered, letters, match_reply
from vurf_nb.support.templates import render

MAX_ANSWER_TOKENS = 48
_CLOSE_CALL = 0.1


def answer(
    model: ChatModel,
    question: str,
    options: Sequence[str] | None = None,
    images: Sequence[np.ndarray] = (),
    context: str = "",
) -> str:
    """The model's answer: with options, the text of the one it picks. `context` goes first."""
    lead = f"{context}\n\n" if context else ""
    if options:
        return _choose(model, lead, question, checked_options(options), images)
    prompt = lead + render("answer_open", question=question)
    reply = converse(model, [Message("user", prompt, images)], max_tokens=MAX_ANSWER_TOKENS)
    if reply.truncated:
        note(f"The answer was cut off at {MAX_ANSWER_TOKENS} tokens.")
    if not reply.text.strip():
        note("The model gave an empty answer.")
    return reply.text.strip()


def _choose(
    model: ChatModel,
    lead: str,
    question: str,
    options: tuple[str, ...],
    images: Sequence[np.ndarray],
) -> str:
    prompt = lead + render("answer_options", question=question, options=lettered(options))
    reply = converse(
        model,
        [Message("user", prompt, images)],
        max_tokens=MAX_ANSWER_TOKENS,
        constraint=OneOf(letters(options)),
    )
    if reply.probabilities:
        attach(OptionScores(options, reply.probabilities))
        second, first = sorted(reply.probabilities)[-2:]
        if first - second < _CLOSE_CALL:
            note(f"A close call: the two likeliest options have {first:.0%} and {second:.0%}.")
    index = match_reply(reply.text, options)
    if index is None:
        note("The model's reply is none of the options, so the question is unanswered.")
        return reply.text.strip()
    return options[index]
