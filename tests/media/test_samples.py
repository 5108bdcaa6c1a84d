import csv
import hashlib

import pytest

from tests.media.clips import number_on, write_clip
from tests.media.web import serving
from vurf_nb.errors import VideoError
from vurf_nb.media.sources.samples import SAMPLES, Sample
from vurf_nb.media.video import Video


@pytest.fixture
def server(tmp_path, monkeypatch):
    sha256 = hashlib.sha256(
        write_clip(tmp_path / "served.mp4", 2, first=9).read_bytes()
    ).hexdigest()
    with serving(tmp_path) as server:
        sample = Sample("stripes", 0.1, "the tests", "MIT", sha256, f"{server.url}/served.mp4")
        monkeypatch.setitem(SAMPLES, "stripes", sample)
        yield server


def test_a_sample_is_fetched_once(server):
    assert number_on(Video("sample:stripes").frame_at(0)) == 9
    assert Video("Sample:STRIPES.mp4").size == (192, 64)
    assert len(server.requests) == 1


def test_a_download_with_another_hash_is_refused(server, tmp_path):
    write_clip(tmp_path / "served.mp4", 3)
    with pytest.raises(VideoError, match=r"SHA-256 differs.*VURF_SAMPLES_DIR"):
        Video("sample:stripes")


def test_the_samples_folder_comes_first_and_is_checked_too(server, tmp_path, monkeypatch):
    monkeypatch.setenv("VURF_SAMPLES_DIR", str(tmp_path))
    local = (tmp_path / "served.mp4").rename(tmp_path / "stripes.mp4")
    assert Video("sample:stripes").files == (local,)
    write_clip(local, 3)
    with pytest.raises(VideoError, match="is not the sample"):
        Video("sample:stripes")
    assert not server.requests


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(VideoError, match="Did you mean park"):
        Video("sample:prak")


def test_pinned_samples_match_their_published_record(data, monkeypatch):
    monkeypatch.setenv("VURF_SAMPLES_DIR", str(data / "videos"))
    with (data / "videos" / "SOURCES.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            sample = SAMPLES[name := row["file"].removesuffix(".mp4")]
            assert all(getattr(sample, k) == row[k] for k in ("url", "sha256", "credit", "licence"))
            assert (data / "videos" / row["file"]).is_file()
            assert Video(f"sample:{name}").duration == pytest.approx(sample.seconds, abs=0.1)


@pytest.mark.parametrize(("name", "size"), [("park", (1768, 994)), ("bikes", (640, 272))])
def test_samples_come_out_of_their_packages(name, size):
    video = Video(f"sample:{name}")
    assert (video.size, round(video.duration, 1)) == (size, SAMPLES[name].seconds)
