"""What the whole run says about each word. Counted by shard, then merged into one table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from semproj.projection.lexicon import Lexicon
from semproj.records import POS_OF_LETTER, Sentence
from semproj.text.normal import lookup_key

_PRIOR_PAIRS = 5


class Table(Struct):
    senses: dict[str, dict[str, int]] = {}
    """For a target lemma and a synset, the documents that have the pair."""
    translations: dict[str, dict[str, int]] = {}
    """For a target lemma and an English one, the same."""
    lemmas: dict[str, dict[str, int]] = {}
    """`senses`, by synset."""
    completeness: dict[str, float] = {}
    """By part of speech, like the next. `measure` sets these once all is counted."""
    single_sense_agreement: dict[str, float] = {}
    listed_share: float = 0.0
    """Of the words in use, those that the dictionary or the wordnet has."""

    def add(self, other: "Table") -> None:
        for name in ("senses", "translations", "lemmas"):
            own = getattr(self, name)
            for key, counts in getattr(other, name).items():
                row = own.setdefault(key, {})
                for column, count in counts.items():
                    row[column] = row.get(column, 0) + count

    def measure(self, lexicon: Lexicon) -> None:
        """How far the wordnet can be trusted, judged on this run's own tags.

        Completeness is the share that it attests of the pairs that only one document has: there
        its silence is all there is to go by. Agreement is how often a word to which it gives a
        single sense was projected with that sense.
        """
        wordnet = lexicon.wordnet
        rare: Counter[tuple[str, bool]] = Counter()
        single: Counter[tuple[str, bool]] = Counter()
        for lemma, synsets in self.senses.items():
            listed = wordnet.synsets(lemma)
            for synset, documents in synsets.items():
                rare[synset[-1], synset in listed] += documents == 1
                if len(listed) == 1 and wordnet.has_word(lemma, synset[-1]):
                    single[synset[-1], synset in listed] += documents
        self.completeness, self.single_sense_agreement = _shares(rare), _shares(single)
        uses = {lemma: sum(row.values()) for lemma, row in self.senses.items() if lemma.isalpha()}
        listed_uses = sum(count for lemma, count in uses.items() if lexicon.is_listed(lemma))
        self.listed_share = round(listed_uses / (sum(uses.values()) + _PRIOR_PAIRS), 3)


def _shares(counts: Counter[tuple[str, bool]]) -> dict[str, float]:
    """Pulled towards nothing where few are seen."""
    return {
        pos: round(counts[pos, True] / (counts[pos, True] + counts[pos, False] + _PRIOR_PAIRS), 3)
        for pos in POS_OF_LETTER
    }


def by_document(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return (list(members) for _, members in groupby(sentences, lambda s: s.document.name))


def count_document(sentences: Iterable[Sentence]) -> Table:
    table = Table()
    for tag in (tag for sentence in sentences for tag in sentence.word_tags()):
        lemma, synsets = lookup_key(tag.lemma), [sense.synset for sense in tag.senses]
        table.translations.setdefault(lemma, {})[tag.english_lemma] = 1
        for synset in synsets:
            table.senses.setdefault(lemma, {})[synset] = 1
            table.lemmas.setdefault(synset, {})[lemma] = 1
    return table


def count_shard(sentences: Iterable[Sentence]) -> Table:
    table = Table()
    for document in by_document(sentences):
        table.add(count_document(document))
    return table


class OtherDocuments:
    """The table without one document, so that no tag is evidence for itself."""

    def __init__(self, table: Table, own: Table) -> None:
        self._table = table
        self._own = own
        self._rows: dict[tuple[str, str], dict[str, int]] = {}
        self.completeness = table.completeness
        self.single_sense_agreement = table.single_sense_agreement

    def senses(self, lemma: str) -> dict[str, int]:
        return self._without("senses", lookup_key(lemma))

    def translations(self, lemma: str) -> dict[str, int]:
        return self._without("translations", lookup_key(lemma))

    def lemmas(self, synset: str) -> dict[str, int]:
        return self._without("lemmas", synset)

    def _without(self, field: str, key: str) -> dict[str, int]:
        if (field, key) not in self._rows:
            own, whole = (getattr(table, field).get(key, {}) for table in (self._own, self._table))
            self._rows[field, key] = {
                column: n for column, count in whole.items() if (n := count - own.get(column, 0))
            }
        return self._rows[field, key]
