import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.growth import LONG, assert_linear
from vurf_nb.language.diagnostics import ProgramError
from vurf_nb.language.parser import (
    MAX_PROGRAM_CHARACTERS,
    MAX_STEPS,
    looks_like_program,
    parse,
    parse_leniently,
)
from vurf_nb.language.program import Name, Program, Statement

CLEAN = 'A=TRIM(video=VIDEO,start=0,end=0.5)\nB=VQA(video=A,question="Who is it?")'


@pytest.mark.parametrize(
    "text",
    [
        f"```python\n{CLEAN}\n```",
        f"\ufeff\n\n# cut it\n{CLEAN}  # then ask\n\n",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "; "),
        CLEAN.replace('"Who is it?"', "“Who is it?”"),
        CLEAN.replace('"Who is it?"', "‘Who is it?’"),
        CLEAN.replace('"', "'"),
        CLEAN.replace("=", " = ").replace(",", ",\u00a0"),
        CLEAN.replace(",", ",  # why\n    ").replace(")", ",\n)"),
        CLEAN.replace("Who is", "Who\n    is"),
    ],
)
def test_programs_as_people_type_them(text):
    assert str(parse(text)) == CLEAN
    assert looks_like_program(text)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'the dog's bowl'", "the dog's bowl"),
        ('"say “hi”, # now"', "say “hi”, # now"),
        (r'"a \"b\", \n\u00e9 \d"', 'a "b", \né \\d'),
        ('"key "#1" here"', 'key "#1" here'),
        ('"{x} $y <script>"', "{x} $y <script>"),
        ("(0.2, .4)", [0.2, 0.4]),
        ("['a', -1, true, None]", ["a", -1, True, None]),
        ("RESULT", Name("RESULT")),
    ],
)
def test_values(written, value):
    assert parse(f"A=F(x={written})").statements[0].arguments == {"x": value}


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "A=os.system('ls')",
        "A=F(x=VIDEO.path)",
        "A=F(x=open('f'))",
        "A=F(x=9**9**9)",
        "A=F(x=[[1]])",
        "A=F(x=[B])",
        "A=F(x=1e999)",
        f"A=F(x={'9' * 5000})",
        "A=F(x=1,x=2)",
        "A=F(x=1,2)",
        'A=F(x="open)',
        "A=F(x=1",
        "A=F(x=1).save()",
        "None=F()",
    ],
)
def test_a_faulty_step_is_named_by_its_line_and_hides_no_other(line):
    program, faults = parse_leniently(f"X=G()\n\n{line}\nY=G()")
    assert [step.target for step in program.statements] == ["X", "Y"]
    assert [fault.line for fault in faults] == [3]
    assert faults[0].suggestion


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A=F()\n" * (MAX_STEPS + 1), "more than 500 steps"),
        (" " * (MAX_PROGRAM_CHARACTERS + 1), "over 50,000 characters"),
        ("A=F(x=" + "[" * 40_000, "not a value"),
        ("# nothing", "no steps"),
    ],
    ids=["steps", "size", "nesting", "empty"],
)
def test_limits(text, cause):
    with pytest.raises(ProgramError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    "unit", [" ", "\n", '"', "' ", "\n ", "a", '" a', "#", '"#', " \t", '"",\n\n\n\n']
)
@pytest.mark.parametrize("head", ["", "A=F(", 'A=F(x="', "A=F(x='y"])
def test_no_text_takes_quadratic_time(head, unit, monkeypatch):
    monkeypatch.setattr("vurf_nb.language.parser.MAX_PROGRAM_CHARACTERS", 2 * LONG)
    for read in (parse_leniently, looks_like_program):
        assert_linear(read, head, unit, "z')")


@pytest.mark.parametrize(
    "text", ["What is x=f(y)?", "Is 1+1=2 (really)?", "Who waves?\nA. a man (left)\nB. nobody", ""]
)
def test_instructions_are_not_programs(text):
    assert not looks_like_program(text)


def test_a_faulty_program_is_still_meant_as_one():
    assert looks_like_program('VQA(video=VIDEO,question="Who?")')
    assert looks_like_program("A=os.system('ls')")


names = st.from_regex(r"[A-Z][A-Z0-9_]{0,5}", fullmatch=True)
numbers = st.integers(-(10**20), 10**20) | st.floats(allow_nan=False, allow_infinity=False)
literals = st.text() | numbers | st.booleans() | st.none()
values = literals | names.map(Name) | st.lists(literals, max_size=3)
statements = st.builds(
    Statement,
    names,
    names,
    st.dictionaries(names.map(str.lower), values, max_size=3),
    st.lists(values, max_size=2).map(tuple),
)


@given(st.lists(statements, min_size=1, max_size=3))
def test_print_then_parse_gives_the_same_program(steps):
    program = Program(tuple(steps))
    assert parse(str(program)) == program


@given(st.text() | st.text("AF=(),[]'\"\\ \n#1.“`"))
def test_any_text_gives_a_program_or_diagnostics(text):
    program, faults = parse_leniently(text)
    assert program.statements or faults
