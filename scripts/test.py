"""Runs the tests and the quick start. `--lessons` runs every lesson instead.

Any other arguments go to pytest, in place of those.
"""

import os
import sys

from environment import ROOT, prepare, run

NBVAL = ["--nbval-lax", "--nbval-current-env"]

if __name__ == "__main__":
    prepare("dev")
    if (clips := ROOT.parent / "shared" / "data" / "videos").is_dir():
        os.environ.setdefault("VURF_SAMPLES_DIR", str(clips))
    arguments = sys.argv[1:]
    if arguments == ["--lessons"]:
        arguments = ["notebooks"]
    # A worker to a core. A file's tests stay together, as a lesson's cells must.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    quick = ["tests", *map(str, (ROOT / "notebooks").glob("01*.ipynb"))]
    sys.exit(run("pytest", *NBVAL, *parallel, *(arguments or quick)))
