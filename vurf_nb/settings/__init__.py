"""The settings, and how they are read from arguments, the environment and files."""

from vurf_nb.settings.fields import Settings
from vurf_nb.settings.layers import (
    activate,
    change_notebook_layer,
    changed,
    config_file,
    current,
    derived,
    notebook_layer,
    resolve,
    validated,
)

__all__ = [
    "Settings",
    "activate",
    "change_notebook_layer",
    "changed",
    "config_file",
    "current",
    "derived",
    "notebook_layer",
    "resolve",
    "validated",
]
