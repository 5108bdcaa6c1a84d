from tests.evaluation.world import clips, evaluate, session  # noqa: F401
