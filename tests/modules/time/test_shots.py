import pytest

import vurf_nb as vurf
from vurf_nb.vision.temporal import shots


def test_the_jumps_are_those_of_pyscenedetects_adaptive_detector():
    scenedetect = pytest.importorskip("scenedetect")
    video = vurf.Video("sample:bikes")
    detector = scenedetect.AdaptiveDetector(shots._LEAST_RATIO, min_scene_len=1)
    expected = [
        video.frame_time(cut.frame_num)
        for number, frame in enumerate(video._play(shots._SIDE_PX))
        for cut in detector.process_frame(
            scenedetect.FrameTimecode(number, video.fps), frame.pixels[..., ::-1].copy()
        )
    ]
    assert len(expected) >= 4
    assert [after.time_s for _, after in shots._jumps(video)] == pytest.approx(expected)
