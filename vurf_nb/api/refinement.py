"""Refining an example set with a session's planner."""

from pathlib import Path

from vurf_nb.api.questions import default_session
from vurf_nb.models.chat import LanguageModel
from vurf_nb.models.roles import model_for
from vurf_nb.planning import refinement
from vurf_nb.planning.examples import load_examples
from vurf_nb.planning.refinement import Refinement, Score
from vurf_nb.planning.sources import Sources
from vurf_nb.session import Session


def refine_examples(
    examples: str | Path | None = None,
    rounds: int | None = None,
    score: Score | None = None,
    session: Session | None = None,
    cache: bool = True,
) -> Refinement:
    """Given `score`, a round is kept only if the set then does no worse."""
    session = session or default_session()
    with session.active(cache=cache, examples=examples, refine_rounds=rounds) as settings:
        model = model_for(LanguageModel, settings)
        sources = Sources(model, settings, load_examples(settings.examples))
        return refinement.refine_examples(sources, score)
