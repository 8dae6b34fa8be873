"""The evidence for each candidate sense of each word in a passage, and how it is weighed."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.inference.encoder import Matrix, unit
from semproj.inference.weights import load_weights, logistic
from semproj.tagging.candidates import FACTS, Choices
from semproj.tagging.corpus import CorpusSenses
from semproj.tagging.english import CENTROID, GLOSS, GLOSS_TOPIC, TOPIC, EnglishSenses
from semproj.tagging.space import NAME
from semproj.tagging.vectors import Span

Weights = Mapping[str, float]
_COSINE_SCALE = 10  # brings cosines to the size of the other evidence
_SHARPNESS = 4.0  # how strongly a word is averaged with only its most similar occurrences
_WORD, _SAME_WORD, _SENTENCE, _PASSAGE, _PASSAGE_WORDS, _ANY_GLOSS = range(6)
COSINES = {
    "centroid": (CENTROID, _WORD),
    "gloss": (GLOSS, _WORD),
    "same word": (CENTROID, _SAME_WORD),
    "same word, gloss": (GLOSS, _SAME_WORD),
    "sentence": (TOPIC, _SENTENCE),
    "passage": (TOPIC, _PASSAGE),
    "passage, gloss": (GLOSS_TOPIC, _PASSAGE),
    "passage words": (CENTROID, _PASSAGE_WORDS),
    "like a gloss": (CENTROID, _ANY_GLOSS),  # it marks a centroid with no examples
}
"""Each compares one of a synset's vectors with one of the text's."""
CORPUS_COSINES = ("corpus centroid", "word centroid")


class Question(NamedTuple):
    """A word or multiword that is to be given a sense."""

    sentence: int
    span: Span
    choices: Choices
    vector: Matrix
    """The mean of its subwords' vectors, before the map into the tagger's space."""
    may_be_name: bool = False


class Passage(NamedTuple):
    """Neighbouring sentences, which are each other's context."""

    sentences: Matrix
    """Each sentence's mean vector, before the map into the tagger's space."""
    questions: list[Question]


class SenseEvidence(NamedTuple):
    """Each kind of evidence as one array, with the candidates of all questions end to end."""

    values: dict[str, Matrix]
    starts: NDArray[np.intp]
    """Where each question's candidates begin."""
    sizes: NDArray[np.intp]

    def total(self, weights: Weights) -> Matrix:
        return np.sum([weight * self.values[name] for name, weight in weights.items()], axis=0)

    def probabilities(self, weights: Weights) -> Matrix:
        """Return each candidate's probability among its word's candidates."""
        scores = self.total(weights)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        return odds / np.repeat(np.add.reduceat(odds, self.starts), self.sizes)

    def best(self, probabilities: Matrix) -> NDArray[np.intp]:
        """Return the place of each word's likeliest candidate. Ties go to the earlier one."""
        highest = np.repeat(np.maximum.reduceat(probabilities, self.starts), self.sizes)
        places = np.where(probabilities == highest, np.arange(len(highest)), len(highest))
        return np.minimum.reduceat(places, self.starts)

    def of_answers(self, probabilities: Matrix, best: NDArray[np.intp]) -> dict[str, Matrix]:
        """Return what the confidence of each word's answer is estimated from."""
        sure = np.clip(probabilities[best], 0.02, 0.98)
        return {name: values[best] for name, values in self.values.items()} | {
            "bias": np.ones_like(sure),
            "odds": np.log(sure / (1 - sure)),
            "probability": sure,
            "candidates": np.log(self.sizes).astype(np.float32),
        }


class Answer(NamedTuple):
    candidate: int
    confidence: float


class Fusion(NamedTuple):
    """The weights that choose a sense, and those that estimate the confidence in it."""

    senses: Weights
    confidence: Weights

    def plus(self, other: "Fusion") -> "Fusion":
        return Fusion({**self.senses, **other.senses}, {**self.confidence, **other.confidence})

    def answers(self, evidence: SenseEvidence) -> list[Answer]:
        probabilities = evidence.probabilities(self.senses)
        best = evidence.best(probabilities)
        values = evidence.of_answers(probabilities, best)
        odds = np.sum([weight * values[name] for name, weight in self.confidence.items()], axis=0)
        confidences = logistic(odds)
        return list(map(Answer, (best - evidence.starts).tolist(), confidences.tolist()))


def embedding_weights(has_corpus: bool) -> Fusion:
    """Return the weights that choose the nearest centroid, and say nothing of confidence."""
    return Fusion({"same word": 1} | ({"corpus centroid": 1} if has_corpus else {}), {"bias": 0})


@cache
def fusion_weights() -> dict[str, Fusion]:
    """Return the weights for English, for other languages, and for what a corpus adds to either.

    They are fitted by `training/fit_fusion.py`.
    """
    return {name: Fusion(**table) for name, table in load_weights("fusion").items()}


def gather_evidence(
    passage: Passage, english: EnglishSenses, corpus: CorpusSenses
) -> SenseEvidence:
    """Return the evidence on every candidate in a passage, which must have a question."""
    questions, space = passage.questions, english.space
    choices = [question.choices for question in questions]
    sizes = np.array([len(each.candidates) for each in choices], np.intp)
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    synsets = [synset for each in choices for synset in each.synsets]
    raw = np.array([question.vector for question in questions])
    words, sentences = space.project(raw), unit(space.topics(passage.sentences))
    same_word = _same_word_means(words, choices)
    own_sentence = sentences[[question.sentence for question in questions]]
    shared = unit(np.stack([sentences.sum(0), words.sum(0), space.shifted(space.gloss_centre)]))
    queries = np.concatenate(
        [np.stack([words, same_word, own_sentence], 1), np.tile(shared, (len(words), 1, 1))], 1
    )
    rows = english.rows(synsets)
    cosines = _COSINE_SCALE * np.concatenate(
        [
            english.vectors[rows[start : start + size]].reshape(-1, space.width) @ query.T
            for start, size, query in zip(starts, sizes, queries, strict=True)
        ]
    ).reshape(len(rows), -1, queries.shape[1])
    classes = space.classes(raw)
    classes[:, 0] += classes[:, NAME]  # a name that takes a sense takes a noun's
    classes[:, NAME] *= [question.may_be_name for question in questions]
    facts = np.concatenate([each.facts for each in choices])
    values = dict(zip(FACTS, facts.T, strict=True))
    values |= {
        **{name: cosines[:, part, query] for name, (part, query) in COSINES.items()},
        "part of speech": np.log(
            classes[owner, np.concatenate([each.classes for each in choices])] + 0.01
        ),
        "proper": values["proper"] * classes[owner, NAME],
        "multiword": np.repeat([q.span[1] - q.span[0] > 1 for q in questions], sizes).astype("f"),
    }
    if corpus:
        corpus.prepare(synsets)
        sums = english.vectors[rows, CENTROID] * english.weights[rows, None]
        both = unit(sums + corpus.synset_sums[corpus.synset_rows(synsets)])
        of_word = corpus.word_vectors[np.concatenate([each.word_rows for each in choices])]
        query = _COSINE_SCALE * same_word[owner]
        # Each is a difference from English evidence, and so zero for a sense the corpus lacks.
        values["corpus centroid"] = np.vecdot(both, query) - values["same word"]
        values["word centroid"] = (np.vecdot(of_word, query) - values["same word"]) * values[
            "in corpus"
        ]
        # The better the corpus knows a word, the less the English frequency has to say.
        values["familiar frequency"] = values["familiar"] * values["english frequency"]
    return SenseEvidence(values, starts, sizes)


def _same_word_means(words: Matrix, choices: Sequence[Choices]) -> Matrix:
    """Average each word with its other occurrences, weighted by how similar they are.

    A word tends to keep one sense in a passage, but two unlike uses must be free to differ.
    """
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(each.lemma, len(numbers)) for each in choices])
    weights = np.exp(_SHARPNESS * (words @ words.T - 1)) * (groups[:, None] == groups)
    return unit(weights @ words)
