"""The time and space modules on real models. The times of room_01 are its authors' labels."""

import pytest

import vurf_nb as vurf

pytestmark = pytest.mark.models


def test_he_drinks_and_then_falls(data):
    run = vurf.run(
        """DRINKS=FIND(video=VIDEO,query="drinking")
        FALLS=FIND(video=VIDEO,query="the man falls")
        SKIS=FIND(video=VIDEO,query="skiing")
        CLIP=TRIM_BETWEEN(video=VIDEO,first=DRINKS,second=FALLS)
        BETWEEN=TIME(of=CLIP)
        DOG=VQA(video=VIDEO,question="What colour is the dog?")""",
        data / "videos" / "room_01.mp4",
    )
    ((drinks,), (falls,)) = run["DRINKS"], run["FALLS"]
    assert drinks.iou(vurf.Interval(3.5, 5.3)) > 0.5
    assert falls.start_s == pytest.approx(6.9, abs=0.7)
    assert run["BETWEEN"] == pytest.approx(1.6, abs=0.8)
    assert not run["SKIS"]
    assert run["DOG"] == "There is no dog in the video."


def test_a_cyclist_crosses_from_the_left(data):
    run = vurf.run(
        """T=TRACK(video=VIDEO,query="people")
        RIDER=PICK(of=T,n=1,by="size")
        SEEN=WHEN(of=RIDER)
        ROAD=CROSSING(track=RIDER,line="road")
        ACROSS=CROSSING(track=RIDER,line="middle")
        LEFT=INSIDE(track=RIDER,region="left half")
        NOT_LEFT=GAPS(video=VIDEO,events=LEFT)
        RIGHT=OVERLAP(first=SEEN,second=NOT_LEFT)
        FROM=TIME(of=RIGHT,measure="start")""",
        vurf.Video(data / "videos" / "drive_02.mp4").trim(4.5, 6.2),
    )
    (crossing,) = run["ACROSS"]
    assert [crossing.label] == [event.label for event in run["ROAD"]] == ["right"]
    assert crossing.start_s == pytest.approx(5.25, abs=0.2)  # By JAAD's boxes.
    assert run["FROM"] == pytest.approx(crossing.start_s, abs=0.1)
