"""Find a word's likeliest synsets in the whole table, without scoring every row in full.

Only the word's likely parts of speech are searched, first on a few dimensions. All sums are of
whole numbers, so they are exact, and a word's result does not depend on its batch.
"""

from functools import cache

import numpy as np

from semproj.inference.encoder import Matrix
from semproj.tagging.model import FUNCTION, Rows, load_table

_LIKELY_CLASS = 0.15  # as a share of the likeliest part of speech
_COARSE_DIMENSIONS = 95
_GROUPS = 256  # the best row of each group is found far faster than the best rows of all
_SHORTLIST = 48
_KEPT = 8
_WORDS_AT_ONCE = 512
_GROUPS_TIMES_WORDS = 512  # scored in one step, so that the scores stay in the processor's cache
_QUERY_STEPS = 512


def nearest_rows(queries: Matrix, classes: Matrix) -> list[list[int]]:
    """Return some rows for each query. `classes` has its probability of each class of word."""
    whole = np.rint(queries * _QUERY_STEPS)
    content = classes[:, :FUNCTION]
    is_likely = content >= _LIKELY_CLASS * content.max(axis=1, keepdims=True)
    found: list[list[int]] = [[] for _ in queries]
    for letter, words in enumerate(map(np.flatnonzero, is_likely.T)):
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = words[start : start + _WORDS_AT_ONCE]
            for word, rows in zip(part, _index(letter).best(whole[part]).tolist(), strict=True):
                found[word] += rows
    return found


class _Index:
    """The first dimensions of one part of speech's rows, with each row's prior as a last one."""

    def __init__(self, letter: int) -> None:
        self._table = table = load_table()
        rows = np.flatnonzero(table.classes(np.arange(len(table.numbers))) == letter)
        # Neighbours in WordNet are alike, so they go into different groups.
        self._rows = np.resize(rows, (-(-len(rows) // _GROUPS), _GROUPS)).T.copy()
        self._odds = np.rint(table.odds * _QUERY_STEPS / table.step)
        self._coarse = np.empty((*self._rows.shape, _COARSE_DIMENSIONS + 1), np.float32)
        self._coarse[..., :-1] = table.values[self._rows, :_COARSE_DIMENSIONS]
        self._coarse[..., -1] = self._odds[self._rows]

    def best(self, queries: Matrix) -> Rows:
        coarse = np.pad(queries[:, :_COARSE_DIMENSIONS], ((0, 0), (0, 1)), constant_values=1)
        places = np.empty((len(queries), _GROUPS), np.intp)
        step = max(_GROUPS_TIMES_WORDS // len(queries), 1)
        highest = np.empty(places.shape, np.float32)
        for first in range(0, _GROUPS, step):
            groups = self._coarse[first : first + step]
            scores = coarse @ groups.reshape(-1, groups.shape[2]).T
            scores = scores.reshape(len(queries), len(groups), -1)
            places[:, first : first + step] = best = scores.argmax(axis=2)
            highest[:, first : first + step] = np.take_along_axis(scores, best[..., None], 2)[
                ..., 0
            ]
        rows = _top(self._rows[np.arange(_GROUPS), places], highest, _SHORTLIST)
        exact = np.einsum("wrd,wd->wr", self._table.values[rows], queries)
        return _top(rows, exact + self._odds[rows], _KEPT)


def _top(rows: Rows, scores: Matrix, count: int) -> Rows:
    return np.take_along_axis(rows, np.argpartition(-scores, count)[:, :count], 1)


_index = cache(_Index)
