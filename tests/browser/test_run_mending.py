"""Changing a run in the widget changes it in Python."""

import pytest
from playwright.sync_api import expect

from tests.browser.run_view import live, point_at
from tests.views import world

pytestmark = pytest.mark.browser


def copied_cell(view):
    view.get_by_role("button", name="Copy as cell").click()
    return view.locator(".vurf-cell").text_content()


def test_an_edit_is_checked_and_runs_only_what_changed(squares):
    view = live(squares, f"%%vurf clip.mp4 --out result\n{world.TEMPORAL}")
    view.get_by_role("button", name="Edit the program").click()
    editor = view.get_by_role("textbox", name="Program")
    editor.fill(world.TEMPORAL.replace("TRIM_AFTER", "TRIM_AFTR"))
    expect(view.get_by_text("Line 2:")).to_contain_text("Did you mean TRIM_AFTER?")
    expect(view.locator(".vurf-editor li").nth(1)).to_contain_class("is-bad")
    editor.fill(world.TEMPORAL.replace("TRIM_AFTER", "TRIM"))
    editor.press("Control+Enter")
    expect(view.locator(".vurf-headline")).to_have_text("red green blue")
    assert squares.value("result.answer") == "red green blue"
    assert squares.value("[step.cached for step in result.steps]") == [True, False, False]


def test_a_dragged_interval_changes_the_answer_and_copies_as_a_cell(squares):
    view = live(squares, "%%vurf clip.mp4 --out result\nAny green after the green?\nA. yes\nB. no")
    assert squares.value("result.choice") == 1
    for handle, time_s in ((".is-start", 0.5), (".is-end", 1.5)):
        view.locator(f".vurf-handle{handle}").hover()
        view.page.mouse.down()
        view.page.mouse.move(*point_at(view, time_s), steps=3)
        view.page.mouse.up()
        expect(view.locator(".vurf-value").first).to_contain_text(f"{time_s} s")
    expect(view.locator(".vurf-answer")).to_contain_text("SPAN set by you")
    outcome = "[result.choice, result['SPAN'].start_s, result['SPAN'].end_s]"
    mended = squares.value(outcome)
    assert mended == pytest.approx([0, 0.5, 1.5], abs=0.05)
    assert "A. yes" in squares.output(1).locator(".vurf-twin .vurf-headline").text_content()

    cell = copied_cell(view)
    view.get_by_role("button", name="Undo your SPAN").click()
    assert squares.value(outcome) == [1, 2, 3]
    squares.run(cell)
    assert squares.value(outcome) == mended


def test_a_dropped_track_and_a_typed_value_reach_later_steps(squares):
    view = live(squares, f'%%vurf clip.mp4 --out result\n{world.COUNTING}\nX=EVAL(expr="{{N}}*10")')
    view.get_by_role("button", name="Drop track 2").click()
    expect(view.locator(".vurf-headline")).to_have_text("20")
    assert squares.value("[track.id for track in result['SQUARES']]") == [1, 3]
    view.get_by_role("button", name="N TALLY").press("Enter")
    view.get_by_label("Value of N").fill("many")
    view.get_by_role("button", name="Set N").click()
    expect(view.get_by_role("alert")).to_contain_text("must be int")
    view.get_by_label("Value of N").fill("7")
    view.get_by_label("Value of N").press("Enter")
    expect(view.locator(".vurf-headline")).to_have_text("70")
    assert "--set SQUARES=keep:1,3 --set N=7" in copied_cell(view)


def test_a_change_can_be_stopped(squares):
    view = live(squares, f"%%vurf clip.mp4 --out result\n{world.COUNTING}")
    view.get_by_role("button", name="Edit the program").click()
    view.get_by_role("textbox", name="Program").fill("X=FOREVER(video=VIDEO)")
    view.get_by_role("button", name="Run", exact=True).click()
    expect(view.get_by_text("Working for ever")).to_be_visible()
    view.get_by_role("button", name="Stop").click()
    expect(view.get_by_role("alert")).to_have_text("Stopped.")
    assert squares.value("result.answer") == 3


def test_steps_show_as_they_finish_and_outlast_an_interrupt(squares):
    cell = f"%%vurf clip.mp4 --out result\n{world.COUNTING}\nX=FOREVER(video=VIDEO)"
    output = squares.run(cell, wait=False)
    expect(output.get_by_text("Working for ever")).to_be_visible()
    expect(output.locator(".vurf-step")).to_have_count(2)
    squares.command("notebook:interrupt-kernel")
    expect(output.locator(".vurf-live")).to_contain_text("Interrupted after 2 of 3 steps")
    assert "Traceback" not in output.inner_text()
    assert squares.value("result['N']") == 3


def test_running_a_cell_again_closes_its_widget(squares):
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    live(squares, f"%%vurf clip.mp4\n{world.COUNTING}")
    before = squares.value(count)
    for _ in range(3):
        squares.run_again()
    assert squares.value(count) == before
    expect(squares.output(1).locator(".vurf-live video")).to_be_visible()
