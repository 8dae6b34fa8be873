"""Evidence on how common a synset is, whatever the word and its context."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semproj.inference.weights import load_arrays
from semproj.wordnets.princeton import WordNet

PRIORS = (
    "english frequency", "in semcor", "related frequency", "best sense number", "proper",
    "wiktionaries", "wordnets",
)  # fmt: skip


def synset_number(synset: str) -> int:
    return 4 * int(synset[:8]) + "nvar".index(synset[-1])


@cache
def _coverage() -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Return each synset's number, and how many Wiktionaries and wordnets have a word for it.

    SemCor is from 1961, so these counts are a better guide to which senses are common today.
    """
    arrays = load_arrays("coverage").by_name
    return np.cumsum(arrays["steps"], dtype=np.int64), arrays["counts"]


@cache
def priors_of(synset: str, wordnet: WordNet) -> tuple[float, ...]:
    """Return a value for each of `PRIORS`."""
    numbers, counts = _coverage()
    row = min(int(numbers.searchsorted(synset_number(synset))), len(numbers) - 1)
    covered = counts[row].tolist() if numbers[row] == synset_number(synset) else (0, 0)
    lemmas, frequency = wordnet[synset].lemmas, wordnet.frequency(synset)
    return (
        math.log1p(frequency),
        frequency > 0,
        math.log1p(sum(map(wordnet.frequency, wordnet.related(synset)))),
        math.log(min(wordnet.sense_number(wordnet.sense_in(synset, word).key) for word in lemmas)),
        synset[-1] == "n" and lemmas[0][:1].isupper(),
        *map(math.log1p, covered),
    )
