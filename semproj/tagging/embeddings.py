"""Words and synsets as LaBSE vectors, which are comparable across languages."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from semproj.inference.encoder import Encoded, Encoder, Matrix, unit
from semproj.progress import bar
from semproj.records import Sentence
from semproj.tagging.problems import Problem
from semproj.wordnets.princeton import WordNet

EXAMPLES = 20
"""The most that are read for a synset."""
_CHUNK = 500

_Words = tuple[str, ...]


class Embedder:
    """Remembers what it has encoded, so that several taggers can share the work."""

    def __init__(self, encoder: Callable[[], Encoder], english: WordNet) -> None:
        self._encoder = encoder
        self._english = english
        self._vectors: dict[tuple[_Words, int], Matrix] = {}
        self._glosses: dict[str, Matrix] = {}

    def word_vectors(self, problems: Sequence[Problem]) -> list[Matrix]:
        places = [(_words(problem.sentence), problem.position) for problem in problems]
        self._learn(places, "Encoding the test set")
        return [self._vectors[place] for place in places]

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

    def gloss_vectors(self, synsets: Collection[str]) -> dict[str, Matrix]:
        new = sorted(set(synsets) - set(self._glosses))
        texts = [
            [", ".join(entry.lemmas[:4]).replace("_", " "), ":", entry.gloss]
            for entry in map(self._english.__getitem__, new)
        ]
        for synset, encoded in zip(new, self._encoded(texts, "Encoding glosses"), strict=True):
            self._glosses[synset] = unit(unit(encoded.of_word(0)) + unit(encoded.of_word(2)))
        return self._glosses

    def _learn(self, places: list[tuple[_Words, int]], description: str) -> None:
        wanted: dict[_Words, set[int]] = {}
        for words, position in places:
            if (words, position) not in self._vectors:
                wanted.setdefault(words, set()).add(position)
        texts = [list(words) for words in wanted]
        for words, encoded in zip(wanted, self._encoded(texts, description), strict=True):
            for position in wanted[words]:
                self._vectors[words, position] = unit(encoded.of_word(position))

    def _encoded(self, texts: list[list[str]], description: str) -> Iterator[Encoded]:
        if texts:
            with bar(description, len(texts)) as advance:
                for start in range(0, len(texts), _CHUNK):
                    yield from self._encoder().encode(texts[start : start + _CHUNK], advance)


def _words(sentence: Sentence) -> _Words:
    return tuple(token.text.replace("_", " ") for token in sentence.tokens)


def synset_vector(gloss: Matrix, examples: Matrix | None) -> Matrix:
    """The gloss counts as one example, and stands alone for a synset that the corpus lacks."""
    return gloss if examples is None else unit(gloss + examples)
