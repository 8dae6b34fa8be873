"""Find the words and multiwords of a text that take a sense, with their candidates."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from semproj.inference.encoder import WIDTH, Encoded, Matrix, unit
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import AUXILIARY, CONTENT, HELPER, join_words
from semproj.lexicon.multiwords import Multiword, whole_verb
from semproj.records import CLOSED_CLASSES, LETTER_OF_POS, PROPER, Word
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.evidence import Passage, Question
from semproj.tagging.model import CLASSES, FUNCTION, NAME, VERB, load_query_map
from semproj.tagging.passages import Sentences
from semproj.tagging.reading import queries_alone
from semproj.tagging.together import TOGETHER, ReadSentence, chance_together
from semproj.tagging.vectors import Span, span_vectors
from semproj.text.normal import has_letters
from semproj.text.not_prose import SYMBOL

# A word takes no sense once its probability of being a name or a function word reaches these.
_MOST_DOUBT = 0.6
_MOST_DOUBT_IF_UNKNOWN = 0.4
_MOST_DOUBT_IF_AUXILIARY = 0.1
_UNREAD = np.array([0.2, 0.2, 0.2, 0.2, 0.2, 0], np.float32)
"""The classes of a word that the encoder cannot read."""
_GIVEN_CLASS = {pos: CLASSES.index(letter) for pos, letter in LETTER_OF_POS.items()}
_GIVEN_CLASS |= dict.fromkeys(CLOSED_CLASSES, FUNCTION) | {PROPER: NAME}


class Finder:
    def __init__(self, vocabulary: Vocabulary, machine: Machine, *, is_blind: bool) -> None:
        self._alone = lru_cache(2**12)(lambda lemma: queries_alone([lemma], machine)[0])
        self._vocabulary, self._lexicon, self._is_blind = vocabulary, vocabulary.lexicon, is_blind

    def passages(self, batch: Sequence[Sentences], names: bool, guess: bool) -> list[Passage]:
        """Return a question for each word to tag. A multiword and each of its words all get one.

        Without `guess`, a word that has no known sense gets none.
        """
        passages = []
        for sentences in batch:
            (topics, read), reasons = self.read(sentences), dict[tuple[int, int], str]()
            asked = (q for n, own in enumerate(read) for q in self._ask(n, own, names, reasons))
            passages.append(Passage(topics, [q for q in asked if guess or q.choices.rows], reasons))
        return passages

    def about(
        self, sentence: tuple[list[Word], Encoded], number: int, span: Span, letter: str
    ) -> Question:
        """Return the question on these words of a sentence, whatever their class."""
        words, (start, end) = sentence[0], span
        listed = (m for m in self._vocabulary.multiwords.find(words) if m[:2] == span)
        written = join_words(words[start:end], [word.text for word in words[start:end]])
        multiword = next(listed, Multiword(start, end, written))
        _, (read,) = self.read([sentence], [[multiword]])
        if letter:
            read.classes[[start, -1]] = np.arange(len(CLASSES)) == CLASSES.index(letter)
        if end == start + 1:
            return self.of_word(number, read, start, letter)
        choices = self._vocabulary.of_word("", multiword.lemma, letter)
        return Question(number, span, choices, read.queries[-1], read.classes[-1])

    def read(
        self, sentences: Sentences, found: Sequence[list[Multiword]] = ()
    ) -> tuple[Matrix, list[ReadSentence]]:
        """Put every word and possible multiword through the sense model. Topics come first."""
        found = found or [list(self._vocabulary.multiwords.find(words)) for words, _ in sentences]
        means, rows = np.zeros((len(sentences), WIDTH), np.float32), []
        for number, ((words, encoded), own) in enumerate(zip(sentences, found, strict=True)):
            singles = ((at, at + 1) for at in range(len(words)))
            vectors = span_vectors(encoded, [(0, len(words)), *singles, *(m[:2] for m in own)])
            for row, (start, end, _, apart) in enumerate(own, 1 + len(words)):
                for at in apart:
                    vectors[row] = unit(vectors[row] * (end - start) + vectors[1 + at])
            means[number] = vectors[0]
            rows.append(vectors[1:])
        model, sizes = load_query_map(), list(map(len, rows))
        owners = np.repeat(np.arange(len(rows)), sizes)
        queries, classes = model.read(np.concatenate([means[:0], *rows]), means, owners)
        if self._is_blind:
            classes[:] = _UNREAD
        read = []
        for (words, _), own, end in zip(sentences, found, accumulate(sizes), strict=True):
            part = slice(end - len(words) - len(own), end)
            for at, word in enumerate(words, part.start):
                if word.pos in _GIVEN_CLASS:
                    # Penn's tags do not tell an auxiliary from a verb, so the encoder is asked too.
                    kept = classes[at] / 2 * (self._lexicon.class_of(word) in (HELPER, *AUXILIARY))
                    classes[at] = kept
                    classes[at, _GIVEN_CLASS[word.pos]] += 1 - kept.sum()
            read.append(ReadSentence(words, own, queries[part], classes[part]))
        return model.topics(means), read

    def _ask(
        self, number: int, read: ReadSentence, names: bool, reasons: dict[tuple[int, int], str]
    ) -> Iterator[Question]:
        """Yield one sentence's questions, and add to `reasons` why its other words get none."""
        for row, multiword in enumerate(read.multiwords, len(read.words)):
            if question := self._of_multiword(number, read, row, multiword):
                if names or not _is_name(question, read):
                    yield question
                else:
                    reasons |= {(number, at): "name" for at in range(*question.span)}
        for at, (word, chance) in enumerate(zip(read.words, read.classes.tolist(), strict=False)):
            kind = self._lexicon.class_of(word)
            if word.pos == SYMBOL or not has_letters(word.text):
                reasons[number, at] = "address, code or markup" if word.pos == SYMBOL else "number"
            elif kind not in (CONTENT, HELPER, *AUXILIARY):
                reasons[number, at] = "function word"
            if (number, at) in reasons:
                continue
            question = self.of_word(number, read, at)
            if question.choices.rows:
                most = _MOST_DOUBT if kind == CONTENT else _MOST_DOUBT_IF_AUXILIARY
            else:
                most = _MOST_DOUBT_IF_UNKNOWN * (kind == CONTENT)
            as_name = chance[NAME] * (
                question.may_be_name and not (names and question.choices.rows)
            )
            if as_name + chance[FUNCTION] < most:
                reasons |= {(number, other): "function word" for other in question.apart}
                yield question
            else:
                reasons[number, at] = "name" if as_name > chance[FUNCTION] else "function word"

    def _of_multiword(
        self, number: int, read: ReadSentence, row: int, multiword: Multiword
    ) -> Question | None:
        start, end, lemma, apart = multiword
        choices = self._vocabulary.of_word("", self._lexicon.key(lemma))
        together = chance_together(read, row, choices, self._vocabulary, is_blind=self._is_blind)
        may_be_name = not read.words[start].text.islower()
        question = Question(number, (start, end), choices, read.queries[row], read.classes[row])
        question = question._replace(may_be_name=may_be_name, apart=apart, together=together)
        return question if together >= TOGETHER or _is_name(question, read) else None

    def of_word(self, number: int, read: ReadSentence, at: int, letter: str = "") -> Question:
        """Return the question for a word. A verb has its particle, and perhaps its pronoun."""
        vocabulary, word, classes = self._vocabulary, read.words[at], read.classes[at]
        letter = letter or LETTER_OF_POS.get(word.pos, "")
        may_be_name = word.pos == PROPER or not word.text.islower()
        choices = vocabulary.of_word(word.text, word.lemma, letter)
        question = Question(number, (at, at + 1), choices, read.queries[at], classes, may_be_name)
        # The adjective in `der lange Zug kommt an` must not be read as `anlangen`.
        if classes[:FUNCTION].argmax() != VERB and not self._is_blind:
            return question
        lemma = self._lexicon.lemma(word, "VERB")
        plain, reflexive = whole_verb(read.words, at, lemma, vocabulary.is_verb, self._lexicon)
        if not (plain.apart or reflexive):
            return question
        known = (plain.lemma, "v") if plain.apart else (word.lemma, letter)
        choices = vocabulary.of_word(word.text, *known, reflexive.lemma if reflexive else "")
        if plain.apart:  # the encoder reads `fing` poorly with its `an` far off
            question = question._replace(query=unit(question.query + self._alone(plain.lemma)))
        return question._replace(choices=choices, apart=plain.apart, reflexive=reflexive)


def _is_name(question: Question, read: ReadSentence) -> bool:
    """Return whether a multiword is a name, by the encoder or by the user's own analysis."""
    is_given = any(word.pos == PROPER for word in read.words[slice(*question.span)])
    return is_given or (question.may_be_name and question.classes[NAME] >= _MOST_DOUBT)
