"""Find sentences for `show`, by word, lemma, phrase, sense or id.

`templates/search.js` has the same rules for the page.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from semproj.errors import InputError
from semproj.records import Sentence
from semproj.review.report.index import SearchIndex, unpack, word_parts
from semproj.runs.run import Run
from semproj.text.languages import Language
from semproj.text.normal import lookup_key, normalise
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.princeton import WordNet, load_wordnet

ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0653-\u0655]"
"""The marks that people often leave out when they type. Indic vowel signs are not among them."""
BARE_LETTERS = {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "ß": "ss"}
_BARE = str.maketrans(BARE_LETTERS)
_ACCENT = re.compile(ACCENTS)
_OUTER_PUNCTUATION = regex.compile(r"^[^\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}]+$")


@lru_cache(2**17)
def without_accents(key: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", key)).translate(_BARE)


class Query:
    """A word, lemma, phrase, sense or id. If it is typed without accents, accents are ignored.

    It matches both as it was typed and without the punctuation around it.
    """

    def __init__(self, text: str, language: Language, wordnet: WordNet) -> None:
        text = normalise(text, language)
        bare = _OUTER_PUNCTUATION.sub("", text) or text
        # Most sense keys end in two colons, which are removed with the punctuation.
        synsets = (_synset_named(name.lower(), wordnet) for name in (text, bare, f"{bare}::"))
        self.synset = next(filter(None, synsets), None)
        keys = [self.synset] if self.synset else [lookup_key(text), lookup_key(bare)]
        self._ignores_accents = without_accents(keys[0]) == unicodedata.normalize("NFD", keys[0])
        self._keys = {self._fold(key) for key in keys if key}
        self._phrase = [] if self.synset else [self._fold(part) for part in word_parts(text)]
        self._is_unspaced = language.is_unspaced and not bare.isascii()

    def matches(self, key: str) -> bool:
        return self._fold(key) in self._keys

    def look_up(self, index: SearchIndex) -> tuple[set[int], set[int]]:
        """Return the positions of the sentences that match, and of those that may have the phrase.

        The index holds no word order, so the second kind must be checked with `is_phrase_of`.
        """
        positions: dict[str, set[int]] = {key: set() for key in (*self._keys, *self._phrase)}
        for term in index.terms:
            if (key := term if term.isascii() else self._fold(term)) in positions:
                positions[key].update(unpack(index.terms[term]))
        matches = {position for key in self._keys for position in positions[key]}
        if self._is_unspaced:
            return matches, set(unpack(index.filters.get("all", "")))
        of_parts = [positions[part] for part in self._phrase]
        return matches, set.intersection(*of_parts) if len(of_parts) > 1 else set()

    def is_phrase_of(self, sentence: Sentence) -> bool:
        """Return whether the query's words occur in order in the translation or the English."""
        gap = "" if self._is_unspaced else " "
        phrase = gap + gap.join(self._phrase) + gap
        texts = (sentence.translation, sentence.english) if self._phrase else ()
        return any(phrase in gap + gap.join(self._parts(text)) + gap for text in texts)

    def _fold(self, key: str) -> str:
        return without_accents(key) if self._ignores_accents and not key.isascii() else key

    def _parts(self, text: str) -> Iterator[str]:
        return (self._fold(part) for word in text.split() for part in word_parts(word))


def _synset_named(text: str, wordnet: WordNet) -> str | None:
    """Return the synset of a sense key, an ILI id or an offset, or None for any other text."""
    if "%" in text:
        sense = wordnet.sense_of_key(text)
        return sense.synset if sense else None
    return wordnet.synset_of_ili(text) if re.fullmatch(r"i\d+", text) else synset_of_offset(text)


@dataclass
class SearchResult:
    total: int
    """The number of sentences that match."""
    senses: list[tuple[str, str, int]]
    """The lemma, synset and number of the tags that match, the most frequent first.

    A sense that was searched for and that no tag has is listed with an empty lemma and 0.
    """
    sentences: list[Sentence]


def search_index(
    run: Run, stage: str, index: SearchIndex, text: str, only: str | None, limit: int
) -> SearchResult:
    """Count the matching sentences, and return up to `limit` that show the most senses."""
    query = Query(text, run.language, load_wordnet(run.manifest.wordnet))
    matches, candidates = query.look_up(index)
    if only:
        allowed = set(unpack(index.filters.get(only, "")))
        matches, candidates = matches & allowed, candidates & allowed
    unchecked = _read(run, stage, candidates - matches)
    matches |= {position for position, sentence in unchecked if query.is_phrase_of(sentence)}
    if not matches:
        raise InputError(
            f"{run.name}: nothing matches {text!r} among the {only or 'translated'} sentences. "
            "Give a word, a lemma, a phrase, a sense, or the id of a sentence or a document."
        )
    senses = _matching_senses(index, query, matches)
    examples = [positions[0] for _, _, positions in senses]
    shown = list(dict.fromkeys([*examples, *sorted(matches)]))[:limit]
    sentences = dict(_read(run, stage, set(shown)))
    counts = [(lemma, synset, len(positions)) for lemma, synset, positions in senses]
    if query.synset and not counts:
        counts = [("", query.synset, 0)]
    return SearchResult(len(matches), counts, [sentences[position] for position in shown])


def _matching_senses(
    index: SearchIndex, query: Query, matches: set[int]
) -> list[tuple[str, str, list[int]]]:
    """Return the lemma, synset and positions of the matching tags, the most frequent first."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    for synset, lemma, keys, packed in index.tag_rows():
        if any(map(query.matches, keys)):
            found[lemma, synset] += [at for at in unpack(packed) if at in matches]
    senses = [(*sense, sorted(positions)) for sense, positions in found.items() if positions]
    return sorted(senses, key=lambda sense: (-len(sense[2]), sense[2][0]))


def _read(run: Run, stage: str, positions: Collection[int]) -> Iterator[tuple[int, Sentence]]:
    """Yield the sentences at these positions, reading only the shards that hold one."""
    start = 0
    for shard, size in enumerate(run.translated_sizes()):
        if wanted := [at for at in range(start, start + size) if at in positions]:
            sentences = run.read_translated(stage, shard, [at - start for at in wanted])
            yield from zip(wanted, sentences, strict=True)
        start += size
