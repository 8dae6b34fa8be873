"""Count how a whole run uses each word and sense. Shards are counted apart, then merged."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from semproj.lexicon.lexicon import Lexicon
from semproj.records import POS_OF_LETTER, Sentence
from semproj.text.normal import lookup_key

Rows = dict[str, dict[str, int]]
_PRIOR_TAGS = 5


class RunCounts(Struct):
    """A run's counts. A pair counts once a document, since a document repeats its mistakes."""

    senses: Rows = {}
    """For a target lemma and a synset, the documents that have the pair."""
    lemmas: Rows = {}
    """The same, by synset."""
    renderings: Rows = {}
    """For an English lemma and a target lemma, the documents that have the pair."""
    tags: Rows = {}
    """For a part of speech, its tags that are `attested` and `unattested`."""
    coverage: dict[str, float] = {}
    """By part of speech, the share of tags that the wordnet attests. Set by `measure`."""
    single_sense_agreement: dict[str, float] = {}
    """How often a word with one sense in the wordnet was projected with that sense."""
    listed_share: float = 0.0
    """The share of the words in use that the dictionary or the wordnet has."""

    def add(self, other: "RunCounts") -> None:
        for name in ("senses", "lemmas", "renderings", "tags"):
            rows = getattr(self, name)
            for key, counts in getattr(other, name).items():
                row = rows.setdefault(key, {})
                for column, count in counts.items():
                    row[column] = row.get(column, 0) + count

    def measure(self, lexicon: Lexicon) -> None:
        """Work out how far the wordnet can be trusted in this run.

        Each figure is a share of tags, not of distinct words, so a trial run gives about the
        figures of the whole.
        """
        wordnet = lexicon.wordnet
        single: Rows = {pos: Counter() for pos in POS_OF_LETTER}
        for lemma, synsets in self.senses.items():
            if len(listed := wordnet.synsets(lemma)) == 1:
                for synset, documents in synsets.items():
                    if wordnet.has_word(lemma, synset[-1]):
                        single[synset[-1]][_attestation(synset in listed)] += documents
        self.coverage, self.single_sense_agreement = _shares(self.tags), _shares(single)
        uses = {lemma: sum(row.values()) for lemma, row in self.senses.items() if lemma.isalpha()}
        listed_uses = sum(count for lemma, count in uses.items() if lexicon.is_listed(lemma))
        self.listed_share = round(listed_uses / (sum(uses.values()) + _PRIOR_TAGS), 3)


def _attestation(is_attested: bool) -> str:
    return "attested" if is_attested else "unattested"


def _shares(counts: Rows) -> dict[str, float]:
    """Return the attested share by part of speech, smoothed towards 0 if there are few tags."""
    rows = {pos: counts.get(pos, {}) for pos in POS_OF_LETTER}
    return {
        pos: round(row.get("attested", 0) / (sum(row.values()) + _PRIOR_TAGS), 3)
        for pos, row in rows.items()
    }


def by_document(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return (list(members) for _, members in groupby(sentences, lambda s: s.document.name))


def count_document(sentences: Iterable[Sentence], lexicon: Lexicon) -> RunCounts:
    """Count one document. Words that were suggested to the translator are not counted."""
    counts = RunCounts()
    for sentence in sentences:
        for tag in (tag for tag in sentence.word_tags() if not tag.evidence.hinted):
            lemma, synsets = lookup_key(tag.lemma), [sense.synset for sense in tag.senses]
            counts.renderings.setdefault(tag.english_lemma, {})[lemma] = 1
            for synset in synsets:
                counts.senses.setdefault(lemma, {})[synset] = 1
                counts.lemmas.setdefault(synset, {})[lemma] = 1
            row = counts.tags.setdefault(synsets[0][-1], {})
            column = _attestation(lexicon.wordnet.attests(tag.lemma, synsets))
            row[column] = row.get(column, 0) + 1
    return counts


def count_shard(sentences: Iterable[Sentence], lexicon: Lexicon) -> RunCounts:
    counts = RunCounts()
    for document in by_document(sentences):
        counts.add(count_document(document, lexicon))
    return counts


Share = tuple[int, int]
"""The count of one pair, and the total count of the pairs that it competes with."""


class OtherDocuments:
    """The run's counts without one document, so that no tag is evidence for itself."""

    def __init__(self, whole: RunCounts, document: RunCounts) -> None:
        self.whole, self._document = whole, document

    def share_of_lemma(self, lemma: str, synset: str) -> Share:
        """Return how often the lemma has this synset, and how often it has any."""
        return _share(self.whole.senses, self._document.senses, lookup_key(lemma), synset)

    def share_of_synset(self, synset: str, lemma: str) -> Share:
        """Return how often the synset is translated by this lemma, and how often by any."""
        return _share(self.whole.lemmas, self._document.lemmas, synset, lookup_key(lemma))

    def share_of_english_lemma(self, english: str, lemma: str) -> Share:
        """Return how often the English lemma is translated by this one, and how often by any."""
        return _share(self.whole.renderings, self._document.renderings, english, lookup_key(lemma))

    def lemmas(self, synset: str) -> list[str]:
        """Return the lemmas that translate the synset."""
        here = self._document.lemmas.get(synset, {})
        counts = self.whole.lemmas.get(synset, {})
        return [lemma for lemma, count in counts.items() if count != here.get(lemma, 0)]


def _share(whole: Rows, document: Rows, key: str, column: str) -> Share:
    everywhere, here = whole.get(key, {}), document.get(key, {})
    count = everywhere.get(column, 0) - here.get(column, 0)
    return count, sum(everywhere.values()) - sum(here.values())
