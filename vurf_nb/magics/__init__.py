"""The magics. Each is a file with `USAGE`, `FLAGS` and `run`, imported when it is first used."""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext vurf_nb` calls."""
    from vurf_nb.magics import registration

    registration.register(shell)
