"""simplemma's dictionaries as compact tries, which are built once and kept in the cache.

As Python dictionaries they take seconds to load and hundreds of megabytes, in every worker.
"""

import unicodedata
from collections.abc import Iterator, Mapping

import simplemma
from marisa_trie import BytesTrie, Trie
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryLookupStrategy

from semproj.system.cache import Cache


class _Forms(Mapping[str, str]):
    def __init__(self, trie: BytesTrie) -> None:
        self._trie = trie

    def __getitem__(self, form: str) -> str:
        return self._trie[form][0].decode()

    def __iter__(self) -> Iterator[str]:
        return self._trie.iterkeys()

    def __len__(self) -> int:
        return len(self._trie)


class SimplemmaDictionary:
    """One language's dictionary. It is also the `DictionaryFactory` that simplemma reads from."""

    def __init__(self, code: str) -> None:
        cache = Cache("dictionaries", [__name__], [code, simplemma.__version__])
        forms, lemmas = cache.value(tuple[bytes, bytes], lambda: _build_tries(code))
        self.forms = _Forms(BytesTrie().frombytes(forms))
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
