import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, colour_of, coloured
from tests.fakes import ScriptedChat
from vurf_nb.language.questions import premise_of, subject_of
from vurf_nb.models.detector import Detection
from vurf_nb.modules.answering.premises import phrase_for

CLIP = coloured(("red", 30), ("blue", 1), ("red", 9))


@pytest.mark.parametrize(
    ("question", "phrase"),
    [
        ("What colour is the dog?", "a dog"),
        ("What colour is that dog?", "a dog"),
        ("Does this show a dog?", None),
        ("Does that contain any text?", None),
        ("what's the elephant eating", "an elephant"),
        ("Which way does the red car turn?", "a car"),
        ("What colour are the bottle caps?", "bottle caps"),
        ("What colour is the woman's hat?", "a person"),
        ("Who feeds the giraffe?", "a giraffe"),
        ("Describe the dog.", "a dog"),
        ("Is there a dog?", None),
        ("What is the weather like?", None),
        ("What is happening?", None),
        ("Why does the mother laugh?", None),
        ("How long does the juggling last?", None),
    ],
)
def test_the_subject_is_a_visible_thing(question, phrase):
    assert ((subject := subject_of(question)) and phrase_for(subject)) == phrase


class DogIsBlue(ColourGrounder):
    def embed_texts(self, texts):
        return super().embed_texts([text.replace("dog", "blue") for text in texts])


class PersonIsRed:
    classes = ("person", "cat")

    def detect(self, image, labels):
        return [Detection("person", 0.9, (0, 0, 9, 9))] if colour_of(image) == "red" else []


def ask(question, *replies, options=None, size=5e8, clip=CLIP):
    model = ScriptedChat(*replies)
    model.parameter_count = size
    session = vurf.Session(vlm=model, grounder=DogIsBlue(), detector=PersonIsRed())
    return session.run(f'A=VQA(VIDEO,"{question}")', clip, options=options)


def test_an_absent_subject_is_the_answer():
    assert ask("What colour is the cat?", "no", "Black.").answer == "There is no cat in the video."
    assert ask("Where are the cats?", "no", options=["left", "there are none"]).choice == 1


def test_a_trimmed_clip_speaks_only_for_itself():
    run = ask("What colour is the dog?", "no", clip=CLIP.trim(0, 5))
    assert run.answer == "There is no dog in this part of the video."


def test_a_subject_that_any_model_sees_is_asked_about():
    assert ask("What is the man doing?", "Walking.").answer == "Walking."
    assert ask("What colour is the dog?", "Blue.").answer == "Blue."
    assert ask("What colour is the cat?", "yes", "Black.").answer == "Black."


def test_nothing_is_checked_if_no_option_says_so_or_the_model_is_large():
    assert ask("What colour is the cat?", "B", options=["white", "black"]).answer == "black"
    assert ask("What colour is the cat?", "I see no cat.", size=7e10).answer == "I see no cat."


@pytest.mark.parametrize(
    ("question", "premise"),
    [
        ("Who waves after he answers the phone?", "he answers the phone"),
        ("While eating lunch, what does he hold?", "eating lunch"),
        ("Why does he wave?", "he wave"),
        *(
            (text, "")
            for text in ("When does he wave?", "And after that?", "Who, after 3 seconds?")
        ),
    ],
)
def test_the_premise_is_an_event(question, premise):
    assert premise_of(question) == premise


def test_an_event_that_a_question_presumes_is_tested_as_find_tests_it():
    model, grounder = ScriptedChat(vurf.Reply("yes", probabilities=(0.6, 0.4))), ColourGrounder()
    grounder.confuses_actions, model.parameter_count = True, 5e8
    session = vurf.Session(vlm=model, grounder=grounder)
    absent, fitting = (
        session.run(f'A=VQA(VIDEO,"What happens when it turns {colour}?")', coloured(("red", 4)))
        for colour in ("blue", "red")
    )
    assert absent.answer == "“it turns blue” is not in the video."
    assert "may only fit the scene" in fitting.doubts[0]


@pytest.mark.parametrize(
    ("chance", "size", "stated"), [(0.95, 5e8, 1), (0.8, 5e8, 0), (0.8, 7e9, 1)]
)
def test_a_small_model_must_be_sure(chance, size, stated):
    model = ScriptedChat(vurf.Reply("yes", probabilities=(chance, 1 - chance)))
    model.parameter_count = size
    assert (not vurf.Session(vlm=model).run('A=VQA(VIDEO,"Is it red?")', CLIP).doubts) == stated
