"""Opening a file with FFmpeg so that it reads that file and nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from vurf_nb.errors import VideoError
from vurf_nb.media.frames import MAX_PIXELS

# Formats that hold their own data. Playlists (hls, dash, concat, sdp ...) are left out on purpose.
_VIDEO = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,apng,ivf,mxf,nut,yuv4mpegpipe,dv,rm,wtv,dhav,"
    "h264,hevc,m4v,mpegvideo,mjpeg,obu,av1,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe"
)
_AUDIO = "mp3,wav,w64,flac,aac,ac3,aiff,caf,amr,au"  # Opened only to say that they are audio.
_OPTIONS = {
    "format_whitelist": f"{_VIDEO},{_AUDIO}",
    "protocol_whitelist": "file",
    "max_pixels": str(MAX_PIXELS),
}
_PLAYLIST_MARKS = (b"#extm3u", b"ffconcat", b"<mpd", b"[playlist]", b"<asx", b"<playlist", b"v=0")


def open_container(path: Path, name: str = "") -> Any:
    try:
        return av.open(f"file:{path}", options=dict(_OPTIONS), metadata_errors="ignore")
    except (av.FFmpegError, ValueError) as error:
        raise VideoError(f"{name or path} {_diagnosis(path)}") from error


def packets(container: Any, *streams: Any) -> Iterator[Any]:
    """The packets that hold data, up to the end or to damage that cannot be passed."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except (av.FFmpegError, IndexError):  # PyAV's, on a stream that appears part-way through.
        return


def _diagnosis(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(2048)
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not head:
        return "is empty (0 bytes). Copy or download it again."
    if text.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer, not the video itself. Run: git lfs pull"
    if b"\0" not in head and head.decode(errors="replace").count("\ufffd") < len(head) / 10:
        if text.startswith(_PLAYLIST_MARKS) or b"<mpd" in text:
            return "is a playlist, and playlists are not followed. Give the video file itself."
        if text.startswith((b"<!doctype html", b"<html")):
            return "is a web page, not a video. Give the address of the video file itself."
        return "is a text file, not a video. Check the name."
    if head[4:8] == b"ftyp":
        return "is cut off or damaged: its index cannot be read. Copy or download it again."
    return "is damaged, or is not a video in a known format. Convert it to MP4."
