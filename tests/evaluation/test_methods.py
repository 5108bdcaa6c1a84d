import pytest

import vurf_nb as vurf
from tests.evaluation.world import COLOURS, LAST, QUESTIONS
from tests.fakes import ScriptedChat
from vurf_nb.errors import ContentFilterError

ASK_LAST = {"videos": ["rgb.mp4"], "question": LAST, "options": COLOURS}


def test_three_methods_side_by_side(evaluate):
    report = evaluate("all")
    assert report.methods == ["program", "direct", "blind"]
    assert report.accuracy == 1
    assert [report.score(method).value for method in report.methods] == [1, 3 / 6, 2 / 6]
    assert report.score("direct", kind="first").value == 0
    assert [step.module for step in report.run("rgb-first").steps] == ["TRIM", "VQA"]
    assert [step.module for step in report.run("rgb-first", "direct").steps] == ["VQA"]


def test_direct_has_the_frame_budget_of_vqa_and_blind_has_no_frames(evaluate, session):
    session.configure(vqa_frames=3)
    evaluate("all", [ASK_LAST | {"answer": 2}], cache=False)
    program, direct, blind = session.settings.vlm.seen
    assert program == direct
    assert 1 < len(direct) <= 3
    assert blind == []


def test_blind_needs_no_videos(evaluate):
    rows = [row | {"videos": ["absent.mp4"]} for row in QUESTIONS]
    assert evaluate("blind", rows, videos=None).accuracy == 2 / 6


def test_direct_sees_several_videos_one_after_the_other(evaluate, session):
    row = ASK_LAST | {"videos": ["rgb.mp4", "grb.mp4", "bgr.mp4"], "answer": 0}
    report = evaluate("direct", [row])
    assert report.accuracy == 1
    assert report.run("1").steps[-1].arguments["video"].duration == pytest.approx(18)


@pytest.mark.parametrize("method", ["program", "direct"])
@pytest.mark.parametrize(
    ("bounds", "allowed"),
    [
        ({"until_s": 4.0}, {"red", "green"}),
        ({"start": 2.0, "end": 4.0}, {"green"}),
        ({"ts": "2.00-60.019"}, {"green", "blue"}),
    ],
)
def test_nothing_outside_the_clip_is_seen(evaluate, session, method, bounds, allowed):
    evaluate(method, [ASK_LAST | bounds | {"answer": 1}])
    assert set(*session.settings.vlm.seen) == allowed


def test_nothing_after_the_clip_is_heard(evaluate, tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nearly\n\n2\n00:00:03,000 --> 00:00:06,000\nlate\n"
    (tmp_path / "said.srt").write_text(cues)
    report = evaluate(rows=[ASK_LAST | {"answer": 1, "until_s": 4, "transcript": "said.srt"}])
    assert str(report.run("1").inputs.transcript) == "early"


def test_the_models_never_see_the_kind_or_the_id(evaluate, session):
    session.configure(planner=(chat := ScriptedChat("A=VQA(video=VIDEO,question='x')")), vlm=chat)
    evaluate("all", [ASK_LAST | {"answer": 2, "kind": "secretkind", "id": "secretid"}])
    assert len(chat.calls) >= 3
    assert not any("secret" in message.text for call in chat.calls for message in call)


def test_junk_is_unanswered_and_wrong_even_when_the_first_option_is_right(evaluate, session):
    session.configure(vlm=ScriptedChat("I cannot tell"))
    report = evaluate(["direct", "blind"], [ASK_LAST | {"answer": 0}])
    assert [(r.status, r.choice, r.right) for r in report.results] == [
        ("unanswered", None, False)
    ] * 2
    assert "direct: 1 chose no option. These count as wrong." in report.notes


@pytest.mark.parametrize(
    ("reply", "right"),
    [("Two dogs.", True), ("I see 2 dogs", True), ("dogs", False), ("no", False)],
)
def test_an_open_answer_must_state_the_expected_one(evaluate, session, reply, right):
    session.configure(vlm=ScriptedChat(reply))
    row = {"video": "rgb", "question": "What is there?", "answer": "two dogs"}
    assert evaluate("direct", [row]).accuracy == right


@pytest.mark.parametrize("role", ["planner", "vlm"])
def test_a_content_filters_refusal_counts_as_wrong_and_stops_nothing(evaluate, session, role):
    class Filtered:
        def chat(self, *_, **__):
            raise ContentFilterError("The server's filter refused this.")

    session.configure(**{role: Filtered()})
    report = evaluate()
    assert (report.score().value, report.score().count) == (0, 6)
    assert {result.status for result in report.results} == {"unanswered"}
    assert "program: 6 refused by a content filter. These count as wrong." in report.notes


def test_a_failed_step_is_wrong_and_its_run_is_kept(evaluate, session):
    @vurf.module(name="TRIM")
    def broken(video: vurf.Video, start: float, end: float) -> vurf.Video:
        """Fails."""
        raise ValueError("no good")

    session.configure(correction="off")
    report = evaluate()
    assert report.accuracy == 0.5
    assert report.results[0].status == "failed"
    assert "no good" in report.run("rgb-first").error


def test_missing_and_unreadable_videos_are_counted_and_not_scored(evaluate, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    lost = [
        ASK_LAST | {"answer": 0, "videos": [n]} for n in ("gone.mp4", str(tmp_path / "text.mp4"))
    ]
    with pytest.warns(vurf.VurfWarning, match="2 questions not scored.*gone.mp4"):
        report = evaluate("all", QUESTIONS + lost)
    assert report.missing == ["7", "8"]
    assert report.accuracy == 1
    assert report.score("blind").count == 6
    assert "2 questions not scored" in repr(report)


def test_a_method_may_have_settings_of_its_own(evaluate, session):
    one = vurf.Method("direct", name="one frame", settings={"vqa_frames": 1})
    report = evaluate([one, "direct"], limit=1)
    assert len(session.settings.vlm.seen[0]) == 1
    assert [setup["settings"]["vqa_frames"] for setup in report.setups.values()] == [1, 8]


def test_cached_steps_still_count_their_calls_and_tokens(evaluate):
    for cached in (False, True):
        results = evaluate(["direct", "blind"], limit=1).results
        assert [(r.calls, r.prompt_tokens, r.cached) for r in results] == [(1, 100, cached)] * 2


def test_events_are_scored_by_iou_against_the_whole_clip(evaluate):
    event = {"video": "rgb.mp4", "query": 'a "green" frame', "start_s": 2, "end_s": 4}
    report = evaluate("all", [event])
    assert report.methods == ["program", "blind"]
    assert report.mean_iou == report.run("1").answer.iou(vurf.Interval(2, 4)) > 0.6
    assert report.results[1].iou == pytest.approx(1 / 3)
    assert [result.right for result in report.results] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "dirct"}, "Did you mean direct"),
        ({"method": ["direct", "direct"]}, "a name of its own"),
        ({"experiment": "ablaton"}, "Did you mean ablation"),
        ({"experiment": "rounds", "method": "blind"}, "chooses its own methods"),
        ({"experiment": "intervals"}, "need questions with a true interval"),
        ({"experiment": "transcripts"}, "need questions with a transcript"),
        ({"limit": 0}, "from 1 up"),
        ({"videos": "nowhere"}, "no folder nowhere"),
        ({"rows": [ASK_LAST | {"videos": ["gone"], "answer": 0}]}, "missing file.*No video gone"),
    ],
)
def test_bad_arguments_are_refused(evaluate, arguments, message):
    with pytest.raises(vurf.VurfError, match=message):
        evaluate(**arguments)
