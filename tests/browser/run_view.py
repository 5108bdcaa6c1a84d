"""Driving the run view."""

from playwright.sync_api import expect


def live(notebook, source):
    """Run a cell, and give its widget once the videos have loaded."""
    view = notebook.run(source).locator(".vurf-live")
    expect(view.locator("video").first).to_be_visible()
    return view


def point_at(view, time_s):
    slider = view.get_by_role("slider")
    slider.scroll_into_view_if_needed()
    start, end = (float(slider.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
    box = slider.bounding_box()
    return box["x"] + box["width"] * (time_s - start) / (end - start), box["y"] + box["height"] - 4


def drag(view, handle, time_s):
    view.locator(f".vurf-handle.is-{handle}").hover()
    view.page.mouse.down()
    view.page.mouse.move(*point_at(view, time_s), steps=3)
    view.page.mouse.up()


def copied_cell(view):
    view.get_by_role("button", name="Copy as cell").click()
    return view.locator(".vurf-cell").text_content()


def seek(view, time_s):
    view.page.mouse.click(*point_at(view, time_s))
    arrived = "([video, time]) => !video.seeking && Math.abs(video.currentTime - time) < 0.05"
    view.page.wait_for_function(arrived, arg=[view.locator("video").first.element_handle(), time_s])


def seek_by_keys(view, *keys):
    for key in keys:
        view.get_by_role("slider").press(key)


def time_of(view):
    return view.locator("video").first.evaluate("video => video.currentTime")
