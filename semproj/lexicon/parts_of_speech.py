"""Guess a word's part of speech from how it ends."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from semproj.records import OTHER, POS_OF_LETTER


class Endings:
    """How many words of each part of speech have each ending of these lengths."""

    def __init__(self, words: Iterable[tuple[str, str]], lengths: Sequence[int]) -> None:
        """`words` are pairs of a word and its part of speech. The longest length comes first."""
        self._lengths = lengths
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, pos in words:
            for length in lengths:
                self._counts[word[-length:]][pos] += 1

    def likeliest(self, word: str) -> str:
        counts = self._of_longest_ending(word)
        return max(counts, key=counts.__getitem__, default=OTHER)

    def share(self, word: str, pos: str) -> float:
        """Return the smoothed share of the words that end like this one in this part of speech."""
        counts = self._of_longest_ending(word)
        return (counts[pos] + 1 / len(POS_OF_LETTER)) / (counts.total() + 1)

    def _of_longest_ending(self, word: str) -> Counter[str]:
        known = (self._counts.get(word[-length:]) for length in self._lengths)
        return next(filter(None, known), Counter())
