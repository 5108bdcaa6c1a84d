"""An IPython shell in this process, with the extension loaded."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Works in `tmp_path`. `shell.shown` lists the mime bundles that were displayed."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    ipython = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    ipython.shown = []
    ipython.display_pub.publish = lambda data, *_, **__: ipython.shown.append(data)
    ipython.run_line_magic("load_ext", "vurf_nb")
    yield ipython
    InteractiveShell.clear_instance()
