"""Keep what is slow to make in the user's cache folder, without ever changing a result.

There is one rule for keys: an entry is found by its name, the code that made it, and the content
of its inputs. Each name has an SQLite file, which threads and processes share. Every value has a
checksum, and whatever is damaged or missing is made again.
"""

import hashlib
import os
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock
from platformdirs import user_cache_path

from semproj.system.files import digest, digest_files
from semproj.system.progress import warn

T = TypeVar("T")
MAX_BYTES = 256 * 2**20
"""The limit on each name's file, which drops its oldest values when it is full."""
MAX_VECTOR_BYTES = 2 * 2**30
"""The limit for vectors. All of SemCor takes 0.7 GB in English, and 1 GB in French."""
_EVICTED_SHARE = 0.1
_KEYS_PER_QUERY = 500
_WAIT_SECONDS = 600  # for another process that is writing
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")


def cache_folder() -> Path:
    return Path(os.environ.get("SEMPROJ_CACHE") or user_cache_path("semproj")).resolve()


@cache
def code_digest(*modules: str) -> str:
    """Return a hash of modules or packages, such as `semproj.text` with its `.toml` files."""
    paths = (Path(__file__).parents[2].joinpath(*module.split(".")) for module in modules)
    return " ".join(_content(path if path.is_dir() else path.with_suffix(".py")) for path in paths)


def _content(path: Path) -> str:
    """Return a hash of a file, or of all the files in a folder."""
    if zipfile.is_zipfile(path):  # it lists its members' checksums, which is quicker to read
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return digest(repr([(m.filename, m.CRC) for m in archive.infolist()]).encode())
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return digest_files(f for f in found if not f.is_dir() and "__pycache__" not in f.parts)


class Cache:
    """The values that some modules make from some inputs.

    `inputs` is anything that MessagePack holds. A `Path` in it stands for its content.
    """

    def __init__(
        self, name: str, code: Iterable[str], inputs: object, limit: int = MAX_BYTES
    ) -> None:
        self.path = cache_folder() / "entries" / f"{name}.sqlite"
        made_from = msgspec.msgpack.encode([code_digest(*code), inputs], enc_hook=_content)
        self.key = hashlib.sha256(made_from).digest()[:16]
        """A hash of the code and the inputs. It is an input of whatever is made from the values."""
        self._limit = limit

    def value(self, kind: type[T], make: Callable[[], T], item: bytes = b"") -> T:
        """Return the stored value, or make and store it while other processes wait for it."""
        if (value := self._read(item, kind)) is not None:
            return value
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(FileLock(f"{self.path.with_suffix('')}{item.decode()}.lock"))
            if (value := self._read(item, kind)) is None:
                value = make()
                self._write(item, value)
            return value

    def stream(self, kind: type[T], make: Callable[[], Iterable[T]]) -> Iterator[T]:
        """Yield the stored values, or make and store them. `make` must always give the same."""
        count, yielded = self._read(b"", int), 0
        while count and (value := self._read(b"%d" % yielded, kind)) is not None:
            yield value
            yielded += 1
        if yielded != count:
            for value in islice(make(), yielded, None):
                self._write(b"%d" % yielded, value)
                yield value
                yielded += 1
            self._write(b"", yielded)

    def has(self, items: Iterable[bytes] = (b"",)) -> bool:
        """Return whether all of the items are stored: by default, the value or the whole stream."""
        wanted = set(items)
        return len(self._select("key", wanted)) == len(wanted)

    def get(self, items: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the bytes of those items that are stored and undamaged."""
        return {
            key.removeprefix(self.key): data
            for key, checksum, data in self._select("key, checksum, CAST(data AS BLOB)", items)
            if data is not None and checksum == _checksum(key, data)
        }

    def put(self, items: Mapping[bytes, bytes]) -> None:
        """Store the bytes of all the items, or of none if the process is stopped."""
        rows = [(self.key + i, _checksum(self.key + i, data), data) for i, data in items.items()]
        room = self._limit - sum(map(len, items.values()))

        def write(database: sqlite3.Connection) -> None:
            with database:
                database.execute("BEGIN IMMEDIATE")
                while _used_bytes(database) > room and _drop_oldest(database):
                    pass
                database.executemany("REPLACE INTO items VALUES (?, ?, ?)", rows)

        if room > 0 and (error := self._use(write)):
            warn(f"{self.path}: cannot write to the cache ({error}), so work will be repeated.")

    def _read(self, item: bytes, kind: type[T]) -> T | None:
        data = self.get([item]).get(item)
        return msgspec.msgpack.decode(zlib.decompress(data), type=kind) if data else None

    def _write(self, item: bytes, value: object) -> None:
        self.put({item: zlib.compress(msgspec.msgpack.encode(value), 1)})

    def _select(self, columns: str, items: Iterable[bytes]) -> list[tuple[bytes, int, bytes]]:
        keys = [self.key + item for item in items]
        rows: list[tuple[bytes, int, bytes]] = []

        def read(database: sqlite3.Connection) -> None:
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                part = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT {columns} FROM items WHERE key IN ({','.join('?' * len(part))})"
                rows.extend(database.execute(query, part))

        self._use(read)
        return rows

    def _use(self, work: Callable[[sqlite3.Connection], None]) -> Exception | None:
        """Do some work in the file, and return the error if it fails. A damaged file is replaced.

        Each use has its own connection, since SQLite forbids carrying one across a fork.
        """
        for _attempt in range(2):
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database:
                    database.execute(
                        "CREATE TABLE IF NOT EXISTS items (key PRIMARY KEY, checksum, data)"
                    )
                    work(database)
                    return None
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                failure = error
            # An error with no name comes from text that Python could not read.
            name = getattr(failure, "sqlite_errorname", "SQLITE_CORRUPT")
            if isinstance(failure, OSError) or not name.startswith(_DAMAGE):
                break
            with suppress(OSError):
                self.path.unlink()
        return failure


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _drop_oldest(database: sqlite3.Connection) -> bool:
    """Delete the oldest items, and return whether there were any."""
    last = "SELECT min(rowid) + ? * (max(rowid) - min(rowid)) FROM items"
    query = f"DELETE FROM items WHERE rowid <= ({last})"
    return database.execute(query, [_EVICTED_SHARE]).rowcount > 0
