"""In a real kernel, without a browser."""

import os
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from tests.browser.lab import REPOSITORY
from tests.views import world

WIDGET = "application/vnd.jupyter.widget-view+json"
CELL = f"%%vurf clip.mp4\n{world.TEMPORAL}"
START = "%load_ext vurf_nb\nimport vurf_nb as vurf\nfrom tests.views import world\nworld.install()"


def executed(tmp_path, *sources, **options):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    client = NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}, **options)
    return client.execute(env=os.environ | {"PYTHONPATH": str(REPOSITORY)})


def test_nbconvert_keeps_the_results_in_a_small_file(tmp_path):
    static = CELL.replace("clip.mp4", "clip.mp4 --static")
    ending = "vurf.run(world.COUNTING, 'clip.mp4')"
    notebook = executed(tmp_path, START, CELL, static, ending, "%config Vurf.static = True", CELL)
    outputs = [[o.data for o in notebook.cells[at].outputs] for at in (1, 2, 3, 5)]
    assert [sum(WIDGET in data for data in cell) for cell in outputs] == [1, 0, 1, 0]
    assert [cell[-1]["text/plain"][:9] for cell in outputs] == ["Answer: r"] * 2 + [
        "Answer: 3",
        "Answer: r",
    ]
    assert len(nbformat.writes(notebook)) < 4 * 150_000
    assert HTMLExporter().from_notebook_node(notebook)[0].count("The model saw") == 3


@pytest.mark.skipif(sys.platform != "linux", reason="counts the files in /proc")
def test_widgets_open_files_and_objects_do_not_pile_up(tmp_path):
    counts = f"""
import gc, os, ipywidgets, vurf_nb.views.display as views
views.MAX_LIVE_WIDGETS = 5

def counts_after(times):
    for _ in range(times):
        get_ipython().run_cell({CELL!r})
    gc.collect()
    runs = sum(type(held).__name__ == "Run" for held in gc.get_objects())
    return len(ipywidgets.widgets.widget._instances), len(os.listdir("/proc/self/fd")), runs

early, late = counts_after(10), counts_after(40)
assert early[0] == 10 and late == early, (early, late)
"""
    executed(tmp_path, START, counts, store_widget_state=False)
