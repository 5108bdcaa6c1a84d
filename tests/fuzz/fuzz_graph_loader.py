"""Any text or data gives a sound graph or a VurfError.

python tests/fuzz/fuzz_graph_loader.py CORPUS_FOLDER -max_total_time=600 -timeout=10
"""

import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vurf_nb.graph"]):
    from vurf_nb.graph.config.loading import load_config, shipped_graphs

from vurf_nb.errors import VurfError
from vurf_nb.support.events import collect_notes

SEEDS = [
    '"CHAIN": {"NODE": [1, "2",], // c\n"EDGE": {1: [2]}, "INHERIT": {"9": 1}, "USE_GT": [2]},',
    "# title\n{'node': ['a', 2.0], 'edge': {'a': 2}, 'control_rate': 2e0, 'version': 1};",
    '{"NODE":[1],"INFERENCE_BASICS":{"INPUT_WINDOW":2,"NO_HISTORY_MODE":True},"TITLE":"\\ud800"}',
    '{"NODE":[1],"QUESTIONS":{"1":{"text":"{object}","objects":"a","answers":[1,true,"c"]}}}',
    '{"NODE":[1],"QUESTIONS":{"1":{"keys":[["A","B"]],"max_tokens":3,"without_gt":"ask"}}}',
]


WORDS = [word for seed in SEEDS for word in re.findall(r"[A-Za-z_]+|\d", seed)]


def value(bits, depth=0):
    """Data shaped like a config, which reaches further than mutated text does."""
    kind, size = bits.ConsumeIntInRange(0, 7 if depth < 4 else 4), bits.ConsumeIntInRange(0, 3)
    if kind == 5:
        return [value(bits, depth + 1) for _ in range(size)]
    if kind > 5:
        return {bits.PickValueInList(WORDS): value(bits, depth + 1) for _ in range(size)}
    plain = [size, bits.PickValueInList([None, True, *WORDS])]
    return (
        plain[kind % 2]
        if kind < 3
        else bits.ConsumeFloat()
        if kind == 3
        else bits.ConsumeUnicode(6)
    )


def source(data):
    if data[:1] != b"\0":
        # The line break marks it as text, so that no input is taken for a path.
        return f"{data.decode('utf-8', 'replace').strip() or 0}\n//"
    bits = atheris.FuzzedDataProvider(data[1:])
    question = {bits.PickValueInList(WORDS): value(bits), "text": "{object}"}
    return {"NODE": [0, 1, 2], "QUESTIONS": {1: question}, bits.PickValueInList(WORDS): value(bits)}


def load(data):
    try:
        with collect_notes():
            config = load_config(source(data))
    except VurfError as error:
        assert len(str(error)) < 20_000
        return
    order = config.chain.order
    assert len(set(order)) == len(order)
    for place, qid in enumerate(order):
        assert all(q in (order if offset else order[:place]) for offset, q in config.context(qid))
        config.question(qid).text.encode()


if __name__ == "__main__":
    (corpus := Path(sys.argv[1])).mkdir(exist_ok=True)
    for number, seed in enumerate([*SEEDS, "\0" * 40, shipped_graphs()["room"].read_text()]):
        (corpus / f"seed{number}").write_text(seed)
    atheris.Setup(sys.argv, load)
    atheris.Fuzz()
