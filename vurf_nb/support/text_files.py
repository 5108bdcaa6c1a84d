"""Reading a text file, in whatever encoding an editor or a spreadsheet saved it."""

from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.support.paths import expand

MAX_TEXT_FILE_BYTES = 1 << 30


def read_text(path: str | Path, what: str = "file") -> str:
    """The file's text with `\\n` line ends and no BOM. `what` names the file in errors."""
    import chardet

    file = expand(path)
    try:
        if file.stat().st_size > MAX_TEXT_FILE_BYTES:
            raise DataFileError(f"The {what} {path} is over {MAX_TEXT_FILE_BYTES >> 20} MB.")
        found = chardet.detect(
            file.read_bytes(),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=MAX_TEXT_FILE_BYTES,
            prefer_superset=True,
        )
        if found["encoding"] is None:
            raise DataFileError(f"The {what} {path} is not text. Save it as UTF-8.")
        return file.read_text(encoding=found["encoding"])
    except OSError as error:
        raise DataFileError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except ValueError as error:
        raise DataFileError(f"The {what} {path} is not text. Save it as UTF-8.") from error
