"""The vision-language model's second look at what the grounder matched."""

import numpy as np
import pytest

import vurf_nb as vurf
from tests.clips import ColourGrounder, colour_of, coloured
from tests.fakes import ScriptedChat
from tests.modules.tracking.scenes import ColourDetector
from vurf_nb.language.literals.events import names_a_thing
from vurf_nb.models.chat import Reply
from vurf_nb.runtime.record import StepError
from vurf_nb.vision.temporal.probing import MOST_PROBES

CLIP = coloured(("red", 4), ("green", 4), ("red", 4))


class OneScene(ColourGrounder):
    """Sees no cut between colours."""

    def embed_texts(self, texts):
        return np.column_stack([super().embed_texts(texts), np.full(len(texts), 2)]) / 5**0.5


def session(*chances, grounder=ColourGrounder):
    grounder = grounder()
    vlm = ScriptedChat(*(Reply("no", probabilities=(p, 1 - p)) for p in chances))
    grounder.confuses_actions, vlm.parameter_count = True, 5e8
    return vurf.Session(grounder=grounder, vlm=vlm, detector=ColourDetector(green="person"))


@pytest.mark.parametrize("search", ["FIND", "GROUND"])
@pytest.mark.parametrize(
    ("chances", "found", "doubt"),
    [
        ((0.95,), True, "times are a guess"),
        ((0.7,), True, "may only fit the scene"),
        ((0.001,), False, None),
        ((0.001, 0.6), True, "may only fit the scene"),
    ],
)
def test_of_an_action_in_one_scene_only_a_sure_absence_is_stated(search, chances, found, doubt):
    run = session(*chances, grounder=OneScene).run(f'E={search}(VIDEO,"he turns green")', CLIP)
    assert bool(vurf.Events.of(run.answer)) == found
    assert doubt in run.doubts[0] if doubt else not run.doubts


def test_a_premise_needs_no_times():
    asking = 'A=VQA(VIDEO,"Is it bright after he turns green?")'
    assert not session(0.99, grounder=OneScene).run(asking, CLIP).doubts
    assert "fit the scene" in session(0.5, grounder=OneScene).run(asking, CLIP).doubts[0]


class Faint(OneScene):
    """Matches green by far less than what counts as shown."""

    def embed_texts(self, texts):
        return super().embed_texts(texts) * 0.03


@pytest.mark.parametrize(("chance", "stated"), [(0.001, True), (0.2, False)])
def test_a_weak_match_alone_does_not_rule_an_action_out(chance, stated):
    run = session(chance, grounder=Faint).run('E=FIND(VIDEO,"he turns green")', CLIP)
    assert not run.answer and run.steps[0].calls and (not run.doubts) == stated


@pytest.mark.parametrize(
    ("question", "chance", "stated"),
    [
        ("Does anyone wave?", 0.01, False),
        ("Is anyone waving?", 0.01, False),
        ("Is it dark?", 0.01, True),
        ("Does anyone wave?", 0.92, True),
    ],
)
def test_a_small_model_cannot_deny_an_action_from_a_few_frames(question, chance, stated):
    vlm = ScriptedChat(Reply("yes" if chance > 0.5 else "no", probabilities=(chance, 1 - chance)))
    vlm.parameter_count = 5e8
    assert (not session().derive(vlm=vlm).run(f'A=VQA(VIDEO,"{question}")', CLIP).doubts) == stated


@pytest.mark.parametrize(
    ("query", "grounder"), [("a green car", OneScene), ("going green", ColourGrounder)]
)
def test_a_clear_thing_or_scene_is_stated_with_no_second_look(query, grounder):
    run = session(0.1, grounder=grounder).run(f'E=FIND(VIDEO,"{query}")', CLIP)
    assert len(run.answer) == 1 and not (run.doubts or run.steps[0].calls)


@pytest.mark.parametrize(
    ("text", "is_thing"),
    [
        *((text, True) for text in ("a red car", "dogs", "a whiteboard", "the dog is in view")),
        *((text, False) for text in ("a car crashes", "boxing", "the vase broke", "he eats")),
        *((text, False) for text in ("the man walks", "jump", "sneezes")),
    ],
)
def test_things_are_told_from_actions(text, is_thing):
    assert names_a_thing(text) == is_thing


@pytest.mark.parametrize("search", ["FIND", "GROUND"])
def test_an_edit_on_a_doubted_action_waits_for_the_user(search):
    program = f'PART={search}(VIDEO,"he turns green")\nREST=REMOVE(VIDEO,PART)'
    assert session(0.5).run(program, CLIP).answer.duration == pytest.approx(8, abs=0.6)
    with pytest.raises(StepError, match=r"PART is in doubt.*only fit the scene") as refusal:
        session(0.1).run(program, CLIP)
    assert refusal.value.run.override(PART=(4, 8)).answer.duration == pytest.approx(8)


def test_the_whole_clip_is_no_event():
    run = session(0.99).run('E=FIND(VIDEO,"he turns green")', CLIP.trim(4, 8))
    assert "all of the clip" in run.doubts[-1]


def test_ground_takes_no_second_look_if_the_program_says_not_to():
    run = session(0.99).run('S=GROUND(VIDEO,"he turns green",confirm=False)', CLIP)
    assert run.doubts and not run.steps[0].calls


def large_model():
    """It sees blue, which the grounder takes for green."""
    return ScriptedChat(
        lambda messages: "Yes." if colour_of(messages[0].images[1]) == "blue" else "No."
    )


class BlueIsGreen(ColourGrounder):
    def embed_images(self, images):
        return self.embed_texts([colour_of(image).replace("blue", "green") for image in images])


def test_a_large_model_decides_and_places_the_edges():
    clip = coloured(("red", 9), ("green", 5), ("blue", 7), ("red", 9), ("blue", 2), ("red", 8))
    session = vurf.Session(grounder=BlueIsGreen(), vlm=large_model())
    run = session.run('E=FIND(VIDEO,"green")\nS=GROUND(VIDEO,"green",occurrence="last")', clip)
    edges_s = [edge for event in (*run["E"], run["S"]) for edge in (event.start_s, event.end_s)]
    assert edges_s == pytest.approx([14, 21, 30, 32, 30, 32], abs=0.3) and not run.doubts
    assert not session.run('E=FIND(VIDEO,"green")', clip.trim(0, 14)).answer


def test_a_large_models_calls_are_bounded_and_what_is_left_unchecked_is_a_doubt():
    clip = coloured(*[("red", 5), ("blue", 3)] * 20)
    run = vurf.Session(grounder=BlueIsGreen(), vlm=large_model()).run('E=FIND(VIDEO,"green")', clip)
    assert len(run.steps[0].calls) <= MOST_PROBES and "Only the likeliest" in run.doubts[0]
    assert len(run.answer) == 20


@pytest.mark.models
def test_the_real_models_tell_a_drink_from_a_phone_call(data):
    clip = data / "videos" / "room_01.mp4"
    found = (vurf.run(f'E=FIND(VIDEO,"the man {q}")', clip) for q in ("drinks", "is on the phone"))
    drinking, phoning = found
    assert len(drinking.answer) == 1
    assert not phoning.answer or phoning.doubts
