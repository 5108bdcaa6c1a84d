import time

import av
import numpy as np
import pandas as pd
import pytest

import vurf_nb as vurf
from tests.modules.space.made_tracks import tracks_of
from tests.modules.tables.survey import STREET, TRAFFIC, answer, passing, ran
from vurf_nb.media.values.transcript import Cue, Transcript

CROSS = "X=CROSSING(track=T)\n"
METRES = 'scale="frame 40 m wide"'


def records(table):
    rows = table.to_dataframe().drop(columns=["clock", "unit"], errors="ignore")
    return [tuple(row) for row in rows.astype(object).where(rows.notna(), None).to_numpy()]


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("duration > 5 and class == 'Truck'", [2]),
        ("duration_s == 16", [4]),
        ("class in ['bus', 'truck'] or track == 3", [2, 3]),
        ("not moving", [4]),
        ("direction == 'leftwards'", [2]),
        ("cut_short", [4]),
        ("clock >= '11:15:02' and clock < '11:16'", [2, 3]),
        ("speed > 0.2 and distance > 0.7", [1, 3]),
        ("size > 0.02", [4]),
        ("-gap + 1 >= 1", [1, 2, 3]),
    ],
)
def test_filtering_tracks(where, ids):
    assert [track.id for track in answer(f'A=FILTER(of=T,where="{where}")')] == ids


def test_a_condition_may_use_an_earlier_step_and_a_scale():
    mean = 'M=STATS(of=T,stat="mean",column="duration")\n'
    assert [one.id for one in answer(mean + 'A=FILTER(T,"duration > {M}")')] == [4]
    assert [one.id for one in answer(f'A=FILTER(T,"speed > 50",{METRES})')] == [1, 3]


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ('A=STATS(of=T,stat="mean",column="duration")', "6.6 s"),
        ('A=STATS(of=T,stat="count")', "4"),
        (CROSS + 'A=STATS(of=X,stat="mean",column="gap")', "7.5 s"),
        (CROSS + f'A=STATS(of=X,stat="max",column="speed",{METRES})', "54 km/h"),
        (f'A=STATS(of=T,stat="sum",column="distance",{METRES})', "90 m"),
        (CROSS + 'A=STATS(of=X,by="class")', "car: 2, truck: 1"),
        (CROSS + 'A=STATS(of=X,by="direction")', "left: 1, right: 2"),
        ('A=STATS(of=T,by="moving")', "not moving: 1, moving: 3"),
        ('F=FILTER(T,"duration > 99")\nA=STATS(F,"mean","speed")', "none"),
        ('F=FILTER(T,"duration > 99")\nA=STATS(F,"sum","duration")', "0 s"),
        ('F=FILTER(T,"duration > 99")\nX=CROSSING(F)\nA=STATS(X,by="class")', "none"),
        ('B=STATS(T,by="5 s")\nA=STATS(B,"max")', "3"),
        ('B=STATS(T,by="5 s")\nA=FILTER(B,"count == 1")', "15 to 20 s: 1"),
        ('M=STATS(T,"max","duration")\nA=EVAL("{M} - 1")', "15 s"),
    ],
)
def test_summaries_have_their_units(program, printed):
    assert str(answer(program)) == printed


def test_an_empty_bin_counts_zero_and_has_no_mean():
    counts = answer(CROSS + 'A=STATS(X,by="8 s")')
    assert records(counts) == [(0, 8, 2), (8, 16, 0), (16, 20, 1)]
    nothing = answer('F=FILTER(T,"duration > 99")\nA=STATS(F,by="class, 9.95 s")')
    assert records(nothing) == [(0, 9.95, None, 0), (9.95, 20, None, 0)]
    speeds = answer(CROSS + f'A=STATS(X,"mean","speed","class, 10 s",{METRES},unit="m/s")')
    assert records(speeds) == [
        (0, 10, "car", 15), (0, 10, "truck", 5), (10, 20, "car", 15), (10, 20, "truck", None),
    ]  # fmt: skip
    assert "10 to 20 s truck: none" in str(speeds)


def test_time_is_shared_out_over_the_bins():
    table = answer('E=WHEN(T)\nA=STATS(E,"sum","duration","5 s")')
    assert [value for *_, value in records(table)] == [9.1, 5.1, 5, 7.1]


def test_events_keep_their_class_when_the_user_sets_them_or_they_overlap_others():
    set_by_user = ran(CROSS + 'A=STATS(X,by="class")', X=ran(CROSS).answer.events[1:])
    assert str(set_by_user.answer) == "car: 1, truck: 1"
    walkers = tracks_of(passing(1, "person", 0, 10), passing(2, "person", 0, 10), video=STREET)
    program = CROSS + 'P=TRACK(VIDEO,"people")\nO=OVERLAP(P,X)\nA=STATS(O,by="class")'
    assert str(ran(program, P=walkers).answer) == "car: 1, truck: 1"


def test_exports_have_the_columns_of_programs(tmp_path):
    run = ran(CROSS + 'A=STATS(X,"mean","speed","10 s")')
    first = run["X"].to_dataframe(scale="frame 40 m wide").iloc[0]
    assert (first["class"], str(first.clock), first.speed) == ("car", "11:15:02", 54)
    assert run["T"].to_dataframe(boxes=False).cut_short.tolist() == [False, False, False, True]
    run.answer.save(tmp_path / "t.csv")
    saved = pd.read_csv(tmp_path / "t.csv")
    assert saved.iloc[1].tolist() == [10, 20, "11:15:10", 0.375, "widths/s"]
    run.save(tmp_path / "run.json")
    assert vurf.load_run(tmp_path / "run.json").answer == run.answer


def test_words_are_rows(tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nNo Parking\n\n2\n00:00:05,000 --> 00:00:09,000\nNo\n"
    (tmp_path / "a.srt").write_text(cues)
    program = "F=FILTER(TRANSCRIPT,\"'parking' in text\")\nA=WHEN(F)"
    (event,) = vurf.run(program, STREET, transcript=tmp_path / "a.srt").answer
    assert (event.start_s, event.end_s) == (1, 2)


def test_padded_crossings_are_kept_within_the_video():
    wide = answer(CROSS + 'A=PAD(events=X,before=3,after="4s")')
    assert [(event.start_s, event.end_s) for event in wide] == [(0, 6), (2, 9), (14, 20)]
    assert answer(CROSS + "P=PAD(X,0.5,0.5)\nA=TRIM(VIDEO,interval=P)").duration == 3


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('FILTER(T,"duraton > 5")', "no column duraton. Did you mean duration"),
        ('FILTER(T,"class == truck")', "'truck' for a text"),
        ('FILTER(T,"class > 5")', "needs numbers"),
        ("FILTER(T,\"clock > 'noonish'\")", "not a time of day"),
        ('FILTER(T,"class.upper()")', "no calls"),
        ('FILTER(B,"speed > 1")', "The columns are class, count"),
        ('STATS(T,"mean")', "which column"),
        ('STATS(T,"mean","class")', "not a number"),
        ('STATS(T,by="colour")', "no column colour"),
        ('STATS(T,by="speed")', "cannot be grouped"),
        ('STATS(T,by="0 s")', "cannot be grouped"),
        ('STATS(S,"count")', "nothing to count"),
        ('EVAL("{B} + 1")', "needs numbers"),
        ('EVAL("duration + 1")', "means nothing"),
        ('SERIES(T,"left knee")', "Give `of` Poses"),
        ('SERIES(T,"colour")', "cannot be measured"),
        ('WHEN(S,"busy")', "no level"),
    ],
)
def test_the_checker_knows_the_columns(step, message):
    program = f'T=TRACK(VIDEO,"cars")\nB=STATS(T,by="class")\nS=SERIES(T)\nA={step}'
    (fault,) = vurf.check(program)
    assert fault.line == 4 and message in f"{fault.cause} {fault.suggestion}"


def test_what_is_not_known_is_refused_or_doubted():
    unclocked = tracks_of(*TRAFFIC)
    with pytest.raises(vurf.VurfError, match="does not say when it was filmed"):
        answer("A=FILTER(T,\"clock > '9:00'\")", unclocked)
    glimpsed = tracks_of(*TRAFFIC, passing(5, "car", 9.01, 0.11), video=STREET)
    assert "speed of 1 of 5 rows" in ran('A=STATS(T,"mean","speed")', glimpsed).doubts[0]


@pytest.mark.parametrize(
    "program", ["A=INSIDE(T,T)", 'A=SERIES(T,"distance")', "A=PICK(T)", 'A=COUNT(T,"most")']
)
def test_many_tracks_cost_in_proportion(program):
    def seconds(count):
        tracks = tracks_of(
            *(passing(id + 1, "car", id * 1.5, 2.1) for id in range(count)),
            video=vurf.Video(np.zeros((count * 2, 20, 40, 3), np.uint8), fps=1),
        )
        started = time.thread_time()
        answer(program, tracks)
        return time.thread_time() - started

    assert seconds(800) < 40 * seconds(50) + 0.5


def test_time_out_of_view_is_in_no_bin():
    bins = answer('S=STATS(T,"sum","duration",by="10 s")')
    assert records(bins) == [(0, 10, pytest.approx(14.2)), (10, 20, pytest.approx(12.1))]


def test_a_gap_is_that_within_its_group():
    moving = 'F=FILTER(T,"track < 4")\n'
    gaps = answer(moving + 'S=STATS(F,"mean","gap",by="class")')
    assert records(gaps) == [("car", pytest.approx(12.9)), ("truck", None)]


def test_a_moment_from_rows_cuts_an_edited_clip_in_the_right_place():
    rest = answer('S=STATS(T,"max","start")\nC=SPEED(VIDEO,2)\nR=TRIM(C,start=S)')
    assert rest.duration == pytest.approx(2)


@pytest.mark.parametrize(
    ("scale", "units"), [(None, ["widths/s", "widths"]), ("frame 40 m wide", ["km/h", "m"])]
)
def test_exported_speeds_and_distances_name_their_units(scale, units):
    table = TRAFFIC.to_dataframe(scale, boxes=False)
    assert table.loc[0, ["speed_unit", "distance_unit"]].tolist() == units


def test_words_are_summed_up_in_the_time_of_their_clip():
    said = Transcript((Cue("hello", 1, 3), Cue("good bye", 12, 14)))
    words = 'C=TRIM(VIDEO,start="10s")\nX=TRANSCRIBE(C)\n'
    bins = vurf.run(words + 'S=STATS(X,by="5 s")', STREET, transcript=said).answer
    assert records(bins) == [(10, 15, 1), (15, 20, 0)]
    cut = 'S=STATS(X,"max","start")\nF=SPEED(VIDEO,2)\nR=TRIM(F,start=S)'
    assert vurf.run(words + cut, STREET, transcript=said).answer.duration == pytest.approx(4)


def test_grouping_by_track_what_belongs_to_no_track_is_doubted():
    by_track = 'A=STATS(of={},stat="sum",column="duration",by="track")'
    assert "no track" in ran("S=SHOTS(video=VIDEO)\n" + by_track.format("S")).doubts[0]
    assert not ran(by_track.format("T")).doubts


@pytest.mark.parametrize(("clock", "is_doubted"), [(None, True), ("14:05", False)])
def test_a_clock_in_utc_is_doubted(tmp_path, clock, is_doubted):
    with av.open(path := str(tmp_path / "phone.mp4"), "w") as file:
        file.metadata["creation_time"] = "2024-05-06T12:05:00Z"
        stream = file.add_stream("mpeg4", 10, width=64, height=64)
        for frame in [*(av.VideoFrame(64, 64, "yuv420p") for _ in range(5)), None]:
            file.mux(stream.encode(frame))
    program = "E=SHOTS(VIDEO)\nLATE=FILTER(E,\"clock > '14:00'\")"
    run = vurf.run(program, vurf.Video(path, clock=clock))
    assert (len(run.answer), "UTC" in " ".join(run.doubts)) == (not is_doubted, is_doubted)
