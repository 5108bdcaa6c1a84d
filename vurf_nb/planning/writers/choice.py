"""Chooses how the planner is asked, and which examples it is shown."""

from collections.abc import Mapping

from vurf_nb.models.chat import Adaptable
from vurf_nb.planning.sources import Sources
from vurf_nb.planning.writers.base import Writer, count_videos
from vurf_nb.planning.writers.prompted import PromptedWriter
from vurf_nb.planning.writers.trained import TrainedWriter

_TRAINED_SHOTS = 2  # It was trained with no more.
_LEAST_SIMILARITY = 0.2


def writer_for(
    instruction: str, inputs: Mapping[str, type], sources: Sources, refining: bool = False
) -> Writer:
    """`refining`: the instruction is an example's own, which is then not shown."""
    model, settings, videos = sources.model, sources.settings, count_videos(inputs)
    trained = model.trained_planner() if isinstance(model, Adaptable) else None
    if trained:
        nearest = sources.users_library.nearest(instruction, videos, _LEAST_SIMILARITY)
    else:
        nearest = sources.library_for(videos).nearest(instruction, videos)
    shots = [shot for shot in nearest if not (refining and shot.instruction == instruction)]
    shots = shots[: settings.shots]
    if trained:
        return TrainedWriter(instruction, inputs, trained, settings, shots[:_TRAINED_SHOTS])
    return PromptedWriter(instruction, inputs, model, settings, shots)
