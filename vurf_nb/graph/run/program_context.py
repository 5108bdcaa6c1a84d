"""The names by which a node's program reads the answers in its context."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vurf_nb.graph.config.fields import Qid
from vurf_nb.graph.config.loading import GraphConfig
from vurf_nb.graph.run.answers import Answer
from vurf_nb.runtime.inputs import Inputs


@dataclass(frozen=True)
class NodeInputs(Inputs):
    context: Mapping[str, str] = field(default_factory=dict)

    def values(self) -> dict[str, Any]:
        return super().values() | dict(self.context)


def context_values(
    config: GraphConfig, qid: Qid, seen: Iterable[tuple[int, Answer]] = ()
) -> dict[str, str]:
    """`seen` has each answer's frame offset. A name that has no answer is an empty text.

    The names come from the edges, so a program also runs in the first frame and without history.
    """
    edges = [(-1, earlier) for earlier in config.chain.inherited[qid]]
    edges += [(0, earlier) for earlier in config.chain.predecessors[qid]]
    names = Counter(_name(*edge) for edge in edges)
    texts: dict[str, list[str]] = {name: [] for name in names}
    for offset, answer in seen:
        about = f"{answer.object}: " if answer.object else ""
        texts[_name(offset, answer.qid)].append(about + answer.text)
    # Two qids can share a name, as a-b and a_b do. Neither can then be read.
    return {name: "; ".join(texts[name]) for name in names if names[name] == 1}


def _name(offset: int, qid: Qid) -> str:
    spelt = re.sub(r"[^A-Z0-9]", "_", str(qid).upper())
    return f"{'PREVIOUS_' if offset else ''}Q{'_' if isinstance(qid, str) else ''}{spelt}"
