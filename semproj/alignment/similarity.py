"""Score each pair of words in a sentence and its translation, from the encoder's vectors."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from semproj.formats.bitext import Pair
from semproj.inference.encoder import Encoded, Matrix, unit

MOST_SUBWORDS = 2048
"""A piece with more on a side gets no links, since memory grows with the square of its length.
Long pairs are first cut into pieces, so this is reached only if the two sides do not match."""
_TEMPERATURE = 0.08
_NEIGHBOUR_WEIGHT = 0.04
_NEIGHBOURS = {
    **dict.fromkeys([(1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)], 1.0),
    **dict.fromkeys([(1, -1), (-1, 1), (1, 2), (2, 1), (-1, -2), (-2, -1)], 0.5),
}
_STEPS = 250


class Scores(NamedTuple):
    similarity: Matrix
    """The cosine of the most similar subwords of each source word and each target word."""
    certainty: Matrix
    """How much the two words prefer each other to the rest of their sentences."""
    mutual: Matrix
    """1 where a subword of each word is the other's best match: SimAlign's argmax."""
    source_cohesion: Matrix
    """The cosine of each word and the next. It is high between the parts of one expression."""
    target_cohesion: Matrix


class ScoredPiece(Struct, array_like=True, gc=False):
    """A sentence pair, or a part of a long one, with its scores at one byte each."""

    words: Pair
    start: tuple[int, int]
    packed: bytes

    def scores(self) -> Scores:
        height, width = map(len, self.words)
        values = np.frombuffer(self.packed, np.uint8) * np.float32(1 / _STEPS)
        matrices, rest = values[: 3 * height * width], values[3 * height * width :]
        similarity, certainty, mutual = matrices.reshape(3, height, width)
        return Scores(similarity, certainty, mutual, rest[:height], rest[height:])


def compare(
    words: Pair, source: Encoded, target: Encoded, start: tuple[int, int] = (0, 0)
) -> list[ScoredPiece]:
    """Return the pair's scores as one piece, or none if a side is empty or far too long."""
    if not all(0 < len(side.words) <= MOST_SUBWORDS for side in (source, target)):
        return []
    rows, columns = (np.flatnonzero(np.diff(side.words, prepend=-1)) for side in (source, target))
    present = np.ix_(source.words[rows], target.words[columns])  # a word may have no subword

    def by_word(matrix: Matrix) -> Matrix:
        pooled = np.zeros((len(words[0]), len(words[1])), np.float32)
        pooled[present] = np.maximum.reduceat(np.maximum.reduceat(matrix, rows, 0), columns, 1)
        return pooled

    vectors = centred(source.vectors), centred(target.vectors)
    cosine = vectors[0] @ vectors[1].T
    support = _support(by_word(_certainty(cosine)))[source.words][:, target.words]
    supported = cosine + _NEIGHBOUR_WEIGHT * support
    scores = [by_word(cosine), by_word(_certainty(supported)), by_word(mutual_best(supported))]
    for side_words, side, firsts, side_vectors in zip(
        words, (source, target), (rows, columns), vectors, strict=True
    ):
        cohesion = np.zeros(len(side_words), np.float32)
        before, after = side_vectors[firsts[1:] - 1], side_vectors[firsts[1:]]
        cohesion[side.words[firsts[:-1]]] = np.einsum("ij,ij->i", before, after)
        scores.append(cohesion)
    values = np.concatenate([score.ravel() for score in scores]).clip(0, 1)
    return [ScoredPiece(words, start, (values * _STEPS).round().astype(np.uint8).tobytes())]


def centred(vectors: Matrix) -> Matrix:
    """Return unit vectors with the sentence's mean taken out, since that mostly shows the language.

    The mean of a short sentence holds much of its meaning too, so only part of it is taken out.
    """
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + 5))


def mutual_best(scores: Matrix) -> Matrix:
    """Return 1 where a score is the best of both its row and its column: SimAlign's Argmax."""
    rows, columns = np.arange(len(scores)), scores.argmax(axis=1)
    mutual = np.zeros_like(scores)
    mutual[rows, columns] = scores.argmax(axis=0)[columns] == rows
    return mutual


def _certainty(scores: Matrix) -> Matrix:
    """Return the geometric mean of the softmax over each row and that over each column."""
    weights = np.exp(scores / _TEMPERATURE)
    return weights / np.sqrt(weights.sum(axis=1, keepdims=True) * weights.sum(axis=0))


def _support(certainty: Matrix) -> Matrix:
    """Return, for each pair of words, the weighted sum of the certainties of the pairs near it."""
    height, width = certainty.shape
    padded = np.zeros((height + 4, width + 4), np.float32)
    padded[2:-2, 2:-2] = certainty
    support = np.zeros_like(certainty)
    for (down, right), weight in _NEIGHBOURS.items():
        support += weight * padded[2 + down : 2 + down + height, 2 + right : 2 + right + width]
    return support
