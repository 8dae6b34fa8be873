"""The evidence for each candidate sense of each word in a passage, and how it is weighed."""

import heapq
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import Matrix, unit
from semproj.inference.weights import load_weights, logistic
from semproj.lexicon.multiwords import WholeVerb
from semproj.tagging.candidates import FACTS, Choices, Vocabulary
from semproj.tagging.model import NAME, NOUN, PRIORS, Rows, load_query_map, load_table
from semproj.tagging.vectors import Span

Weights = Mapping[str, float]
_COSINE_SCALE = 10  # brings cosines to the size of the other evidence
_SHARPNESS = 4.0  # how strongly a word is averaged with only its most similar occurrences
COSINES = ("word", "same word", "sentence", "passage", "passage words")
"""What a synset's row is compared with."""


class Question(NamedTuple):
    """A word or multiword that is to be given a sense."""

    sentence: int
    span: Span
    choices: Choices
    query: Matrix
    classes: Matrix
    """Its probability of each of `CLASSES`."""
    may_be_name: bool = False
    unlisted: Sequence[int] = ()
    """The rows of further candidates, which neither the wordnet nor the corpus gives the word."""
    apart: tuple[int, ...] = ()
    """Its words outside the span, such as a separated particle."""
    reflexive: WholeVerb | None = None
    """The reflexive verb that some of its choices are senses of."""
    together: float | None = None
    """For a multiword, the probability that its words belong together here."""

    @property
    def is_single(self) -> bool:
        return self.together is None


class Passage(NamedTuple):
    """Neighbouring sentences, which are each other's context."""

    topics: Matrix
    """A query for each sentence's topic."""
    questions: list[Question]
    reasons: dict[tuple[int, int], str] | None = None
    """Why a word has no question, by the number of its sentence and its own."""


class GivenWord(NamedTuple):
    """A word whose place and candidates are known, with the mean of its subwords' vectors."""

    sentence: int
    span: Span
    choices: Choices
    vector: Matrix
    may_be_name: bool


def passage_of(sentences: Matrix, words: Sequence[GivenWord]) -> Passage:
    """Return a question for each word. `sentences` has the mean vector of each sentence."""
    model, owners = load_query_map(), np.array([word.sentence for word in words], np.intp)
    vectors = np.array([word.vector for word in words], np.float32).reshape(-1, len(model.centre))
    questions = [
        Question(word.sentence, word.span, word.choices, query, classes, word.may_be_name)
        for word, query, classes in zip(words, *model.read(vectors, sentences, owners), strict=True)
    ]
    return Passage(model.topics(sentences), questions)


class SenseEvidence(NamedTuple):
    """Each kind of evidence as one array, with the candidates of all questions end to end."""

    values: dict[str, Matrix]
    rows: Rows
    starts: Rows
    """Where each question's candidates begin."""
    sizes: Rows

    def total(self, weights: Weights) -> Matrix:
        return np.sum([weight * self.values[name] for name, weight in weights.items()], axis=0)

    def probabilities(self, weights: Weights) -> Matrix:
        """Return each candidate's probability among its word's candidates."""
        scores = self.total(weights)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        return odds / np.repeat(np.add.reduceat(odds, self.starts), self.sizes)

    def best(self, probabilities: Matrix) -> Rows:
        """Return the place of each word's likeliest candidate. Ties go to the earlier one."""
        highest = np.repeat(np.maximum.reduceat(probabilities, self.starts), self.sizes)
        places = np.where(probabilities == highest, np.arange(len(highest)), len(highest))
        return np.minimum.reduceat(places, self.starts)

    def of_answers(self, probabilities: Matrix, best: Rows) -> dict[str, Matrix]:
        """Return what the confidence of each word's answer is estimated from."""
        sure = np.clip(probabilities[best], 0.02, 0.98)
        return {name: values[best] for name, values in self.values.items()} | {
            "bias": np.ones_like(sure),
            "odds": np.log(sure / (1 - sure)),
            "candidates": np.log(self.sizes).astype(np.float32),
        }


class Answer(NamedTuple):
    synset: str
    confidence: float = 0.0
    rows: Sequence[int] = ()
    probabilities: Sequence[float] = ()
    """The rows of all its word's candidates, and the probability of each among them."""

    def ranked(self, top: int) -> list[tuple[str, float]]:
        """Return the likeliest synsets, each with its probability."""
        pairs = (p for p in zip(self.rows, self.probabilities, strict=True) if p[1] >= 0)
        best = heapq.nlargest(top, pairs, key=itemgetter(1))
        return [(load_table().synset(row), round(share, 4)) for row, share in best]


class Fusion(NamedTuple):
    """The weights that choose a sense, and those that estimate the confidence in it."""

    senses: Weights
    confidence: Weights

    def answers(self, evidence: SenseEvidence, *, guess: bool = True) -> list[Answer]:
        """Without `guess`, an unlisted sense cannot win, but it still lowers the confidence."""
        probabilities = evidence.probabilities(self.senses)
        is_known = evidence.values["listed"] + evidence.values["in corpus"] > 0
        allowed = probabilities if guess else np.where(is_known, probabilities, np.float32(-1))
        best = evidence.best(allowed)
        values = evidence.of_answers(probabilities, best)
        odds = np.sum([weight * values[name] for name, weight in self.confidence.items()], axis=0)
        synsets = map(load_table().synset, evidence.rows[best].tolist())
        parts = list(map(slice, evidence.starts, evidence.starts + evidence.sizes))
        every = (map(own.tolist().__getitem__, parts) for own in (evidence.rows, allowed))
        return list(map(Answer, synsets, logistic(odds).tolist(), *every))


EMBEDDING = Fusion({"same word": 1}, {"bias": 0})
"""It chooses the nearest row, and says nothing of confidence."""
OPEN, CLOSED, BLIND = "open", "closed", "blind"
"""A choice among all synsets; among given ones; and in a language that the encoder cannot read."""


@cache
def fusion_weights() -> dict[str, Fusion]:
    """Return the weights for each kind of choice. `training/fit_fusion.py` fits them."""
    return {name: Fusion(**table) for name, table in load_weights("fusion").items()}


def gather_evidence(passage: Passage, vocabulary: Vocabulary) -> SenseEvidence:
    """Return the evidence on every candidate in a passage, which must have a question."""
    questions, table = passage.questions, load_table()
    choices = [question.choices for question in questions]
    known = np.array([len(each.rows) for each in choices], np.intp)
    sizes = known + np.array([len(question.unlisted) for question in questions], np.intp)
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    rows = np.array([row for q in questions for row in (*q.choices.rows, *q.unlisted)], np.intp)
    is_known = np.arange(len(rows)) < (starts + known)[owner]
    facts = np.zeros((len(rows), len(FACTS)), np.float32)
    facts[is_known] = np.concatenate([each.facts for each in choices])
    values = dict(zip((*FACTS, *PRIORS), (*facts.T, *table.priors[rows].T), strict=True))
    values |= _cosines(passage, table.vectors(rows), owner)
    classes = np.array([question.classes for question in questions])
    classes[:, NOUN] += classes[:, NAME]  # a name that takes a sense takes a noun's
    classes[:, NAME] *= [question.may_be_name for question in questions]
    synonyms = vocabulary.synonyms[rows]
    values |= {
        "part of speech": np.log(classes[owner, table.classes(rows)] + 0.01),
        "proper name": values["proper"] * classes[owner, NAME],
        "multiword": np.repeat([not q.is_single for q in questions], sizes).astype("f"),
        "together": np.repeat(np.log([q.together or 1 for q in questions], dtype="f"), sizes),
        "listed, synonyms": values["listed"] * synonyms,
        # A wordnet that lacks a synset altogether says nothing against it, so the silence of a
        # small one counts for little.
        "only other words": (1 - values["listed"]) * synonyms,
        "word is listed": np.maximum.reduceat(values["listed"], starts)[owner],
        # The better the corpus knows a word, the less the English frequency has to say.
        "familiar frequency": values["familiar"] * values["english frequency"],
    }
    return SenseEvidence(values, rows, starts, sizes)


def _cosines(passage: Passage, vectors: Matrix, owner: Rows) -> dict[str, Matrix]:
    """Compare the candidates' vectors with each of `COSINES`. `owner` gives their questions."""
    questions = passage.questions
    words = np.array([question.query for question in questions])
    own = (
        words,
        _same_word_means(words, [question.choices for question in questions]),
        passage.topics[[question.sentence for question in questions]],
    )
    shared = (passage.topics.mean(axis=0), unit(words.sum(axis=0)))
    cosines = [np.vecdot(vectors, each[owner]) for each in own] + [vectors @ s for s in shared]
    return {name: _COSINE_SCALE * each for name, each in zip(COSINES, cosines, strict=True)}


def _same_word_means(words: Matrix, choices: Sequence[Choices]) -> Matrix:
    """Average each word with its other occurrences, weighted by how similar they are.

    A word tends to keep one sense in a passage, but two unlike uses must be free to differ.
    """
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(each.lemma, len(numbers)) for each in choices])
    weights = np.exp(_SHARPNESS * (words @ words.T - 1)) * (groups[:, None] == groups)
    return unit(weights @ words)
