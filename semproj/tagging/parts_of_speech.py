"""A part-of-speech tagger learnt from the training corpus, for training and test text alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from semproj.records import OTHER, Sentence

_SUFFIXES = (4, 3, 2, 1)


class PosTagger:
    """Gives a word its commonest tag, and an unseen word that of its longest known suffix."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        pairs = Counter((t.text.lower(), t.pos) for sentence in sentences for t in sentence.tokens)
        words: dict[str, Counter[str]] = defaultdict(Counter)
        suffixes: dict[str, Counter[str]] = defaultdict(Counter)
        for (word, pos), count in pairs.items():
            words[word][pos] += count
            for length in _SUFFIXES:
                suffixes[word[-length:]][pos] += 1
        self._words, self._suffixes = (
            {key: counts.most_common(1)[0][0] for key, counts in by_key.items()}
            for by_key in (words, suffixes)
        )

    def tag(self, word: str) -> str:
        by_suffix = (self._suffixes.get(word[-length:]) for length in _SUFFIXES)
        return self._words.get(word) or next(filter(None, by_suffix), OTHER)
