import pytest

from vurf_nb.language.comments import commented, instruction_in, read_comments
from vurf_nb.language.parser import parse


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("# it's first\nA=F(x=1) # why\n\n# last", "# it's first\nA=F(x=1)  # why\n# last"),
        ('A=F(x="#1");B=G(y=“no #2”) # B\'s', 'A=F(x="#1")\nB=G(y="no #2")  # B\'s'),
        (
            "```\r\nA=F(x='a dog's #',  # inside\r\n  y=2)\r\n```",
            'A=F(x="a dog\'s #",y=2)  # inside',
        ),
    ],
)
def test_comments_stay_with_their_steps(typed, kept):
    assert commented(parse(typed), read_comments(typed)) == kept
    assert commented(parse(kept), read_comments(kept)) == kept


def test_a_comment_can_hold_the_instruction():
    assert instruction_in(read_comments("# Instruction: Who?\n# mine\nA=F()")) == "Who?"
    assert instruction_in(read_comments("# Who?\nA=F()")) is None
