"""The order and the contexts, as the model meets them."""

from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vurf_nb as vurf
from tests.graph.helpers import CHAIN, Echo, answers_seen, clip, graph_of, run_with


def test_two_frames_of_the_driving_chain_have_exactly_its_contexts():
    model = Echo()
    truth = {0: {24: "[true24@0]"}, 1: {24: "[true24@1]"}}
    run = run_with(model, graph_of(CHAIN), clip(2), ground_truth=truth)
    assert list(zip(model.asked, map(answers_seen, model.calls), strict=True)) == [
        ("19@0", []),
        ("15@0", []),
        ("7@0", ["15@0"]),
        ("13@0", ["19@0", "true24@0"]),
        ("47@0", ["true24@0", "13@0"]),
        ("8@0", ["19@0", "15@0", "7@0", "13@0", "47@0"]),
        ("43@0", ["13@0", "8@0"]),
        ("50@0", ["43@0"]),
        ("19@1", ["7@0", "43@0"]),
        ("15@1", ["7@0"]),
        ("7@1", ["15@1"]),
        ("13@1", ["19@1", "true24@1"]),
        ("47@1", ["true24@1", "13@1"]),
        ("8@1", ["19@1", "15@1", "7@1", "13@1", "47@1"]),
        ("43@1", ["13@1", "8@1"]),
        ("50@1", ["43@1"]),
    ]
    assert "Q: <24>?\nA: [true24@1]" in model.calls[11][0].text
    assert [a.prompt for a in run.answers if a.qid != 24] == [call[0].text for call in model.calls]
    assert [answer.source for answer in run[24]] == ["ground truth"] * 2
    assert run.calls == run.estimate.calls == 16


@st.composite
def chains(draw):
    ranked = draw(st.lists(st.integers(0, 60), min_size=1, max_size=7, unique=True))

    def some(qids):
        return draw(st.lists(st.sampled_from(qids), unique=True, max_size=3)) if qids else []

    edges = {qid: some(ranked[place + 1 :]) for place, qid in enumerate(ranked)}
    return {
        "NODE": draw(st.permutations(ranked)),
        "EDGE": {qid: edges[qid] for qid in draw(st.permutations(ranked))},
        "INHERIT": {qid: some(ranked) for qid in some(ranked)},
        "USE_GT": some(ranked),
    }


def kahn(chain):
    unmet = {qid: sum(qid in ends for ends in chain["EDGE"].values()) for qid in chain["NODE"]}
    queue, order = deque(qid for qid in chain["NODE"] if not unmet[qid]), []
    while queue:
        order.append(queue.popleft())
        for successor in chain["EDGE"][order[-1]]:
            unmet[successor] -= 1
            if not unmet[successor]:
                queue.append(successor)
    return order


def context_by_the_rules(chain, qid):
    inherited = [(-1, q) for q in kahn(chain) if q in chain["INHERIT"].get(qid, [])]
    return inherited + [(0, q) for q in kahn(chain) if qid in chain["EDGE"][q]]


@given(chains())
def test_order_and_context_follow_the_rules(chain):
    graph = graph_of(chain)
    assert graph.order == kahn(chain)
    for qid in graph.order:
        assert graph.context(qid) == context_by_the_rules(chain, qid)


@given(chains(), st.data())
def test_an_edge_back_is_refused_as_a_cycle(chain, data):
    start = end = data.draw(st.sampled_from(chain["NODE"]))
    while chain["EDGE"][end]:
        end = chain["EDGE"][end][0]
    chain["EDGE"][end] = [start]
    with pytest.raises(vurf.VurfError, match=f"cycle: .*{end} -> {start}"):
        graph_of(chain)


@settings(max_examples=40)
@given(chains(), st.sampled_from([1, 3]))
def test_prompts_follow_the_rules_alone_or_concurrently(chain, concurrency):
    model = Echo()
    model.concurrency = concurrency
    run = run_with(model, graph_of(chain), clip(3), ground_truth=lambda f, q: f"[{q}@{f.number}]")
    expected = {
        f"{qid}@{frame}": [
            f"{q}@{frame + offset}"
            for offset, q in context_by_the_rules(chain, qid)
            if frame + offset >= 0
        ]
        for frame in range(3)
        for qid in kahn(chain)
        if qid not in chain["USE_GT"]
    }
    assert dict(zip(model.asked, map(answers_seen, model.calls), strict=True)) == expected
    assert len(model.calls) == len(expected) == run.estimate.calls
    assert concurrency > 1 or model.asked == list(expected)
    assert [a.text for a in run.answers] == [f"[{q}@{f}]" for f in range(3) for q in kahn(chain)]
