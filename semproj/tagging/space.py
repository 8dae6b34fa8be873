"""The learnt maps from the encoder's vectors to the tagger's space and to classes of words."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from semproj.inference.encoder import Matrix, unit
from semproj.inference.weights import load_arrays

CLASSES = ("n", "v", "a", "r", "function", "name")
"""WordNet's four parts of speech, and the two kinds of word that take no sense."""
VERB, FUNCTION, NAME = map(CLASSES.index, ("v", "function", "name"))


@dataclass(frozen=True, eq=False)
class Space:
    """Fitted by `training/fit_space.py`, and never on the text that is being tagged."""

    centre: Matrix
    sentence_centre: Matrix
    gloss_centre: Matrix
    projection: Matrix
    topic_projection: Matrix
    class_weights: Matrix
    class_biases: Matrix
    digest: str = ""

    @property
    def width(self) -> int:
        return self.projection.shape[1]

    def shifted(self, vectors: Matrix) -> Matrix:
        """Return the vectors in this space. The map is linear, so it may be given means."""
        return (vectors - self.centre) @ self.projection

    def project(self, vectors: Matrix) -> Matrix:
        """Return unit vectors in this space, where a word lies near its translations."""
        return unit(self.shifted(vectors))

    def topics(self, sentences: Matrix) -> Matrix:
        """Return the mean vectors of sentences in a space of their own, as wide as this one."""
        return (sentences - self.sentence_centre) @ self.topic_projection

    def classes(self, vectors: Matrix) -> Matrix:
        """Return each word's probability of each of `CLASSES`."""
        scores = vectors @ self.class_weights + self.class_biases
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


@cache
def load_space() -> Space:
    arrays, digest = load_arrays("space")
    found = {name: array.astype(np.float32) for name, array in arrays.items()}
    return Space(**found, digest=digest)
