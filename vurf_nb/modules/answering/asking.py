"""Putting a question to a chat model: open, yes or no, or among options."""

import math
import time
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from vurf_nb.language.questions import wants_yes_or_no
from vurf_nb.media.values.evidence import FramesSeen, OptionScores
from vurf_nb.media.video import Video
from vurf_nb.models.chat import (
    ChatModel,
    Constraint,
    Grammar,
    Message,
    OneOf,
    Reply,
    Scorer,
    converse,
    is_small,
    model_name,
)
from vurf_nb.modules.answering.guesses import without_guesses
from vurf_nb.runtime.definition import Setting
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import ModelCall, attach, emit, note
from vurf_nb.support.options import checked_options, lettered, letters, match_reply, words
from vurf_nb.support.templates import render

MAX_ANSWER_TOKENS = 64
FRAME_SIDE = 512

FrameBudget = Annotated[int, Setting("vqa_frames")]

_CLOSE_CALL = 0.1
_SURE_IF_SMALL, _SURE_OF_YES = 0.95, 0.9  # Chosen by benchmarks/calibration.py.
_YES_OR_NO = ("yes", "no")
# A small model does not stop by itself, and what it adds to its first sentence is mostly invented.
ONE_SENTENCE = Grammar(r"start: /([^.\n]|[0-9]\.[0-9])+\.?/")


def look_at(video: Video, count: int) -> list[np.ndarray]:
    """At most `count` frames spread over `video`, recorded as the step's evidence."""
    times_s = tuple(video.sample_times(count))
    attach(FramesSeen(video, times_s))
    return [frame.pixels for frame in video.frames(times_s, FRAME_SIDE)]


def answer(
    model: ChatModel,
    question: str,
    options: Sequence[str] | None = None,
    images: Sequence[np.ndarray] = (),
    context: str = "",
) -> Doubted[str]:
    """The model's answer: with options, the text of the one it picks. `context` goes first."""

    def ask(template: str, constraint: Constraint, **values: str) -> Reply:
        prompt = f"{context}\n\n{render(template, question=question, **values)}".strip()
        messages = [Message("user", prompt, images)]
        return converse(model, messages, max_tokens=MAX_ANSWER_TOKENS, constraint=constraint)

    if listed := checked_options(options):
        if context and not len(images) and isinstance(model, Scorer) and is_small(model):
            reply = _most_supported(model, context, question, listed)
            return _chosen(reply, listed, listed.index(reply.text), model)
        reply = ask("answer_options", OneOf(letters(listed)), options=lettered(listed))
        return _chosen(reply, listed, match_reply(reply.text, listed), model)
    if wants_yes_or_no(question):
        reply = ask("answer_yes_or_no", OneOf(_YES_OR_NO))
        first = "".join(words(reply.text)[:1])
        index = _YES_OR_NO.index(first) if first in _YES_OR_NO else None
        return _chosen(reply, _YES_OR_NO, index, model)
    # Asked for a bare answer, a small model guesses a verb. Asked to describe, it looks.
    reply = ask("answer_seen" if len(images) else "answer_open", ONE_SENTENCE)
    if reply.truncated:
        note(f"The answer was cut off at {MAX_ANSWER_TOKENS} tokens.")
    if not reply.text.strip():
        return Doubted("", "The model gave an empty answer.")
    # A character may be split between tokens, which then do not spell the reply.
    is_spelt = "".join(token.text for token in reply.tokens).strip() == reply.text != ""
    if len(images) and is_small(model) and is_spelt:
        return without_guesses(reply.tokens)
    return Doubted(reply.text.strip())


def _most_supported(model: Scorer, context: str, question: str, options: tuple[str, ...]) -> Reply:
    """The option that `context` makes likelier by the most.

    Given text alone, a small model picks letters at about chance, though it can complete an answer
    from what it read. Dividing by the likelihood without the context takes out its liking for
    short and common words (Holtzman et al., 2021).
    """
    started, prompt = time.perf_counter(), f"{context}\n\n{question}"
    replies = [option[0].upper() + option[1:] for option in options]
    informed, blind = (model.log_likelihoods(asked, replies) for asked in (prompt, question))
    gains = np.subtract(informed, blind)
    chances, best = np.exp(gains - np.logaddexp.reduce(gains)), options[int(gains.argmax())]
    emit(ModelCall(model_name(model), prompt, best, time.perf_counter() - started))
    return Reply(best, probabilities=tuple(chances.tolist()))


def _chosen(
    reply: Reply, options: tuple[str, ...], index: int | None, model: ChatModel
) -> Doubted[str]:
    doubts, is_yes = [], (options, index) == (_YES_OR_NO, 0)
    if reply.probabilities:
        attach(OptionScores(options, reply.probabilities))
        second, first = sorted(reply.probabilities)[-2:]
        if first - second < _CLOSE_CALL:
            doubts.append(f"A close call: the likeliest answers have {first:.0%} and {second:.0%}.")
        elif first < (_SURE_OF_YES if is_yes else _SURE_IF_SMALL) and is_small(model):
            doubts.append(
                f"The model is {math.floor(100 * first)}% sure, too little for a small one."
            )
    if index is None:
        return Doubted(reply.text.strip(), "The model's reply is none of the options.")
    return Doubted(options[index], doubts)
