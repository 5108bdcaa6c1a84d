"""Measured values pick their option by value, and what is not in the video is an answer."""

import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, coloured, name_colours
from tests.fakes import ScriptedChat
from tests.modules.time.test_finding import FaintGrounder
from vurf_nb.language.denials import option_for_absence
from vurf_nb.media.values.events import Events
from vurf_nb.support.directions import Direction
from vurf_nb.support.quantities import Quantity, seconds

CLIP = coloured(("red", 15), ("green", 15), fps=2)


def run_on(expr, options=None, **values):
    program = "".join(f"{name}=GIVEN()\n" for name in values) + f'A=EVAL(expr="{expr}")'

    @vurf.module
    def given() -> object:
        """Overridden."""

    planner = ScriptedChat("A")
    run = vurf.Session(planner=planner).run(program, CLIP, options=options, overrides=values)
    assert not planner.calls
    return run


@pytest.mark.parametrize(
    ("value", "options", "choice"),
    [
        (seconds(8.7), "3 seconds|9 seconds|12 seconds", 1),
        (seconds(12.4), "at 0:02|at 0:12|at 1:12|never", 1),
        (seconds(139), "139 minutes|2 minutes and 19 seconds|2 seconds", 1),
        (seconds(58), "half a minute|about a minute|two minutes", 1),
        (seconds(92), "one minute|a minute and a half|3 min", 1),
        (seconds(24), "twenty seconds|twenty-five seconds|5s", 1),
        (seconds(2.4), "1,5 s|2,5 s|25 s", 1),
        (seconds(9), "less than 5 seconds|5-10 seconds|more than 10 seconds", 1),
        (seconds(70), "30 s|between 1 and 2 minutes|1h", 1),
        (seconds(66), "1m 5s|5 s|1:30", 0),
        (seconds(28), "at the start|in the middle|near the end", 2),
        (seconds(4), "yes|no", None),
        (seconds(4.5), "3 s|6 s", None),
        (Quantity(0.3, "widths/s"), "30 km/h|50 km/h", None),
        (5, "once|twice|three times|4 or more", 3),
        (3, "3|more than 3|at least 2", 0),
        (0, "once|it never happens|twice", 1),
        (0, "yes|no", 1),
        (2, "No|Yes", 1),
        (-2, "2|-2", 1),
        (7, "a few|many", None),
        (Direction.RIGHT, "from right to left|from left to right|towards the camera", 1),
        (Direction.STILL, "left|right|it does not move", 2),
        (Direction.UP, "left|right", None),
        (Events([(3, 4), (8, 9)]), "1|2|3", 1),
        (Events([(3, 4), (8, 9)]), "at 3 s|at 8 s", 0),
        (Events(), "yes|no", 1),
        (vurf.Interval(7, 9), "0 to 6 s|6 to 12 s", 1),
    ],
)
def test_a_measured_value_picks_its_option_without_a_model(value, options, choice):
    run = run_on("{V}", options.split("|"), V=value)
    assert run.choice == choice
    assert choice is not None or run.doubts


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        ("{U} - {T}", "5.5 s"),
        ("-{T} + 1", "-3 s"),
        ("({T} + {U}) / 2", "6.8 s"),
        ("{U} / {T}", "2.375"),
        ("{T} * 1000", "4000.0"),
        ("'first' if {T} < {U} else 'second'", "first"),
        ("'{T} seconds, then {U}'", "4 seconds, then 9.5 s"),
        ("{D} == 'from right to left' and {D} != 'left to right'", "True"),
        ("{D} in ['up', 'leftwards']", "True"),
    ],
)
def test_eval_compares_and_subtracts_measures(expr, printed):
    assert str(run_on(expr, T=seconds(4), U=seconds(9.5), D=Direction.LEFT).answer) == printed


def test_eval_does_not_mix_units():
    with pytest.raises(vurf.VurfError, match="widths/s"):
        run_on("{T} < {V}", T=seconds(4), V=Quantity(1, "widths/s"))


AFTER_BLUE = 'S={}(VIDEO,"blue")\nC=TRIM_AFTER(VIDEO,S)\nA=VQA(C,"What is shown?")'


def session(*replies):
    model = ScriptedChat(*replies)
    return vurf.Session(grounder=ColourGrounder(), vlm=model), model


@pytest.mark.parametrize("search", ["GROUND", "FIND"])
@pytest.mark.parametrize(
    "denial", [None, "That does not happen", "there is no blue", "none of these", "It isn't shown"]
)
def test_a_false_premise_is_the_answer(search, denial):
    asking, model = session("A")
    run = asking.run(AFTER_BLUE.format(search), CLIP, options=denial and ["red", denial, "green"])
    assert run.answer == "“blue” is not in the video." and not model.calls
    assert run.choice == (denial and 1)


def test_a_premise_that_was_found_cannot_be_denied():
    asking, model = session("B")
    options = ["that is not in the video", "red", "green"]
    run = asking.run(AFTER_BLUE.format("FIND").replace("blue", "red"), CLIP, options=options)
    assert run.choice == 2 and "not in the video" not in model.calls[0][-1].text


def test_an_absence_is_saved_and_shown(tmp_path):
    run = session()[0].run(AFTER_BLUE.format("FIND"), CLIP)
    run.save(tmp_path / "run.json")
    assert vurf.load_run(tmp_path / "run.json").answer == run.answer
    vurf.export_html(run, tmp_path / "run.html")
    assert "is not in the video" in (tmp_path / "run.html").read_text()


def test_with_no_option_that_says_so_the_whole_clip_is_asked():
    asking, _ = session(name_colours)
    run = asking.run(AFTER_BLUE.format("GROUND"), CLIP, options=["green", "red green"])
    assert (run["C"], run.choice) == (CLIP, 1) and "whole clip" in run.doubts[0]


def planned(program, question, options, *clips, grounder=None):
    asking = session("B")[0].derive(planner=ScriptedChat(program))
    return asking.derive(grounder=grounder or ColourGrounder()).ask(
        question, *clips, options=options
    )


def test_an_event_that_the_options_presume_is_taken_at_its_closest_match():
    clip = coloured(("red", 6), ("green", 2), *[("blue", 2), ("red", 2)] * 4)
    program = 'E=FIND(VIDEO,"green")\nA=TIME(E,"start")'
    run = planned(program, "When?", ["6 s", "12 s"], clip, grounder=FaintGrounder())
    assert run.choice == 0 and "closest match" in run.doubts[0]
    assert "presumed=True" in str(run.program)


def test_a_planned_time_that_does_not_exist_leaves_the_options_to_the_whole_clip():
    run = planned('S=GROUND(VIDEO,"blue")\nA=TIME(S,"start")', "When?", ["3 s", "9 s"], CLIP)
    assert run.choice == 1 and "whole clip" in run.doubts[0]
    assert str(run.program) == 'ANSWER=VQA(video=VIDEO,question="When?")'


def test_a_result_that_is_no_option_is_told_and_leaves_the_choice_to_the_model():
    run = planned('A=EVAL(expr="3 - 3")', "How do they compare?", ["fewer", "alike"], CLIP)
    assert run.choice == 1 and run.doubts[0].startswith("The result, 0, is none of the options.")


def test_a_program_that_fails_gives_way_to_the_model_only_if_an_option_must_be_picked():
    program = 'A=TIME(VIDEO1)\nB=TIME(VIDEO2)\nC=EVAL(expr="{A} / ({A} - {B})")'
    run = planned(program, "How alike?", ["little", "much"], CLIP, CLIP)
    assert run.choice == 1 and "whole clip" in run.doubts[0]
    assert [step.module for step in run.steps] == ["CONCAT", "VQA"]
    with pytest.raises(vurf.VurfError, match="EVAL"):
        planned(program, "How alike?", None, CLIP, CLIP)


@pytest.mark.parametrize(
    ("expr", "answer"),
    [
        ("'blue' if {B} < {G} else 'green'", "“blue” is not in the video."),
        ("'at {B}'", "“blue” is not in the video."),
        ("{B} if {E} else 'no blue'", "no blue"),
        ("{B} == 'no'", True),
    ],
)
def test_eval_passes_an_absence_on_unless_it_is_guarded(expr, answer):
    program = f'''E=FIND(VIDEO,"blue")\nB=TIME(E,"start")\nG=TIME(VIDEO)\nA=EVAL(expr="{expr}")'''
    assert session()[0].run(program, CLIP).answer == answer


@pytest.mark.parametrize(
    ("options", "index"),
    [
        (["early", "late", "he does not fall"], 2),
        (["Nobody falls.", "he is not hurt"], 0),
        (["he didn't fall at all", "at 3 s"], 0),
        (["he is not hurt", "at 3 s"], None),
    ],
)
def test_an_option_may_deny_the_event_in_its_own_words(options, index):
    assert option_for_absence("“falling” is not in the video.", options) == index


def test_a_yes_picks_the_option_that_repeats_the_question():
    program = '# Instruction: Are there more cups than plates?\nA=EVAL(expr="3 > 1")'
    run = vurf.Session(planner=ScriptedChat("C")).run(
        program, CLIP, options=["fewer", "more", "the same"]
    )
    assert run.choice == 1


@pytest.mark.parametrize(
    ("of_part", "of_whole", "choice"), [(0.4, 0.8, 1), (0.45, 0.4, 0), (0.7, 0.9, 0)]
)
def test_after_a_doubted_part_the_surer_of_it_and_the_whole_clip_answers(of_part, of_whole, choice):
    @vurf.module
    def guessed(video: vurf.Video) -> vurf.Doubted[vurf.Interval]:
        """A guess."""
        return vurf.Doubted(vurf.Interval(0, 5), "It is a guess.")

    def reply(letter, chance):
        return vurf.Reply(letter, probabilities=(chance, *[(1 - chance) / 2] * 2))

    planner = ScriptedChat('S=GUESSED(VIDEO)\nC=TRIM(VIDEO,interval=S)\nA=VQA(C,"What?")')
    asking = vurf.Session(
        planner=planner, vlm=ScriptedChat(reply("A", of_part), reply("B", of_whole))
    )
    run = asking.ask("What?", CLIP, options=["red", "green", "blue"])
    assert run.choice == choice and run.doubts and asking.last_run is run
