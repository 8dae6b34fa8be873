"""The target language's wordnet: which lemmas belong to which synsets."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from semproj.text.normal import lookup_key


class WordnetSource(Struct, frozen=True):
    name: str
    url: str = ""
    licence: str = ""


class Entry(NamedTuple):
    synset: str
    lemma: str


class TargetWordnet:
    """Lemmas are compared by `lookup_key`. Empty stands for "no wordnet"."""

    def __init__(
        self, entries: Iterable[Entry] = (), sources: Iterable[WordnetSource] = ()
    ) -> None:
        synsets: dict[str, set[str]] = defaultdict(set)
        self._spellings: dict[str, str] = {}
        for synset, lemma in entries:
            key = lookup_key(lemma)
            synsets[key].add(synset)
            self._spellings[key] = max(self._spellings.get(key, ""), lemma.replace(" ", "_"))
        self._synsets = {key: frozenset(found) for key, found in synsets.items()}
        self.sources = list(sources)

    def __len__(self) -> int:
        return self._size

    def synsets(self, lemma: str) -> frozenset[str]:
        return self._synsets.get(lookup_key(lemma), frozenset())

    def attests(self, lemma: str, synsets: Iterable[str]) -> bool:
        return not self.synsets(lemma).isdisjoint(synsets)

    def has_word(self, lemma: str, letter: str) -> bool:
        """Whether it has the lemma with this part of speech."""
        return any(synset[-1] == letter for synset in self.synsets(lemma))

    def words(self, synset: str) -> list[str]:
        return sorted(self._words.get(synset, ()))

    def entries(self) -> list[Entry]:
        return [
            Entry(synset, word) for synset in sorted(self._words) for word in self.words(synset)
        ]

    @cached_property
    def _size(self) -> int:
        return sum(map(len, self._synsets.values()))

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for key, synsets in self._synsets.items():
            for synset in synsets:
                words[synset].append(self._spellings[key])
        return dict(words)
