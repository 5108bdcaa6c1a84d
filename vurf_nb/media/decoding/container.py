"""Opening a file with FFmpeg so that it reads that file and nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.diagnosis import diagnosis
from vurf_nb.media.frames import MAX_PIXELS

# Formats that hold their own data. Playlists (hls, dash, concat, sdp ...) are left out on purpose.
_VIDEO = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,apng,ivf,mxf,nut,yuv4mpegpipe,dv,rm,wtv,dhav,"
    "h264,hevc,m4v,mpegvideo,mjpeg,obu,av1,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe"
)
_AUDIO = "mp3,wav,w64,flac,aac,ac3,aiff,caf,amr,au"  # Opened only to say that they are audio.
_PYAV = int(av.__version__.split(".")[0])
_OPTIONS = {
    "format_whitelist": f"{_VIDEO},{_AUDIO}",
    "protocol_whitelist": "file",
    "max_pixels": str(MAX_PIXELS),
    "merge_pmt_versions": "1",  # Joined MPEG-TS files may number their streams differently.
}
# Metadata is often not UTF-8. PyAV 19 accepts that; earlier versions have to be told to.
_LENIENT: dict[str, Any] = {"metadata_errors": "ignore"} if _PYAV < 19 else {}


def open_container(path: Path, name: str = "") -> Any:
    try:
        return av.open(f"file:{path}", options=dict(_OPTIONS), **_LENIENT)
    except (av.FFmpegError, ValueError) as error:
        raise VideoError(f"{name or path} {diagnosis(path)}") from error


def packets(container: Any, *streams: Any) -> Iterator[Any]:
    """The packets that hold data, up to the end or to damage that cannot be passed."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except (av.FFmpegError, IndexError):  # PyAV's, on a stream that appears part-way through.
        return
