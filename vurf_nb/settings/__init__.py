"""What can be set, and where values come from."""

from vurf_nb.settings.fields import Settings
from vurf_nb.settings.layers import activate, current, notebook_layer, resolve, validated

__all__ = ["Settings", "activate", "current", "notebook_layer", "resolve", "validated"]
