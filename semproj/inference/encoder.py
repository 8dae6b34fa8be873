"""Contextual vectors for the subwords of sentences, from the cache or else from LaBSE."""

import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from semproj.inference import convert, hub, labse
from semproj.inference.catalogue import ENCODER
from semproj.inference.labse import BATCH_TOKENS as BATCH_TOKENS
from semproj.inference.labse import WIDTH as WIDTH
from semproj.inference.labse import Encoded as Encoded
from semproj.inference.labse import Matrix as Matrix
from semproj.inference.machine import Machine, after_fork, check_may_load_encoder, tuned_ctranslate2
from semproj.system.cache import MAX_VECTOR_BYTES, Cache
from semproj.system.progress import Advance, ignore
from semproj.text.languages import Language

ENGLISH, TRANSLATIONS = "english-vectors", "translation-vectors"
"""The two caches. English has its own, so that a new language never pushes it out."""


class Encoder:
    """The model is loaded only when a sentence is not in the cache."""

    def __init__(self, machine: Machine) -> None:
        self.compute_type = machine.compute_type(half_is_safe=True)
        self._machine = machine
        self._model: labse.Labse | None = None
        self._loading = threading.Lock()
        self._inherited: list[labse.Labse | None] = []
        after_fork(self._set_model_aside)

    def _set_model_aside(self) -> None:
        """Have the model loaded anew. Using or freeing it would wait for threads that are gone."""
        self._inherited.append(self._model)
        self._model, self._loading = None, threading.Lock()

    def model(self) -> labse.Labse:
        check_may_load_encoder()
        with self._loading:
            if not self._model:
                self._model = labse.Labse(prepare_encoder(), self._machine, self.compute_type)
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
        store, keys = self.cache(cache), list(map(labse.sentence_key, sentences))
        packed = store.get(keys)
        missing = {
            key: " ".join(words).split(" ")
            for key, words in zip(keys, sentences, strict=True)
            if key not in packed
        }
        advance(len(sentences) - len(missing))
        if missing:
            encoded = self.model().encode(list(missing.values()), advance)
            new = dict(zip(missing, map(labse.pack, encoded), strict=True))
            store.put(new)
            packed |= new
        return list(map(labse.unpack, (packed[key] for key in keys), sentences))

    def has_all(self, sentences: Sequence[list[str]], cache: str) -> bool:
        """Return whether every sentence is in the cache."""
        return self.cache(cache).has(map(labse.sentence_key, sentences))

    def cache(self, name: str) -> Cache:
        inputs = [_folder(), self.compute_type, tuned_ctranslate2().__version__]
        return Cache(name, [labse.__name__], inputs, MAX_VECTOR_BYTES)


def _folder() -> str:
    return f"{ENCODER.name}@{ENCODER.revision}-{ENCODER.layers}-{ENCODER.adapter}"


def prepare_encoder() -> Path:
    """Return the converted encoder's folder. It is downloaded and converted on first use."""

    def build(target: Path) -> None:
        convert.convert_encoder(hub.download(ENCODER.name, ENCODER.revision), target, ENCODER)

    return convert.converted(_folder(), build)


def cache_for(language: Language) -> str:
    return ENGLISH if language.code == "en" else TRANSLATIONS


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
    if convert.folder_for(_folder()).exists():
        pool.submit(load_encoder(machine).model)  # if this fails, the next call says why
    try:
        yield
    finally:
        pool.shutdown(wait=not isinstance(sys.exception(), KeyboardInterrupt))
