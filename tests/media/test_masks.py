import subprocess
import sys
from importlib.util import find_spec

import pytest

AFTER_DECORD = """
import decord, numpy as np
from vurf_nb.media.values.masks import Masks, packed
alpha = np.random.default_rng(0).integers(0, 255, (90, 90), np.uint8)
masks = Masks("ball", (90, 90), np.zeros(1), (packed(alpha),), "")
print(np.array_equal(masks.alpha_at(0), alpha))
"""


@pytest.mark.skipif(not find_spec("decord"), reason="needs decord")
def test_a_mask_reads_back_when_decord_was_imported_first():
    assert subprocess.check_output([sys.executable, "-c", AFTER_DECORD]).strip() == b"True"
