"""Choose the sentences that cover the most senses, for those who pay for each translation."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable

from semproj.records import Sentence

_REPEAT = 0.25
"""The factor by which a sense's value falls each time that a chosen sentence has it."""


def most_senses(sentences: Iterable[Sentence], size: int, seed: int) -> set[int]:
    """Return the positions of `size` sentences, taken greedily. The seed breaks ties."""
    synsets = [
        tuple(sorted({sense.synset for token in s.tokens for sense in token.meanings}))
        for s in sentences
    ]
    seen: Counter[str] = Counter()

    def gain(index: int) -> float:
        return round(sum(_REPEAT ** seen[synset] for synset in synsets[index]), 1)

    chance = random.Random(seed).random
    waiting = [(-gain(index), chance(), index) for index in range(len(synsets))]
    heapq.heapify(waiting)
    chosen: set[int] = set()
    while waiting and len(chosen) < size:
        known_gain, tie, index = heapq.heappop(waiting)
        if gain(index) < -known_gain:  # gains only fall, so the others need no new count yet
            heapq.heappush(waiting, (-gain(index), tie, index))
        else:
            chosen.add(index)
            seen.update(synsets[index])
    return chosen
