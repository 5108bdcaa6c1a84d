"""The view of a run: its answer, program, players and steps."""
