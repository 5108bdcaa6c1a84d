"""Reading text as editors, Windows and spreadsheets save it."""

import codecs
from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.support.paths import expand

MAX_TEXT_FILE_BYTES = 1 << 30


def read_text(path: str | Path, what: str = "file") -> str:
    """The file's text with `\\n` line ends and no BOM. `what` names the file in errors."""
    file = expand(path)
    try:
        if file.stat().st_size > MAX_TEXT_FILE_BYTES:
            raise DataFileError(f"The {what} {path} is over {MAX_TEXT_FILE_BYTES >> 20} MB.")
        text = _decode(file.read_bytes())
    except OSError as error:
        raise DataFileError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except ValueError as error:
        raise DataFileError(f"The {what} {path} is not text. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16")
    if b"\0" in raw:
        raise ValueError("binary data")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252")  # What Excel and old Notepad write on Western systems.
