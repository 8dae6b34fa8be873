"""Estimate links from the co-occurrences of words in a corpus, with or without the encoder.

Two hidden Markov models, one for each direction (Vogel et al.), are trained to agree (Liang et
al.). The encoder's similarities are a prior on each pair of words, which no packaged aligner takes.
Pairs of like length are padded into one batch, indexed by pair, source word and target word.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.formats.bitext import Pair
from semproj.inference.encoder import Matrix
from semproj.text.normal import lookup_key

STEM = 5
"""Words that share their first so many letters are counted together, as forms of one word."""
NULL = 0.15
"""The weight of leaving a word unlinked. A link between unrelated words has the weight 1."""
_UNLINKED = 0.3
_JUMP_DECAY, _JUMP_FLOOR = 0.6, 0.02
_DIAGONAL = 4.0
_BATCH_CELLS = 60_000


class Batch(NamedTuple):
    pairs: list[int]
    sources: NDArray[np.bool_]
    """Which places hold a word and not padding."""
    targets: NDArray[np.bool_]

    @property
    def cells(self) -> NDArray[np.bool_]:
        return self.sources[:, :, None] & self.targets[:, None, :]

    def stack(self, arrays: Sequence[NDArray[Any]]) -> Matrix:
        """Pad one matrix, or one vector, for each of the batch's pairs."""
        shape = np.max([array.shape for array in arrays], axis=0)
        stacked = np.zeros((len(arrays), *shape), np.float32)
        for row, array in zip(stacked, arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
        return stacked


def batches_of(pairs: Sequence[Pair]) -> list[Batch]:
    """Group sentence pairs of similar lengths, so that little is padded."""
    sizes = [(len(source), len(target)) for source, target in pairs]
    groups: list[list[int]] = [[]]
    height = width = 0
    for index in sorted(range(len(pairs)), key=lambda i: (sizes[i][0] // 4, sizes[i][1])):
        height, width = max(height, sizes[index][0]), max(width, sizes[index][1])
        if groups[-1] and (len(groups[-1]) + 1) * height * width > _BATCH_CELLS:
            groups.append([])
            height, width = sizes[index]
        groups[-1].append(index)

    def places(group: list[int], side: int) -> NDArray[np.bool_]:
        lengths = np.array([sizes[index][side] for index in group])
        return np.arange(lengths.max()) < lengths[:, None]

    return [Batch(group, places(group, 0), places(group, 1)) for group in groups if group]


class LinkCounts:
    """How often each source word is linked to each target word, in the whole corpus."""

    def __init__(self, pairs: Sequence[Pair], batches: list[Batch], letters: int | None) -> None:
        sides = [_numbered([pair[side] for pair in pairs], letters) for side in (0, 1)]
        self.words = [
            [batch.stack([side[i] for i in batch.pairs]).astype(np.int32) for side in sides]
            for batch in batches
        ]
        self.frequencies = [np.bincount(np.concatenate(side)).astype(np.float32) for side in sides]
        width = len(self.frequencies[1])
        keys = (s[:, :, None].astype(np.int64) * width + t[:, None, :] for s, t in self.words)
        local = [np.unique(key, return_inverse=True) for key in keys]
        known = np.unique(np.concatenate([own for own, _ in local]))
        self._cells = [np.searchsorted(known, own).astype(np.int32)[at] for own, at in local]
        self._word_of_pair = np.divmod(known, width)

    def update(self, links: Sequence[Matrix]) -> None:
        """Count anew, from each batch's link probabilities."""
        self._joint = np.zeros(len(self._word_of_pair[0]), np.float32)
        for cells, weights in zip(self._cells, links, strict=True):
            np.add.at(self._joint, cells.ravel(), weights.ravel())
        self._totals = [
            np.bincount(words, self._joint, len(frequencies)).astype(np.float32)
            for words, frequencies in zip(self._word_of_pair, self.frequencies, strict=True)
        ]

    def lifts(self, batch: int, own: Matrix, smoothing: float) -> tuple[Matrix, Matrix]:
        """Return how many times likelier than chance each word makes the other.

        The first matrix is for the source word given the target word, and the second the reverse.
        `own` holds the batch's own link probabilities, which are left out of the counts.
        """
        joint = np.maximum(self._joint[self._cells[batch]] - own, 0)
        words = self.words[batch]
        shares = [(self.frequencies[s] / self.frequencies[s].sum())[words[s]] for s in (0, 1)]
        totals = [np.maximum(self._totals[s][words[s]] - own.sum(2 - s), 0) for s in (0, 1)]
        return (
            (joint / shares[0][:, :, None] + smoothing) / (totals[1][:, None, :] + smoothing),
            (joint / shares[1][:, None, :] + smoothing) / (totals[0][:, :, None] + smoothing),
        )

    def commonness(self, batch: int, side: int) -> Matrix:
        """Return each word's log frequency: 0 up to one word in a thousand, 2 at one in ten."""
        frequencies = self.frequencies[side]
        share = (frequencies[self.words[batch][side]] - 1) / frequencies.sum()
        return np.log10(np.maximum(1000 * share, 1))


def _numbered(sentences: list[list[str]], letters: int | None) -> list[NDArray[np.int32]]:
    numbers: dict[str, int] = {}
    of_word = {
        word: numbers.setdefault(lookup_key(word)[:letters], len(numbers))
        for word in dict.fromkeys(word for words in sentences for word in words)
    }
    return [np.array([of_word[word] for word in words], np.int32) for words in sentences]


def near_diagonal(batch: Batch) -> Matrix:
    """Return a weight for each cell that falls with its distance from the diagonal."""
    source, target = (
        (np.arange(side.shape[1]) + 0.5) / side.sum(1, keepdims=True) for side in batch[1:]
    )
    distance = np.abs(source[:, :, None] - target[:, None, :]).astype(np.float32)
    return np.exp(-_DIAGONAL * distance) * batch.cells


def by_position(batch: Batch, of_source: NDArray[Any], of_target: NDArray[Any]) -> Matrix:
    """Return link probabilities that ignore the links of the neighbours, as in IBM model 2."""
    closeness = near_diagonal(batch)
    rows, columns = closeness * of_source, closeness * of_target
    row_totals = rows.sum(2, keepdims=True) + _UNLINKED
    return np.sqrt(rows / row_totals * columns / (columns.sum(1, keepdims=True) + _UNLINKED))


def posteriors(batch: Batch, of_source: Matrix, of_target: Matrix) -> tuple[Matrix, Matrix]:
    """Return each link's probability if source words choose their partner, and if targets do."""
    cells = batch.cells
    sources = _forward_backward((of_source * cells).transpose(1, 0, 2), batch.targets)
    targets = _forward_backward((of_target * cells).transpose(2, 0, 1), batch.sources)
    return sources.transpose(1, 0, 2), targets.transpose(1, 2, 0)


def _forward_backward(emissions: Matrix, states: NDArray[np.bool_]) -> Matrix:
    """Return an HMM's posterior probabilities, indexed like `emissions` by step, pair and state.

    A word with no link stays in the state of the word before it.
    """
    emissions = np.ascontiguousarray(emissions)
    places = np.arange(states.shape[1], dtype=np.float32)
    jumps = _JUMP_DECAY ** np.abs(places - places[:, None] - 1) + np.float32(_JUMP_FLOOR)
    leaving = 1 / (states.astype(np.float32) @ jumps.T)
    linked, reached = np.empty_like(emissions), np.empty_like(emissions)
    last = states * jumps[0]
    last /= last.sum(1, keepdims=True)
    for step, emission in enumerate(emissions):
        linked[step] = (last * leaving) @ jumps * emission
        last = linked[step] + NULL * last
        total = last.sum(1, keepdims=True)
        linked[step] /= total
        last = reached[step] = last / total
    ahead = states.astype(np.float32)
    for step in reversed(range(len(emissions))):
        ahead /= (reached[step] * ahead).sum(1, keepdims=True)
        linked[step] *= ahead
        ahead = ((emissions[step] * ahead) @ jumps.T * leaving + NULL * ahead) * states
    return linked
