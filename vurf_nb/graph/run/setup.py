"""Reading and checking all of a run's inputs, before any model loads."""

import os
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vurf_nb.graph.config.fields import Qid, read_choice
from vurf_nb.graph.config.loading import GraphConfig
from vurf_nb.graph.config.questions import WITHOUT_GT
from vurf_nb.graph.errors import GraphError
from vurf_nb.graph.frames.footage import Footage, open_source
from vurf_nb.graph.frames.sampling import sample
from vurf_nb.graph.run.agenda import Agenda, FrameTask
from vurf_nb.graph.run.programs import compile_programs
from vurf_nb.graph.truth.bench2drive import ScenarioTruth, is_truth_folder, read_truth_folder
from vurf_nb.graph.truth.loading import read_truth
from vurf_nb.language.program import Program
from vurf_nb.settings import Settings
from vurf_nb.support.paths import expand

MAX_QUESTIONS = 2_000_000


@dataclass(frozen=True)
class RunSetup:
    config: GraphConfig
    footage: Footage
    settings: Settings
    agenda: Agenda
    tasks: list[FrameTask]
    programs: dict[Qid, Program]
    scenario: ScenarioTruth | None
    inputs: frozenset[Path]

    def tasks_at(self, index: int) -> list[FrameTask]:
        start, end = (bisect_left(self.tasks, i, key=lambda t: t.index) for i in (index, index + 1))
        return self.tasks[start:end]


def prepare(
    config: GraphConfig,
    source: Any,
    settings: Settings,
    *,
    rate: Any = None,
    start: Any = None,
    end: Any = None,
    ground_truth: Any = None,
    without_gt: str | None = None,
) -> RunSetup:
    if without_gt is not None:
        without_gt = read_choice(without_gt, "without_gt", WITHOUT_GT)
    programs, qids = compile_programs(config), dict.fromkeys(config.chain.order)
    name, video = open_source(source, config)
    scenario = (
        read_truth_folder(ground_truth, name, qids) if is_truth_folder(ground_truth) else None
    )
    if rate is None and scenario is None:  # In a scenario, every labelled frame is asked.
        rate = config.rate_hz
    frames = sample(video, rate, start, end, only=scenario.details if scenario else None)
    footage = Footage(name, video, frames)
    if len(footage.frames) * len(qids) > MAX_QUESTIONS:
        raise GraphError(
            f"That is over {MAX_QUESTIONS:,} questions. Lower the rate, or give a start and an end."
        )
    labels = scenario.labels if scenario else read_truth(ground_truth, footage, qids)
    agenda = Agenda(config, footage, labels, scenario is not None, without_gt)
    inputs = set(video.files)
    if config.file:
        inputs.add(config.file)
    if isinstance(ground_truth, str | os.PathLike):
        inputs.add(expand(ground_truth).resolve())
    tasks = agenda.tasks()
    return RunSetup(config, footage, settings, agenda, tasks, programs, scenario, frozenset(inputs))
