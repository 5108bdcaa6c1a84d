"""What is left when the kernel is gone: saved notebooks and exported pages."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.run_view import live, seek
from tests.views import embedded, world

pytestmark = pytest.mark.browser

MARKUP = '</script><img src=x onerror="window.hacked=1"> {{x}} $a$'
SCRIPTED = (
    "from tests.fakes import ScriptedChat\n"
    f"vurf_nb.settings.notebook_layer['vlm'] = ScriptedChat({MARKUP!r})"
)


@pytest.mark.parametrize("trusted", [True, False])
def test_a_reopened_notebook_shows_its_results_as_text(squares, trusted):
    squares.execute(SCRIPTED)
    view = live(squares, f"%%vurf clip.mp4\n{world.TEMPORAL}")
    expect(view.locator(".vurf-headline")).to_have_text(MARKUP)
    saved = squares.save()
    assert saved.stat().st_size < 300_000
    copy = shutil.copy(saved, squares.folder / f"{trusted}.ipynb")
    if not trusted:  # Any change breaks the signature.
        copy.write_text(json.dumps(json.loads(copy.read_text()) | {"nbformat_minor": 4}))

    with squares.reopened(copy.name) as reopened:
        twin = reopened.locator(".vurf-twin")
        expect(twin.get_by_text(MARKUP).first).to_be_visible()
        expect(twin.locator("img").first).to_be_visible()
        assert twin.locator("img").first.evaluate("image => image.naturalWidth") > 100
        assert twin.locator("img").first.bounding_box()["width"] < 300
        assert bool(reopened.locator(".jp-OutputArea style").count()) == trusted
        if trusted:
            assert "widget" not in reopened.inner_text().lower()
    assert squares.page.evaluate("window.hacked") is None
    # JupyterLab logs this of any notebook with no kernel, where none of our scripts run.
    squares.console_errors[:] = [e for e in squares.console_errors if "reading 'kernel'" not in e]


def test_an_exported_page_plays_alone(squares, browser):
    squares.execute(SCRIPTED)
    program = f'{world.COUNTING}\nANSWER=VQA(video=VIDEO,question="</script>")'
    view = live(squares, f"%%vurf clip.mp4\n{program}")
    view.get_by_role("button", name="Export page").click()
    view.get_by_label("File name").press("Enter")
    expect(view.get_by_text("Saved run.html")).to_be_visible()

    with browser.new_context(offline=True) as context:
        page, errors = context.new_page(), []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto((squares.folder / "run.html").as_uri())
        expect(page.locator(".vurf-headline")).to_have_text(MARKUP)
        page.get_by_role("button", name="SQUARES SQUARES").click()
        seek(page.locator("main"), 2.25)
        expect(page.locator(".vurf-box")).to_have_count(3)
        assert (errors, page.evaluate("window.hacked")) == ([], None)


def has_green(html):
    return any((frame[..., 1] > 200).mean() > 0.01 for frame in embedded.frames(html))


def test_what_an_edit_removed_is_shown_live_and_stored_only_on_request(squares):
    program = world.TEMPORAL.rpartition("\n")[0]
    view = live(squares, f"%%vurf clip.mp4\n{program}")
    assert has_green(view.evaluate("view => view.outerHTML"))
    notebook = squares.save().read_text()
    assert embedded.frames(notebook) and not has_green(notebook)
    for name, include_source in (("result.html", False), ("source.html", True)):
        view.get_by_role("button", name="Export page").click()
        view.get_by_label("Include the source footage").set_checked(include_source)
        view.get_by_label("File name").fill(name)
        view.get_by_label("File name").press("Enter")
        expect(view.get_by_text(f"Saved {name}")).to_be_visible()
        assert has_green((squares.folder / name).read_text()) == include_source


def test_boxes_keep_their_place_on_a_cropped_input(squares):
    squares.execute(
        "import numpy as np; from vurf_nb.media.editing.crop import Crop\n"
        "whole = vurf.Video('clip.mp4')\n"
        "found = vurf.run(world.COUNTING, whole)['SQUARES'].without(1, 2)\n"
        "corner = whole._cropped(Crop((160, 90), np.zeros(1), np.array([[160., 90, 320, 180]])))"
    )
    view = live(squares, "vurf.run(world.COUNTING, corner, overrides={'SQUARES': found})")
    expect(view.locator(".vurf-box")).to_be_visible()
    # In one call, since each frame draws new boxes.
    box, frame = view.evaluate(
        "view => ['.vurf-box', 'video'].map(s => view.querySelector(s).getBoundingClientRect())"
    )
    place = (box["x"] - frame["x"]) / frame["width"], box["width"] / frame["width"]
    assert place == pytest.approx((100 / 160, 40 / 160), abs=0.02)


def test_a_loaded_run_shows_without_its_video(squares):
    squares.execute(
        "import os; world.write_clip('gone.mp4')\n"
        "vurf.run(world.TEMPORAL, 'gone.mp4').save('gone.json'); os.remove('gone.mp4')"
    )
    view = squares.run("vurf.load_run('gone.json')").locator(".vurf-live")
    expect(view.locator(".vurf-headline")).to_have_text("red blue")
    expect(view.locator(".vurf-stage-status")).to_contain_text("gone.mp4")
