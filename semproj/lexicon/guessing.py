"""Guess a form's lemma from examples of inflection and from the wordnet's list of lemmas.

A log-linear model ranks a form's possible readings. `training/fit_lemmas.py` fits its weights,
which are the same for every language.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from math import exp, log
from operator import mul
from typing import NamedTuple

from msgspec import Struct

from semproj.inference.weights import load_weights
from semproj.lexicon.affixes import NO_CHANGE, AffixModel, Example, Spelling, changes_between
from semproj.lexicon.word_files import form_key
from semproj.records import LETTER_OF_POS, POS_OF_LETTER
from semproj.text.normal import without_points
from semproj.wordnets.target import TargetWordnet

Reading = tuple[str, str]
"""A lemma and its part of speech."""
_SPELLING_SAMPLE = 3000
_MOST_GUESSES = 3
_RARE_CHANGE = 0.02


class LearntLemmas(Struct, frozen=True):
    lemmas: dict[str, str] = {}
    """The lemma of each form in the run, by `form_key(form, pos)`."""
    examples: list[Example] = []
    """The training examples, which are kept so that forms outside the run can be guessed too."""
    is_uninflected: bool = False
    """The run shows that the language hardly inflects, so each form is its own lemma."""


class Features(NamedTuple):
    """The evidence for one reading of a form. Shares and probabilities are logarithms."""

    usual_end: float
    usual_front: float
    unseen_change: bool
    changed_letters: int
    unchanged: bool
    changed_front: bool
    spelling: float
    listed_spelling: float
    listed: bool
    """The lemma is known with this part of speech."""
    listed_otherwise: bool
    """The lemma is known, but only with another part of speech."""
    listed_and_unchanged: bool
    attested: bool
    """The wordnet gives the lemma as a translation of the linked English word."""
    same_pos: bool
    noun_for_adjective: bool
    """English qualifies a noun with a noun where many languages use an adjective."""


class WordList:
    """The known single-word lemmas by part of speech, with a spelling model for each."""

    def __init__(self, wordnet: TargetWordnet, others: Iterable[Reading] = ()) -> None:
        self.lemmas: dict[str, set[str]] = {pos: set() for pos in LETTER_OF_POS}
        for word, synsets in wordnet.lemmas():
            if "_" not in word and word == word.lower():
                plain = without_points(word)
                for synset in synsets:
                    self.lemmas[POS_OF_LETTER[synset[-1]]].add(plain)
        self.all_lemmas = set().union(*self.lemmas.values())
        for lemma, pos in others:
            if lemma not in self.all_lemmas:
                self.lemmas[pos].add(lemma)
        self.all_lemmas.update(*self.lemmas.values())
        common = _sample(self.all_lemmas, 50)  # so that a part of speech with no lemmas has a model
        self.spelling = {
            pos: Spelling(_sample(lemmas, _SPELLING_SAMPLE) + common)
            for pos, lemmas in self.lemmas.items()
        }

    def pos_of(self, lemma: str, likely: str) -> str:
        """Return `likely`, unless the lemma is listed under other parts of speech only."""
        listed = [pos for pos, lemmas in self.lemmas.items() if lemma in lemmas]
        return likely if likely in listed or not listed else listed[0]


def _sample(words: set[str], size: int) -> list[str]:
    return sorted(words)[:: len(words) // size + 1]


class Guesser:
    """Ranks the readings of a form, using the affix changes that the examples show."""

    def __init__(self, examples: Iterable[Example], words: WordList) -> None:
        self._affixes = AffixModel(examples)
        self._words = words
        self._weights = [load_weights("lemmas")[name] for name in Features._fields]

    def readings(self, form: str, pos: str, attested: Collection[str] = ()) -> dict[Reading, float]:
        """Return the probability of each reading of a form.

        `pos` is that of the English word that the form translates, and `attested` holds the
        wordnet's translations of that word.
        """
        features = self.features(form, pos, attested).items()
        scores = {reading: sum(map(mul, self._weights, values)) for reading, values in features}
        return _normalised(scores)

    def lemmas(self, form: str, pos: str) -> list[str]:
        """Return the likeliest lemmas of a form that the run did not have."""
        totals: dict[str, float] = defaultdict(float)
        for (lemma, _), probability in self.readings(form, pos).items():
            totals[lemma] += probability
        return sorted(totals, key=totals.__getitem__, reverse=True)[:_MOST_GUESSES]

    def features(self, form: str, pos: str, attested: Collection[str]) -> dict[Reading, Features]:
        """Return the features of each plausible reading of the form."""
        words = self._words
        seen = {
            (lemma, lemma_pos): changes
            for lemma, lemma_pos, changes in self._affixes.readings(form)
        }
        unseen = {
            (lemma, words.pos_of(lemma, pos)): changes
            for lemma in attested
            if (changes := changes_between(form, lemma))
        }
        features = {}
        for (lemma, lemma_pos), changes in (unseen | seen).items():
            end_share = self._affixes.end_share(form, lemma_pos, changes.end)
            if end_share < _RARE_CHANGE and lemma != form and lemma not in words.all_lemmas:
                continue
            is_listed = lemma in words.lemmas[lemma_pos]
            spelling = words.spelling[lemma_pos].log_probability(lemma)
            features[lemma, lemma_pos] = Features(
                log(end_share),
                log(self._affixes.front_share(form, changes.front)),
                (lemma, lemma_pos) not in seen,
                changes.letters,
                lemma == form,
                changes.front != NO_CHANGE,
                spelling,
                spelling * is_listed,
                is_listed,
                not is_listed and lemma in words.all_lemmas,
                is_listed and lemma == form,
                lemma in attested,
                lemma_pos == pos,
                (pos, lemma_pos) == ("NOUN", "ADJ"),
            )
        return features


class LearntLemmatiser:
    """Gives the lemmas that a run has learnt, and guesses those of new forms."""

    def __init__(self, learnt: LearntLemmas, wordnet: TargetWordnet) -> None:
        self._learnt = learnt
        self._wordnet = wordnet

    def lemmas(self, form: str, pos: str) -> list[str]:
        """Return the lemmas of a lower-cased form. A new form gets none without a `pos`."""
        known = self._learnt.lemmas
        if lemma := known.get(form_key(form, pos)):
            return [lemma]
        if pos in LETTER_OF_POS and self._learnt.examples:
            return self._guesser.lemmas(form, pos)
        keys = (form_key(form, any_pos) for any_pos in LETTER_OF_POS)
        return [known[key] for key in keys if key in known][:1]

    @cached_property
    def _guesser(self) -> Guesser:
        examples = self._learnt.examples
        return Guesser(examples, WordList(self._wordnet, ((e.lemma, e.pos) for e in examples)))


def _normalised(scores: Mapping[Reading, float]) -> dict[Reading, float]:
    """Turn logarithmic scores into probabilities, and leave out the negligible ones."""
    best = max(scores.values())
    odds = {reading: exp(score - best) for reading, score in scores.items() if score > best - 7}
    total = sum(odds.values())
    return {reading: value / total for reading, value in odds.items()}
