"""Random walks through the grammars, with llguidance itself, one byte a token."""

import random
from typing import Annotated, Literal

import numpy as np
import pytest

import vurf_nb as vurf
from tests.planning.scripts import CONTEXT_FREE, QUESTION, SOUND
from vurf_nb.models.chat import Reply
from vurf_nb.planning.grammar import LINE_FORMAT

llguidance = pytest.importorskip("llguidance")
BYTES = llguidance.LLTokenizer("byte")


class Recorder:
    def __init__(self, parameter_count):
        self.parameter_count, self.grammar = parameter_count, None

    def chat(self, messages, *, max_tokens, constraint=None):
        self.grammar = constraint
        return Reply('A=EVAL(expr="1")')


def grammar_for(instruction, videos=1, size=3e8, **settings):
    vurf.Session(planner=(model := Recorder(size)), **settings).plan(instruction, videos)
    return model.grammar


def matcher(grammar):
    made = llguidance.LLMatcher(BYTES, grammar.lark, log_level=0)
    assert not made.is_error(), made.get_error()
    return made


def allows(grammar, text):
    follower = matcher(grammar)
    return follower.consume_tokens(list(text.encode())) and follower.is_accepting()


def walks(grammar, count):
    chance, start = random.Random(0), matcher(grammar)
    for _ in range(count):
        follower, written = start.deep_copy(), bytearray()
        while (
            not (follower.is_accepting() and chance.random() < 0.25) and not follower.is_stopped()
        ):
            bits = np.unpackbits(
                np.frombuffer(follower.compute_bitmask(), np.uint8), bitorder="little"
            )
            assert not follower.is_error(), written
            if not (allowed := np.flatnonzero(bits[:255]).tolist()):
                break
            closers = [byte for byte in b"\"'" if byte in allowed and chance.random() < 0.3]
            written.append(chance.choice(closers or allowed))
            follower.consume_token(written[-1])
        yield written.decode()


def errors(text, videos=1):
    return [fault for fault in vurf.check(text, videos) if fault.severity == "error"]


@pytest.mark.parametrize("size", [3e8, 7e9])
@pytest.mark.parametrize(
    ("instruction", "videos"),
    [
        (QUESTION, 1),
        ('Who says "a\\b", {x} or\n日本 between 9 and 2.5 seconds?', 1),
        ("Are there more than 007 cups from 0:05 to 0:01?", 1),
        ("Which yoga pose is it: crow or camel?", 1),
        ("Is the number of cups equal in all the videos?", 3),
        ("?!", 1),
        ("Why " + "so " * 200, 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_no_invalid_program_can_be_written(instruction, videos, size):
    for text in walks(grammar_for(instruction, videos, size), 12):
        assert errors(text, videos) == [], text


def test_a_users_signature_shapes_the_open_grammar():
    @vurf.module
    def pick(
        video: vurf.Video, n: Annotated[int, vurf.Range(2, 4)], how: Literal["a", "b"] = "a"
    ) -> int:
        """Pick."""

    grammar = grammar_for(QUESTION, size=7e9)
    assert allows(grammar, 'ANSWER=PICK(video=VIDEO,n=3,how="b")')
    assert not allows(grammar, "ANSWER=PICK(video=VIDEO,n=5)")
    assert not allows(grammar, 'ANSWER=PICK(video=VIDEO,n=3,how="c")')


def test_a_large_model_is_free_and_a_small_one_copies():
    small, large = grammar_for(QUESTION), grammar_for(QUESTION, size=7e9)
    reworded = SOUND.replace("the bell rings", "a ringing bell")
    counted = (
        'TRACKS_1=TRACK(video=VIDEO,query="clown")\nINT_1=COUNT(track=TRACKS_1)\n'
        "ANSWER=EVAL(expr=\"'yes' if {INT_1} > 0 else 'no'\")"
    )
    assert [allows(small, text) for text in (SOUND, reworded, counted)] == [True, False, False]
    assert [allows(large, text) for text in (SOUND, reworded, counted)] == [True, True, True]
    assert not allows(small, SOUND.replace("the bell rings", "the clown"))
    assert not allows(large, SOUND.partition("\n")[2])


def test_a_pronoun_gives_way_only_to_the_subject():
    grammar = grammar_for("What does the tall clown do after he trips?")
    queries = ["he trips", "the tall clown trips", "the tall clown do after he trips", "the trips"]
    allowed = [
        allows(
            grammar, SOUND.replace("the clown", "the tall clown").replace("the bell rings", query)
        )
        for query in queries
    ]
    assert allowed == [True, True, False, False]


def test_stated_times_are_filled_in_and_keep_their_order():
    grammar = grammar_for("Who waves between three and twenty-five seconds?")
    program = 'PART=TRIM(video=VIDEO,start="{}s",end="{}s")\nANSWER=VQA(video=PART,question="Who?")'
    assert allows(grammar, program.format(3, 25))
    assert not allows(grammar, program.format(25, 3))


@pytest.mark.parametrize(
    "program",
    [
        "T=EVAL(expr='1/2')\nV=TRIM(VIDEO,start=T)\nA=VQA(V,'Who waves?')\nR=RESULT(var=A)",
        "V=TRIM(VIDEO,0,0.5)\nV=TRIM(V,0.5,1)\nA=VQA(V,'Who waves?')",
        "V=TRIM(VIDEO,0,0.5)\nW=EVAL('{V} if 1 else {VIDEO}')\nA=VQA(W,'Who waves?')",
    ],
)
def test_a_users_own_style_leads_to_no_dead_end(tmp_path, program):
    (path := tmp_path / "set.txt").write_text(f"Instruction: Who waves?\n{program}")
    for text in walks(grammar_for("Who sings?", examples=path), 3):
        assert errors(text) == [], text


def test_the_line_format_allows_invented_functions():
    assert allows(LINE_FORMAT, CONTEXT_FREE.split("\n")[0])
    assert not allows(LINE_FORMAT, "import os")


def test_the_grammar_can_be_off():
    assert grammar_for(QUESTION, grammar=False) is None


def test_a_module_that_the_set_omits_still_keeps_its_rule():
    grammar = grammar_for("Who waves at 0:05?", size=7e9, examples="star")
    program = 'FLOAT_1=GET_TIME_INDEX(video=VIDEO,time="{}")'
    assert allows(grammar, program.format("0:05"))
    assert not allows(grammar, program.format("soon"))
