"""Look up a word's senses in the wordnet and the corpus, with the evidence that they give."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from semproj.inference.encoder import Matrix
from semproj.lexicon.lexicon import Lexicon, WordIndex
from semproj.lexicon.multiwords import Multiwords
from semproj.records import POS_OF_LETTER
from semproj.tagging.corpus import SenseCounts, WordSense
from semproj.tagging.model import load_table
from semproj.wordnets.princeton import WordNet

CORPUS_FACTS = ("corpus count", "corpus documents", "in corpus", "corpus share", "familiar")
"""All are zero for a word that the corpus lacks, so a small corpus leaves such words alone."""
FACTS = ("listed", "listed, senses", "second lemma", "sense count", "sense number", *CORPUS_FACTS)
_FAMILIAR = 10  # the number of documents at which the fact "familiar" reaches 0.5


@dataclass(eq=False)
class Choices:
    """The senses that a word is known to have, the commonest in English first. It may have none."""

    text: str
    lemmas: dict[str, str]
    """The word's lemma in each of those synsets."""
    rows: list[int]
    facts: Matrix
    """A row for each synset, and a column for each of `FACTS`."""
    lemma: str
    """The key of its commonest lemma. Forms that share it count as the same word."""
    given: str = ""
    """Its lemma in every other sense, if that is known."""

    @property
    def synsets(self) -> list[str]:
        return list(self.lemmas)


class Vocabulary:
    """Finds candidates in the language's wordnet and in the corpus."""

    def __init__(self, lexicon: Lexicon, english: WordNet, corpus: SenseCounts) -> None:
        self.lexicon, self._english, self.corpus = lexicon, english, corpus
        self.is_english = lexicon.language.code == "en"
        self._senses = WordIndex(lexicon, ((sense.lemma, sense) for sense in corpus.senses))
        forms = corpus.lemmas.items()
        self._lemmas = WordIndex(lexicon, ((form, one) for form, own in forms for one in own))
        self.of_word = lru_cache(2**16)(self._of_word)
        self.given = lru_cache(2**16)(self._given)
        self.settled = lru_cache(2**16)(self._settled)

    @cached_property
    def synonyms(self) -> Matrix:
        """For each row of the table, the log of one more than its words in the wordnet."""
        table, lemmas = load_table(), self.lexicon.wordnet.lemmas()
        counts = Counter(chain.from_iterable(synsets for _, synsets in lemmas))
        found = np.zeros(len(table.numbers), np.float32)
        found[table.rows(counts)] = np.log1p(list(counts.values()))
        return found

    def synsets(self, lemma: str) -> list[str]:
        """Return the lemma's synsets in the wordnet and in the corpus."""
        seen = (sense.synset for sense in self._senses.get(lemma))
        known = sorted({*self._listed(lemma), *seen})
        return [synset for synset in known if synset not in self.lexicon.refused(lemma)]

    def times_joined_and_apart(self, lemma: str) -> tuple[int, ...]:
        """Return how often the corpus has a multiword as one word, and as several."""
        joined = sum(sense.count for sense in self._senses.get(lemma))
        return joined, self.corpus.apart.get(self.lexicon.key(lemma), 0)

    def is_verb(self, lemma: str) -> bool:
        return any(synset.endswith("v") for synset in self.synsets(lemma))

    def lemma_in(self, choices: Choices, synset: str) -> str:
        """Return the word's lemma in any synset, as the wordnet or else the corpus writes it."""
        alike = (lemma for other, lemma in choices.lemmas.items() if other[-1] == synset[-1])
        lemma = (
            choices.lemmas.get(synset)
            or choices.given
            or next(alike, None)
            or self.lexicon.lemmatiser.lemma(choices.text, POS_OF_LETTER[synset[-1]])
        )
        seen = self._senses.get(lemma)
        is_own = seen and not self._listed(lemma)
        lemma = seen[0].lemma if is_own else self.lexicon.wordnet.spelling(lemma)
        # The wordnet has one spelling for `Fest` and `fest`.
        needs_capital = self.lexicon.grammar.capital_nouns and synset.endswith("n")
        return lemma[0].upper() + lemma[1:] if needs_capital and "_" not in lemma else lemma

    def _settled(self, choices: Choices) -> frozenset[int]:
        """Return the rows that are among the choices, or that a reviewer refused for the word."""
        if not self.lexicon.has_refusals:
            return frozenset(choices.rows)
        lemmatiser = self.lexicon.lemmatiser
        usual = (lemmatiser.lemma(choices.text, pos) for pos in POS_OF_LETTER.values())
        lemmas = {*usual, *choices.lemmas.values(), *self.lexicon.spellings(choices.text)}
        refused = [synset for lemma in lemmas for synset in self.lexicon.refused(lemma)]
        return frozenset(choices.rows + load_table().rows(refused).tolist())

    def among(self, own: Choices, synsets: Sequence[str]) -> Choices:
        """Return a word's choices among the caller's candidates."""
        return self._choices(own.text, {s: (self.lemma_in(own, s), False) for s in synsets})

    def _given(self, lemma: str, synsets: tuple[str, ...]) -> Choices:
        """Return the choices for a word whose lemma and candidates are known."""
        return self._choices(lemma, dict.fromkeys(synsets, (lemma, False)))

    @cached_property
    def multiwords(self) -> Multiwords:
        own = (lemma for lemma, _ in self.lexicon.wordnet.lemmas())
        listed = self._english.lemmas() if self.is_english else own
        seen = (sense.lemma for sense in self.corpus.senses)
        return Multiwords(chain(listed, seen), self.lexicon, self.synsets)

    def _of_word(
        self, text: str, lemma: str = "", letter: str = "", reflexive: str = ""
    ) -> Choices:
        """Return the choices for a form, and for the reflexive verb that it may be a part of.

        Its `lemma` and the `letter` of its part of speech are empty unless they are known.
        """
        readings = [(reflexive, "v", False)] if reflexive else []
        if lemma:
            return replace(self._of_lemmas(lemma, [*readings, (lemma, letter, False)]), given=lemma)
        for own in letter or POS_OF_LETTER:
            lemmas = self.lexicon.listed_lemmas(text, POS_OF_LETTER[own], self.synsets)
            if self.is_english:
                lemmas += self._english.irregular_lemmas(text, own)
            readings += [(each, own, rank > 0) for rank, each in enumerate(lemmas)]
        seen = [(each, letter, bool(readings)) for each in self._lemmas.get(text)]
        return self._of_lemmas(text, readings + seen)

    def _of_lemmas(self, text: str, readings: list[tuple[str, str, bool]]) -> Choices:
        """Return the choices for a form, given its readings.

        A reading is a lemma, its part of speech (empty for any), and whether it is a second choice.
        """
        found: dict[str, tuple[str, bool]] = {}
        for lemma, letter, is_second in readings:
            for synset in self.synsets(lemma):
                if synset.endswith(letter):
                    found.setdefault(synset, (lemma, is_second))
        return self._choices(text, found)

    def _listed(self, lemma: str) -> Sequence[str] | frozenset[str]:
        return (self._english if self.is_english else self.lexicon.wordnet).synsets(lemma)

    def _choices(self, text: str, readings: dict[str, tuple[str, bool]]) -> Choices:
        """`readings` gives each synset the word's lemma, and whether that is a second choice."""
        ordered = sorted(readings, key=lambda synset: self._rank(readings[synset][0], synset))
        lemmas = {synset: readings[synset][0] for synset in ordered}
        listed = [synset in self._listed(lemma) for synset, lemma in lemmas.items()]
        counted = [self._counted(lemma, synset) for synset, lemma in lemmas.items()]
        documents, senses = sum(sense.documents for sense in counted), math.log1p(sum(listed))
        facts = [
            (
                is_listed,
                is_listed * senses,
                readings[sense.synset][1],
                *self._english_facts(lemmas[sense.synset], sense.synset),
                *_corpus_facts(sense, documents),
            )
            for sense, is_listed in zip(counted, listed, strict=True)
        ]
        keys = Counter(map(self.lexicon.key, list(lemmas.values()) or [text]))
        matrix = np.array(facts, np.float32).reshape(-1, len(FACTS))
        rows = load_table().rows(ordered).tolist()
        return Choices(text, lemmas, rows, matrix, keys.most_common(1)[0][0])

    def _counted(self, lemma: str, synset: str) -> WordSense:
        own = (sense for sense in self._senses.get(lemma) if sense.synset == synset)
        return next(own, None) or WordSense(lemma, synset, 0, 0)

    def _rank(self, lemma: str, synset: str) -> tuple[float, int, str]:
        """Return a sort key: WordNet's order for an English word, and else SemCor frequency."""
        order = self._english.synsets(lemma) if self.is_english else []
        place = order.index(synset) if synset in order else len(order)
        return place, -self._english.frequency(synset), synset

    def _english_facts(self, lemma: str, synset: str) -> tuple[float, float]:
        if not self.is_english:
            return 0, 0
        key = self._english.sense_in(synset, lemma).key
        return math.log1p(self._english.sense_count(key)), math.log(self._english.sense_number(key))


def _corpus_facts(sense: WordSense, documents: int) -> tuple[float, ...]:
    """Return `CORPUS_FACTS`. `documents` sums the document counts of all the word's senses."""
    share, familiar = sense.documents / (documents + 1), documents / (documents + _FAMILIAR)
    return math.log1p(sense.count), math.log1p(sense.documents), sense.count > 0, share, familiar
