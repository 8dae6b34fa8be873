"""The target language's wordnet: which lemmas belong to which synsets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import regex
from msgspec import Struct

from semproj.text.languages import Language
from semproj.text.normal import key_function

_LATIN = regex.compile(r"\p{Latin}")
_NO_SYNSETS: frozenset[str] = frozenset()


class WordnetSource(Struct, frozen=True):
    name: str
    url: str = ""
    licence: str = ""
    dropped: int = 0
    """The lemmas that were left out because WordNet 3.0 lacks their synset."""


class Entry(NamedTuple):
    synset: str
    lemma: str


class TargetWordnet:
    """The lemmas and synsets of a language. An empty one means that it has no wordnet.

    Look-ups ignore letter case and the language's variant spellings (see `key_function`).
    """

    def __init__(
        self,
        entries: Iterable[Entry] = (),
        sources: Iterable[WordnetSource] = (),
        language: Language | None = None,
    ) -> None:
        self.key = key_function(language)
        self.sources = list(sources)
        self._synsets: dict[str, frozenset[str]] = {}
        self._spellings: dict[str, str] = {}
        is_latin = language is None or language.script == "Latn"

        def preference(spelling: str) -> tuple[bool, str]:
            """Prefer the language's own script, and then lower case."""
            return bool(_LATIN.search(spelling)) == is_latin, spelling

        by_lemma = defaultdict(list)
        for synset, lemma in entries:
            by_lemma[lemma].append(synset)
        for lemma, synsets in by_lemma.items():
            key, spelling = self.key(lemma), lemma.replace(" ", "_")
            if key in self._synsets:
                spelling = max(self._spellings[key], spelling, key=preference)
                synsets += self._synsets[key]
            self._synsets[key], self._spellings[key] = frozenset(synsets), spelling

    def __len__(self) -> int:
        return self._size

    def synsets(self, lemma: str) -> frozenset[str]:
        return self._synsets.get(self.key(lemma), _NO_SYNSETS)

    def lemmas(self) -> Iterator[tuple[str, frozenset[str]]]:
        """Yield every lemma as the wordnet writes it, with its synsets."""
        return zip(self._spellings.values(), self._synsets.values(), strict=True)

    def attests(self, lemma: str, synsets: Iterable[str]) -> bool:
        """Return whether the wordnet lists the lemma in any of the synsets."""
        return not self.synsets(lemma).isdisjoint(synsets)

    def has_word(self, lemma: str, letter: str) -> bool:
        """Return whether the wordnet has the lemma with this part of speech: n, v, a or r."""
        return letter in [synset[-1] for synset in self.synsets(lemma)]

    def spelling(self, lemma: str) -> str:
        """Return the lemma as the wordnet writes it, or as it is if the wordnet lacks it."""
        return self._spellings.get(self.key(lemma), lemma)

    def words(self, synset: str) -> list[str]:
        """Return the synset's lemmas in alphabetical order."""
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
