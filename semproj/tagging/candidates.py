"""Find the candidate senses of a word, with the evidence on each that needs no context."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.inference.encoder import Matrix
from semproj.lexicon.lexicon import CONTENT, Lexicon, WordIndex, join_words
from semproj.lexicon.multiwords import MultiwordIndex, stands_at, unspaced_ends
from semproj.records import POS_OF_LETTER, Word
from semproj.tagging.corpus import CorpusSenses
from semproj.tagging.priors import PRIORS, priors_of
from semproj.tagging.space import CLASSES
from semproj.tagging.vectors import Span
from semproj.wordnets.princeton import WordNet

CORPUS_FACTS = ("corpus count", "corpus documents", "in corpus", "corpus share", "familiar")
"""All are zero for a word that the corpus lacks, so a small corpus leaves such words alone."""
FACTS = (
    *PRIORS, "listed", "synonyms", "second lemma",
    "sense count", "sense number", "shared translation", "guessed", "borrowed", "guess rank",
    *CORPUS_FACTS,
)  # fmt: skip
_MOST_PIECES = 6  # into which a segmenter cuts a word
_GUESSED_SENSES = 3
_FAMILIAR = 10  # the number of documents at which the fact "familiar" reaches 0.5
_BORROWED_SENSES = 4
_FEW_SENSES = 6  # a word with at most this many also gets the senses of its translations


class Candidate(NamedTuple):
    lemma: str
    synset: str


@dataclass(eq=False)
class Choices:
    """A word's candidates, the commonest in English first."""

    candidates: list[Candidate]
    facts: Matrix
    """A row for each candidate, and a column for each of `FACTS`."""
    classes: NDArray[np.intp]
    """Each candidate's part of speech, as an index into `CLASSES`."""
    word_rows: NDArray[np.intp]
    """Each candidate's row among the corpus's word senses, or -1."""
    lemma: str
    """The commonest lemma among the candidates. Forms that share it count as the same word."""

    @cached_property
    def synsets(self) -> list[str]:
        return [candidate.synset for candidate in self.candidates]


class Vocabulary:
    """Finds candidates in the language's wordnet and in the corpus."""

    def __init__(self, lexicon: Lexicon, english: WordNet, corpus: CorpusSenses) -> None:
        self.lexicon, self._english, self._senses = lexicon, english, corpus.counts.senses
        self.is_english = lexicon.language.code == "en"
        self._rows = WordIndex(lexicon, ((s.lemma, row) for row, s in enumerate(self._senses)))
        forms = corpus.counts.lemmas.items()
        self._lemmas = WordIndex(lexicon, ((form, one) for form, own in forms for one in own))
        self.of_word = lru_cache(2**16)(self._of_word)
        self.of_lemma = lru_cache(2**14)(self._of_lemma)
        self.given = lru_cache(2**16)(self._given)
        self.by_translation = lru_cache(2**12)(self._by_translation)
        self._spellings = lru_cache(2**16)(self._word_spellings)

    def synsets(self, lemma: str) -> list[str]:
        """Return the lemma's synsets in the wordnet and in the corpus."""
        seen = (self._senses[row].synset for row in self._rows.get(lemma))
        known = sorted({*self._listed(lemma), *seen})
        return [synset for synset in known if not self.lexicon.is_refused(synset, lemma)]

    def is_verb(self, lemma: str) -> bool:
        return any(synset.endswith("v") for synset in self.synsets(lemma))

    def spelling(self, lemma: str) -> str:
        """Return the lemma as the wordnet writes it, or failing that as the corpus does."""
        rows = self._rows.get(lemma)
        if rows and not self._listed(lemma):
            return self._senses[rows[0]].lemma
        return self.lexicon.wordnet.spelling(lemma)

    def _given(self, lemma: str, synsets: tuple[str, ...]) -> Choices | None:
        """Return the choices for a word whose lemma and candidates are known."""
        return self._choices({Candidate(lemma, synset): False for synset in synsets})

    def _by_translation(self, text: str, translations: tuple[str, ...]) -> Choices | None:
        """Return the common senses of English words that an unknown word may stand for."""
        found: dict[str, tuple[str, int]] = {}
        for rank, word in enumerate(translations):
            for synset in self._english.synsets(word):
                key = self._english.sense_in(synset, word).key
                if self._english.sense_number(key) <= _GUESSED_SENSES:
                    found.setdefault(synset, (word, rank))
        lemma, spellings = self.lexicon.lemmatiser.lemma, self._spellings(text)
        readings = {
            Candidate(lemma(text, POS_OF_LETTER[synset[-1]]), synset): False
            for synset in found
            if not any(self.lexicon.is_refused(synset, spelling) for spelling in spellings)
        }
        return self._choices(readings, found)

    def phrases(self, words: Sequence[Word]) -> Iterator[tuple[Span, Choices]]:
        """Yield the longest known multiword that starts at each word, in any inflection."""
        spellings = [self._spellings(word.text) for word in words]
        for start in range(len(words) - 1):
            for end, lemma in self._lemmas_from(words, spellings, start):
                if self.synsets(lemma) and (choices := self.of_lemma(self.lexicon.key(lemma))):
                    yield (start, end), choices
                    break

    def _lemmas_from(
        self, words: Sequence[Word], spellings: list[list[str]], start: int
    ) -> list[tuple[int, str]]:
        """Return the end and lemma of each possible multiword: the longest, then as written."""
        lexicon = self.lexicon

        def has_head(lemma: str) -> bool:
            """No English sense vouches for a match here, so `shade of` is not `shades_of`."""
            return any(
                lexicon.key(part) in spellings[at] and lexicon.word_class(words[at].text) == CONTENT
                for at, part in enumerate(lexicon.parts(lemma), start)
            )

        found = [
            (start + len(lexicon.parts(lemma)), lemma)
            for lemma in sorted(self._multiwords.beginning_like(*spellings[start : start + 2]))
            if stands_at(lemma, spellings, start, lexicon) and has_head(lemma)
        ]
        for end in unspaced_ends(words, start, _MOST_PIECES):
            front = "".join(word.text for word in words[start : end - 1])
            found += [(end, front + last) for last in spellings[end - 1]]

        def order(match: tuple[int, str]) -> tuple[int, bool]:
            own = words[start : match[0]]
            written = join_words(own, [word.text for word in own])
            return -match[0], lexicon.key(written) != lexicon.key(match[1])

        return sorted(found, key=order)

    def _word_spellings(self, text: str) -> list[str]:
        """Return the keys of a word and its lemmas. Any word may be a verb, as far as is known."""
        verbs = map(self.lexicon.key, self.lexicon.lemmatiser.candidates(text, "VERB"))
        return sorted({*self.lexicon.spellings(text), *verbs})

    @cached_property
    def _multiwords(self) -> MultiwordIndex:
        own = (lemma for lemma, _ in self.lexicon.wordnet.lemmas())
        listed = self._english.lemmas() if self.is_english else own
        return MultiwordIndex(chain(listed, (sense.lemma for sense in self._senses)), self.lexicon)

    def _of_word(self, text: str, reflexive: str = "") -> Choices | None:
        """Return the choices for a form, and for the reflexive verb that it may be a part of."""
        readings = [(reflexive, "v", False)] if reflexive else []
        for letter, pos in POS_OF_LETTER.items():
            lemmas = self.lexicon.listed_lemmas(text, pos, self.synsets)
            readings += [(lemma, letter, rank > 0) for rank, lemma in enumerate(lemmas)]
        seen = [(lemma, "", bool(readings)) for lemma in self._lemmas.get(text)]
        return self._of_lemmas(readings + seen)

    def _of_lemma(self, lemma: str, letter: str = "") -> Choices | None:
        return self._of_lemmas([(lemma, letter, False)])

    def _of_lemmas(self, readings: list[tuple[str, str, bool]]) -> Choices | None:
        """Return the choices for a form, given its readings.

        A reading is a lemma, its part of speech (empty for any), and whether it is a second choice.
        """
        found: dict[str, tuple[str, bool]] = {}
        for lemma, letter, is_second in readings:
            for synset in self.synsets(lemma):
                if synset.endswith(letter):
                    found.setdefault(synset, (lemma, is_second))
        borrowed = {} if self.is_english or len(found) > _FEW_SENSES else self._borrowed(found)
        candidates = {
            Candidate(word, s): second for s, (word, second) in (borrowed | found).items()
        }
        return self._choices(candidates, borrowed=borrowed)

    def _borrowed(self, found: dict[str, tuple[str, bool]]) -> dict[str, tuple[str, bool]]:
        """Return other common senses of a word's English translations: wordnets have gaps."""
        borrowed: dict[str, tuple[str, bool]] = {}
        for synset, reading in found.items():
            for other in _common_senses(self._english[synset].lemmas[0], synset[-1], self._english):
                if other not in found and not self.lexicon.is_refused(other, reading[0]):
                    borrowed.setdefault(other, reading)
        return borrowed

    def _listed(self, lemma: str) -> Sequence[str] | frozenset[str]:
        return (self._english if self.is_english else self.lexicon.wordnet).synsets(lemma)

    def _choices(
        self,
        is_second: dict[Candidate, bool],
        guesses: dict[str, tuple[str, int]] | None = None,
        borrowed: Collection[str] = (),
    ) -> Choices | None:
        """Return the candidates in order, with their `FACTS`.

        `guesses` gives each synset the English word that led to it, and that word's rank.
        """
        if not is_second:
            return None
        candidates = sorted(is_second, key=self._rank)
        lemmas = [self._english[synset].lemmas for _, synset in candidates]
        translations = Counter(chain.from_iterable(lemmas))
        rows = [self._row(candidate) for candidate in candidates]
        seen = sum(self._senses[row].documents for row in rows if row >= 0)
        facts = [
            (
                *priors_of(candidate.synset, self._english),
                candidate.synset in self._listed(candidate.lemma),
                math.log1p(len(self.lexicon.wordnet.words(candidate.synset))),
                is_second[candidate],
                *self._english_facts(candidate, guesses),
                0 if self.is_english else math.log(max(map(translations.__getitem__, synonyms))),
                guesses is not None,
                candidate.synset in borrowed,
                math.log1p(guesses[candidate.synset][1]) if guesses else 0,
                *self._corpus_facts(row, seen),
            )
            for candidate, synonyms, row in zip(candidates, lemmas, rows, strict=True)
        ]
        return Choices(
            candidates,
            np.array(facts, np.float32),
            np.array([CLASSES.index(synset[-1]) for _, synset in candidates], np.intp),
            np.array(rows, np.intp),
            Counter(self.lexicon.key(lemma) for lemma, _ in candidates).most_common(1)[0][0],
        )

    def _row(self, candidate: Candidate) -> int:
        rows = self._rows.get(candidate.lemma)
        return next((row for row in rows if self._senses[row].synset == candidate.synset), -1)

    def _rank(self, candidate: Candidate) -> tuple[float, int, str]:
        """Return a sort key: WordNet's order for an English word, and else SemCor frequency."""
        order = self._english.synsets(candidate.lemma) if self.is_english else []
        place = order.index(candidate.synset) if candidate.synset in order else len(order)
        return place, -self._english.frequency(candidate.synset), candidate.synset

    def _english_facts(
        self, candidate: Candidate, guesses: dict[str, tuple[str, int]] | None
    ) -> tuple[float, float]:
        if not (self.is_english or guesses):
            return 0, 0
        word = guesses[candidate.synset][0] if guesses else candidate.lemma
        key = self._english.sense_in(candidate.synset, word).key
        return math.log1p(self._english.sense_count(key)), math.log(self._english.sense_number(key))

    def _corpus_facts(self, row: int, seen: int) -> tuple[float, ...]:
        """Return `CORPUS_FACTS`. `seen` sums the document counts of the word's senses."""
        sense = self._senses[row] if row >= 0 else None
        count, documents = (sense.count, sense.documents) if sense else (0, 0)
        share, familiar = documents / (seen + 1), seen / (seen + _FAMILIAR)
        return math.log1p(count), math.log1p(documents), count > 0, share, familiar


@lru_cache(2**16)
def _common_senses(lemma: str, letter: str, english: WordNet) -> list[str]:
    """Return the English word's first senses in a part of speech, if SemCor has them."""
    first = [synset for synset in english.synsets(lemma) if synset[-1] == letter][:_BORROWED_SENSES]
    return list(filter(english.frequency, first))
