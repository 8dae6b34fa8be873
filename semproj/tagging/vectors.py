"""Vectors for words in their sentences, and a cache so that a sentence is encoded only once."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from semproj.errors import ResourceError
from semproj.inference.catalogue import ENCODER
from semproj.inference.convert import cache_folder
from semproj.inference.encoder import WIDTH, Encoded, Matrix, load_encoder, unit
from semproj.inference.machine import Machine
from semproj.progress import progress_bar

Span = tuple[int, int]
"""The first word, and the one after the last."""
_CHUNK = 1000  # sentences encoded between two commits
_KEYS_AT_ONCE = 500
_PATIENCE = 600  # seconds to wait for another process that is writing


def span_vectors(encoded: Encoded, spans: Sequence[Span]) -> Matrix:
    """Return a unit vector for each span of words: the mean of its subwords, or zeros."""
    bounds = np.array(spans, np.int64).reshape(-1, 2)
    inside = (bounds[:, :1] <= encoded.words) & (encoded.words < bounds[:, 1:])
    return unit(inside.astype(np.float32) @ encoded.vectors)


class Text(NamedTuple):
    words: list[str]
    spans: list[Span]

    @property
    def key(self) -> bytes:
        return hashlib.blake2b(msgspec.msgpack.encode(self), digest_size=16).digest()


def senses_folder() -> Path:
    return cache_folder() / f"senses-{ENCODER.revision[:8]}-{ENCODER.layers}"


def size_of(resource: Path) -> int:
    """Return the bytes of a file or folder. In a cache's name, they tell a partial copy apart."""
    parts = resource.rglob("*") if resource.is_dir() else [resource]
    return sum(file.stat().st_size for file in parts if file.is_file())


class Store:
    """Bytes by key in an SQLite file, which threads and processes may share."""

    def __init__(self, name: str) -> None:
        self.path = senses_folder() / f"{name}.sqlite"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        with self._explained():
            self._database = sqlite3.connect(self.path, _PATIENCE, check_same_thread=False)
            self._database.execute("CREATE TABLE IF NOT EXISTS items (key PRIMARY KEY, value)")

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the values of those keys that are stored."""
        wanted = list(keys)
        found: dict[bytes, bytes] = {}
        with self._explained():
            for start in range(0, len(wanted), _KEYS_AT_ONCE):
                part = wanted[start : start + _KEYS_AT_ONCE]
                query = f"SELECT key, value FROM items WHERE key IN ({','.join('?' * len(part))})"
                found.update(self._database.execute(query, part))
        return found

    def put(self, items: Mapping[bytes, bytes]) -> None:
        """Store all of the items, or none of them if the process is stopped."""
        with self._explained(), self._database:
            self._database.executemany("REPLACE INTO items VALUES (?, ?)", items.items())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise ResourceError(
                f"{self.path}: cannot use this cache ({error}). Check that the disk has space, "
                "or delete the file to have it rebuilt."
            ) from None


class VectorCache:
    """The vectors of texts, kept in 8 bits. They do not depend on the order of the requests."""

    def __init__(self, name: str, machine: Machine) -> None:
        self.store = Store(name)
        self._machine = machine

    def vectors(self, texts: Sequence[Text], description: str) -> Iterator[tuple[int, Matrix]]:
        """Yield each text's index and unit vectors: one for the whole, then one for each span."""
        missing = []
        for start in range(0, len(texts), _CHUNK):
            keys = [text.key for text in texts[start : start + _CHUNK]]
            found = self.store.get(keys)
            for index, key in enumerate(keys, start):
                if key in found:
                    yield index, _from_bytes(found[key])
                else:
                    missing.append(index)
        if missing:
            yield from self._encode(texts, missing, description)

    def _encode(
        self, texts: Sequence[Text], indices: list[int], description: str
    ) -> Iterator[tuple[int, Matrix]]:
        encoder = load_encoder(self._machine)
        with progress_bar(description, len(indices)) as advance:
            for start in range(0, len(indices), _CHUNK):
                part = [texts[index] for index in indices[start : start + _CHUNK]]
                encoded = encoder.encode([text.words for text in part], advance, unpadded=True)
                values = [
                    _to_bytes(span_vectors(own, [(0, len(text.words)), *text.spans]))
                    for text, own in zip(part, encoded, strict=True)
                ]
                self.store.put({text.key: value for text, value in zip(part, values, strict=True)})
                yield from zip(indices[start:], map(_from_bytes, values), strict=False)


def _to_bytes(vectors: Matrix) -> bytes:
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8).tobytes()


def _from_bytes(data: bytes) -> Matrix:
    return unit(np.frombuffer(data, np.int8).reshape(-1, WIDTH).astype(np.float32))
