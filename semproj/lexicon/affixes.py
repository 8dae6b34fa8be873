"""Learn from examples which prefix and suffix changes turn a word form into its lemma."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from semproj.records import LETTER_OF_POS

Change = tuple[str, str]
"""The letters that are removed from a form, and those that replace them."""
NO_CHANGE = ("", "")
LONGEST_AFFIX = 7
_SHORTEST_STEM = 2
_LONGEST_WORD = 60
_CONTEXT = 4
_BACKOFF = 8
_PRODUCTIVE = 0.15


class Example(NamedTuple):
    form: str
    pos: str
    lemma: str


class Changes(NamedTuple):
    front: Change
    end: Change

    @property
    def letters(self) -> int:
        return sum(map(len, (*self.front, *self.end)))


@lru_cache(2**17)
def changes_between(form: str, lemma: str) -> Changes | None:
    """Return the changes around the longest shared stem, or None if the two share no stem."""
    size, start, offset = _shared_length(form, lemma), 0, 0
    for shift in range(min(len(lemma) - 2, 5)):
        at = form.find(lemma[shift : shift + 3], 0, LONGEST_AFFIX + 3)
        if at >= 0 and (length := _shared_length(form[at:], lemma[shift:])) > size:
            size, start, offset = length, at, shift
    end = form[start + size :], lemma[offset + size :]
    is_stem = size >= _SHORTEST_STEM + (max(len(form), len(lemma)) > 7) and 3 * size > len(lemma)
    if form != lemma and (not is_stem or len(end[0]) > LONGEST_AFFIX):
        return None
    return Changes((form[:start], lemma[:offset]), end)


def _shared_length(one: str, other: str) -> int:
    size, most = 0, min(len(one), len(other))
    while size < most and one[size] == other[size]:
        size += 1
    return size


class Spelling:
    """A character 4-gram model of what lemmas look like, with back-off to shorter n-grams."""

    def __init__(self, lemmas: Iterable[str]) -> None:
        padded = [f"^^^{lemma}$" for lemma in lemmas]
        self._ngrams: dict[str, int] = {}
        self._contexts: dict[str, int] = defaultdict(int)
        ngrams = [text[end - 4 : end] for text in padded for end in range(4, len(text) + 1)]
        counts: dict[str, int] = Counter(ngrams)
        for _ in range(4):
            self._ngrams.update(counts)
            shorter: dict[str, int] = defaultdict(int)
            for ngram, count in counts.items():
                self._contexts[ngram[:-1]] += count
                shorter[ngram[1:]] += count
            counts = shorter
        self._letter_probability = cache(self._probability_of_last_letter)
        self._log_probability = lru_cache(2**17)(self._sum_of_logs)

    def log_probability(self, lemma: str) -> float:
        return self._log_probability(f"^^^{lemma[-_LONGEST_WORD:]}$")

    def _sum_of_logs(self, text: str) -> float:
        return (
            self._log_probability(text[:-1]) + log(self._letter_probability(text[-4:]))
            if len(text) > 3
            else 0.0
        )

    def _probability_of_last_letter(self, ngram: str) -> float:
        shorter = self._letter_probability(ngram[1:]) if len(ngram) > 1 else 0.02
        count, total = self._ngrams.get(ngram, 0), self._contexts.get(ngram[:-1], 0)
        return (count + _BACKOFF * shorter) / (total + _BACKOFF)


class AffixModel:
    """The prefix and suffix changes seen in some examples, with their relative frequencies."""

    def __init__(self, examples: Iterable[Example]) -> None:
        analysed = ((example, changes_between(example.form, example.lemma)) for example in examples)
        known = [(example, changes) for example, changes in analysed if changes]
        self._ends: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._ends[""] += [(pos, "") for pos in LETTER_OF_POS]
        for (pos, end), count in Counter(
            (example.pos, changes.end) for example, changes in known
        ).items():
            if count > 1 and end != NO_CHANGE:  # one occurrence may be chance
                self._ends[end[0]].append((pos, end[1]))
        self._changed: Counter[tuple[str, str, Change]] = Counter()
        self._endings: Counter[str] = Counter()
        for example, changes in known:
            for size in range(min(len(example.form), _CONTEXT) + 1):
                ending = example.form[len(example.form) - size :]
                self._changed[ending, example.pos, changes.end] += 1
                self._endings[ending] += 1
        self._share = cache(self._share_of_ending)
        self._front_changes = lru_cache(1)(self._find_front_changes)  # asked for each reading
        beginnings = Counter(
            example.form[:size] for example, _ in known for size in range(min(len(example.form), 8))
        )
        self._fronts: dict[str, dict[str, float]] = defaultdict(dict)
        for (old, new), count in Counter(changes.front for _, changes in known).items():
            share = count / (max(beginnings[old], count) + 2)
            if count > 1 and share >= _PRODUCTIVE and old != new:
                self._fronts[old][new] = share

    def readings(self, form: str) -> Iterator[tuple[str, str, Changes]]:
        """Yield each lemma that the changes lead to, with its part of speech."""
        for front in (NO_CHANGE, *self._front_changes(form)):
            rest = form[len(front[0]) :]
            for size in range(max(min(len(rest) - _SHORTEST_STEM, LONGEST_AFFIX), 0) + 1):
                stem, old = rest[: len(rest) - size], rest[len(rest) - size :]
                for pos, new in self._ends.get(old, ()):
                    yield front[1] + stem + new, pos, Changes(front, (old, new))

    def end_share(self, form: str, pos: str, end: Change) -> float:
        """Return how often forms that end like this one have this part of speech and change."""
        return self._share(form[-_CONTEXT:], pos, end)

    def _share_of_ending(self, ending: str, pos: str, end: Change) -> float:
        count, total = self._changed[ending, pos, end], self._endings[ending]
        if len(ending) <= len(end[0]):
            return (count + 0.05) / (total + _BACKOFF)
        return (count + _BACKOFF * self._share(ending[1:], pos, end)) / (total + _BACKOFF)

    def _find_front_changes(self, form: str) -> list[Change]:
        if not self._fronts:
            return []
        sizes = range(min(len(form) - _SHORTEST_STEM - 1, LONGEST_AFFIX) + 1)
        return [(form[:size], new) for size in sizes for new in self._fronts.get(form[:size], ())]

    def front_share(self, form: str, front: Change) -> float:
        """Return how often forms that begin like this one have this change at the front."""
        if front == NO_CHANGE:
            taken = sum(self._fronts[old][new] for old, new in self._front_changes(form))
            return max(1 - taken, 0.05)
        return self._fronts.get(front[0], {}).get(front[1], 0.001)
