"""Estimate how likely a wordnet entry is to be right, with a logistic model over the whole run."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from semproj.commands.exports.occurrences import Occurrence
from semproj.inference.weights import load_weights, probability
from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.parts_of_speech import Endings
from semproj.records import Sentence
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet

_HIGHEST_CONFIDENCE = 0.98
_ENDING_LETTERS = 3


class CandidateEntry(Struct, gc=False):
    """A synset and a lemma, with the evidence that they belong together.

    The counts are plain dictionaries, since a run has so many entries that `Counter` is slow.
    """

    synset: str
    spellings: dict[str, int] = {}
    forms: dict[str, int] = {}
    english_lemmas: dict[str, int] = {}
    count: int = 0
    best_tag: float | None = None
    """The highest confidence among its tags, or None if it occurs only on untagged words."""
    similarity: float = 0.0
    example: str = ""
    english_example: str = ""
    documents: int = 0
    confidence: float = 0.0
    accepted: bool = False
    is_new: bool = True
    is_guess: bool = True
    """Every occurrence has a guessed lemma, and no reviewer has accepted it."""
    is_rejected: bool = True
    """`correct` rejected every tag that has it."""
    _last_document: str = ""
    _example_score: float = -math.inf

    @property
    def lemma(self) -> str:
        return _most_frequent(self.spellings).replace("_", " ")

    def add(self, example: Sentence, occurrence: Occurrence) -> None:
        for counts, key in (
            (self.spellings, occurrence.lemma),
            (self.forms, occurrence.form),
            (self.english_lemmas, occurrence.english_lemma),
        ):
            counts[key] = counts.get(key, 0) + 1
        self.count += 1
        self.is_rejected &= occurrence.is_rejected
        self.is_guess &= occurrence.is_guess
        self.similarity = max(self.similarity, occurrence.similarity)
        self.documents += self._last_document != example.document.name
        self._last_document = example.document.name
        if occurrence.confidence is not None:
            self.best_tag = max(self.best_tag or 0.0, occurrence.confidence)
        # Of two equally confident examples, a reviewer would rather read the shorter.
        score = (occurrence.confidence or 0.0) - len(example.english) / 2000
        if score > self._example_score:
            self._example_score = score
            self.example, self.english_example = example.translation, example.english


def _most_frequent(counts: dict[str, int]) -> str:
    return max(counts, key=counts.__getitem__)


class Ranking:
    """Ranks entries by how words translate each other in the whole run, rejected tags included."""

    def __init__(self, lexicon: Lexicon, english: WordNet) -> None:
        self._lexicon, self._english = lexicon, english
        self._translations: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        """For an English lemma and its part of speech, the lemmas that translate it."""
        self._sources: dict[str, Counter[str]] = defaultdict(Counter)
        """For a lemma, the English lemmas that it translates."""
        self._parts_of_speech: dict[str, Counter[str]] = defaultdict(Counter)

    def count(self, occurrence: Occurrence) -> None:
        key, letter = lookup_key(occurrence.lemma), occurrence.synset[-1]
        self._translations[occurrence.english_lemma, letter][key] += 1
        self._sources[key][occurrence.english_lemma] += 1
        self._parts_of_speech[key][letter] += 1

    def rank(self, entries: Iterable[CandidateEntry]) -> None:
        """Set each entry's confidence. Every occurrence must have been counted first."""
        model = load_weights("pairs")
        for entry, features in self.features(entries):
            entry.confidence = probability(model, features)

    def features(
        self, entries: Iterable[CandidateEntry]
    ) -> Iterable[tuple[CandidateEntry, dict[str, float]]]:
        words = ((key, _most_frequent(letters)) for key, letters in self._parts_of_speech.items())
        endings = Endings(words, [_ENDING_LETTERS])
        for entry in entries:
            features = self._translation_features(entry) | self._word_features(entry)
            fit = endings.share(lookup_key(entry.lemma), entry.synset[-1])
            yield entry, features | {"ending fits the part of speech": math.log(fit)}

    def _translation_features(self, entry: CandidateEntry) -> dict[str, float]:
        key, letter = lookup_key(entry.lemma), entry.synset[-1]
        english = _most_frequent(entry.english_lemmas)
        synonyms = self._english[entry.synset].lemmas
        members = {english, *map(str.lower, synonyms)}
        translations, sources = self._translations[english, letter], self._sources[key]
        uses = sources.total()
        best = min(max(entry.best_tag or 0.5, 1 - _HIGHEST_CONFIDENCE), _HIGHEST_CONFIDENCE)
        return {
            "best tag": math.log(best / (1 - best)),
            "untagged": entry.best_tag is None,
            "similarity": entry.similarity,
            "share of the English word": translations[key] / translations.total(),
            "times it translates the word": math.log(translations[key]),
            "share that translates the synset": math.log(sum(sources[m] for m in members) / uses),
            "share in this part of speech": math.log(self._parts_of_speech[key][letter] / uses),
            "uses": math.log(uses),
            "cognate": max(_spelling_similarity(key, member) for member in members),
            "first English lemma": synonyms[0].lower() == english,
            "proper noun": synonyms[0][0].isupper(),
            "one word for a multiword": "_" in english and "_" not in key,
        }

    def _word_features(self, entry: CandidateEntry) -> dict[str, float]:
        lemma, key = entry.lemma.replace(" ", "_"), lookup_key(entry.lemma)
        is_listed, is_multiword = self._lexicon.is_listed(lemma), "_" in lemma
        return {
            "listed": is_listed,
            "unlisted and seen once": not (is_listed or is_multiword)
            and self._sources[key].total() == 1,
            "its own lemma": self._lexicon.lemmatiser.lemma(lemma) == lemma,
            "seen uninflected": key in map(lookup_key, entry.forms),
            "multiword": is_multiword,
        }


def _spelling_similarity(first: str, second: str) -> float:
    """Return Dice's coefficient of two words' letter bigrams."""
    a, b = set(pairwise(f" {first}")), set(pairwise(f" {second}"))
    return 2 * len(a & b) / (len(a) + len(b))
