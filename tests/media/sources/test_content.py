import hashlib
import os
import shutil
from dataclasses import replace

import pytest

from tests.media.clips import number_on, write_clip
from vurf_nb.errors import VideoError
from vurf_nb.media.decoding import frame_cache
from vurf_nb.media.sources import content
from vurf_nb.media.video import Video
from vurf_nb.support import codec


@pytest.fixture
def large(tmp_path):
    """1,850 raw frames: just over 32 MB."""
    header, frame = (
        write_clip(tmp_path / "a.y4m", 1, first=5, codec="wrapped_avframe")
        .read_bytes()
        .split(b"\n", 1)
    )
    (path := tmp_path / "large.y4m").write_bytes(header + b"\n" + frame * 1850)
    assert path.stat().st_size > 32 << 20
    return path


def edit_in_place(path):
    """One pixel, away from the ends, with the modification time put back."""
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(before.st_size // 126)
        file.write(b"\x01")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    frame_cache.clear()


@pytest.mark.parametrize("is_large", [False, True])
def test_a_file_edited_in_place_is_never_taken_for_the_old(large, is_large):
    if not is_large:
        os.truncate(large, large.stat().st_size - 1800 * (6 + 192 * 96))
    old = Video(large)
    edit_in_place(large)
    assert Video(large).key != old.key
    with pytest.raises(VideoError, match="has changed"):
        old.frame_at(0)


def test_a_large_file_is_read_whole_only_once(large, monkeypatch):
    stored = codec.encode(first := Video(large))
    frame_cache.clear()
    monkeypatch.setattr(content, "_hash", None)
    assert Video(large) == first
    assert number_on(codec.decode(stored).frame_at(1)) == 5


def test_a_large_file_is_the_same_video_when_copied_or_touched(large, tmp_path):
    video = Video(large)
    assert Video(shutil.copy(large, tmp_path / "copy.y4m")) == video
    large.touch()
    frame_cache.clear()
    assert number_on(video.frame_at(1)) == 5


def test_a_large_file_is_accepted_by_the_key_of_the_first_stored_form(large):
    raw, status = large.read_bytes(), large.stat()
    starts = ((len(raw) - 32768) * n // 63 for n in range(64))
    samples = b"".join(raw[start : start + 32768] for start in starts)
    key = hashlib.sha256(f"{len(raw)}|{status.st_mtime_ns}".encode() + samples).hexdigest()
    old = Video(replace(Video(large).source, key=key, file_key="", stamp=""))
    assert number_on(old.frame_at(1)) == 5
    large.write_bytes(raw[:-1] + b"\x01")
    with pytest.raises(VideoError, match="has changed"):
        old.frame_at(2)
