"""Group the tagged words of a corpus by sense, and average the vectors of each group."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from semproj.inference.encoder import WIDTH, Encoder, Matrix
from semproj.records import Sentence, Token
from semproj.tagging.vectors import Text, text_vectors

MOST_EXAMPLES = 60
"""The most examples that are read for one group."""


class Means(NamedTuple):
    """One row for each group. A group with no example has zeros."""

    words: Matrix
    sentences: Matrix
    counts: Matrix
    """How many examples each mean is over."""


class Examples(Struct):
    ids: list[str]
    texts: list[Text]
    places: dict[str, list[tuple[int, int]]]
    """For each group, the index of each example's text and of its span in that text."""

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sentence],
        words_of: Callable[[Sentence], list[str]],
        groups_of: Callable[[Token], list[str]],
    ) -> "Examples":
        """Index the sentences in a fixed random order, so that any first few are a fair sample."""
        found = []
        for sentence in sentences:
            tagged = [(i, groups_of(t)) for i, t in enumerate(sentence.tokens) if t.meanings]
            if tagged:
                text = Text(words_of(sentence), [(index, index + 1) for index, _ in tagged])
                rank = hashlib.blake2b(sentence.id.encode(), digest_size=8).digest()
                found.append((rank, sentence.id, text, [groups for _, groups in tagged]))
        found.sort()
        places = defaultdict(list)
        for number, (*_, slots) in enumerate(found):
            for slot, groups in enumerate(slots):
                for group in groups:
                    places[group].append((number, slot))
        return cls([row[1] for row in found], [row[2] for row in found], dict(places))

    def means(
        self,
        groups: Sequence[str],
        encoder: Encoder,
        cache: str,
        description: str,
        without: Collection[str] = (),
    ) -> Means:
        """Return the groups' mean vectors, leaving out the sentences whose ids are in `without`."""
        uses = defaultdict(list)
        counts = np.zeros(len(groups), np.float32)
        for row, group in enumerate(groups):
            places = self.places.get(group, [])
            chosen = [place for place in places if self.ids[place[0]] not in without]
            for number, slot in chosen[:MOST_EXAMPLES]:
                uses[number].append((row, slot))
            counts[row] = min(len(chosen), MOST_EXAMPLES)
        numbers = sorted(uses)
        texts = [self.texts[number] for number in numbers]
        words, sentences = np.zeros((2, len(groups), WIDTH), np.float32)
        encoded = text_vectors(texts, encoder, description, cache)
        for vectors, number in zip(encoded, numbers, strict=True):
            for row, slot in uses[number]:
                words[row] += vectors[slot + 1]
                sentences[row] += vectors[0]
        divisor: Matrix = np.maximum(counts, 1)[:, None]
        return Means(words / divisor, sentences / divisor, counts)
