"""The options that name a Dask cluster, and the client that they stand for."""

from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from vurf_nb.commands.command import Option
from vurf_nb.commands.words import UsageError
from vurf_nb.errors import VurfError
from vurf_nb.support.extras import require

CLUSTER = (
    Option("--client", "Spread the work over this Dask client.", "NAME", only="notebook"),
    Option("--scheduler", "Spread the work over this Dask scheduler.", "ADDRESS", only="shell"),
)


def dask_client(given: Namespace, variables: dict[str, Any]) -> AbstractContextManager[Any]:
    if given.client and given.client not in variables:
        raise UsageError(f"There is no variable {given.client}.")
    if not (address := given.scheduler):
        return nullcontext(variables.get(given.client))
    try:
        return require("distributed", "cluster").Client(address)
    except (OSError, ValueError) as error:
        raise VurfError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
