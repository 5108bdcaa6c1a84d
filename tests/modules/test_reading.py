import cv2
import numpy as np
import pytest

import vurf_nb as vurf
from tests.fakes import TopicRetriever
from vurf_nb.runtime.corrections.changes import EventEdit

READ = "TEXT=READ(video=VIDEO)\n"
SAYS = {(255, 0, 0): "EXIT here", (0, 255, 0): "Call 555 0199", (0, 0, 255): "x"}


class PatchReader:
    """Each patch of colour is a line."""

    def __init__(self):
        self.widths = []

    def read(self, image):
        self.widths.append(image.shape[1])
        places = {text: np.argwhere((image == c).all(-1))[:, ::-1] for c, text in SAYS.items()}
        return [
            vurf.Detection(text, 0.99, (*at.min(0).tolist(), *(at.max(0) + 1).tolist()))
            for text, at in places.items()
            if len(at)
        ]


@pytest.fixture
def slides():
    frames = np.zeros((24, 360, 640, 3), np.uint8)
    frames[:, 20:50, 20:200] = 255, 0, 0
    frames[8:16, 300:330, 400:600] = 0, 255, 0
    frames[:, 200:210, 20:30] = 0, 0, 255
    return vurf.Video(frames, fps=4)


@pytest.fixture
def session():
    return vurf.Session(reader=PatchReader(), retriever=TopicRetriever(phone="555"))


def test_each_line_is_a_row_and_only_changes_are_read_again(session, slides):
    table = session.run(READ, slides).answer.to_dataframe()
    assert table[["text", "start_s", "end_s", "left", "bottom"]].values.tolist() == [
        ["EXIT here", 0, 6, 20, 50],
        ["Call 555 0199", 1.75, pytest.approx(3.9, abs=0.2), 400, 330],
    ]
    whole, *parts = session.settings.reader.widths
    assert (whole, len(parts), max(parts) < 320) == (640, 2, True)


@pytest.mark.parametrize("step", ['WHEN(of=TEXT,label="call")', 'QUOTE(of=TEXT,query="phone")'])
def test_a_chosen_line_is_hidden_and_its_words_stay_out_of_exports(session, slides, step, tmp_path):
    run = session.run(f'{READ}E={step}\nB=BLUR(video=VIDEO,track=E,style="black")', slides)
    for frame in run.answer.frames(np.arange(24) / 4):
        assert not frame.pixels[300:330, 400:600].any() and frame.pixels[30, 30, 0] == 255
    run.save(tmp_path / "run.json")
    vurf.export_html(run, tmp_path / "run.html")
    assert not any("555 0199" in file.read_text() for file in tmp_path.glob("run.*"))


def test_absent_words_and_mere_times_are_not_blurred(session, slides):
    with pytest.raises(vurf.VurfError, match="No clip was made"):
        session.run(READ + 'E=WHEN(of=TEXT,label="stop")\nB=BLUR(video=VIDEO,track=E)', slides)
    with pytest.raises(vurf.VurfError, match="only times"):
        session.run("E=SHOTS(video=VIDEO)\nB=BLUR(video=VIDEO,track=E)", slides)


class CarDetector:
    classes = ("car",)

    def detect(self, image, labels):
        return [vurf.Detection("car", 0.99, (x, 180, x + 260, 350)) for x in (10, 370)]


@pytest.mark.parametrize("query", ["licence plates", "the number plate"])
def test_a_vehicle_with_no_plate_is_listed_for_review(slides, query):
    session = vurf.Session(reader=PatchReader(), detector=CarDetector())
    frames = np.repeat(slides.frame_at(2.5)[None], 8, axis=0)
    frames[..., 2] = 0
    program = f'P=TRACK(video=VIDEO,query="{query}")\nB=BLUR(VIDEO,P,style="black")'
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SAYS, (0, 255, 0), "AB12 CDE")
        run = session.run(program, vurf.Video(frames, fps=4))
    assert len(run.steps[0].value) == 1 and not run.answer.frame_at(1)[300:330, 400:600].any()
    assert [doubt.reason for doubt in run.steps[1].evidence[0].doubts] == [
        "no number plate was found on a vehicle"
    ]


@pytest.mark.models
def test_the_real_reader_reads_and_hides_words_in_a_real_scene(data):
    frame = vurf.Video(data / "videos" / "table_02.mp4").frame_at(1)
    cv2.putText(frame, "Fresh coffee 250", (40, 90), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (255, 0, 0), 3)
    clip = vurf.Video(frame[None])
    assert "Fresh coffee 250" in str(vurf.run(READ, clip).answer)
    program = 'T=TRACK(video=VIDEO,query="the text")\nB=BLUR(VIDEO,T)\nLEFT=READ(video=B)'
    assert "coffee" not in str(vurf.run(program, clip).answer)


PHONE = 'E=QUOTE(TEXT,"phone")\n'


@pytest.mark.parametrize(
    "edit",
    [
        "R=REMOVE(VIDEO,E)",
        "R=TRIM_AFTER(VIDEO,E)",
        'P=TRIM(VIDEO,interval=E)\nB=BLUR(P,E,style="black")\nR=SPLICE(VIDEO,B)',
        'R=CROP(VIDEO,region="top left")',
        'N=FILTER(TEXT,"text == \'stop\'")\nR=BLUR(VIDEO,E,style="black")',
    ],
)
def test_a_line_that_another_follows_leaves_no_frame_and_no_word(session, edit, tmp_path):
    frames = np.zeros((50, 180, 320, 3), np.uint8)
    frames[:12, 10:30, 20:150] = frames[29:, 10:30, 20:150] = 255, 0, 0
    frames[12:29, 140:160, 170:300] = 0, 255, 0
    session = session.derive(detector=CarDetector())
    run = session.run(READ + PHONE + edit, vurf.Video(frames, fps=10))
    shown = run.answer.frames(run.answer._frame_times_s())
    assert not any(frame.pixels[..., 1].any() for frame in shown)
    run.save(tmp_path / "run.json")
    vurf.export_html(run, tmp_path / "run.html")
    assert not any("555 0199" in file.read_text() for file in tmp_path.glob("run.*"))


def test_corrected_quotations_still_quote(session, slides):
    done = session.run(READ + PHONE, slides)
    moved = EventEdit(done.answer[0], vurf.Event(1, 4))
    assert str(done.override(E=moved).answer).startswith("“Call 555 0199”")


def test_an_added_time_is_not_passed_over_by_a_blur(session, slides):
    added = {"E": EventEdit(None, vurf.Event(5, 5.5))}
    with pytest.raises(vurf.VurfError, match="Draw a box"):
        session.run(READ + PHONE + "R=BLUR(VIDEO,E)", slides, overrides=added)


def test_an_added_event_does_not_pass_to_other_words(session, slides):
    program = READ + 'E=WHEN(TEXT,"call")'
    done = session.run(program, slides).override(E=EventEdit(None, vurf.Event(5, 5.5)))
    assert len(done.answer) == 2 and len(done.rerun(program.replace("call", "stop")).answer) == 0


def test_text_that_is_read_in_an_edited_clip_is_saved_whole(session, slides, tmp_path):
    edits = 'C=CROP(VIDEO,region="top half")\nP=TRIM(C,end="1s")\nR=REMOVE(C,P)\nTEXT=READ(R)'
    session.run(edits, slides).save(tmp_path / "run.json")
    assert str(vurf.load_run(tmp_path / "run.json").answer) == "EXIT here"


@pytest.mark.parametrize(
    ("program", "is_covered"),
    [
        (READ + PHONE, [False, True, False]),
        (READ + PHONE + "E=PAD(E,before=2,after=2)\n", [True, True, True]),
        (
            'C=TRIM(VIDEO,"2s","4s")\nTEXT=READ(C)\n' + PHONE + "E=PAD(E,after=2)\n",
            [False, True, True],
        ),
    ],
)
def test_a_line_is_hidden_for_as_long_as_its_event(session, slides, program, is_covered):
    frames = np.stack([frame.pixels for frame in slides.frames(np.arange(24) / 4)])
    frames[:, 300:330, 400:600, 2] = frames[:, 300:330, 400:600, 1] == 0  # Too faint to be read.
    clip = session.run(program + 'B=BLUR(VIDEO,E,"black")', vurf.Video(frames, fps=4)).answer
    assert [not clip.frame_at(t)[300:330, 400:600].any() for t in (0, 3, 5.75)] == is_covered
