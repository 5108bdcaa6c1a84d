import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SETUP = """
from pathlib import Path
from tests.clips import coloured
from tests.collection.world import CLIPS, Palette

vurf_nb.settings.notebook_layer.update(grounder=Palette())
for name, spans in CLIPS.items():
    coloured(*spans).save(Path("many", name))
Path("many/<b>bad.mp4").write_text("no video")
"""
COUNTING = """%%vurf many --each --out rows --save counts.csv
SEEN=FIND(video=VIDEO,query="green")
N=COUNT(track=SEEN)"""


def test_rows_sort_filter_and_follow_a_change_to_their_run(notebook):
    notebook.execute(SETUP)
    widget = notebook.run(COUNTING).locator(".vurf-live")
    answers = widget.locator(".vurf-rows td:nth-child(2)")
    expect(widget.locator(".vurf-rows td").first).to_contain_text("<b>bad.mp4")
    for _ in range(2):
        widget.get_by_role("button", name="Answer").click()
    expect(answers.first).to_have_text("2")
    widget.get_by_label("Filter the rows").press_sequentially("< 1")
    expect(answers).to_have_text(["0"])
    widget.get_by_label("Filter the rows").fill("")

    widget.get_by_role("button", name="clip2.mp4").click()
    run = widget.locator(".vurf-row-run")
    run.get_by_role("button", name="Edit").click()
    run.locator("textarea").fill('SEEN=FIND(video=VIDEO,query="a red wall")\nN=COUNT(track=SEEN)')
    run.get_by_role("button", name="Run", exact=True).click()
    expect(widget.locator(".vurf-rows")).to_contain_text("1 changed by you")
    assert notebook.value("rows['clip2.mp4'].answer") == 1
    expect(widget.locator(".vurf-files")).to_have_text("Saved counts.csv")
    assert "clip2.mp4,1," in notebook.value("Path('counts.csv').read_text()")

    again = notebook.run(COUNTING).locator(".vurf-live")
    expect(again.locator(".vurf-rows")).to_contain_text("1 changed by you")
    assert notebook.value("Path('counts.csv').read_text()").count(",True") == 1
    assert "The cells that give the corrected rows" in notebook.saved_outputs()


def test_an_opened_row_comes_into_view(notebook):
    notebook.execute(SETUP + "[coloured(('red', 1)).save(f'many/z{n}.mp4') for n in range(12)]")
    widget = notebook.run("%%vurf many --each\nT=TIME(of=VIDEO)").locator(".vurf-live")
    notebook.set_width(1100, 600)
    widget.get_by_role("button", name="clip1.mp4").click()
    expect(widget.locator(".vurf-row-run .vurf-headline").first).to_be_in_viewport()


def test_a_hit_plays_its_span_and_is_a_video_for_the_next_cell(notebook):
    notebook.execute(SETUP)
    widget = notebook.run('%vurf_search "green" many --out hits').locator(".vurf-live")
    expect(widget.locator(".vurf-hit")).to_have_count(3)
    widget.get_by_role("button", name="Play hit 0").click()
    video = widget.locator("video").element_handle()
    notebook.page.wait_for_function("video => video.currentTime > 0", arg=video)
    length_s = notebook.value("hits[0].duration")
    assert video.evaluate("video => video.duration") == pytest.approx(length_s, abs=0.3)
    notebook.run('%%vurf hits[0] --out run\nT=TIME(of=VIDEO,measure="duration")')
    assert notebook.value("float(run.answer)") == pytest.approx(length_s)
