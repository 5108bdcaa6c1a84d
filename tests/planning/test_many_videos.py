import pytest

import vurf_nb as vurf
from tests.clips import colour_of, coloured
from tests.fakes import ScriptedChat
from vurf_nb.planning.many_videos import ManyQuestion, about_many

ASKS = 'A=VQA(video=VIDEO,question="Is it green?")'
LENGTH = 'T=TIME(of=VIDEO,measure="duration")\nN=EVAL(expr="{T} * 2")\nR=RESULT(var=N)'


@pytest.mark.parametrize(
    ("instruction", "meant"),
    [
        ("Which of these clips show a dog?", ("Is there a dog?", "which")),
        ("which videos have people in them", ("Does the video show people?", "which")),
        ("Which of them don't contain a car?", ("Is there a car?", "which", False)),
        ("In which clips does a man fall?", ("Does a man fall?", "which")),
        ("Which recordings were filmed at night?", ("Was the video filmed at night?", "which")),
        ("Which clips show more than 2 cars?", ("Does the video show more than 2 cars?", "which")),
        ("How many of these videos show a dog?", ("Is there a dog?", "count")),
        ("Do any of the clips show a fall?", ("Is there a fall?", "any")),
        ("Is there a dog in any of these?", ("Is there a dog?", "any")),
        ("Do all the videos contain a car?", ("Is there a car?", "all")),
        ("Is there a person in every clip?", ("Is there a person?", "all")),
        ("In each clip, how many cars are there?", ("How many cars are there?", "each")),
        ("What happens in each of these videos?", ("What happens?", "each")),
        ("Describe each video.", ("Describe the video.", "each")),
        ("What is the length of each clip?", ("What is the length of the video?", "each")),
        ("How many cars are there in all?", ("How many cars are there?", "total")),
        ("How many people appear across all the clips?", ("How many people appear?", "total")),
        ("How long are these videos altogether?", ("How long is the video?", "total")),
        ("What is the total number of cars?", ("What is the number of cars?", "total")),
        ("How many cars are there on average?", ("How many cars are there?", "mean")),
        ("Which clip has the most cars?", ("How many cars are there?", "most")),
        ("Which of these is the shortest?", ("How long is the video?", "fewest")),
        ("Is the same man in each clip?", None),
        ("Which video is brighter?", None),
        ("Which of these people wears a hat?", None),
        ("How many of the cars are red?", None),
        ("Do they look at each other?", None),
        ("Which one of the men wears a hat?", None),
        ("How many files are on the desk?", None),
        ("What video is he watching?", None),
        ("Is the number of cups equal in all the videos?", None),
        ("How many people are in each video?", ("How many people are there?", "each")),
        ("Which clips does a dog appear in?", ("Does a dog appear?", "which")),
        ("Of these clips, which show a dog?", ("Is there a dog?", "which")),
        ("List the videos where he falls.", ("Does the video show that he falls?", "which")),
        ("Which clips show a football match?", ("Is there a football match?", "which")),
        ("In which video does he fall sooner?", None),
        ("Join these videos.", None),
        ("The first 10 seconds of each, side by side", None),
        ("How many cars in all three clips?", ("How many cars?", "total")),
    ],
)
def test_wordings_that_ask_one_thing_of_every_video(instruction, meant):
    assert about_many(instruction) == (meant and ManyQuestion(*meant))


@pytest.fixture
def clips(tmp_path):
    for number in range(1, 7):
        coloured(("green" if number in (2, 6) else "red", number)).save(tmp_path / f"{number}.mp4")
    return tmp_path


def ask(instruction, program, *videos, says=None):
    def look(messages):
        return says or ("Yes." if colour_of(messages[-1].images[0]) == "green" else "No.")

    session = vurf.Session(planner=ScriptedChat(program), vlm=ScriptedChat(look))
    return session.ask(instruction, *videos)


@pytest.mark.parametrize(
    ("instruction", "program", "answer"),
    [
        ("Which of these clips are green?", ASKS, "2.mp4, 6.mp4"),
        ("How many of them are not green?", ASKS, 4),
        ("How long are they in all?", LENGTH, 42),
        ("Which clip is the longest?", LENGTH, "6.mp4"),
    ],
)
def test_a_question_about_a_folder_uses_all_of_it(clips, instruction, program, answer):
    run = ask(instruction, program, clips)
    assert run.answer == answer and len(run.videos) == 6


def test_a_changed_step_changes_the_gathered_answer(clips):
    run = ask("Which of these clips are green?", ASKS, str(clips / "*.mp4"))
    assert run.override(A_1="yes").answer == "1.mp4, 2.mp4, 6.mp4"


@pytest.mark.parametrize(
    ("instruction", "program", "says", "told"),
    [
        ("Are these the same place?", ASKS.replace("VIDEO", "VIDEO1"), None, "only 1 of the 6"),
        ("Trim each clip.", "C=TRIM(video=VIDEO,start=0,end=1)", None, "a clip of each"),
        ("Which clips are green?", ASKS, "Perhaps.", "neither yes nor no"),
    ],
)
def test_what_cannot_be_gathered_is_refused(clips, instruction, program, says, told):
    with pytest.raises(vurf.VurfError, match=f"{told}.*--each"):
        ask(instruction, program, clips, says=says)


def test_a_question_about_one_of_them_may_leave_the_others(clips):
    assert ask("Is the second green?", ASKS.replace("VIDEO", "VIDEO2"), clips).answer
