"""Playing, seeking and overlays."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.run_view import live, seek, seek_by_keys, time_of
from tests.views import world

pytestmark = pytest.mark.browser


def test_the_evidence_plays_and_stops_at_its_end(squares):
    view = live(squares, f"%%vurf clip.mp4\n{world.TEMPORAL.replace('AFTER', 'BEFORE')}")
    view.get_by_role("button", name="Play 0.0 s to 2.0 s").click()
    expect(view.get_by_role("button", name="Pause")).to_be_visible()
    expect(view.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert 2 <= time_of(view) < 2.8
    assert view.locator("video").evaluate("v => v.played.start(0)") == 0


@pytest.mark.parametrize("rotated", [False, True])
def test_a_box_lies_on_its_object_after_a_seek(squares, rotated):
    world.write_clip(squares.folder / f"{rotated}.mp4", rotated)
    view = live(squares, f"%%vurf {rotated}.mp4\n{world.COUNTING}")
    for time_s in (4.25, 1.15):
        seek(view, time_s)
        view.page.wait_for_function(_BOX_IS_ON_RED, arg=view.element_handle())
        left = view.locator(".vurf-box[data-id='1']").evaluate("box => parseFloat(box.style.left)")
        assert left / 100 * world.SIZE[0] == pytest.approx(world.red_box(time_s)[0], abs=5)
    expect(view.locator(".vurf-box")).to_have_text(["#1 red", "#3 blue"])
    seek(view, 2.25)
    expect(view.locator(".vurf-box")).to_have_count(3)
    view.get_by_label("Overlays").uncheck()
    expect(view.locator(".vurf-box")).to_have_count(0)


# Compares the box on the screen with the red pixels of the frame that the browser shows.
_BOX_IS_ON_RED = """view => {
    const video = view.querySelector("video"), box = view.querySelector(".vurf-box[data-id='1']");
    if (!box || video.seeking) return false;
    const [frame, drawn] = [video.getBoundingClientRect(), box.getBoundingClientRect()];
    const [width, height] = [Math.round(frame.width), Math.round(frame.height)];
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(video, 0, 0, width, height);
    const { data } = pen.getImageData(0, 0, width, height), xs = [], ys = [];
    for (let at = 0; at < width * height; at++) {
        if (data[4 * at] > 170) xs.push(at % width), ys.push(Math.floor(at / width));
    }
    const red = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    const edges = [drawn.left - frame.left, drawn.top - frame.top,
                   drawn.right - frame.left, drawn.bottom - frame.top];
    return edges.every((edge, at) => Math.abs(edge - red[at]) < 4);
}"""


def test_skeletons_postures_and_words_follow_the_keyboard(squares):
    (squares.folder / "said.srt").write_text("1\n00:00:04,000 --> 00:00:05,000\n{{x}} & so on\n")
    program = 'POSES=FIGURE(video=VIDEO)\nANSWER=ANALYSE(transcript=TRANSCRIPT,query="Who?")'
    view = live(squares, f"%%vurf clip.mp4 --transcript said.srt\n{program}")
    seek_by_keys(view, "Home", *["Shift+ArrowRight"] * 4, "ArrowRight", "ArrowRight")
    expect(view.locator(".vurf-captions")).to_have_text("{{x}} & so on")
    view.locator("[data-line='0']").click()
    expect(view.get_by_role("button", name="POSES FIGURE")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(view.locator(".vurf-captions")).to_have_text("#1 lying")
    expect(view.locator(".vurf-skeleton")).to_have_attribute("d", re.compile(r"^M14[3-7][.,]"))
    seek_by_keys(view, "Home")
    expect(view.locator(".vurf-captions")).to_have_text("#1 walking")


def test_an_edit_plays_beside_its_source_and_can_be_saved(squares):
    program = (
        "S=SQUARES(video=VIDEO)\nEND=TRIM(video=VIDEO,start=0.5)\nCLIP=CROP(video=END,track=S)"
    )
    view = live(squares, f"%%vurf clip.mp4\n{program}")
    after = view.locator(".vurf-stage[data-label=After]")
    expect(after.locator("video")).to_be_visible()
    seek(view, 5)
    assert after.locator("video").evaluate("v => v.currentTime") == pytest.approx(2, abs=0.1)
    expect(view.locator(".vurf-region")).to_be_visible()
    seek(view, 1)
    expect(after).to_contain_class("is-outside")

    before = (squares.folder / "clip.mp4").read_bytes()
    view.get_by_role("button", name="Save clip").click()
    view.get_by_role("button", name="Save", exact=True).click()
    view.get_by_role("button", name="Replace").click()
    expect(view.get_by_role("alert")).to_contain_text("is a source of what is being saved")
    assert (squares.folder / "clip.mp4").read_bytes() == before
    view.get_by_label("File name").fill("cropped.mp4")
    view.get_by_label("File name").press("Enter")
    expect(view.get_by_text("Saved cropped.mp4")).to_be_visible()
    assert squares.value("vurf.Video('cropped.mp4').duration") == pytest.approx(3, abs=0.1)


def test_several_videos_sit_side_by_side_and_fit_a_narrow_window(squares):
    program = "A=SQUARES(video=VIDEO1)\nB=SQUARES(video=VIDEO2)\nN=TALLY(track=B)"
    squares.execute("still = vurf.Video(vurf.Video('clip.mp4').frame_at(0)[None], fps=1)")
    view = live(squares, f"%%vurf clip.mp4 still\n{program}")
    first, second = view.locator(".vurf-player").all()
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    expect(second.locator(".vurf-box")).to_have_count(2)
    expect(first.locator(".vurf-box")).to_have_count(0)
    squares.set_width(480)
    view.page.wait_for_function("view => view.clientWidth < 480", arg=view.element_handle())
    assert view.evaluate("view => view.scrollWidth <= view.clientWidth")


def test_a_video_that_ends_a_cell_plays(squares):
    view = live(squares, "vurf.Video('clip.mp4').trim(2, 4)")
    seek_by_keys(view, "End")
    expect(view.get_by_role("slider")).to_have_attribute("aria-valuetext", "4.0 s")
    assert view.locator("video").evaluate("v => v.duration") == pytest.approx(2, abs=0.1)


def test_the_view_follows_the_dark_theme(squares):
    view = live(squares, f"%%vurf clip.mp4\n{world.COUNTING}")
    try:
        squares.set_theme("Dark")
        expect(view).to_have_css("background-color", "rgb(17, 17, 17)")
        expect(view.locator(".vurf-headline")).to_have_css("color", "rgb(255, 255, 255)")
    finally:
        squares.set_theme("Light")
