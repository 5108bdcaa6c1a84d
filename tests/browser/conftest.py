"""One server, one Chromium and a kernel for each front end serve every browser test.

The tests run in JupyterLab, or with `FRONT_END=notebook` in Notebook 7. Some always run in both.
"""

import os
import shutil
from functools import cache

import pytest

from tests.browser.lab import Notebook, serve

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        reason = "needs Chromium on the PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture(scope="package")
def front_ends(browser, tmp_path_factory):
    """Gives a front end's notebook, which is opened when it is first asked for."""
    with serve(tmp_path_factory.mktemp("lab")) as server, browser.new_context() as context:
        yield cache(lambda front_end: Notebook(context.new_page(), server, front_end))


@pytest.fixture
def notebook(front_ends, request):
    """An empty notebook with the extension loaded. An error in the console fails the test."""
    lab = front_ends(getattr(request, "param", os.environ.get("FRONT_END", "lab")))
    lab.page.bring_to_front()
    lab.reset()
    yield lab
    assert lab.console_errors == []


@pytest.fixture
def squares(notebook):
    """The notebook, with the fake modules and models of tests/views/world.py."""
    notebook.execute("from tests.views import world; world.install()")
    yield notebook
    notebook.execute("from vurf_nb.runtime import registry; registry._added.clear()")
