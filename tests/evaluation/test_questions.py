import json
from collections import Counter

import pytest

import vurf_nb as vurf
from vurf_nb.evaluation.companions import find_files, with_spans
from vurf_nb.evaluation.questions import Question, read_questions

PETS = ("dog", "cat", "bird")
CLEAN = Question("q1", "Who, then?", ("a.mp4",), PETS, "cat", "who", until_s=3.5)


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


def test_numbers_as_options(read):
    header = "video,question,options,answer\n"
    assert read(header + "a,How many?,3|4|5,4")[0].expected == "4"
    with pytest.warns(vurf.VurfWarning, match="read as indices"):
        assert read(header + "a,How many?,1|2|3,2")[0].expected == "3"


def test_columns_numbered_from_one_are_counted_from_one_and_it_is_said(read):
    with pytest.warns(vurf.VurfWarning, match="the answer 1 is read as option1"):
        assert read("video,question,option1,option2,answer\na,Who?,dog,cat,1")[0].expected == "dog"


def test_traffic_qa_counts_its_blank_options(read):
    header = ["record_id", "vid_id", "vid_filename", "perspective", "q_body", "q_type"]
    lines = [
        [*header, "option0", "option1", "option2", "option3", "answer"],
        [0, 7, "c_7.mp4", 1, "Is it raining?", "U", "", "Yes", "", "No", 3],
    ]
    assert read("\n".join(map(json.dumps, lines)), "R2_test.jsonl") == [
        Question("0", "Is it raining?", ("c_7.mp4",), ("Yes", "No"), "No", "U")
    ]


def test_next_qa(data):
    questions = read_questions(data / "questions" / "nextqa_val_400.csv")
    first = questions[0]
    assert (first.id, first.videos, first.kind) == ("4010069381_6", ("4010069381",), "CH")
    assert first.expected == first.options[0]
    assert Counter(len(question.options) for question in questions) == {5: 400}


def test_next_gqa_with_the_spans_beside_it(data):
    source = data / "questions" / "nextgqa_val_sample.csv"
    questions = with_spans(read_questions(source), source, None)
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
    questions = read_questions(data / "qa.jsonl")
    cases = find_files(questions, data / "qa.jsonl", None, None, None)
    assert [case.missing for case in cases] == [""] * 79
    assert [event.event for event in read_questions(data / "ground.jsonl")] == [True] * 28


def files(root, names, *paths, videos="videos"):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    questions = [Question(name, "?", (name,)) for name in names]
    return find_files(questions, root / "set.csv", root / videos, None, None)


def test_videos_are_found_by_map_path_name_or_stem(tmp_path):
    (tmp_path / "map_vid_vidorID.json").write_text('{"77": "0001/other"}')
    paths = ["videos/0001/other.mp4", "videos/x/Deep.MOV", "videos/x/b.mp4", "videos/frames/1.jpg"]
    cases = files(tmp_path, ["77", "deep", "x\\b.mp4", "frames", "gone", "n" * 999], *paths)
    found = [*paths[:3], "videos/frames"]
    assert [case.videos for case in cases] == [(str(tmp_path / p),) for p in found] + [(), ()]


def test_a_name_that_two_videos_have_is_refused(tmp_path):
    with pytest.raises(vurf.VurfError, match=r"may be .*x.a\.mp4 or .*y.a\.mp4"):
        files(tmp_path, ["a"], "videos/x/a.mp4", "videos/y/a.mp4")


def test_social_iq_transcripts_are_found_beside_the_videos(tmp_path):
    (case,) = files(tmp_path, ["-a"], "video/-a.mp4", "transcript/-a.vtt", videos="video")
    assert case.transcript == str(tmp_path / "transcript" / "-a.vtt")
