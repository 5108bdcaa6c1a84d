"""A depiction for each type of value and evidence. Importing this registers them."""

from vurf_nb.views.run.kinds import clips, objects, people, words

__all__ = ["clips", "objects", "people", "words"]
