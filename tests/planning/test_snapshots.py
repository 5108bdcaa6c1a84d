import pytest

from tests.planning.test_trained_writer import session


@pytest.mark.parametrize(
    ("instruction", "shorthand", "bounds"),
    [
        ("How many cups at the start?", "trim 0| end=0.3; track cups; count", (0, "1s")),
        ("How many cups are left?", "trim 0.9; track cups; count", ("-1s", None)),
        ("How many cups in the first 30%?", "trim 0| end=0.3; track cups; count", (0, 0.3)),
        ("How many cups in the last tenth?", "trim 0.9; track cups; count", (0.9, None)),
        ("How many cups in the first half?", "trim 0| end=0.5; track cups; count", (0, 0.5)),
        ("How many cars pass early on?", "trim 0| end=0.3; track passing cars; count", (0, 0.3)),
        ("Who is there at the end?", "trim 0.7; vqa", (0.7, None)),
    ],
)
def test_what_is_there_at_the_start_or_end_is_counted_in_a_second(instruction, shorthand, bounds):
    arguments = session(shorthand).plan(instruction).program.statements[0].arguments
    assert (arguments.get("start"), arguments.get("end")) == bounds


def test_two_shares_that_become_the_same_second_are_no_reason_to_ask_back():
    split = {f"trim 0| end={share}; track cups; count": 0.5 for share in (0.1, 0.3)}
    assert 'end="1s"' in str(session(split).plan("How many cups at the start?").program)
