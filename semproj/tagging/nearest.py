"""Find the nearest English words to a word that the wordnet and the corpus both lack."""

from functools import cached_property

import numpy as np

from semproj.inference.encoder import Matrix
from semproj.tagging.english import EnglishSenses
from semproj.tagging.vectors import Text, text_vectors

NEAREST = 4
_KEY = b"english words"


class NearestWords:
    """Searches the lemmas that SemCor has. Each is encoded alone, once, when first needed."""

    def __init__(self, english: EnglishSenses) -> None:
        self._english = english

    def of(self, vectors: Matrix) -> list[tuple[str, ...]]:
        """Return the nearest lemmas, nearest first, for each of the encoder's word vectors."""
        lemmas, matrix = self._index
        cosines = self._english.space.project(vectors) @ matrix.T
        best = np.argpartition(-cosines, NEAREST)[:, :NEAREST]
        return [
            tuple(lemmas[index] for index in top[np.argsort(-row[top])])
            for row, top in zip(cosines, best, strict=True)
        ]

    @cached_property
    def _index(self) -> tuple[list[str], Matrix]:
        store, names = self._english.store, _KEY + b", names"
        stored = store.get([_KEY, names])
        if len(stored) < 2:
            lemmas = self._lemmas()
            texts = [Text([lemma], []) for lemma in lemmas]
            encoded = text_vectors(texts, self._english.encoder, "Encoding English words, once")
            vectors = np.concatenate(list(encoded))
            matrix = self._english.space.project(vectors).astype(np.float16)
            stored = {_KEY: matrix.tobytes(), names: " ".join(lemmas).encode()}
            store.put(stored)
        lemmas = stored[names].decode().split()
        rows = np.frombuffer(stored[_KEY], np.float16).reshape(len(lemmas), -1)
        return lemmas, rows.astype(np.float32)

    def _lemmas(self) -> list[str]:
        wordnet = self._english.wordnet
        words = sorted(filter(str.isalpha, wordnet.lemmas()))
        tagged = [
            word
            for word in words
            if any(
                wordnet.sense_count(wordnet.sense_in(s, word).key) for s in wordnet.synsets(word)
            )
        ]
        return tagged or words  # the sample's WordNet has no counts
