"""The Naive Bayes tagger of Nasiruddin et al., with the features of NUS-PT (Chan et al.)."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.parts_of_speech import Endings
from semproj.records import LETTER_OF_POS, Sentence, Token

COLLOCATIONS = (
    (-3, -1), (-2, -2), (-2, -1), (-1, -1), (-1, 1), (1, 1), (-1, 2), (-2, 1),
    (1, 2), (2, 2), (1, 3),
)  # fmt: skip
POS_WINDOW = range(-3, 4)
MOST_EXAMPLES = 10_000
SMOOTHING = 10.0
"""Each sense's features are pulled towards the word's own by this many pseudo-counts."""
SYNSET_PRIOR = 4.0
"""Pseudo-counts for the prior, shared out by how often each synset occurs under any lemma."""
FEATURE_WEIGHT = 0.3
"""The weight of the likelihood. The features overlap, so at 1 they would swamp the prior."""
_ENDING_LENGTHS = (4, 3, 2, 1)

_Word = tuple[str, str]
"""A lemma's key and a part of speech."""
_Example = tuple[Sentence, int]


class NaiveBayes:
    """One model for each word, trained when that word is first asked about."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon) -> None:
        self._key = lexicon.key
        tags = Counter((t.text.lower(), t.pos) for sentence in sentences for t in sentence.tokens)
        self._endings = Endings(tags, _ENDING_LENGTHS)
        self._commonest_tag = dict(pair for pair, _ in reversed(tags.most_common()))
        self._examples: dict[_Word, dict[str, list[_Example]]] = {}
        self._synsets: Counter[str] = Counter()
        for sentence in sentences:
            for position, token in enumerate(sentence.tokens):
                for sense in token.meanings:
                    by_sense = self._examples.setdefault(self._word(token), defaultdict(list))
                    by_sense[sense.synset].append((sentence, position))
                    self._synsets[sense.synset] += 1
        self._model = lru_cache(4096)(self._train)

    def counts(self, token: Token) -> Counter[str]:
        """Return how often the corpus gives each synset to the token's lemma."""
        by_sense = self._examples.get(self._word(token), {})
        return Counter({synset: len(found) for synset, found in by_sense.items()})

    def choose(self, sentence: Sentence, position: int, candidates: Sequence[str]) -> str:
        """Return the likeliest synset. For an unseen word it is the commonest under any lemma."""
        by_sense, overall, total = self._model(self._word(sentence.tokens[position]))
        known = [f for f in self._features(sentence, position) if f in overall]
        frequencies = np.array([self._synsets[synset] + 1.0 for synset in candidates])
        logs = []
        for synset, share in zip(candidates, frequencies / frequencies.sum(), strict=True):
            size, counts = by_sense.get(synset, (0, Counter[str]()))
            likelihood = sum(
                math.log((counts[f] + SMOOTHING * overall[f] / total) / (size + SMOOTHING))
                for f in known
            )
            logs.append(math.log(size + SYNSET_PRIOR * share) + FEATURE_WEIGHT * likelihood)
        return candidates[logs.index(max(logs))]

    def _word(self, token: Token) -> _Word:
        return self._key(token.lemma or token.text), token.pos

    def _tag(self, word: str) -> str:
        """Return a part of speech from the word alone, so that training and test text are alike."""
        return self._commonest_tag.get(word) or self._endings.likeliest(word)

    def _features(self, sentence: Sentence, position: int) -> list[str]:
        tokens = sentence.tokens
        window = {
            offset: tokens[position + offset].text.lower()
            if 0 <= position + offset < len(tokens)
            else ""
            for offset in POS_WINDOW
        }
        tags = {offset: self._tag(word) if word else "" for offset, word in window.items()}
        context = {
            self._word(token)[0]
            for index, token in enumerate(tokens)
            if index != position and self._tag(token.text.lower()) in LETTER_OF_POS
        }
        return [
            *(
                f"c{a},{b} " + " ".join(window[i] for i in range(a, b + 1) if i)
                for a, b in COLLOCATIONS
            ),
            *(f"t{offset} {tag}" for offset, tag in tags.items()),
            *(f"w {lemma}" for lemma in sorted(context)),
        ]

    def _train(self, word: _Word) -> tuple[dict[str, tuple[int, Counter[str]]], Counter[str], int]:
        by_sense = {}
        overall: Counter[str] = Counter()
        for synset, examples in self._examples.get(word, {}).items():
            chosen = random.Random(0).sample(examples, min(len(examples), MOST_EXAMPLES))
            counts = Counter(feature for example in chosen for feature in self._features(*example))
            by_sense[synset] = (len(chosen), counts)
            overall.update(counts)
        return by_sense, overall, sum(size for size, _ in by_sense.values())
