import json
from collections import Counter

import pytest

import vurf_nb as vurf
from vurf_nb.evaluation.datasets.dataset import load_dataset
from vurf_nb.evaluation.datasets.questions import DatasetQuestion, read_questions

PETS = ("dog", "cat", "bird")
CLEAN = DatasetQuestion("q1", "Who, then?", ("a.mp4",), PETS, "cat", "who", until_s=3.5)


@pytest.fixture
def read(tmp_path):
    def read(content, name="set.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return read_questions(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "q1", "kind": "who", "videos": ["a.mp4"], "question": "Who, then?", '
        '"options": ["dog", "cat", "bird"], "answer": 1, "until_s": 3.5}',
        '{"ID": "q1", "Type": "who", "Video": "a.mp4", "Question": "Who, then?", '
        '"Options": {"A": "dog", "B": "cat", "C": "bird"}, "Answer": "B", "until_s": "3.5"}',
        "id,kind,video,question,options,answer,until_s\n"
        'q1,who,a.mp4,"Who, then?",dog | cat | bird,1,3.5',
        "\ufeffMy quiz;;\r\n\r\n"
        "ID;Kind;Video;Question;Option A;Option B;Option C;Option D;Answer;Until s\r\n"
        ";;;\r\nq1;who;a.mp4;Who, then?;dog;cat;bird;;Cat;3,5\r\n",
        ",id,kind,videos,question,options,answer,until_s\n"
        "0,q1,who,['a.mp4'],\"Who, then?\",\"['dog', 'cat', 'bird']\",1.0,3.5",
        "id\tkind\tvideo\tquestion\ta\tb\tc\tanswer\tuntil_s\n"
        "q1\twho\ta.mp4\tWho, then?\tdog\tcat\tbird\t(b)\t3.5",
    ],
)
def test_our_format_however_it_was_saved(read, content):
    assert read(content) == [CLEAN]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "a,Who?,dog|cat,2,",
            "the answer '2' is none of the 2 options. Give an index counted from 0",
        ),
        ("a,Who?,dog|cat,-1,", "the answer '-1'"),
        ("a,Who?,dog|cat,fish,", "the answer 'fish'"),
        ("a,Who?,dog|cat,,", "there is no answer"),
        ("a,,dog|cat,1,", "there is no question"),
        ("a,Who?,dog,0,", "Give 2 to 26 options"),
        ("a,Who?,[dog cat],0,", r"\[dog cat\] is not a list"),
        ("a,Who?,dog|cat,0,soon", "until_s must be a number"),
        ("a,Who?,dog|cat,0,0", "the clip .* is empty"),
    ],
)
def test_a_bad_row_is_named_by_its_line(read, row, message):
    with pytest.raises(vurf.VurfError, match=f"set.csv, line 4: {message}"):
        read(f"video,question,options,answer,until_s\na,Who?,dog|cat,0,\n\n{row}\n")


def test_traffic_qa_counts_its_blank_options(read):
    header = ["record_id", "vid_id", "vid_filename", "perspective", "q_body", "q_type"]
    lines = [
        [*header, "option0", "option1", "option2", "option3", "answer"],
        [0, 7, "c_7.mp4", 1, "Is it raining?", "U", "", "Yes", "", "No", 3],
    ]
    assert read("\n".join(map(json.dumps, lines)), "R2_test.jsonl") == [
        DatasetQuestion("0", "Is it raining?", ("c_7.mp4",), ("Yes", "No"), "No", "U")
    ]


def test_next_qa(data):
    questions = read_questions(data / "questions" / "nextqa_val_400.csv")
    first = questions[0]
    assert (first.id, first.videos, first.kind) == ("4010069381_6", ("4010069381",), "CH")
    assert first.expected == first.options[0]
    assert Counter(len(question.options) for question in questions) == {5: 400}


def test_next_gqa_with_the_spans_beside_it(data):
    source = data / "questions" / "nextgqa_val_sample.csv"
    questions = [item.question for item in load_dataset(source, needs_videos=False).questions]
    assert (questions[0].spans, questions[0].expected) == (((17, 20),), questions[0].options[0])
    assert all(question.spans for question in questions)


def test_star_alone_or_as_a_list(data, read):
    source = data / "questions" / "star_sample_question.json"
    (question,) = read_questions(source)
    assert (question.kind, question.from_s, question.until_s) == ("Interaction", 8.9, 15.5)
    assert (question.videos, question.expected) == (("WBS4I",), question.options[0])
    assert read(json.dumps([json.loads(source.read_text())]), "STAR_val.json") == [question]


def test_social_iq_keeps_the_questions_that_share_an_id(data):
    source = data / "questions" / "siq2_qa_val_400.json"
    questions, records = read_questions(source), map(json.loads, source.read_text().splitlines())
    assert [q.expected for q in questions] == [record["ans_corr"].strip() for record in records]
    assert len({question.id for question in questions}) == 400


def test_the_shared_sets(data):
    assert [item.missing for item in load_dataset(data / "qa.jsonl").questions] == [""] * 79
    assert [event.event for event in read_questions(data / "ground.jsonl")] == [True] * 28
