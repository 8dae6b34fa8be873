"""Find the words and multiwords of plain text that take a sense, with their candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import WIDTH, Encoded
from semproj.lexicon.lexicon import AUXILIARY, CONTENT, HELPER
from semproj.lexicon.multiwords import WholeVerb, whole_verb
from semproj.records import Word
from semproj.tagging.candidates import Choices, Vocabulary
from semproj.tagging.evidence import GivenWord, Passage, Question, passage_of
from semproj.tagging.model import FUNCTION, NAME, VERB
from semproj.tagging.vectors import Span, span_vectors
from semproj.text.normal import has_letters

# A word takes no sense once its probability of being a name or a function word reaches these.
_MOST_DOUBT = 0.6
_MOST_DOUBT_IF_UNKNOWN = 0.4
_MOST_DOUBT_IF_AUXILIARY = 0.1
_UNREAD = np.array([0.2, 0.2, 0.2, 0.2, 0.2, 0], np.float32)
"""The classes of a word that the encoder cannot read."""


class _Lookup(NamedTuple):
    span: Span
    choices: Choices
    most_doubt: float


class Finder:
    def __init__(self, vocabulary: Vocabulary, *, is_blind: bool) -> None:
        self._vocabulary, self._is_blind = vocabulary, is_blind

    def passage(
        self, sentences: Sequence[tuple[list[Word], Encoded]], names: bool, guess: bool
    ) -> Passage:
        """Return a question for each word to tag. A multiword and each of its words all get one.

        Without `guess`, a word that has no known sense gets none.
        """
        found = [self.look_up(words) for words, _ in sentences]
        means, given = np.zeros((len(sentences), WIDTH), np.float32), []
        for number, ((words, encoded), own) in enumerate(zip(sentences, found, strict=True)):
            vectors = span_vectors(encoded, [(0, len(words)), *(each.span for each in own)])
            means[number] = vectors[0]
            given += [
                GivenWord(number, span, choices, vector, not words[span[0]].text.islower())
                for (span, choices, _), vector in zip(own, vectors[1:], strict=True)
            ]
        topics, questions = passage_of(means, given)
        if self._is_blind:
            questions = [question._replace(classes=_UNREAD) for question in questions]
        remaining = iter(questions)
        kept = [
            question
            for (words, _), own in zip(sentences, found, strict=True)
            for question in self._to_tag(
                words, [(next(remaining), o.most_doubt) for o in own], names
            )
            if guess or question.choices.rows
        ]
        return Passage(topics, kept)

    def _to_tag(
        self, words: Sequence[Word], asked: list[tuple[Question, float]], names: bool
    ) -> list[Question]:
        """Leave out one sentence's names and function words, and join its verbs to their parts."""
        kept = []
        in_name: set[int] = set()
        particles: set[int] = set()
        for question, most_doubt in asked:
            (start, end), chance = question.span, question.classes.tolist()
            is_single = question.is_single
            if is_single and start in particles:
                continue
            # The adjective in `der lange Zug kommt an` must not be read as `anlangen`.
            if is_single and chance[VERB] == max(chance[:FUNCTION]):
                verb = self._whole_verb(words, start)
                if verb.particle is not None and verb.particle not in particles:
                    particles.add(verb.particle)
                    question = question._replace(choices=self._vocabulary.of_lemma(verb.lemma, "v"))
                elif verb.pronoun is not None:
                    choices = self._vocabulary.of_word(words[start].text, verb.lemma)
                    question = question._replace(choices=choices)
            is_wanted = names and question.choices.rows
            name = chance[NAME] if question.may_be_name and not is_wanted else 0
            if name + chance[FUNCTION] * is_single >= most_doubt or start in in_name:
                in_name.update(range(start, end))
            else:
                kept.append(question)
        return kept

    def look_up(self, words: Sequence[Word]) -> list[_Lookup]:
        """Return the known multiwords, and then the words that may be content words."""
        vocabulary, singles = self._vocabulary, []
        kinds = [vocabulary.lexicon.word_class(word.text) for word in words]
        for index, (word, kind) in enumerate(zip(words, kinds, strict=True)):
            if kind == CONTENT and has_letters(word.text):
                choices = vocabulary.of_word(word.text)
                most = _MOST_DOUBT if choices.rows else _MOST_DOUBT_IF_UNKNOWN
                singles.append(_Lookup((index, index + 1), choices, most))
            elif kind in (*AUXILIARY, HELPER) and (choices := vocabulary.of_word(word.text)).rows:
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
