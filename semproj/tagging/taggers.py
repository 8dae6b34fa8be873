"""Every tagger's answers to one set of problems."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from semproj.inference.encoder import Matrix, unit
from semproj.records import Sentence
from semproj.tagging.bayes import NaiveBayes
from semproj.tagging.embeddings import Embedder, synset_vector
from semproj.tagging.problems import Problem
from semproj.wordnets.princeton import WordNet

TAGGERS = ("mfs", "nb", "embedding", "fusion")
ENGLISH_FREQUENCY, ENGLISH_EMBEDDING = "English-only mfs", "English-only embedding"
_COSINE_SCALE = 10.0

Scores = NDArray[np.float64]


@cache
def fusion_weights() -> dict[str, float]:
    """Fitted by `benchmarks/fit_fusion.py`."""
    return json.loads(files("semproj.models").joinpath("fusion.json").read_bytes())


class Taggers:
    """Each part is trained when first needed, so `mfs` and `nb` load no model."""

    def __init__(
        self,
        problems: Sequence[Problem],
        bayes: NaiveBayes,
        corpus: Sequence[Sentence],
        english_corpus: Sequence[Sentence],
        embedder: Embedder,
        wordnet: WordNet,
    ) -> None:
        self.problems = problems
        self._bayes = bayes
        self._corpus, self._english_corpus = corpus, english_corpus
        self._embedder, self._wordnet = embedder, wordnet
        self._ambiguous = [problem for problem in problems if len(problem.candidates) > 1]
        self._synsets = {synset for problem in self._ambiguous for synset in problem.candidates}

    def answers(self, tagger: str) -> dict[str, list[str]]:
        """A word with one candidate takes it outright. Ties go to the earlier candidate."""
        scorers: dict[str, Callable[[Problem], Scores]] = {
            "mfs": self._counts,
            "nb": self._bayes.posterior,
            "embedding": lambda problem: self._nearness(problem, self._examples),
            "fusion": self._fused,
            ENGLISH_FREQUENCY: lambda problem: np.zeros(len(problem.candidates)),
            ENGLISH_EMBEDDING: lambda problem: self._nearness(problem, self._english_examples),
        }
        best = {problem.id: int(scorers[tagger](problem).argmax()) for problem in self._ambiguous}
        return {p.id: [p.candidates[best.get(p.id, 0)]] for p in self.problems if p.candidates}

    def evidence(self, problem: Problem) -> dict[str, Scores]:
        """What the fusion weighs, for each candidate."""
        topic = self._topics[problem.sentence.document.name]
        return {
            "naive bayes": self._bayes.posterior(problem),
            "embedding": self._nearness(problem, self._examples),
            "english embedding": self._nearness(problem, self._english_examples),
            "document topic": self._nearness(problem, self._examples, topic),
            "english frequency": np.log1p([self._wordnet.frequency(s) for s in problem.candidates]),
            "has examples": np.array([s in self._examples for s in problem.candidates], float),
        }

    def _fused(self, problem: Problem) -> Scores:
        weights = fusion_weights()
        return np.sum(
            [weights[name] * values for name, values in self.evidence(problem).items()], 0
        )

    def _counts(self, problem: Problem) -> Scores:
        counts = self._bayes.counts(problem.word)
        return np.array([counts[synset] for synset in problem.candidates], float)

    def _nearness(
        self, problem: Problem, examples: Mapping[str, Matrix], vector: Matrix | None = None
    ) -> Scores:
        vector = self._words[problem.id] if vector is None else vector
        synsets = [synset_vector(self._glosses[s], examples.get(s)) for s in problem.candidates]
        return _COSINE_SCALE * np.array(synsets, float) @ vector

    @cached_property
    def _words(self) -> dict[str, Matrix]:
        vectors = self._embedder.word_vectors(self.problems)
        return {problem.id: vector for problem, vector in zip(self.problems, vectors, strict=True)}

    @cached_property
    def _topics(self) -> dict[str, Matrix]:
        sums: dict[str, Matrix] = {}
        for problem in self.problems:
            name = problem.sentence.document.name
            sums[name] = sums.get(name, np.float32(0)) + self._words[problem.id]
        return {name: unit(total) for name, total in sums.items()}

    @cached_property
    def _glosses(self) -> Mapping[str, Matrix]:
        return self._embedder.gloss_vectors(self._synsets)

    @cached_property
    def _examples(self) -> dict[str, Matrix]:
        return self._embedder.example_sums(self._corpus, self._synsets, "Encoding the corpus")

    @cached_property
    def _english_examples(self) -> dict[str, Matrix]:
        return self._embedder.example_sums(
            self._english_corpus, self._synsets, "Encoding the English"
        )
