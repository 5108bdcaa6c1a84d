"""The what-ifs that the user made in a widget, kept for later runs on the same video."""

from dataclasses import asdict

from vurf_nb.graph.config.fields import Qid
from vurf_nb.graph.record import GraphRun
from vurf_nb.graph.run.answers import Override
from vurf_nb.graph.run.setup import RunSetup
from vurf_nb.runtime.corrections.ledger import Ledger
from vurf_nb.support.codec import digest
from vurf_nb.support.events import note
from vurf_nb.support.wording import counted


class KeptWhatIfs:
    """Each belongs to its question, and so outlasts a change to the rest of the graph."""

    def __init__(self, setup: RunSetup) -> None:
        self._config = setup.config
        self._ledger = Ledger("what-ifs", setup.footage.video.source.key)
        self._asked = set(map(self._key, setup.config.chain.order))

    def applied_to(self, run: GraphRun) -> GraphRun:
        kept = [Override(**given) for key, given in self._ledger.values if key in self._asked]
        if not kept:
            return run
        try:
            changed = run.what_if(run, kept)
        except BaseException:
            run.error = "Stopped before your what-ifs were applied. Run it again."
            raise
        note(f"Applied {counted(len(kept), 'earlier what-if')} of yours.")
        return changed

    def change(self, before: GraphRun, after: GraphRun) -> None:
        """Those that neither run has, such as another graph's, stay."""
        old, new = ([(self._key(o.qid), asdict(o)) for o in r.overrides] for r in (before, after))
        self._ledger.keep([*(kept for kept in self._ledger.values if kept not in old + new), *new])

    def drop(self) -> None:
        self._ledger.keep(kept for kept in self._ledger.values if kept[0] not in self._asked)

    def _key(self, qid: Qid) -> str:
        question = self._config.question(qid)
        allowed = question.answers, question.keys, list(map(str, question.values))
        return digest(qid, question.text, allowed)
