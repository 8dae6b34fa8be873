"""Align a very long pair in pieces that translate each other.

Taken whole, a word that occurs many times is often linked to the wrong occurrence.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from semproj.alignment.similarity import ScoredPiece, centred, compare
from semproj.inference.encoder import Encoder, Matrix, unit
from semproj.text.normal import is_punctuation

_SHORTEST, _LONGEST = 10, 80
"""The fewest and the most source words in a piece."""
_WINDOW = 40
_ROWS_AT_ONCE = 256
_SENTENCE_ENDS = set(".?!;。？！；।؟")
_SKIP_SOURCE, _PAIR, _SKIP_TARGET = range(3)

_Cut = tuple[int, int]


def compare_in_pieces(source: list[str], target: list[str], encoder: Encoder) -> list[ScoredPiece]:
    """Cut the pair where its two sides clearly correspond, and score each piece."""
    path = _monotone_path(_word_vectors(source, encoder), _word_vectors(target, encoder))
    cuts = [(0, 0), *_cuts(path, source, target), (len(source), len(target))]
    pairs = [(source[a[0] : b[0]], target[a[1] : b[1]]) for a, b in pairwise(cuts)]
    sources, targets = (encoder.encode([pair[side] for pair in pairs]) for side in (0, 1))
    return [piece for pieces in map(compare, pairs, sources, targets, cuts) for piece in pieces]


def _word_vectors(words: list[str], encoder: Encoder) -> Matrix:
    windows = [words[start : start + _WINDOW] for start in range(0, len(words), _WINDOW)]
    parts = []
    for window, encoded in zip(windows, encoder.encode(windows), strict=True):
        parts.append(np.zeros((len(window), encoded.vectors.shape[1]), np.float32))
        np.add.at(parts[-1], encoded.words, centred(encoded.vectors))
    return unit(np.concatenate(parts))


def _monotone_path(source: Matrix, target: Matrix) -> dict[int, tuple[int, float]]:
    """Return each source word's target and their cosine, along the best path with no crossing."""
    moves = np.empty((len(source), len(target)), np.int8)
    totals = np.zeros(len(target) + 1)
    for start in range(0, len(source), _ROWS_AT_ONCE):
        gains = np.maximum(source[start : start + _ROWS_AT_ONCE] @ target.T, 0) ** 2
        for i, row in enumerate(gains, start):
            paired = totals[:-1] + row
            best = np.maximum(paired, totals[1:])
            moves[i] = np.where(paired > totals[1:], _PAIR, _SKIP_SOURCE)
            totals[1:] = np.maximum.accumulate(best)
            moves[i, totals[1:] > best] = _SKIP_TARGET
    path = {}
    i, j = len(source) - 1, len(target) - 1
    while i >= 0 and j >= 0:
        move = int(moves[i, j])
        if move == _PAIR:
            path[i] = (j, float(source[i] @ target[j]))
        i, j = i - (move != _SKIP_TARGET), j - (move != _SKIP_SOURCE)
    return path


def _cuts(
    path: dict[int, tuple[int, float]], source: list[str], target: list[str]
) -> Iterator[_Cut]:
    """Yield where to cut: after matching sentence ends, or else punctuation, or else words."""

    def merit(i: int) -> tuple[int, float]:
        j, cosine = path[i]
        if source[i] in _SENTENCE_ENDS and target[j] in _SENTENCE_ENDS:
            return 2, -i
        return is_punctuation(source[i]) and is_punctuation(target[j]), cosine

    start = 0
    while len(source) - start > 2 * _SHORTEST:
        end = min(start + _LONGEST, len(source))
        last = max(
            filter(path.__contains__, range(start + _SHORTEST, end)), key=merit, default=None
        )
        if last is not None and (end < len(source) or merit(last)[0] == 2):
            yield last + 1, path[last][0] + 1
            end = last + 1
        start = end
