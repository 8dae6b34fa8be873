"""Vectors for each synset, made from its English examples in SemCor and from its gloss.

The vectors are comparable across languages, so one cache serves them all. A synset is encoded when
it is first needed, and its vectors are the same whatever else has been asked for.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from semproj.formats import corpus as corpora
from semproj.inference.encoder import ENGLISH, Matrix, load_encoder, unit
from semproj.inference.machine import Machine
from semproj.system.cache import MAX_VECTOR_BYTES, Cache
from semproj.system.files import digest
from semproj.tagging.examples import Examples
from semproj.tagging.space import Space, load_space
from semproj.tagging.vectors import Text, text_vectors
from semproj.text.english import english_words
from semproj.wordnets import princeton, resources
from semproj.wordnets.princeton import WordNet

_PARTS = 4
CENTROID, GLOSS, TOPIC, GLOSS_TOPIC = range(_PARTS)
"""A synset's vectors. The first two are compared with words, and the others with sentences."""
_GLOSS_LEMMAS = 4
GLOSS_WEIGHT = 2  # each of a gloss's two vectors counts as this many examples
_SYNSETS_AT_ONCE = 4000  # so many are encoded before they are saved
_MOST_SYNSETS = 117_659


class EnglishSenses:
    """The vectors of the synsets of one WordNet edition.

    `without` holds the ids of SemCor sentences that must not be used as examples.
    """

    def __init__(self, edition: str, machine: Machine, without: Collection[str] = ()) -> None:
        self.edition, self.wordnet = edition, princeton.load_wordnet(edition)
        self.space = load_space()
        self.corpus = corpora.SAMPLE if edition == princeton.SAMPLE else corpora.SEMCOR
        # The system gives memory only to the rows that are filled.
        self.vectors = np.zeros((_MOST_SYNSETS, _PARTS, self.space.width), np.float32)
        self.weights = np.zeros(_MOST_SYNSETS, np.float32)
        """The length of each centroid before it was normalised, for adding examples to it."""
        self._rows: dict[str, int] = {}
        self._without = frozenset(without)
        self.encoder = load_encoder(machine)
        self._lock = threading.Lock()

    def compare(self, vector: Matrix, synsets: Sequence[str]) -> Matrix:
        """Return a word's cosine with each synset's centroid. Call `prepare` first, to be fast."""
        return (self.vectors[self.rows(synsets)] @ vector)[:, CENTROID]

    def rows(self, synsets: Sequence[str]) -> NDArray[np.intp]:
        """Return each synset's row in `vectors`."""
        self.prepare(synsets)
        return np.array([self._rows[synset] for synset in synsets], np.intp)

    def prepare(self, synsets: Iterable[str]) -> None:
        """Load these synsets from the cache, and encode those that it lacks."""
        if not (wanted := {synset for synset in synsets if synset not in self._rows}):
            return
        with self._lock:
            new = sorted(synset for synset in wanted if synset not in self._rows)
            for start in range(0, len(new), _SYNSETS_AT_ONCE):
                part, first = new[start : start + _SYNSETS_AT_ONCE], len(self._rows)
                sums = self._sums(part)
                self.vectors[first : first + len(part)] = unit(sums)
                self.weights[first : first + len(part)] = np.linalg.norm(sums[:, CENTROID], axis=1)
                self._rows.update(zip(part, range(first, first + len(part)), strict=True))

    @cached_property
    def examples(self) -> Examples:
        def read() -> Examples:
            with corpora.open_corpus(self.corpus) as corpus:
                return Examples.of(
                    corpus.sentences(), english_words, lambda t: [s.synset for s in t.meanings]
                )

        return self._examples_cache().value(Examples, read)

    def _examples_cache(self) -> Cache:
        is_sample = self.corpus == corpora.SAMPLE
        corpus = resources.SAMPLE if is_sample else resources.path_of(corpora.SEMCOR)
        code = [__name__, Examples.__module__, *corpora.READERS]
        return Cache("examples", code, [corpus, princeton.path_of(self.edition)])

    @cached_property
    def store(self) -> Cache:
        """The synsets' vectors. They outlast a change to a reader that gives the same examples."""
        examples = self._examples_cache().value(
            str, lambda: digest(msgspec.msgpack.encode(self.examples)), b"-digest"
        )
        code = [__name__, *(each.__module__ for each in (Examples, Text, Space, WordNet, unit))]
        encoder = self.encoder.cache(ENGLISH).key
        inputs = [examples, princeton.path_of(self.edition), self.space.digest, encoder]
        return Cache("synset-vectors", code, inputs, MAX_VECTOR_BYTES)

    def _sums(self, synsets: list[str]) -> Matrix:
        """Return each synset's four vectors before normalising, from the cache if possible."""
        stored = {} if self._without else self.store.get(synset.encode() for synset in synsets)
        if missing := [synset for synset in synsets if synset.encode() not in stored]:
            built = self._build(missing).astype(np.float16)
            new = {s.encode(): rows.tobytes() for s, rows in zip(missing, built, strict=True)}
            if not self._without:
                self.store.put(new)
            stored |= new
        data = b"".join(stored[synset.encode()] for synset in synsets)
        return np.frombuffer(data, np.float16).reshape(len(synsets), _PARTS, -1).astype(np.float32)

    def _build(self, synsets: list[str]) -> Matrix:
        means = self.examples.means(
            synsets, self.encoder, ENGLISH, "Encoding SemCor, once", self._without
        )
        texts = [self.gloss_text(synset) for synset in synsets]
        glosses = text_vectors(texts, self.encoder, "Encoding glosses, once")
        whole, lemmas = np.stack(list(glosses), axis=1)
        space, counts = self.space, means.counts[:, None]
        gloss_topic = space.topics(whole)
        topic = counts * space.topics(means.sentences) + gloss_topic
        whole, lemmas = space.shifted(whole), space.shifted(lemmas)
        centroid = counts * space.shifted(means.words) + GLOSS_WEIGHT * (whole + lemmas)
        return np.stack([centroid, whole, topic, gloss_topic], axis=1)

    def gloss_text(self, synset: str) -> Text:
        """Return `lemma, lemma: definition`, with a span for the lemmas."""
        entry = self.wordnet[synset]
        lemmas = ", ".join(entry.lemmas[:_GLOSS_LEMMAS]).replace("_", " ")
        return Text([lemmas, ":", entry.gloss], [(0, 1)])


@cache
def load_english(edition: str, machine: Machine) -> EnglishSenses:
    """Return this process's synset vectors. `edition` is a run's `manifest.wordnet`."""
    return EnglishSenses(edition, machine)
