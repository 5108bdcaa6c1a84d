"""The SQLite file that holds frame features. The cache's limit on size does not apply to it."""

import json
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from vurf_nb.errors import DataFileError
from vurf_nb.models.features.blocks import BLOCK_MS, merged, record_type
from vurf_nb.models.roles import identity_of
from vurf_nb.support.codec import digest

FILE_NAME = "index-v1.sqlite"

_WAIT_S = 60
_HAS_LAST_TABLE = "SELECT 1 FROM sqlite_master WHERE name = 'files'"
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS blocks (
    video TEXT, model TEXT, number INTEGER, width INTEGER, records BLOB,
    PRIMARY KEY (video, model, number)
);
CREATE TABLE IF NOT EXISTS files (
    path BLOB, model TEXT, stamp TEXT, video TEXT, start_s REAL, end_s REAL, times_ms BLOB,
    words TEXT, notes TEXT, PRIMARY KEY (path, model)
);
"""


class FeatureDatabase:
    """One model's features, by the key of a video's content. Each write is a transaction."""

    def __init__(self, connection: sqlite3.Connection, model_key: str) -> None:
        self.connection, self.model_key = connection, model_key

    def read(self, video: str, first: int = 0, last: int = 1 << 62) -> list[np.ndarray]:
        """The video's blocks from number `first` to `last`."""
        rows = self.connection.execute(
            "SELECT width, records FROM blocks "
            "WHERE video = ? AND model = ? AND number BETWEEN ? AND ? ORDER BY number",
            (video, self.model_key, first, last),
        )
        return [np.frombuffer(records, record_type(width)) for width, records in rows]

    def stream(self, videos: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """The video, number and bytes of each block of these videos."""
        return self.connection.execute(
            "SELECT video, number, records FROM json_each(?) AS wanted "
            "CROSS JOIN blocks ON video = wanted.value AND model = ?",
            (json.dumps(list(videos)), self.model_key),
        )

    def add(self, video: str, records: np.ndarray) -> None:
        numbers = records["time_ms"] // BLOCK_MS
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")  # Another process may add to the same block.
            for number in np.unique(numbers).tolist():
                block = merged(records[numbers == number], *self.read(video, number, number))
                self.connection.execute(
                    "REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)",
                    (video, self.model_key, number, block["codes"].shape[1], block.tobytes()),
                )


@contextmanager
def open_features(cache_path: Path, model: object) -> Iterator[FeatureDatabase]:
    """A model with no `identity` cannot be known again, so its features go with this process."""
    folder = cache_path if getattr(model, "identity", None) else Path(_scratch(cache_path).name)
    with connect(folder) as connection:
        yield FeatureDatabase(connection, digest(identity_of(model))[:16])


@contextmanager
def connect(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise IndexUnusableError(f"Cannot write the index {path}: {error.strerror}.") from error
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_S)) as connection:
            if not connection.execute(_HAS_LAST_TABLE).fetchone():
                connection.executescript(_SCHEMA)
            yield connection
    except sqlite3.DatabaseError as error:
        raise IndexUnusableError(
            f"Cannot use the index {path}: {error}. If it is damaged, delete it: it is made again."
        ) from error


class IndexUnusableError(DataFileError):
    """The disk is full or read-only, or the file is damaged."""


@cache
def _scratch(cache_path: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="vurf-index-")
