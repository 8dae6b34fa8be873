"""Words and synsets as LaBSE vectors, which are comparable across languages."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import Encoded, Encoder, Matrix, unit
from semproj.progress import bar
from semproj.records import Sentence
from semproj.tagging.problems import Problem
from semproj.wordnets.princeton import WordNet

EXAMPLES = 20
"""The most that are read for a synset."""
GLOSS_WEIGHT = 1.0
"""A synset's gloss counts as this many examples, and stands alone where there are none."""
_CHUNK = 500

_Words = tuple[str, ...]


class Gloss(NamedTuple):
    lemmas: Matrix
    definition: Matrix


class Occurrence(NamedTuple):
    word: Matrix
    sentence: Matrix


class Embedder:
    """Remembers what it has encoded, so that several taggers can share the work."""

    def __init__(self, encoder: Encoder, english: WordNet) -> None:
        self._encoder = encoder
        self._english = english
        self._vectors: dict[tuple[_Words, int], Matrix] = {}
        self._glosses: dict[str, Gloss] = {}

    def occurrences(self, problems: Sequence[Problem]) -> list[Occurrence]:
        places = [(_words(problem.sentence), problem.position) for problem in problems]
        self._learn([*places, *((words, -1) for words, _ in places)], "Encoding the test set")
        return [Occurrence(self._vectors[place], self._vectors[place[0], -1]) for place in places]

    def example_sums(
        self, sentences: Sequence[Sentence], synsets: Collection[str], description: str
    ) -> dict[str, Matrix]:
        """For each synset, the sum of its examples' unit vectors, whatever their lemma."""
        taken: Counter[str] = Counter()
        chosen = []
        for sentence in random.Random(0).sample(sentences, len(sentences)):
            for position, token in enumerate(sentence.tokens):
                for synset in (sense.synset for sense in token.meanings):
                    if synset in synsets and taken[synset] < EXAMPLES:
                        taken[synset] += 1
                        chosen.append((synset, (_words(sentence), position)))
        self._learn([place for _, place in chosen], description)
        sums: dict[str, Matrix] = {}
        for synset, place in chosen:
            sums[synset] = sums.get(synset, np.float32(0)) + self._vectors[place]
        return sums

    def glosses(self, synsets: Collection[str]) -> dict[str, Gloss]:
        new = sorted(set(synsets) - set(self._glosses))
        texts = [
            [", ".join(entry.lemmas[:4]).replace("_", " "), ":", entry.gloss]
            for entry in map(self._english.__getitem__, new)
        ]
        for synset, encoded in zip(new, self._encoded(texts, "Encoding glosses"), strict=True):
            self._glosses[synset] = Gloss(unit(encoded.of_word(0)), unit(encoded.of_word(2)))
        return self._glosses

    def _learn(self, places: list[tuple[_Words, int]], description: str) -> None:
        """Position -1 is the whole sentence."""
        wanted: dict[_Words, set[int]] = {}
        for words, position in places:
            if (words, position) not in self._vectors:
                wanted.setdefault(words, set()).add(position)
        texts = [list(words) for words in wanted]
        for words, encoded in zip(wanted, self._encoded(texts, description), strict=True):
            for position in wanted[words]:
                vector = encoded.vectors.sum(axis=0) if position < 0 else encoded.of_word(position)
                self._vectors[words, position] = unit(vector)

    def _encoded(self, texts: list[list[str]], description: str) -> Iterator[Encoded]:
        if texts:
            with bar(description, len(texts)) as advance:
                for start in range(0, len(texts), _CHUNK):
                    yield from self._encoder.encode(texts[start : start + _CHUNK], advance)


def _words(sentence: Sentence) -> _Words:
    return tuple(token.text.replace("_", " ") for token in sentence.tokens)


def synset_vector(gloss: Gloss, examples: Matrix | None) -> Matrix:
    own = GLOSS_WEIGHT * unit(gloss.lemmas + gloss.definition)
    return unit(own if examples is None else own + examples)
