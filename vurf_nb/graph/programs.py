"""Where the graph meets VURF programs: nodes that a program answers, and objects from TRACK."""

from collections.abc import Iterator
from dataclasses import replace

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.graph.agenda import Agenda, Task
from vurf_nb.graph.config import Config
from vurf_nb.graph.fields import GraphError, Qid
from vurf_nb.graph.questions import Question, answer_text
from vurf_nb.language.checker import compile_program
from vurf_nb.language.diagnostics import ProgramError
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.media.tracks import Box, Tracks
from vurf_nb.media.video import Video
from vurf_nb.modules.choosing import choose_option
from vurf_nb.runtime.inputs import Inputs, input_types
from vurf_nb.runtime.interpreter import execute
from vurf_nb.runtime.record import Run, StepError
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import Settings
from vurf_nb.support.events import note


def compile_programs(config: Config) -> dict[Qid, Program]:
    """Checked before a run starts, so that no model loads for a graph that cannot finish."""
    questions = {qid: config.question(qid) for qid in config.chain.order}
    return {qid: _compile(qid, question) for qid, question in questions.items() if question.program}


def answer_by_program(
    qid: Qid, program: Program, clip: Video, answers: tuple[str, ...], settings: Settings
) -> tuple[str, Run]:
    run = _run(qid, program, Inputs((clip,), answers), settings)
    choice = choose_option(run, settings) if answers else None
    return answer_text(run.answer) if choice is None else answers[choice], run


def with_tracked_objects(agenda: Agenda, tasks: list[Task], settings: Settings) -> list[Task]:
    """`tasks`, with one for each object in view in place of each that is `untracked`."""
    qids = dict.fromkeys(task.qid for task in tasks if task.untracked)
    tracks = {qid: _track(qid, agenda, settings) for qid in qids}
    return [
        each
        for task in tasks
        for each in (_per_object(task, tracks[task.qid], agenda) if task.untracked else [task])
    ]


def _compile(qid: Qid, question: Question) -> Program:
    try:
        inputs = input_types(1, bool(question.answers))
        return compile_program(question.program, signatures(), inputs)
    except ProgramError as error:
        raise GraphError(f"The program of question {qid} cannot run. {error}") from error


def _run(qid: Qid, program: Program, inputs: Inputs, settings: Settings) -> Run:
    run = Run(program, inputs)
    try:
        execute(run, settings)
    except StepError as error:
        raise GraphError(f"Question {qid} failed. {error}") from error
    for step in run.steps:
        for text in step.notes:
            note(f"{step.module}: {text}")
    return run


def _track(qid: Qid, agenda: Agenda, settings: Settings) -> Tracks:
    """Over the whole range at once, so that an object keeps its name from frame to frame."""
    arguments = {"video": Name("VIDEO"), "query": agenda.config.question(qid).objects}
    program = Program((Statement("OBJECTS", "TRACK", arguments),))
    first, last = agenda.footage.frames[0], agenda.footage.frames[-1]
    clip, margin_s = agenda.footage.clip(last), 1 / settings.track_fps
    if first != last:  # The margins put a keyframe on each side of every frame.
        clip = agenda.footage.video.window(first.source_s - margin_s, last.source_s + margin_s)
    return _run(qid, program, Inputs((clip,)), settings).answer


def _per_object(task: Task, tracks: Tracks, agenda: Agenda) -> Iterator[Task]:
    question, frame = agenda.config.question(task.qid), agenda.footage.frames[task.index]
    in_view = [(track, box) for track in tracks if (box := track.box_at(frame.source_s))]
    if len(in_view) > question.max_objects:
        note(
            f"Question {task.qid} is asked of only the {question.max_objects} largest objects in "
            "a frame. Raise its max_objects for more."
        )
    largest = sorted(in_view, key=lambda pair: -_area(pair[1]))[: question.max_objects]
    truths = {each.object: each.answer for each in agenda.labels.get((frame.number, task.qid), [])}
    for track, box in sorted(largest, key=lambda pair: pair[0].id):
        name = f"{track.label} #{track.id}"
        yield replace(
            task,
            question=question.about(name),
            object=name,
            truth=truths.get(name),
            box=agenda.footage.share_of_frame(box, frame),
            untracked=False,
        )


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
