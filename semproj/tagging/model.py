"""The sense model: it maps a word in its context near the row of its synset, in any language.

`training/fit_senses.py` trains it, and `models/README.md` is its card.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semproj.inference.encoder import Matrix, unit
from semproj.inference.weights import load_arrays
from semproj.records import POS_OF_LETTER

Rows = NDArray[np.intp]
CLASSES = (*POS_OF_LETTER, "function", "name")
"""WordNet's four parts of speech, and the two kinds of word that take no sense."""
NOUN, VERB, FUNCTION, NAME = map(CLASSES.index, ("n", "v", "function", "name"))
PRIORS = ("english frequency", "in semcor", "proper", "wiktionaries", "wordnets")
"""How common a synset is. SemCor is from 1961, so the dictionaries that have it count too."""
_ODDS = {"english frequency": 0.015, "wordnets": 0.05}  # about what `fit_fusion` gives them
_OFFSETS = 10**8


@dataclass(frozen=True, eq=False)
class QueryMap:
    """Turns the encoder's vectors into queries, which are compared with the synsets' rows."""

    centre: Matrix
    sentence_centre: Matrix
    direct: Matrix
    from_word: Matrix
    from_sentence: Matrix
    hidden_biases: Matrix
    output: Matrix
    topic: Matrix
    class_weights: Matrix
    class_biases: Matrix

    def read(self, words: Matrix, sentences: Matrix, owners: Rows) -> tuple[Matrix, Matrix]:
        """Return each word's query, and its probability of each of `CLASSES`.

        `sentences` has the mean vector of each sentence, and `owners` says which a word is in.
        """
        words = words - self.centre
        around = (sentences - self.sentence_centre) @ self.from_sentence + self.hidden_biases
        hidden = np.maximum(words @ self.from_word + around[owners], 0)
        scores = hidden @ self.class_weights + self.class_biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return unit(words @ self.direct + hidden @ self.output), odds / odds.sum(1, keepdims=True)

    def topics(self, sentences: Matrix) -> Matrix:
        """Return a query for what each sentence is about. The map is linear, so means work too."""
        return (sentences - self.sentence_centre) @ self.topic


@dataclass(frozen=True, eq=False)
class SynsetTable:
    """A row for each synset of WordNet 3.0, in the order of `synset_numbers`."""

    numbers: NDArray[np.int32]
    values: NDArray[np.int8]
    """Unit vectors in whole steps. The first dimensions carry the most."""
    step: float
    priors: Matrix
    """A column for each of `PRIORS`."""
    odds: Matrix
    """What a search adds to a cosine for how common the synset is."""

    def rows(self, synsets: Iterable[str]) -> Rows:
        return self.numbers.searchsorted(synset_numbers(synsets))

    def synset(self, row: int) -> str:
        letter, offset = divmod(int(self.numbers[row]), _OFFSETS)
        return f"{offset:08}-{CLASSES[letter]}"

    def classes(self, rows: Rows) -> Rows:
        """Return each row's part of speech, as an index into `CLASSES`."""
        return (self.numbers[rows] // _OFFSETS).astype(np.intp)

    def vectors(self, rows: Rows | list[int] | int) -> Matrix:
        return self.values[rows] * np.float32(self.step)


def synset_numbers(synsets: Iterable[str]) -> NDArray[np.int32]:
    return np.array([CLASSES.index(s[-1]) * _OFFSETS + int(s[:8]) for s in synsets], np.int32)


@cache
def load_query_map() -> QueryMap:
    return QueryMap(**{name: own.astype("f") for name, own in load_arrays("queries").items()})


@cache
def load_table() -> SynsetTable:
    arrays = load_arrays("synsets")
    priors = arrays["priors"].astype("f")
    odds = priors @ np.array([_ODDS.get(name, 0) for name in PRIORS], np.float32)
    return SynsetTable(arrays["numbers"], arrays["values"], float(arrays["step"]), priors, odds)
