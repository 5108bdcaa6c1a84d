import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import vurf_nb as vurf
from tests.graph.helpers import Echo, answers_seen, clip, graph_of, run_with

TWO = {"NODE": [1, 2], "EDGE": {1: [2]}, "USE_GT": [1]}
BY_FRAME = {0: {1: "red", 2: 3}, 10: {1: "green", 2: True}}
EXPECTED = ["red", "3", "green", "yes"]
ROWS = [{"frame": f, "qid": q, "answer": a} for f, of in BY_FRAME.items() for q, a in of.items()]
FILES = {
    "long.csv": "frame,qid,answer\n0,1,red\n0,2,3\n10,1,green\n10,2,yes\n",
    "excel.csv": "\ufeffMy labels;;\r\n\r\nTime S;QID;Answer\r\n0,0;1;red\r\n;;\r\n0;2;3\r\n"
    "1,0;1;green\r\n1;2.0;yes\r\n",
    "wide.tsv": "frame\t1\t2\tcomment\n00000\tred\t3\tdark\n00010\tgreen\tyes\t\n",
    "spans.csv": "start_s,end_s,qid,answer\n,,1,red\n1,,1,green\n0,1,2,3\n1,9,2,yes\n",
    "results.csv": "frame,qid,answer,ground_truth\n0,1,x,red\n0,2,x,3\n10,1,x,green\n10,2,x,yes\n",
    "nested.json": "// labels\n" + json.dumps(BY_FRAME),
    "times.json": '{"1": "red", "0s": {"2": 3}, "1.0": {"1": "green", "2": true,},}',
    "rows.json": json.dumps(ROWS),
    "rows.jsonl": "\n".join(map(json.dumps, ROWS)),
}


def truths(source, graph=None):
    run = run_with(Echo(), graph or graph_of(TWO), clip(20, fps=10), ground_truth=source)
    return [answer.ground_truth for answer in run.answers]


@pytest.mark.parametrize("name", FILES)
def test_every_file_gives_the_same_labels(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert truths(tmp_path / name) == truths(str(tmp_path / name)) == EXPECTED


@pytest.mark.parametrize("name", ["long.csv", "wide.tsv", "spans.csv", "results.csv"])
def test_a_workbook_gives_the_labels_of_its_csv(name, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["My labels"])
    for line in FILES[name].replace("\t", ",").splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "truth.xlsx")
    assert truths(tmp_path / "truth.xlsx") == EXPECTED


@pytest.mark.parametrize(
    "source",
    [
        BY_FRAME,
        {0.0: {"1": "red", "2": np.float32(3)}, 1.02: {1: "green", 2: np.True_}},
        {(frame, qid): answer for frame, of in BY_FRAME.items() for qid, answer in of.items()},
        ROWS,
        pd.DataFrame(ROWS),
        pd.DataFrame.from_dict(BY_FRAME, orient="index", dtype=object).rename_axis("frame"),
        lambda frame, qid: BY_FRAME[frame.number][qid],
    ],
)
def test_every_python_value_gives_the_same_labels(source):
    assert truths(source) == EXPECTED


def test_a_blank_is_no_label_but_zero_and_false_are():
    table = pd.DataFrame({"frame": [0, 10], "1": [0, False], "2": [None, np.nan]})
    assert truths(table) == ["0", None, "no", None]


def test_labels_for_frames_that_are_not_sampled_are_pointed_out():
    with pytest.warns(vurf.VurfWarning, match="frames 0, 1, but frames 0, 10 are sampled"):
        assert truths({0: {1: "a"}, 1: {1: "b"}}, graph_of({"NODE": [1]})) == ["a", None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frame,qid,answer\n0,1,a\nten,1,b\n", "line 3: frame must be a number"),
        ("frame,qid,answer\n0.5,1,a\n", "line 2: frame must be a whole number"),
        ("frame,qid,answer\n0,1,a\n\n0,1,b\n", "line 4: question 1 has two true answers"),
        ("frame,qid,answer\n0,1,a\n,2,b\n", "line 3: frame is blank"),
        ("frame,qid,answer\n0,,a\n", "line 2: qid must be"),
        ("frame,qid,label\n0,1,a\n", "no column named answer"),
        ("frame,answer\n0,a\n", "no column named qid"),
        ("timestamp,qid,answer\n0,1,a\n", "rename the column timestamp"),
        ("start_s,end_s,qid,answer\n2,1,1,a\n", "not after its start"),
        ("frame,qid,answer\n0,77,a\n", "about qids 77, and the graph's are 1, 2"),
        ('{"first": {"1": "a"}}', "neither a frame's number nor a time"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, cause, tmp_path):
    (tmp_path / "truth.txt").write_text(text)
    with pytest.raises(vurf.VurfError, match=cause):
        truths(tmp_path / "truth.txt")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("nowhere.csv", "Cannot read"),
        (5, "is a dict, a DataFrame"),
        (lambda qid: 1, r"function\(frame, qid\)"),
    ],
)
def test_a_bad_source_is_refused(source, cause):
    with pytest.raises(vurf.VurfError, match=cause):
        truths(source)


def test_results_never_replace_the_ground_truth(tmp_path):
    (path := tmp_path / "truth.csv").write_text(FILES["long.csv"])
    run = run_with(Echo(), graph_of(TWO), clip(20, fps=10), ground_truth=path)
    with pytest.raises(vurf.VurfError, match="is a source of"):
        run.to_csv(path)
    assert path.read_text() == FILES["long.csv"]


def test_objects_come_from_the_ground_truth_and_siblings_do_not_see_each_other():
    chain = {"NODE": [1, 2, 3], "EDGE": {1: [2], 2: [3]}, "INHERIT": {1: [2]}}
    graph = graph_of(chain, {2: {"text": "<{object}>?", "objects": "car"}})
    truth = {0: {2: {"van": "fast", "bus": None}}, 2: {2: {"bus": "slow"}}}
    run = run_with(model := Echo(), graph, clip(3), ground_truth=truth)
    assert list(zip(model.asked, map(answers_seen, model.calls), strict=True)) == [
        ("1@0", []), ("van@0", ["1@0"]), ("bus@0", ["1@0"]), ("3@0", ["van@0", "bus@0"]),
        ("1@1", ["van@0", "bus@0"]), ("3@1", []),
        ("1@2", []), ("bus@2", ["1@2"]), ("3@2", ["bus@2"]),
    ]  # fmt: skip
    assert [(a.object, a.ground_truth) for a in run[2]] == [
        ("van", "fast"),
        ("bus", None),
        ("bus", "slow"),
    ]


def test_an_object_wise_question_with_no_objects_is_refused():
    with pytest.raises(vurf.VurfError, match="but no objects"):
        run_with(Echo(), graph_of({"NODE": [1]}, {1: "Is {object} red?"}), clip(1))


def test_a_table_can_word_the_questions():
    rows = [{"frame": 10, "qid": 1, "question": "<rain>?", "answer": "no"}]
    run = run_with(Echo(), vurf.QuestionGraph.load({"NODE": [1]}), clip(20, 10), ground_truth=rows)
    assert [answer.text for answer in run.answers] == ["[rain@10]"]
