"""The IPython extension: the magics, `%config Vurf` and tab completion."""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext vurf_nb` calls."""
    from vurf_nb.magics import registration

    registration.register(shell)
