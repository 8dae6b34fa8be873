"""Decide the links of a corpus, from the encoder's scores and the corpus's co-occurrences.

Where the encoder knows the language, a small network weighs the two. `training/fit_links.py`
fits it on XL-WA, and it serves every language. Where the encoder does not know the language, the
co-occurrences alone decide. `trust`, from 0 to 1, blends the two cases.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.alignment.cooccurrence import (
    STEM,
    Batch,
    LinkCounts,
    batches_of,
    by_position,
    near_diagonal,
    posteriors,
)
from semproj.alignment.similarity import ScoredPiece, Scores
from semproj.inference.encoder import Matrix
from semproj.inference.weights import load_weights, logistic
from semproj.records import Link
from semproj.text.normal import is_punctuation

RULES = 2
"""The version of the linking rules. Raise it when they change, so that runs are aligned again."""
LINKED = 0.45
"""The probability above which two words are linked."""
_CANDIDATE = 0.015  # a pair of words with less certainty is not shown to the network
_NEUTRAL, _TEMPERATURE = 0.3, 0.07
_SMOOTHING, _UNTRUSTED_SMOOTHING, _UNTRUSTED_PRIOR = 2.0, 16.0, 4.0
_NEAR = 0.25
_USUAL_SIMILARITY = 0.6
_WORD_ROUNDS, _ORDER_ROUNDS = 3, 3


class Links(NamedTuple):
    links: list[Link]
    near: list[Link]
    """Runners-up that did not become links."""


class LinkEvidence(NamedTuple):
    """The evidence on each cell of a batch. A cell is one source word with one target word."""

    batch: Batch
    similarity: Matrix
    certainty: Matrix
    choices: tuple[Matrix, Matrix]
    """The link's probability as the source word's choice, and as the target word's."""
    candidates: NDArray[np.bool_]
    features: Matrix
    """One row for each candidate."""


def link_pieces(pieces: Sequence[ScoredPiece], trust: float) -> list[Links]:
    """Return each piece's links. `trust` is 1 where the encoder knows the language, else less."""
    results = [Links([], []) for _ in pieces]
    for evidence in gather_evidence(pieces, trust):
        forward, backward = evidence.choices
        probability = (1 - trust) * (forward + backward) / 2
        probability[evidence.candidates] += trust * _predict(evidence.features)
        # Later stages judge a link by its certainty and similarity. Where the encoder is not
        # trusted, both are estimated from the co-occurrences.
        by_corpus = np.sqrt(forward * backward)
        certainty = trust * evidence.certainty + (1 - trust) * by_corpus
        similarity = np.maximum(evidence.similarity, (1 - trust) * _USUAL_SIMILARITY * by_corpus)
        linked = evidence.batch.cells & (probability > LINKED)
        third_best = np.sort(similarity, axis=2)[:, :, -min(3, similarity.shape[2]), None]
        near = ~linked & (similarity >= third_best) & (similarity > _NEAR)
        for kind, mask in enumerate((linked, near)):
            places = (axis.tolist() for axis in np.nonzero(mask))
            figures = (
                each[mask].astype(float).round(2).tolist() for each in (similarity, certainty)
            )
            for row, i, j, alike, sure in zip(*places, *figures, strict=True):
                index = evidence.batch.pairs[row]
                down, right = pieces[index].start
                results[index][kind].append(Link(down + i, right + j, alike, sure))
    return results


def _predict(features: Matrix) -> Matrix:
    weights = {name: np.array(values, np.float32) for name, values in load_weights("links").items()}
    hidden = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
    return logistic((hidden @ weights["output"] + weights["output_bias"])[:, 0])


def gather_evidence(pieces: Sequence[ScoredPiece], trust: float) -> Iterator[LinkEvidence]:
    """Count the co-occurrences in the pieces, and yield the evidence on each batch of them."""
    if pieces:
        corpus = _Corpus(pieces, trust)
        if trust < 1:
            corpus.train()
        yield from map(corpus.evidence, range(len(corpus.batches)))


class _Corpus:
    """The pieces in batches, with the present probability of each link and the counts of those."""

    def __init__(self, pieces: Sequence[ScoredPiece], trust: float) -> None:
        self._pieces, self._trust = pieces, trust
        pairs = [piece.words for piece in pieces]
        self.batches = batches_of(pairs)
        self._stems = LinkCounts(pairs, self.batches, STEM)
        self._views = [self._stems] + ([LinkCounts(pairs, self.batches, None)] if trust < 1 else [])
        self._recount(
            [
                trust * self._scores(batch).certainty
                + (1 - trust) * by_position(batch, batch.cells, batch.cells)
                for batch in self.batches
            ]
        )

    def train(self) -> None:
        """Run expectation maximisation: first by position alone, and then with word order."""
        for iteration in range(_WORD_ROUNDS + _ORDER_ROUNDS):
            links = []
            for number, batch in enumerate(self.batches):
                weights = self._weights(self._scores(batch), self._lifts(number))
                if iteration < _WORD_ROUNDS:
                    links.append(by_position(batch, *weights))
                else:
                    links.append(np.sqrt(np.multiply(*posteriors(batch, *weights))))
            self._recount(links)

    def evidence(self, number: int) -> LinkEvidence:
        batch = self.batches[number]
        scores, lifts = self._scores(batch), self._lifts(number)
        choices = posteriors(batch, *self._weights(scores, lifts))
        sides = []
        for side, cohesion in enumerate((scores.source_cohesion, scores.target_cohesion)):
            words = (self._pieces[index].words[side] for index in batch.pairs)
            punctuation = batch.stack([np.array(list(map(is_punctuation, row))) for row in words])
            commonness = self._stems.commonness(number, side)
            sides.append(_Side(choices[side], lifts[side], cohesion, punctuation, commonness))
        candidates = batch.cells & (np.maximum(scores.certainty, sum(choices) / 2) > _CANDIDATE)
        features = _features(batch, scores, sides, candidates)
        return LinkEvidence(
            batch, scores.similarity, scores.certainty, choices, candidates, features
        )

    def _recount(self, links: list[Matrix]) -> None:
        self._links = links
        for view in self._views:
            view.update(links)

    def _scores(self, batch: Batch) -> Scores:
        scores = [self._pieces[index].scores() for index in batch.pairs]
        return Scores(*map(batch.stack, zip(*scores, strict=True)))

    def _lifts(self, number: int) -> list[Matrix]:
        smoothing = _SMOOTHING * _UNTRUSTED_SMOOTHING ** (1 - self._trust)
        by_view = [view.lifts(number, self._links[number], smoothing) for view in self._views]
        return [np.mean([lifts[side] for lifts in by_view], axis=0) for side in (0, 1)]

    def _weights(self, scores: Scores, lifts: list[Matrix]) -> list[Matrix]:
        """Return the emission weights of the two HMMs, with the encoder's similarity as a prior.

        An encoder that does not know the language still matches names and numbers. So a high
        similarity always counts, and a low one counts only as far as the encoder is trusted.
        """
        trust, excess = self._trust, (scores.similarity - _NEUTRAL) / _TEMPERATURE
        prior = np.exp(np.maximum(excess, trust * excess)) * _UNTRUSTED_PRIOR ** (1 - trust)
        return [prior * lift ** (1 - trust / 2) for lift in lifts]


class _Side(NamedTuple):
    choice: Matrix
    lift: Matrix
    cohesion: Matrix
    punctuation: Matrix
    commonness: Matrix


def _features(
    batch: Batch,
    scores: Scores,
    sides: list[_Side],
    candidates: NDArray[np.bool_],
) -> Matrix:
    """Return the features that both words share, then the source word's, then the target's."""
    similarity = scores.similarity
    row, i, j = cell = np.nonzero(candidates)
    agreed = (sides[0].choice + sides[1].choice) / 2
    padded = np.pad(agreed, ((0, 0), (2, 2), (2, 2)))

    def beside(*steps: tuple[int, int]) -> Matrix:
        return np.sum([padded[row, i + 2 + down, j + 2 + right] for down, right in steps], axis=0)

    columns: list[NDArray[Any]] = [
        similarity[cell],
        scores.certainty[cell],
        scores.mutual[cell],
        near_diagonal(batch)[cell],
        beside((1, 1), (-1, -1)),
        beside((1, -1), (-1, 1)),
        beside((1, 2), (2, 1), (-1, -2), (-2, -1)),
    ]
    for side, at, other_axis, (down, right) in zip(
        sides, (i, j), (2, 1), [(1, 0), (0, 1)], strict=True
    ):
        after, before = beside((down, right)), beside((-down, -right))
        columns += [
            side.choice[cell],
            np.log(side.lift[cell]) / np.float32(4),
            similarity.max(other_axis)[row, at] - similarity[cell],
            agreed.sum(other_axis)[row, at] - agreed[cell],
            after,
            before,
            after * side.cohesion[row, at] + before * side.cohesion[row, at - 1],
            side.punctuation[row, at],
            side.commonness[row, at],
        ]
    return np.stack(columns, axis=1).astype(np.float32)
