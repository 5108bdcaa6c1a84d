import numpy as np
import pytest

import vurf_nb as vurf
from tests.scripted_server import serve  # noqa: F401


@pytest.fixture
def clip():
    """Eight seconds that get brighter, so that frames and their order can be told."""
    levels = np.arange(32, dtype=np.uint8) * 8
    return vurf.Video(np.broadcast_to(levels[:, None, None, None], (32, 48, 64, 3)).copy(), fps=4)


@pytest.fixture
def look(clip):
    """Run one VQA step through the server at `url`. A test's calls share one session."""
    own = vurf.Session(vlm="openai:m")

    def look(url, options=None, cache=True, **settings):
        session = own.derive(base_url=url, **settings)
        return session.run(
            'A=VQA(video=VIDEO,question="What?")', clip, options=options, cache=cache
        )

    return look
