"""simplemma's dictionaries as compact tries, which are built once and kept in the cache.

As Python dictionaries they take seconds to load and hundreds of megabytes, in every worker.
"""

import unicodedata
from collections.abc import Mapping

import simplemma
from marisa_trie import BytesTrie, Trie
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.trie_dictionary_factory import TrieWrapDict

from semproj.system import cache


class SimplemmaDictionary:
    """One language's dictionary. It is also the `DictionaryFactory` that simplemma reads from."""

    def __init__(self, code: str) -> None:
        key = [code, simplemma.__version__, cache.code_digest("lexicon/simplemma_tries")]
        entry = cache.entry_path("dictionary", key)
        forms, lemmas = cache.cached_value(entry, tuple[bytes, bytes], lambda: _build_tries(code))
        self.forms: Mapping[str, str] = TrieWrapDict(BytesTrie().frombytes(forms))
        """The lemma of each form."""
        self.lemmas = Trie().frombytes(lemmas)
        """Every lemma. Many of them are not among the forms."""
        self._code = code
        self._lookup = DictionaryLookupStrategy(self)
        strategy = DefaultStrategy(dictionary_factory=self)
        self._lemmatizer = simplemma.Lemmatizer(lemmatization_strategy=strategy)

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return self.forms

    def is_known(self, word: str) -> bool:
        """Return whether the word is among the forms, as `simplemma.is_known` does."""
        return self._lookup.get_lemma(unicodedata.normalize("NFC", word), self._code) is not None

    def lemmatize(self, word: str) -> str:
        return self._lemmatizer.lemmatize(word, self._code)


def _build_tries(code: str) -> tuple[bytes, bytes]:
    dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    lemmas = list(dictionary.values())
    forms = BytesTrie(zip(dictionary, map(str.encode, lemmas), strict=True))
    return forms.tobytes(), Trie(set(lemmas)).tobytes()
