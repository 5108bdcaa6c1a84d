"""Self-refinement of an example set, held to account by labelled questions."""

from contextlib import nullcontext
from pathlib import Path

from vurf_nb.api.questions import default_session
from vurf_nb.api.refinement import refine_examples
from vurf_nb.errors import VurfError
from vurf_nb.evaluation.console import console_progress
from vurf_nb.evaluation.runner import evaluate
from vurf_nb.planning.refinement import Refinement
from vurf_nb.session import Session


def refine(
    examples: str | Path | None = None,
    *,
    rounds: int | None = None,
    questions: str | Path | None = None,
    videos: str | Path | None = None,
    session: Session | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Refinement:
    """Have the planner refine an example set, given by name or as a file. No file is changed.

    With labelled `questions`, whose clips are in the folder `videos`, a round is kept only if it
    answers them no worse. Save the result with its `save(path)`.
    """
    chosen = session or default_session()
    if videos is not None and questions is None:
        raise VurfError("The videos are for scoring labelled questions. Give the questions too.")

    def accuracy(candidate: Path) -> float:
        trial = chosen.derive(examples=candidate)
        return evaluate(str(questions), videos, session=trial, progress=False).accuracy

    with console_progress() if progress else nullcontext():
        return refine_examples(examples, rounds, accuracy if questions else None, chosen, cache)
