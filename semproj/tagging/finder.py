"""Find the words and multiwords of plain text that take a sense, with their candidates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import Encoded, Matrix
from semproj.lexicon.lexicon import AUXILIARY, CONTENT, HELPER
from semproj.records import Word
from semproj.tagging.candidates import Choices, Vocabulary
from semproj.tagging.english import EnglishSenses
from semproj.tagging.evidence import Passage, Question
from semproj.tagging.nearest import NearestWords
from semproj.tagging.space import FUNCTION, NAME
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
            for (span, choices, most), vector, chance in zip(
                known, vectors[1:], classes, strict=True
            ):
                text = words[span[0]].text
                name = chance[NAME] if not text.islower() and not (names and choices) else 0
                function = chance[FUNCTION] if span[1] - span[0] == 1 else 0
                if name + function >= most or span[0] in in_name:
                    in_name.update(range(*span))
                elif choices:
                    questions.append(Question(number, span, choices, vector, not text.islower()))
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

    def _guesses(self, unknown: list[_Unknown]) -> list[Question]:
        nearest = self._nearest.of(np.array([word.vector for word in unknown])) if unknown else []
        return [
            Question(sentence, span, choices, vector)
            for (text, sentence, span, vector), english in zip(unknown, nearest, strict=True)
            if (choices := self._vocabulary.by_translation(text, english))
        ]
