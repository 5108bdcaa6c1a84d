import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

COUNTER_JS = """
import { h } from "%s/dom.js";
import { mount } from "%s/mount.js";
export default { render(context) {
  const { body, watch, act } = mount(context);
  watch("count", (n) => body.replaceChildren(h("button", { onclick: () => act("add") }, n)));
} };
"""
COUNTER = """
import pathlib, traitlets
from vurf_nb.views.display import Static, present
from vurf_nb.views.markup import tag
from vurf_nb.views.widget import Widget

class Counter(Widget):
    entry = str(pathlib.Path("counter.js").resolve())
    count = traitlets.Int().tag(sync=True)

    def act_add(self):
        if self.count:
            raise vurf.VurfError("<b>Enough</b>")
        self.count += 1
        self.update_twin(Static(tag("p", "twin at one"), ""))

counter = present(Static(tag("p", "twin at zero"), ""), Counter)
"""


def test_actions_errors_and_the_twin(notebook):
    import os

    import vurf_nb.views

    views = os.path.relpath(vurf_nb.views.__path__[0] + "/frontend", notebook.folder)
    (notebook.folder / "counter.js").write_text(COUNTER_JS % (views, views))
    output = notebook.run(COUNTER)
    output.get_by_role("button", name="0").click()
    assert notebook.value("counter.count") == 1
    expect(output.get_by_text("twin at one")).to_be_hidden()
    output.get_by_role("button", name="1").click()
    expect(output.get_by_role("alert")).to_have_text("<b>Enough</b>")
    notebook.execute("counter.close()")
    expect(output.get_by_text("twin at one")).to_be_visible()
