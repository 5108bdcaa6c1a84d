"""Chat in int8 and in plain transformers, with real models."""

import pytest

import vurf_nb as vurf
from tests.real_server import text_model_folder
from vurf_nb.models.backends.local.int8 import decoding
from vurf_nb.models.chat import Grammar, LanguageModel, Message, OneOf, VisionLanguageModel
from vurf_nb.models.roles import model_for
from vurf_nb.settings import resolve

pytestmark = pytest.mark.models

COPYING = [
    Message("user", "When does the dog bark?"),
    Message("assistant", 'S=GROUND(query="the dog barks")'),
    Message("user", "When does the cat jump?"),
]
CALL = Grammar('start: "S=GROUND(query=" TEXT ")"\nTEXT: /"[a-z ]{1,30}"/')


@pytest.fixture
def frame():
    return vurf.Video("sample:park").frame_at(3)[::4, ::4]


@pytest.fixture(params=["default", "text only"])
def planner(request):
    return "" if request.param == "default" else str(text_model_folder())


def vlm(**settings):
    return model_for(VisionLanguageModel, resolve(**settings))


def test_a_grammar_is_kept(planner):
    model = model_for(LanguageModel, resolve(planner=planner))
    reply = model.chat(COPYING, max_tokens=40, constraint=CALL)
    assert reply.text.startswith('S=GROUND(query="') and reply.text.endswith('")')
    assert "cat" in reply.text and not reply.truncated


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_an_option_is_chosen_by_what_the_frame_shows(frame, precision):
    asked = [Message("user", "What place is this: a kitchen or a park? One word.", [frame])]
    choice = OneOf(("kitchen", "park"))
    reply = vlm(precision=precision).chat(asked, max_tokens=4, constraint=choice)
    assert reply.text == "park" and reply.probabilities[1] > 0.8


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_models_own_marks_in_a_question_stay_text(precision):
    def tokens(text):
        return vlm(precision=precision).chat([Message("user", text)], max_tokens=1).prompt_tokens

    assert tokens("Say <image> <end_of_utterance>") > tokens("Say") + 6


def test_a_reply_depends_on_neither_drafts_nor_what_was_asked_before(frame, monkeypatch):
    def ask(text):
        return vlm().chat([Message("user", text, [frame])], max_tokens=12)

    question = "Repeat: the trees stand on the lawn in the evening sun."
    first = ask(question)
    ask("Repeat: the trees are tall.")
    assert ask(question) == first
    monkeypatch.setattr(decoding, "copied_draft", lambda items: [])
    assert ask(question).text == first.text  # The probabilities round differently.


def test_a_reply_cut_at_the_limit_says_so():
    reply = vlm().chat([Message("user", "Tell a long story.")], max_tokens=3)
    assert reply.truncated and reply.reply_tokens == 3


def test_what_a_model_cannot_take_is_refused(frame):
    with pytest.raises(vurf.VurfError, match="too many"):
        vlm().chat([Message("user", "word " * 9000)], max_tokens=1)
    with pytest.raises(vurf.VurfError, match="cannot see images"):
        vlm(vlm=str(text_model_folder())).chat([Message("user", "What?", [frame])], max_tokens=1)


def test_a_small_model_picks_the_option_that_the_text_supports(planner):
    said = "The ferry to Tromso leaves at noon, and the captain is called Ingrid."
    program = f'A=ANALYSE(transcript="{said}",query="Who is the captain?")'
    run = vurf.Session(planner=planner).run(
        program, "sample:park", options=["John", "Mary", "Ingrid"]
    )
    assert run.choice == 2 and run.steps[0].evidence[0].probabilities[2] > 0.8
