"""Find the words and multiwords of plain text that take a sense, with their candidates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import Encoded, Matrix
from semproj.lexicon.lexicon import AUXILIARY, CONTENT, HELPER
from semproj.lexicon.multiwords import WholeVerb, whole_verb
from semproj.records import Word
from semproj.tagging.candidates import Choices, Vocabulary
from semproj.tagging.english import EnglishSenses
from semproj.tagging.evidence import Passage, Question
from semproj.tagging.nearest import NearestWords
from semproj.tagging.space import FUNCTION, NAME, VERB
from semproj.tagging.vectors import Span, span_vectors
from semproj.text.normal import has_letters
from semproj.wordnets.princeton import SAMPLE

# A word takes no sense once its probability of being a name or a function word reaches these.
_MOST_DOUBT = 0.6
_MOST_DOUBT_IF_UNKNOWN = 0.25
_MOST_DOUBT_IF_AUXILIARY = 0.1


class _Lookup(NamedTuple):
    span: Span
    choices: Choices | None
    most_doubt: float


class _Unknown(NamedTuple):
    text: str
    sentence: int
    span: Span
    vector: Matrix


class Finder:
    def __init__(self, vocabulary: Vocabulary, english: EnglishSenses) -> None:
        self._vocabulary, self._space = vocabulary, english.space
        self._nearest = NearestWords(english)
        # The sample has too few English words for the nearest to be a translation.
        self.can_guess = english.edition != SAMPLE and not vocabulary.is_english

    def passage(
        self, sentences: Iterable[tuple[list[Word], Encoded]], names: bool, guess: bool
    ) -> Passage:
        """Return a question for each word to tag. A multiword and each of its words all get one."""
        means, questions, unknown = [], [], []
        for number, (words, encoded) in enumerate(sentences):
            known = self.look_up(words)
            vectors = span_vectors(encoded, [(0, len(words)), *(each.span for each in known)])
            means.append(vectors[0])
            classes = self._space.classes(vectors[1:]).tolist()
            in_name: set[int] = set()
            particles: set[int] = set()
            for (span, choices, most), vector, chance in zip(
                known, vectors[1:], classes, strict=True
            ):
                text, is_single = words[span[0]].text, span[1] - span[0] == 1
                has_capital = not text.islower()
                if is_single and span[0] in particles:
                    continue
                # The adjective in `der lange Zug kommt an` must not be read as `anlangen`.
                if is_single and chance[VERB] == max(chance[:FUNCTION]):
                    verb = self._whole_verb(words, span[0])
                    if verb.particle is not None and verb.particle not in particles:
                        particles.add(verb.particle)
                        text, choices = verb.lemma, self._vocabulary.of_lemma(verb.lemma, "v")
                    elif verb.pronoun is not None:
                        choices = self._vocabulary.of_word(text, verb.lemma)
                name = chance[NAME] if has_capital and not (names and choices) else 0
                function = chance[FUNCTION] if is_single else 0
                if name + function >= most or span[0] in in_name:
                    in_name.update(range(*span))
                elif choices:
                    questions.append(Question(number, span, choices, vector, has_capital))
                elif guess and self.can_guess:
                    unknown.append(_Unknown(text, number, span, vector))
        return Passage(np.array(means), questions + self._guesses(unknown))

    def look_up(self, words: Sequence[Word]) -> list[_Lookup]:
        """Return the known multiwords, and then the words that may be content words."""
        vocabulary, singles = self._vocabulary, []
        kinds = [vocabulary.lexicon.word_class(word.text) for word in words]
        for index, (word, kind) in enumerate(zip(words, kinds, strict=True)):
            if kind == CONTENT and has_letters(word.text):
                choices = vocabulary.of_word(word.text)
                most = _MOST_DOUBT if choices else _MOST_DOUBT_IF_UNKNOWN
                singles.append(_Lookup((index, index + 1), choices, most))
            elif kind in (*AUXILIARY, HELPER) and (choices := vocabulary.of_word(word.text)):
                singles.append(_Lookup((index, index + 1), choices, _MOST_DOUBT_IF_AUXILIARY))
        return [
            _Lookup(span, choices, _MOST_DOUBT)
            for span, choices in vocabulary.phrases(words)
            if CONTENT in kinds[slice(*span)]
        ] + singles

    def _whole_verb(self, words: Sequence[Word], index: int) -> WholeVerb:
        lexicon = self._vocabulary.lexicon
        lemma = lexicon.lemma(words[index], "VERB")
        verb = whole_verb(words, index, lemma, self._vocabulary.is_verb, lexicon)
        # No English sense vouches for the pronoun, so `s'il porte` must not become `se_porter`.
        between = [] if verb.pronoun is None else words[verb.pronoun + 1 : index]
        is_own = all(lexicon.word_class(word.text) in AUXILIARY for word in between)
        return verb if is_own else WholeVerb(lemma)

    def _guesses(self, unknown: list[_Unknown]) -> list[Question]:
        nearest = self._nearest.of(np.array([word.vector for word in unknown])) if unknown else []
        return [
            Question(sentence, span, choices, vector)
            for (text, sentence, span, vector), english in zip(unknown, nearest, strict=True)
            if (choices := self._vocabulary.by_translation(text, english))
        ]
