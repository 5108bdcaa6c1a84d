import openpyxl
import pytest

import vurf_nb as vurf
from tests.evaluation.world import write_set
from vurf_nb.evaluation.datasets.questions import read_questions
from vurf_nb.support.events import collect_notes

PETS = "dog|cat|bird"


@pytest.fixture(params=["csv", "xlsx"])
def keys(request, tmp_path):
    """The right answers of a table with these columns and rows, besides `question`."""

    def keys(header, *rows):
        path = tmp_path / f"set.{request.param}"
        lines = [f"question,{header}", *(f"Which?,{row}" for row in rows)]
        path.write_text("\n".join(lines))
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for line in lines:
                book.active.append([int(c) if c.isdecimal() else c for c in line.split(",")])
            book.save(path)
        with collect_notes():
            return [question.expected for question in read_questions(path)]

    return keys


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (["options,answer", "1|2|3|4,2", "day|night,day"], ["2", "day"]),
        (["options,answer", "1|2|3|4,2", "day|night,Day"], ["2", "day"]),
        (["options,answer", "1|2|3|4,2", "day|night,0"], ["3", "day"]),
        (["options,answer", "1|2|3|4,4", "3|4|5,4.0"], ["4", "4"]),
        (["options,answer", f"{PETS},1", f"{PETS},3"], ["dog", "bird"]),
        (["options,answer", f"{PETS},0", f"{PETS},B. cat", f"{PETS},Bird"], PETS.split("|")),
        (["options,answer_index", "1|2|3|4,2"], ["3"]),
        (["options,Answer number", "4|3|2|1,2"], ["3"]),
        (["options,answer_text", "4|3|2|1,2", "B|A,A"], ["2", "A"]),
        (["options,answer_letter", "B|A,A"], ["B"]),
        (["candidates,correct_choice", f"{PETS},0"], ["dog"]),
        (["Answer B,Answer A,Correct answer", "cat,dog,A"], ["dog"]),
        (["answer1,answer2,answer3,answer", "dog,cat,bird,2"], ["cat"]),
        (["Option 1,Option 2,answer", "dog,cat,0", "dog,cat,1"], ["dog", "cat"]),
    ],
)
def test_the_right_key(keys, table, expected):
    assert keys(*table) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1|2|3|4,2"], r"line 2: .*'3' \(as an index counted from 0\) or '2' \(as the option's"),
        (["1|2|3|4,2", "day|night,B"], "line 2: the answer '2' may mean"),
        (["B|A|C,A"], r"'B' \(as a letter\) or 'A' \(as the option's text"),
        ([f"{PETS},1", f"{PETS},2", f"{PETS},1"], r"'cat' .*from 0\) or 'dog' .*from 1\)"),
        ([f"{PETS},0", f"{PETS},3"], "line 3: the answer '3' is none of the 3 options"),
        ([f"{PETS},B. dog"], "is none of the 3 options"),
        ([",B", ",A"], "the answers are letters, but there are no options"),
    ],
)
def test_a_key_that_could_be_misread_is_refused(keys, rows, message):
    with pytest.raises(vurf.VurfError, match=message):
        keys("options,answer", *rows)


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ({"B": "cat", "A": "dog"}, "B"),
        ({"B": "cat", "A": "dog"}, 1),
        ({"C": "cat", "A": "dog"}, "c"),
        ({"2": "cat", "1": "dog"}, 2),
        ('{"(b)": "cat", "(a)": "dog"}', "B"),
        ([{"label": "A", "text": "dog"}, {"label": "B", "text": "cat"}], "B"),
    ],
)
def test_options_as_objects(tmp_path, options, answer):
    row = {"question": "Which?", "options": options, "answer": answer}
    with collect_notes():
        (question,) = read_questions(write_set(tmp_path / "set.jsonl", [row]))
    assert (question.options, question.expected) == (("dog", "cat"), "cat")


def test_json_integers_count_from_0_and_a_doubt_is_told(tmp_path):
    rows = [{"question": "Which?", "options": PETS, "answer": n} for n in (1, 2, 1)]
    with pytest.warns(vurf.VurfWarning, match="counted from 0, though none is 0"):
        assert read_questions(write_set(tmp_path / "set.jsonl", rows))[0].expected == "cat"
