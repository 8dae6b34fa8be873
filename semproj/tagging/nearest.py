"""Find the nearest English words to a word that the wordnet and the corpus both lack."""

from functools import cached_property

import numpy as np

from semproj.inference.encoder import Matrix
from semproj.system.cache import Cache
from semproj.tagging.english import EnglishSenses
from semproj.tagging.vectors import Text, text_vectors

NEAREST = 4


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
        cache = Cache("english-words", [__name__], self._english.store.key)
        lemmas, matrix = cache.value(tuple[list[str], bytes], self._encode)
        return lemmas, np.frombuffer(matrix, np.float16).reshape(len(lemmas), -1).astype(np.float32)

    def _encode(self) -> tuple[list[str], bytes]:
        lemmas = self._lemmas()
        texts = [Text([lemma], []) for lemma in lemmas]
        encoded = text_vectors(texts, self._english.encoder, "Encoding English words, once")
        matrix = self._english.space.project(np.concatenate(list(encoded)))
        return lemmas, matrix.astype(np.float16).tobytes()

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
