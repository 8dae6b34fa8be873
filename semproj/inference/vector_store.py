"""The files in the user's cache that hold the encoder's vectors."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from semproj.errors import ResourceError
from semproj.inference.catalogue import ENCODER
from semproj.system.files import cache_folder

MAX_BYTES = 2 * 2**30
"""The limit on each file. All of SemCor takes 0.7 GB in English, and 1 GB in French."""
_EVICTED_SHARE = 0.1
_KEYS_PER_QUERY = 500
_WAIT_SECONDS = 600  # for another process that is writing


def vectors_folder() -> Path:
    return cache_folder() / f"vectors-{ENCODER.revision[:8]}-{ENCODER.layers}"


class VectorStore:
    """Bytes by key in an SQLite file, which threads and processes may share.

    When the file is full, the oldest items make room for new ones.
    """

    def __init__(self, name: str) -> None:
        self.path = vectors_folder() / f"{name}.sqlite"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._opened() as database:
            database.execute("CREATE TABLE IF NOT EXISTS items (key PRIMARY KEY, value, crc)")

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the values of those keys that are stored. A damaged value is left out."""
        rows = self._select("key, value, crc", list(keys))
        return {key: value for key, value, crc in rows if zlib.crc32(value) == crc}

    def present(self, keys: Iterable[bytes]) -> set[bytes]:
        """Return those keys that are stored."""
        return {key for (key,) in self._select("key", list(keys))}

    def put(self, items: Mapping[bytes, bytes]) -> None:
        """Store all of the items, or none of them if the process is stopped."""
        rows = [(key, value, zlib.crc32(value)) for key, value in items.items()]
        size = sum(map(len, items.values()))
        with self._opened() as database, database:
            database.execute("BEGIN IMMEDIATE")
            while _used_bytes(database) + size > MAX_BYTES and _evict(database):
                pass
            database.executemany("REPLACE INTO items VALUES (?, ?, ?)", rows)

    def _select(self, columns: str, keys: list[bytes]) -> list[Any]:
        rows: list[Any] = []
        with self._opened() as database:
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                part = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT {columns} FROM items WHERE key IN ({','.join('?' * len(part))})"
                rows += database.execute(query, part)
        return rows

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """Connect for one task only: SQLite forbids carrying a connection across a fork."""
        try:
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database:
                yield database
        except sqlite3.Error as error:
            raise ResourceError(
                f"{self.path}: cannot use this cache ({error}). Check that the disk has space, "
                "or delete the file to have it rebuilt."
            ) from None


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _evict(database: sqlite3.Connection) -> bool:
    """Delete the oldest items, and return whether there were any."""
    last = "SELECT min(rowid) + ? * (max(rowid) - min(rowid)) FROM items"
    query = f"DELETE FROM items WHERE rowid <= ({last})"
    return database.execute(query, [_EVICTED_SHARE]).rowcount > 0
