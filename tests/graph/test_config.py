import json
import time
from pathlib import Path

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vurf_nb as vurf
from tests.graph.helpers import CHAIN, CURRENT, INHERITED, ORDER
from vurf_nb.graph.config.json_text import MAX_LENIENT_CHARACTERS
from vurf_nb.support.events import collect_notes

load = vurf.QuestionGraph.load

BARE = json.dumps(CHAIN, indent=2)
FRAGMENT = f'"CHAIN": {BARE}'
WHOLE = f'{{"MODEL_PATH": "http://host//a#b", "PORT": 7023, {FRAGMENT}, "IN_CARLA": true}}'
FORMS = {
    "whole": WHOLE,
    "bare": BARE,
    "fragment": FRAGMENT,
    "fragment with its comma": f"// mine\n{FRAGMENT}, // the end",
    "inside of the object": BARE.strip("{}"),
    "comments": WHOLE.replace('"EDGE": {', '"EDGE": { // "pred": succ\n /* it\'s */ # so\n'),
    "trailing commas": BARE.replace("50\n", "50,\n").replace("  ]\n}", "  ],\n}"),
    "BOM and CRLF": "\ufeff" + WHOLE.replace("\n", "\r\n"),
    "qids as strings": json.dumps(CHAIN | {"NODE": [str(qid) for qid in CHAIN["NODE"]]}),
    "keys as numbers": BARE.replace('"19":', "19:").replace('"15":', "15 :"),
    "no leaf in EDGE": json.dumps(CHAIN).replace(', "50": []', ""),
    "lower case": WHOLE.lower(),
    "a title and a semicolon": f"Driving graph, v2\n\n{WHOLE};\n\n",
    "a code fence": f"```json\n{FRAGMENT}\n```",
    "curly quotes": BARE.replace('"NODE"', "“NODE”"),
    "a Python dict": repr({"CHAIN": CHAIN, "IN_CARLA": True, "PORT": None}),
}


def assert_is_the_driving_chain(graph):
    assert graph.order == ORDER
    for qid in ORDER:
        inherited = [(-1, earlier) for earlier in INHERITED.get(qid, [])]
        assert graph.context(qid) == inherited + [(0, q) for q in CURRENT.get(qid, [])]
    assert graph.config.chain.use_gt == {24}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_graph(form, tmp_path):
    (path := tmp_path / "my {graph}.json").write_bytes(FORMS[form].encode())
    for source in (FORMS[form], path, str(path)):
        assert_is_the_driving_chain(load(source))


@pytest.mark.parametrize("source", [CHAIN, {"CHAIN": CHAIN}, "driving", "configs/driving.json"])
def test_dicts_and_the_shipped_graph_load_from_any_folder(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_is_the_driving_chain(load(source))


def test_a_first_version_config_still_opens():
    graph = load(Path(__file__).parents[1] / "stored" / "graph_v1.json")
    assert (graph.order, graph.context("go")) == ([1, 2, "go"], [(-1, "go"), (0, 1), (0, 2)])
    config = graph.config
    assert (config.rate_hz, config.folder_fps, config.input_window) == (2, 10, 2)
    assert config.question(1).program.count("\n") == 1
    assert (config.question(2).objects, config.question(2).answers) == ("car", ("yes", "no"))
    assert config.question("go").keys == (("LEFT", "RIGHT"), ("FAST", "SLOW"))


def test_entries_for_questions_outside_node_are_warned_of():
    chain = {"NODE": [43, 50], "EDGE": {"43": [50]}, "INHERIT": {"19": [43, 7], "50": [7, 43]}}
    with pytest.warns(vurf.VurfWarning, match="INHERIT names 19, 7,"):
        graph = load(chain)
    assert graph.context("50") == [(-1, 43), (0, 43)]


def test_no_history_mode_drops_this_frames_context_too():
    graph = load({"CHAIN": CHAIN, "INFERENCE_BASICS": {"NO_HISTORY_MODE": True}})
    assert graph.order == ORDER
    assert not any(graph.context(qid) for qid in ORDER)


def question(**entry):
    return {"NODE": [1], "QUESTIONS": {"1": entry}}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"NODE": [9, 1, 2, 3], "EDGE": {9: [1], 1: [2], 2: [3], 3: [1]}}, "1 -> 2 -> 3 -> 1"),
        ({"NODE": [1], "EDGE": {1: [1]}}, "cycle: 1 -> 1"),
        ({"NODE": [1], "EDGE": {1: [5]}}, "unknown qid, 5"),
        ({"NODE": [1], "EDGE": {5: [1]}}, "unknown qid, 5"),
        ({"NODE": [1, 2, "1"]}, "repeated qid: 1"),
        ({"NODE": [1, 2], "EDGE": {1: [2], "1": []}}, "qid 1 twice"),
        ('{"NODE": [1, 2], "EDGE": {"1": [2], "1": []}}', "'1' twice"),
        ({"NODE": []}, "no questions"),
        ({"NODE": [1.5]}, "whole number or a short name, not 1.5"),
        ({"NODE": [True]}, "not True"),
        ({"NODE": [10**5000]}, "a huge number"),
        ({"NODE": [1, 2], "EDGES": {1: [2]}}, "Did you mean EDGE"),
        ({"NODE": [1, 2], "EDGE": [[1, 2]]}, "EDGE must be an object"),
        ({"CHAIN": {"NODE": [1]}, "USE_GT": [1]}, "USE_GT stands beside CHAIN"),
        ({"PORT": 1}, "needs a CHAIN"),
        ({"CHAIN": CHAIN, "VERSION": 2}, "Upgrade"),
        ({"CHAIN": CHAIN, "CONTROL_RATE": 0}, "CONTROL_RATE must be a number from"),
        ({"CHAIN": CHAIN, "INFERENCE_BASICS": {"INPUT_WINDOW": 1.5}}, "a whole number"),
        ({"CHAIN": CHAIN, "INFERENCE_BASICS": {"NO_HISTORY_MODE": "maybe"}}, "true or false"),
        (question(text="?", anwsers=["a", "b"]), "Did you mean answers"),
        (question(answers=["a", "A"]), "different texts"),
        (question(answers="yes, no"), "must be a list"),
        (question(keys=[["A", "B"], ["B", "C"]]), "one key in two groups"),
        (question(text="Is it red?", objects="car"), "needs {object}"),
        (question(program="N=COUNT(track=T)"), "no text"),
        ('{"NODE": [1,\n\n 2 3]}', "line 3"),
        ("", "empty"),
        ("missing.json", "no graph config at 'missing.json'.*driving, driving_vlm, room"),
        (".", "no graph config"),
        (19, "a path, JSON text or a dict"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(vurf.VurfError, match=cause):
        load(source)


@pytest.fixture(scope="module")
def longest_load_s():
    """What this machine would take to read the longest config that has comments."""
    sample = "[" + "1," * 1000 + "]"
    started = time.process_time()
    json5.loads(sample)
    return (time.process_time() - started) * MAX_LENIENT_CHARACTERS / len(sample)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"NODE": list(range(1001))}, "The most is 1,000"),
        ('{"NODE":' + "[" * 100_000, "nested too deeply"),
        ("// x\n" + '{"a":' * 5000, "nested too deeply"),
        ('{"NODE": [' + "1," * 3_000_000 + "]}", "over 4 MB"),
        ('{"NODE": [' + "1," * 200_000 + "]}", "must be strict JSON"),
        ('{"NODE": [' + "9" * 5000 + "]}", "not valid JSON"),
        ("\n" * 100_000 + ":{", "not valid JSON"),
        (question(text="x" * 20_001), "longer than 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_limits_are_refused_quickly(source, cause, longest_load_s):
    started = time.process_time()
    with pytest.raises(vurf.VurfError, match=cause):
        load(source)
    assert time.process_time() - started < longest_load_s


KEYS = "CHAIN NODE EDGE INHERIT USE_GT QUESTIONS 1 2 text answers keys program window_s TITLE"
json_data = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.sampled_from(KEYS.split()), json_data, st.booleans())
def test_any_value_gives_a_graph_or_a_refusal(key, value, in_a_question):
    config = question(**{key: value}) if in_a_question else {"NODE": [1, 2], key: value}
    try:
        with collect_notes():
            graph = load(config)
    except vurf.VurfError as error:
        assert len(str(error)) > 20
    else:
        assert len(set(graph.order)) == len(graph.order) > 0
