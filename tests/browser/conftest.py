"""One JupyterLab, one Chromium and one kernel serve every browser test."""

import os
import shutil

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
def lab(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab")) as (address, folder):
        page = browser.new_context().new_page()
        page.set_default_timeout(120_000)
        opened = Notebook(page, address, folder)
        page.set_default_timeout(30_000)
        yield opened
        page.context.close()


@pytest.fixture
def notebook(lab):
    """An empty notebook with the extension loaded. An error in the console fails the test."""
    lab.reset()
    yield lab
    assert lab.console_errors == []


@pytest.fixture
def squares(notebook):
    """The notebook, with the fake modules and models of tests/views/world.py."""
    notebook.execute("from tests.views import world; world.install()")
    yield notebook
    notebook.execute("vurf_nb.runtime.registry._added.clear()")
