"""A new process imports only what its work needs."""

import subprocess
import sys

import pytest

IMPORTED = """
import sys
from vurf_nb.cli import main
assert main(sys.argv[1:]) == 0
print(*sys.modules)
"""


def imported(*words):
    printed = subprocess.check_output([sys.executable, "-c", IMPORTED, *words], text=True)
    return set(printed.splitlines()[-1].split())


def test_the_shell_imports_no_other_command(data):
    modules = imported("ask", "C=TRIM(VIDEO,0,0.5)", data / "videos" / "room_01.mp4")
    assert "vurf_nb.commands.ask" in modules
    assert not modules & {"vurf_nb.commands.search", "vurf_nb.commands.graph", "scipy"}


@pytest.mark.models
def test_converted_models_run_without_the_libraries_that_converted_them(data, tmp_path):
    (subtitles := tmp_path / "said.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nIt rains.\n")
    program = 'T=TRANSCRIBE(VIDEO,TRANSCRIPT)\nQ=QUOTE(T,"the weather")\n'
    program += 'C=TRIM(VIDEO,"0s","0.5s")\nP=TRACK(C,"people")'
    words = "ask", program, data / "videos" / "room_01.mp4", "--transcript", subtitles, "--no-cache"
    imported(*words)  # The first time, it may have to convert them.
    modules = imported(*words)
    assert {"ctranslate2", "onnxruntime"} <= modules
    assert not modules & {"torch", "transformers", "onnx"}
