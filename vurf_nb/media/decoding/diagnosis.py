"""Finds out why a file cannot be opened as a video, for the error message."""

from pathlib import Path

_PLAYLIST_MARKS = (b"#extm3u", b"ffconcat", b"<mpd", b"[playlist]", b"<asx", b"<playlist", b"v=0")


def diagnosis(path: Path) -> str:
    """The end of a sentence that begins with the file's name."""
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
    return "is damaged, or is not a video or image in a known format. Convert it to MP4 or JPEG."
