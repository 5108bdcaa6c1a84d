"""Putting one question to one method."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from vurf_nb.evaluation.datasets.dataset import LocatedQuestion
from vurf_nb.evaluation.datasets.questions import DatasetQuestion
from vurf_nb.evaluation.methods import Method
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.media.subtitles import read_transcript
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.transcript import Transcript
from vurf_nb.media.video import Video
from vurf_nb.models.chat import VisionLanguageModel
from vurf_nb.modules.answering.asking import answer
from vurf_nb.modules.time.grounding import ground
from vurf_nb.planning.planner import direct_program
from vurf_nb.runtime.definition import define
from vurf_nb.runtime.inputs import Inputs
from vurf_nb.runtime.record import Run, Step
from vurf_nb.runtime.registry import name_of
from vurf_nb.runtime.steps import run_step
from vurf_nb.session import Session
from vurf_nb.support.doubts import Doubted


def open_inputs(item: LocatedQuestion, with_transcript: bool = True) -> Inputs:
    """Only what the question allows to be seen and heard."""
    question = item.question
    videos = tuple(_within(Video(path), question.from_s, question.until_s) for path in item.videos)
    transcript = read_transcript(item.transcript) if item.transcript and with_transcript else None
    return Inputs(videos, question.options, transcript and _heard(transcript, question))


def inputs_for(method: Method, item: LocatedQuestion) -> Inputs:
    inputs = open_inputs(item, method.transcripts and method.kind == "program")
    if method.true_intervals and method.kind == "direct":
        span = _true_interval(item.question)
        videos = tuple(_within(video, span.start_s, span.end_s) for video in inputs.videos)
        return replace(inputs, videos=videos)
    return inputs


def run_method(question: DatasetQuestion, inputs: Inputs, method: Method, session: Session) -> Run:
    """What a user corrected in a widget never reaches an evaluation."""
    execute = partial(session.run, corrections=False)
    if question.event:
        arguments = {"video": Name("VIDEO"), "query": question.text}
        return execute(Program((Statement("SPAN", name_of(ground), arguments),)), *inputs.videos)
    if method.kind == "direct":
        program = direct_program(question.text, len(inputs.videos))
        return execute(program, *inputs.videos, options=inputs.options)
    given: dict[str, Any] = {"options": inputs.options, "transcript": inputs.transcript}
    if not method.true_intervals:
        return session.ask(
            question.text, *inputs.videos, refine=method.refine, corrections=False, **given
        )
    plan = session.plan(question.text, len(inputs.videos), refine=method.refine, **given)
    grounded = [line.target for line in plan.program.statements if line.module == name_of(ground)]
    overrides = dict.fromkeys(grounded[:1], _true_interval(question))
    run = execute(plan.program, *inputs.videos, overrides=overrides, **given)
    run.plan = plan
    if not grounded:
        run.notes.append("The program looks for no event, so the true interval was not used.")
    return run


def answer_blind(question: DatasetQuestion, session: Session) -> Step:
    """As a step, so that it is cached and counted like any other."""
    arguments = {"question": question.text, "options": list(question.options)}
    with session.active() as settings:
        return run_step(
            "ANSWER", define(_blind, "BLIND"), settings, {}, line=1, arguments=arguments
        )


def _blind(question: str, options: Sequence[str], model: VisionLanguageModel) -> Doubted[str]:
    """The vision-language model's answer with no frames."""
    return answer(model, question, options)


def _true_interval(question: DatasetQuestion) -> Interval:
    return Interval(*max(question.spans, key=lambda span: span[1] - span[0]))


def _within(video: Video, from_s: float | None, until_s: float | None) -> Video:
    """As much of the span as the video has: labels often run a little past its end."""
    return video.window(from_s or 0.0, video.end_s if until_s is None else until_s)


def _heard(transcript: Transcript, question: DatasetQuestion) -> Transcript:
    from_s, until_s = question.from_s or 0.0, question.until_s or float("inf")
    # A cue that runs past the end may give away what comes next.
    cues = [cue for cue in transcript.cues if cue.end_s is None or from_s < cue.end_s <= until_s]
    return replace(transcript, cues=tuple(cues))
