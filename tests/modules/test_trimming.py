import pytest

import vurf_nb as vurf
from tests.clips import colour_of, coloured
from vurf_nb.modules.trimming import parse_time_s


@pytest.fixture
def clip():
    return coloured(("red", 20))


def span(program, clip, **given):
    run = vurf.run(program, clip, **given)
    return (run.answer.start_s, run.answer.end_s), bool(run.all_notes)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("12s", 12), ("1:05", 65), ("01:02:03.5", 3723.5), ("1m 30s", 90), ("2 seconds", 2),
        ("-3s", -3), ("12", None), ("", None), ("-", None), ("1:75", None), ("soon", None),
    ],
)  # fmt: skip
def test_times(text, seconds):
    assert parse_time_s(text) == seconds


@pytest.mark.parametrize(
    ("call", "kept", "noted"),
    [
        ("TRIM(VIDEO,0.25,0.5)", (5, 10), False),
        ('TRIM(VIDEO,"2s","0:07")', (2, 7), False),
        ('TRIM(VIDEO,start="-3s")', (17, 20), False),
        ('TRIM(VIDEO,"4s","4s")', (3.5, 4.5), False),
        ('TRIM(VIDEO,0,"1:00")', (0, 20), True),
        ("TRIM_AFTER(VIDEO,[0.2,0.4])", (8, 20), False),
        ("TRIMAFTER(VIDEO,[0.2,0.4],seconds=3)", (8, 11), False),
        ("TRIM_AFTER(VIDEO,[0.5,1])", (10, 20), True),
        ("TRIM_AFTER(VIDEO,[1,1])", (19, 20), True),
        ("TRIM_BEFORE(VIDEO,[0.2,0.4])", (0, 4), False),
        ("TRIM_BEFORE(VIDEO,[0.2,0.4],seconds=3)", (1, 4), False),
        ("TRIMBEFORE(VIDEO,[0,0.4])", (0, 8), True),
        ("TRIM_BEFORE(VIDEO,[0,0])", (0, 1), True),
    ],
)
def test_what_a_trim_keeps(clip, call, kept, noted):
    assert span(f"A={call}", clip) == (pytest.approx(kept), noted)


def test_fractions_and_times_count_from_the_trimmed_clip(clip):
    program = 'A=TRIM(VIDEO,0.5,1)\nT=GET_TIME_INDEX(A,"00:05")\nB=TRIM(A,T,"8s")'
    assert span(program, clip) == ((15, 18), False)


def test_a_cut_at_an_event_that_was_not_found_says_so(clip):
    missing = {"S": vurf.Interval(2, 4, found=False)}
    assert span('S=GROUND(VIDEO,"x")\nA=TRIM(VIDEO,interval=S)', clip, overrides=missing) == (
        (2, 4),
        True,
    )


@pytest.mark.parametrize("arguments", ["", ",0.8,0.2", ',"9s","3s"', ',"soon",1', ",start=3,end=9"])
def test_the_checker_refuses_bounds_that_make_no_clip(arguments):
    problem = vurf.check(f"A=TRIM(VIDEO{arguments})")[0]
    assert problem.line == 1 and problem.suggestion


def test_a_start_past_the_end_gives_the_clips_length(clip):
    with pytest.raises(vurf.VurfError, match=r"clip of 20\.0 s"):
        vurf.run('A=TRIM(VIDEO,"30s","40s")', clip)


@pytest.mark.parametrize(
    ("part", "kept"), [('0,"3s"', (3, 20)), ('"-3s",1', (0, 17)), ("0.5,1", (0, 10))]
)
def test_removing_an_end_keeps_the_rest(clip, part, kept):
    assert span(f"P=TRIM(VIDEO,{part})\nA=REMOVE(VIDEO,P)", clip) == (pytest.approx(kept), False)


def test_removing_the_middle_joins_its_sides():
    clip = coloured(("red", 2), ("green", 3), ("blue", 1))
    rest = vurf.run('P=TRIM(VIDEO,"2s","5s")\nA=REMOVE(VIDEO,P)', clip).answer
    colours = [colour_of(rest.frame_at(second + 0.5)) for second in range(3)]
    assert (rest.duration, colours) == (3, ["red", "red", "blue"])


def test_removing_an_event_that_was_not_found_says_so(clip):
    missing = {"S": vurf.Interval(0, 4, found=False)}
    assert span('S=GROUND(VIDEO,"x")\nA=REMOVE(VIDEO,S)', clip, overrides=missing) == (
        (4, 20),
        True,
    )


def test_removing_everything_is_refused(clip):
    with pytest.raises(vurf.VurfError, match="the whole clip"):
        vurf.run("A=REMOVE(VIDEO,VIDEO)", clip)


def test_removing_a_part_of_another_video_is_refused(clip):
    with pytest.raises(vurf.VurfError, match="other footage"):
        vurf.run("P=TRIM(VIDEO2,0,0.5)\nA=REMOVE(VIDEO1,P)", clip, coloured(("blue", 8)))
