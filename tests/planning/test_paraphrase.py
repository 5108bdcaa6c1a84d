import pytest

import vurf_nb.modules  # noqa: F401 - registers the modules
from vurf_nb.planning.shorthand.expansion import expand
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.paraphrase import paraphrase
from vurf_nb.runtime.registry import signatures


def program(shorthand):
    return expand(shorthand, "Who is it?", input_types(1), signatures())


@pytest.mark.parametrize(
    ("shorthand", "said"),
    [
        ("track woman; bgblur", "Blurs everything except “woman”."),
        ("track people; track coach; blur black", "Blacks out “people” except “coach”."),
        ("trim -3s", "Keeps only the last 3s."),
        ("trim -3s; remove; mute", "Removes the last 3s, then mutes all the sound."),
        ("trim 0| end=2s; track faces; blur; splice", "In the first 2s only, blurs “faces”."),
        ("find he waves; count; eval a == 0", "Says whether there are no times of “he waves”."),
        ("track car; pick -1| by=size; motion speed", "Gives the speed of the smallest of “car”."),
        ("trim -3s; track faces; blur", "Keeps only the last 3s, then blurs “faces”."),
        ("trim -3s; cannot send email", "Keeps only the last 3s, then runs SEND_EMAIL."),
        ("trim -3s; track man; pose", "Gives the poses of “man” in the last 3s."),
        ("trim 0.7; vqa", "Asks “Who is it?” of the last 30%."),
        (
            "mute; cannot send email",
            "Mutes all the sound, then runs SEND_EMAIL on the edited clip.",
        ),
    ],
)
def test_the_paraphrase_says_what_the_program_does(shorthand, said):
    assert paraphrase(program(shorthand)) == said
