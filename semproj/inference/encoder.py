"""Contextual vectors for the subwords of sentences, from the cache or else from LaBSE."""

import hashlib
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from semproj.inference.labse import (
    BATCH_TOKENS,
    WIDTH,
    Encoded,
    Labse,
    Matrix,
    is_downloaded,
    prepare_encoder,
)
from semproj.inference.machine import Machine, after_fork
from semproj.inference.vector_store import VectorStore
from semproj.system.progress import Advance, ignore
from semproj.text.languages import Language

__all__ = [
    "BATCH_TOKENS", "ENGLISH", "TRANSLATIONS", "WIDTH", "Encoded", "Encoder", "Matrix",
    "ModelNeededError", "cache_for", "forbid_model", "load_encoder", "loading_encoder",
    "prepare_encoder", "unit",
]  # fmt: skip

ENGLISH, TRANSLATIONS = "english", "translations"
"""The two caches. English has its own, so that a new language never pushes it out."""
_SUBWORD = np.dtype([("word", "<i4"), ("scale", "<f4"), ("vector", "i1", WIDTH)])


class ModelNeededError(Exception):
    """A sentence is not in the cache, and this process may not load the model."""


class Encoder:
    """The model is loaded only when a sentence is not in the cache."""

    may_load_model = True

    def __init__(self, machine: Machine) -> None:
        self.compute_type = machine.compute_type(half_is_safe=True)
        self._machine = machine
        self._model: Labse | None = None
        self._loading = threading.Lock()
        self._inherited: list[Labse | None] = []
        after_fork(self._set_model_aside)

    def _set_model_aside(self) -> None:
        """Have the model loaded anew. Using or freeing it would wait for threads that are gone."""
        self._inherited.append(self._model)
        self._model, self._loading = None, threading.Lock()

    def model(self) -> Labse:
        if not self.may_load_model:
            raise ModelNeededError
        with self._loading:
            self._model = self._model or Labse(self._machine, self.compute_type)
            return self._model

    def encode(
        self, sentences: Sequence[list[str]], advance: Advance = ignore, *, cache: str | None = None
    ) -> list[Encoded]:
        """Return the vectors of each sentence, which is a list of words.

        With `cache`, they are looked up there first, and kept there afterwards. They are then
        rounded to 8 bits, whether they were found or not, so the cache never changes a result.
        """
        if not cache:
            return self.model().encode(sentences, advance) if sentences else []
        store, keys = self._store(cache), list(map(_key, sentences))
        packed = store.get(keys)
        missing = {
            key: " ".join(words).split(" ")
            for key, words in zip(keys, sentences, strict=True)
            if key not in packed
        }
        advance(len(sentences) - len(missing))
        if missing:
            encoded = self.model().encode(list(missing.values()), advance)
            new = dict(zip(missing, map(_pack, encoded), strict=True))
            store.put(new)
            packed |= new
        return [_unpack(packed[key], words) for key, words in zip(keys, sentences, strict=True)]

    def has_all(self, sentences: Sequence[list[str]], cache: str) -> bool:
        """Return whether every sentence is in the cache."""
        keys = set(map(_key, sentences))
        return self._store(cache).present(keys) == keys

    def _store(self, cache: str) -> VectorStore:
        return VectorStore(f"{cache}-{self.compute_type}")


def forbid_model() -> None:
    """Make this process raise `ModelNeededError` where it would load the model."""
    Encoder.may_load_model = False


def cache_for(language: Language) -> str:
    return ENGLISH if language.code == "en" else TRANSLATIONS


def _key(words: list[str]) -> bytes:
    """Return a sentence's key. It is the same whether or not a multiword is given as one word."""
    return hashlib.blake2b(" ".join(words).encode(), digest_size=16).digest()


def _pack(encoded: Encoded) -> bytes:
    subwords = np.empty(len(encoded.words), _SUBWORD)
    scales = np.maximum(np.abs(encoded.vectors).max(axis=1), 1e-9) / 127
    subwords["word"], subwords["scale"] = encoded.words, scales
    subwords["vector"] = np.rint(encoded.vectors / scales[:, None])
    return subwords.tobytes()


def _unpack(packed: bytes, words: list[str]) -> Encoded:
    """Return the vectors of `words`. The stored ones count each part of a multiword as a word."""
    subwords = np.frombuffer(packed, _SUBWORD)
    word_of_part = np.repeat(np.arange(len(words)), [word.count(" ") + 1 for word in words])
    return Encoded(subwords["vector"] * subwords["scale"][:, None], word_of_part[subwords["word"]])


def unit(vectors: Matrix) -> Matrix:
    """Return the vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


_encoders: dict[Machine, Encoder] = {}


def load_encoder(machine: Machine) -> Encoder:
    """Return this process's encoder. Threads that ask at the same moment get the same one."""
    return _encoders.get(machine) or _encoders.setdefault(machine, Encoder(machine))


@contextmanager
def loading_encoder(machine: Machine) -> Iterator[None]:
    """Load the model while other work goes on, unless it would first have to be downloaded."""
    pool = ThreadPoolExecutor(1)
    if is_downloaded():
        pool.submit(load_encoder(machine).model)  # if this fails, the next call says why
    try:
        yield
    finally:
        pool.shutdown(wait=not isinstance(sys.exception(), KeyboardInterrupt))
