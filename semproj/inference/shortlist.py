"""Learn which of a model's tokens it needs for one language, so that it can skip the others.

The output layer is about two fifths of the work of translating, and most of its rows are tokens of
other languages. Counting the tokens of a few translations would miss every rare word. But each
step scores the whole vocabulary, and a token of the language soon comes close to winning a step,
even if it is never written.
"""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

VERSION = "learnt-1"
"""Stored in a run's settings. Change it when the same sentences would give another shortlist."""
SENTENCES = 300
"""How many sentences it is learnt from."""
COVERAGE = 0.98
"""The share of those sentences that a shortlist learnt from the others must be able to write."""
CHECKED_EVERY = 32
"""One text in this many is translated with the whole vocabulary first, to check the shortlist."""
MOST_BLOCKED = 0.1
"""If more of those need a token that it lacks, the rest get the whole vocabulary too."""
_SEPARATORS = frozenset(" \t\r\n")  # a token that holds one would break the map's line
_SHORTEST_PART = 4
_WORTHWHILE = 0.75  # a list that holds more of the vocabulary saves too little time


class Observation(NamedTuple):
    """What the model did for one sentence, with its whole vocabulary."""

    written: list[int]
    """The ids of the tokens that it wrote, except those copied from the source."""
    margins: NDArray[np.float32]
    """For each token, the least by which its logit fell short of a step's best."""


def margins_of(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    """Reduce one row of logits for each step to `Observation.margins`."""
    return (logits.max(axis=1, keepdims=True) - logits).min(axis=0)


def choose_tokens(observations: Iterable[Observation], vocabulary: Sequence[str]) -> list[str]:
    """Return the shortlist, or no tokens if it would be too long to save time."""
    least, second_least = np.full((2, len(vocabulary)), np.inf, np.float32)
    sentences = []
    for written, margins in observations:
        second_least = np.minimum(second_least, np.maximum(least, margins))
        least = np.minimum(least, margins)
        sentences.append(written)
    # A written token has the margin 0 in its own sentence, so its second least margin is the one
    # that the other sentences alone would have given it.
    needed = [second_least[written].max(initial=0) for written in sentences]
    threshold = np.quantile(needed, COVERAGE, method="higher")
    chosen = set(compress(vocabulary, least <= threshold))
    # At the start of a sentence, ▁manchmal can be written as ▁M and anchmal.
    chosen |= {token[2:] for token in chosen if token[0] == "▁"}.intersection(vocabulary)
    return sorted(chosen) if len(chosen) <= _WORTHWHILE * len(vocabulary) else []


def copies_of(token: str) -> set[str]:
    """Return what a source token lets the model write: itself, and its parts, as cognates need.

    `▁terror` allows `error`, for the German T-error, and `▁Europe` allows `Europe`, for l'Europe.
    """
    if not token[1:].isascii():  # it is no English word
        return {token}
    spans = combinations(range(len(token) + 1), 2)
    return {token, token[1:] or token, *(token[a:b] for a, b in spans if b - a >= _SHORTEST_PART)}


def not_copied(written: Iterable[str], source: Iterable[str]) -> set[str]:
    """Return the written tokens that no source token accounts for."""
    return set(written).difference(*map(copies_of, source))


def vocabulary_map(shortlist: Set[str], source: Iterable[str], target: Iterable[str]) -> bytes:
    """Return CTranslate2's vmap.txt: the shortlist, then what each source token adds to it."""
    others = set(target) - shortlist
    added = ((token, copies_of(token) & others) for token in source)
    lines = [("", shortlist), *((token, copies) for token, copies in added if copies)]
    return "".join(
        f"{key}\t{' '.join(sorted(filter(_SEPARATORS.isdisjoint, tokens)))}\n"
        for key, tokens in lines
        if _SEPARATORS.isdisjoint(key)
    ).encode()
