import shutil
from pathlib import Path

import pandas as pd
import pytest

import vurf_nb as vurf
from tests.clips import coloured
from tests.fakes import ScriptedChat
from vurf_nb.batch import progress
from vurf_nb.collection.each.runner import EachInterrupted
from vurf_nb.errors import ModelError
from vurf_nb.support.console import BatchProgress
from vurf_nb.support.events import listen
from vurf_nb.views.each.table import static_rows

GREEN = 'N=SECONDS(video=VIDEO,colour="green")'
CUT = "CLIP=TRIM(video=VIDEO,start='1s',end='3s')"
NAMES = [str(Path("clips", name)) for name in ("clip1.mp4", "clip2.mp4", "clip10.mp4")]

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("videos", ["clips", "clips/*.mp4", "clips/*", NAMES, Path("clips")])
def test_one_plan_gives_a_typed_row_for_each_video(videos, calls):
    planner = ScriptedChat(GREEN)
    table = vurf.ask_each(
        "How green?", videos, session=vurf.Session(planner=planner)
    ).to_dataframe()
    assert list(table) == ["video", "answer", "notes", "error", "doubts", "corrected"]
    assert (list(table.video), list(table.answer)) == (NAMES, [2, 0, 7])
    assert table.answer.dtype == "Int64" and table.error.isna().all()
    assert len(planner.calls) == 1


def test_a_bad_file_is_a_row_with_its_error(calls):
    Path("clips/clip3.mp4").write_text("<html>Not found</html>")
    with pytest.warns(vurf.VurfWarning, match="2 of 5 videos have an error"):
        rows = vurf.ask_each(GREEN, ["clips", "lost.mp4"])
    table = rows.to_dataframe()
    assert list(table.answer) == [2, 0, pd.NA, 7, pd.NA]
    assert "clip3.mp4" in table.error[2] and "does not exist" in table.error[4]


def test_events_make_a_long_table(session):
    rows = vurf.ask_each('E=FIND(video=VIDEO,query="green")', "clips", session=session)
    table = rows.to_dataframe(long=True)
    assert list(table.video) == [NAMES[0], NAMES[2], NAMES[2]]
    assert list(table.start_s) == pytest.approx([3, 0, 7], abs=0.6)
    assert [len(events) for events in rows.to_dataframe().answer] == [1, 0, 2]


@pytest.mark.parametrize(
    ("steps", "empty"),
    [
        ('T=STATS(E,by="label")', 0),
        ('T=STATS(E,"mean","duration",by="label")', None),
        ('T=STATS(E,by="label")\nT=FILTER(T,"count > 0")', None),
    ],
)
def test_a_joined_table_has_the_videos_with_nothing_in_them(session, steps, empty):
    rows = vurf.ask_each(f'E=FIND(VIDEO,"green")\n{steps}', "clips", session=session)
    table = rows.to_dataframe()
    assert list(table.video) == NAMES
    value = table.iloc[1, 2]
    assert pd.isna(value) if empty is None else value == empty


def test_only_new_and_changed_files_are_run_again(calls):
    vurf.ask_each(GREEN, "clips", "results")
    calls.clear()
    coloured(("green", 1)).save("clips/clip2.mp4")
    coloured(("green", 3)).save("clips/new.mp4")
    Path(NAMES[0]).unlink()
    rows = vurf.ask_each(GREEN, "clips", "results")
    assert calls == ["clip2.mp4", "new.mp4"]
    assert [row.answer for row in rows] == [1, 7, 3]


def test_another_question_never_gets_the_stored_rows(calls):
    vurf.ask_each(GREEN, "clips", "rows.jsonl")
    rows = vurf.ask_each(GREEN.replace("green", "red"), "clips", "rows.jsonl")
    assert [row.answer for row in rows] == [8, 4, 4]


def test_an_interrupted_call_goes_on_with_the_same_program(calls):
    session = vurf.Session(planner=ScriptedChat(GREEN, GREEN.replace("green", "red")))

    def interrupt(event):
        if isinstance(event, BatchProgress) and event.progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(EachInterrupted) as stop, listen(interrupt):
        vurf.ask_each("How green?", "clips", "rows.jsonl", session=session)
    assert [row.answer for row in stop.value.rows] == [2, 0, None]
    with Path("rows.jsonl").open("a") as file:
        file.write('{"video": "clips/cl')
    session.settings.store.clear()
    rows = vurf.ask_each("How green?", "clips", "rows.jsonl", session=session)
    assert [row.answer for row in rows] == [2, 0, 7]
    assert calls == ["clip1.mp4", "clip2.mp4", "clip10.mp4"]


def test_an_edit_saves_one_file_a_video_and_nothing_else():
    Path("clips/monday").mkdir()
    shutil.copy(NAMES[0], "clips/monday/clip1.mp4")
    shutil.copy(NAMES[1], "clips/clip2.mov")
    vurf.ask_each(CUT, "clips", "cuts")
    saved = {p.as_posix()[5:]: p.stat().st_mtime_ns for p in Path("cuts").rglob("*.*")}
    assert set(saved) == {
        "clip1.mp4",
        "clip2.mp4",
        "clip2.mov.mp4",
        "clip10.mp4",
        "monday/clip1.mp4",
    }
    assert vurf.Video("cuts/clip10.mp4").duration == pytest.approx(2)
    Path("cuts/clip1.mp4").unlink()
    vurf.ask_each(CUT, "clips", "cuts")
    assert [n for n, when in saved.items() if Path("cuts", n).stat().st_mtime_ns != when] == [
        "clip1.mp4"
    ]


def test_going_back_to_an_earlier_edit_saves_its_clips_again():
    for program in (CUT, CUT.replace("3s", "2s"), CUT):
        vurf.ask_each(program, NAMES[:1], "cuts")
    assert vurf.Video("cuts/clip1.mp4").duration == pytest.approx(2)


def test_an_edit_replaces_no_file_of_the_users():
    with pytest.raises(vurf.VurfError, match="holds the videos"):
        vurf.ask_each(CUT, "clips", "clips")
    Path("cuts").mkdir()
    Path("cuts/clip2.mp4").write_text("mine")
    with pytest.warns(vurf.VurfWarning, match="not known to be an earlier result"):
        rows = vurf.ask_each(CUT, "clips", "cuts")
    assert [bool(row.file) for row in rows] == [True, False, True]
    assert Path("cuts/clip2.mp4").read_text() == "mine"


def test_a_clip_is_replaced_only_by_one_of_the_same_video_or_when_asked():
    vurf.ask_each(CUT, "clips", "cuts")
    monday = Path("cuts/clip1.mp4").read_bytes()
    coloured(("blue", 4)).save("clips/clip1.mp4")  # The next day's card, at the same place.
    Path("cuts/clip2.mp4").write_text("mine")
    with pytest.warns(vurf.VurfWarning, match="2 of 3 videos"):
        rows = vurf.ask_each(CUT, "clips", "cuts")
    assert "other inputs" in rows[0].error and "changed since" in rows[1].error
    assert Path("cuts/clip1.mp4").read_bytes() == monday
    assert Path("cuts/clip2.mp4").read_text() == "mine"
    assert all(row.file for row in vurf.ask_each(CUT, "clips", "cuts", overwrite=True))
    assert Path("cuts/clip1.mp4").read_bytes() != monday


def test_a_changed_run_leaves_a_clip_that_the_user_has_changed():
    rows = vurf.ask_each(CUT, "clips", "cuts")
    Path("cuts/clip1.mp4").write_text("mine")
    with pytest.raises(vurf.VurfError, match="changed since"):
        rows.update(0, rows.run(0).rerun(CUT.replace("3s", "2s")))
    assert Path("cuts/clip1.mp4").read_text() == "mine"


def test_clips_saved_among_the_videos_are_not_edited_again():
    vurf.ask_each(CUT, "clips", "clips/cut")
    with pytest.warns(vurf.VurfWarning, match="are not edited"):
        assert len(vurf.ask_each(CUT, "clips", "clips/cut")) == 3


def test_a_changed_run_updates_its_row_and_its_clip_for_good():
    rows = vurf.ask_each(CUT, "clips", "cuts")
    rows.update("clip2.mp4", rows.run("clip2.mp4").rerun(CUT.replace("3s", "2s")))
    again = vurf.ask_each(CUT, "clips", "cuts")
    assert [(row.answer.duration, row.changed) for row in again] == [
        (2, False),
        (1, True),
        (2, False),
    ]
    assert vurf.Video("cuts/clip2.mp4").duration == pytest.approx(1)
    with pytest.raises(vurf.VurfError, match="not of"):
        rows.update(0, rows.run(1))


def test_each_video_is_heard_through_its_own_subtitles():
    Path("clips/clip2.en.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n=1+1\n")
    Path("clips/clip1.txt").write_text("1,1,794.27,247.59,71.24,174.88,1,-1,-1,-1\n")
    rows = vurf.ask_each("T=TRANSCRIBE(video=VIDEO)", "clips")
    assert [row.text for row in rows] == ["", "=1+1", ""]
    rows.to_csv("said.csv", long=True)
    assert Path("said.csv").read_text().splitlines()[1].endswith("1.0,2.0,'=1+1,1.0,")


def test_a_model_that_is_down_stops_the_work():
    def down(_):
        raise ModelError("No connection.")

    videos = [coloured(("red", seconds)) for seconds in range(1, 9)]
    session = vurf.Session(vlm=(model := ScriptedChat(down)))
    with pytest.raises(ModelError, match="3 videos in a row"):
        vurf.ask_each('A=VQA(video=VIDEO,question="What?")', videos, session=session)
    assert len(model.calls) == 3


def test_the_estimate_leaves_out_the_loading_of_models(monkeypatch):
    clock = iter([100, 100, 110, 120])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    left = progress.TimeLeft(20)
    said = [left.after_one_more() for _ in range(3)]
    monkeypatch.undo()
    assert said == ["", ", about 3 min left", ", about 3 min left"]


def test_doubts_and_corrections_are_marked_in_the_table_and_its_csv():
    @vurf.module
    def guess(video: vurf.Video) -> vurf.Doubted[int]:
        """One, for a long video perhaps more."""
        return vurf.Doubted(1, "There may be more." if video.duration > 5 else "")

    vurf.ask_each("N=GUESS(video=VIDEO)", "clips", "rows.jsonl")
    rows = vurf.ask_each("N=GUESS(video=VIDEO)", "clips", "rows.jsonl")
    rows.update(2, rows.run(2).override(N=3))
    rows.to_csv("n.csv")
    table = pd.read_csv("n.csv", keep_default_na=False)
    assert list(table.doubts) == ["There may be more.", "", ""]
    assert (list(table.answer), list(table.corrected)) == ([1, 1, 3], [False, False, True])
    assert repr(rows).splitlines()[0].endswith("1 (not sure)")
    assert static_rows(rows).html.count(">not sure<") == 1


PRIVATE = 'PART=TRIM(video=VIDEO,start="0s",end="1s")\nCLIP=REMOVE(video=VIDEO,part=PART)'


def corrected(out):
    rows = vurf.ask_each(PRIVATE, NAMES[:1], out)
    rows.update(0, rows.run(0).override(PART=vurf.Video(NAMES[0]).trim(0, 3)))
    return rows


@pytest.mark.parametrize("change", ["path", "setting", "cache", "out"])
def test_a_correction_outlasts_whatever_makes_its_row_again(change):
    corrected("cuts")
    rows = vurf.ask_each(
        PRIVATE,
        [Path(NAMES[0]).resolve()] if change == "path" else NAMES[:1],
        "other" if change == "out" else "cuts",
        session=vurf.Session(vqa_frames=3) if change == "setting" else None,
        cache=change != "cache",
    )
    assert rows[0].changed and vurf.Video(rows[0].file).duration == pytest.approx(7)


@pytest.mark.parametrize(("way", "later_s"), [(False, 7), ("drop", 9)])
def test_corrections_can_be_passed_over_or_dropped(way, later_s):
    corrected("cuts.jsonl")
    (row,) = vurf.ask_each(PRIVATE, NAMES[:1], "cuts.jsonl", corrections=way)
    assert not row.changed and vurf.Video(row.file).duration == pytest.approx(9)
    (row,) = vurf.ask_each(PRIVATE, NAMES[:1], "cuts.jsonl")
    assert vurf.Video(row.file).duration == pytest.approx(later_s)


def test_a_results_file_brings_its_corrections_to_another_machine(tmp_path):
    corrected("cuts.jsonl")
    elsewhere = vurf.Session(corrections_dir=tmp_path / "elsewhere", vqa_frames=3)
    assert vurf.ask_each(PRIVATE, NAMES[:1], "cuts.jsonl", session=elsewhere)[0].changed


def test_a_correction_that_mends_a_failed_edit_saves_its_clip():
    late = 'CLIP=TRIM(video=VIDEO,start="20s",end="30s")'
    with pytest.warns(vurf.VurfWarning, match="have an error"):
        rows = vurf.ask_each(late, NAMES[:1], "cuts")
    rows.update(0, rows.run(0).rerun(CUT))
    assert vurf.Video("cuts/clip1.mp4").duration == pytest.approx(2)


@pytest.mark.parametrize("settings", [{}, {"vqa_frames": 3}])
def test_the_first_rows_open_with_their_corrections(monkeypatch, settings):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "stored" / "rows_v1", "old"))
    program = 'PART=TRIM(video=VIDEO,start="0s",end="1s")\nN=TIME(of=PART,measure="duration")'
    for _ in range(2):
        rows = vurf.ask_each(program, "clips", "rows.jsonl", session=vurf.Session(**settings))
        assert [(row.answer, row.changed) for row in rows] == [(2, True), (7, True)]


def test_parts_of_videos_are_named_by_their_folder_and_times():
    shutil.copytree("clips", "later")
    parts = [vurf.Video(f"{day}/clip1.mp4").trim(3, 5) for day in ("clips", "later")]
    rows = vurf.ask_each(CUT.replace("3s", "2s"), [*parts, parts[0].trim(0, 1.5)], "cuts")
    assert [row.video for row in rows] == [
        "clips/clip1.mp4 3.0-5.0 s",
        "later/clip1.mp4 3.0-5.0 s",
        "clips/clip1.mp4 3.0-4.5 s",
    ]
    assert len(list(Path("cuts").iterdir())) == 3
