"""A user's own value for a step: how it is written, and the new run that it gives."""
