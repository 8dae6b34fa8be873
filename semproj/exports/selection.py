"""The sentences and tags that an export takes from a run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from semproj.errors import InputError
from semproj.formats.units import marks_of
from semproj.records import Sentence
from semproj.runs.run import Run
from semproj.runs.workers import Workers
from semproj.system.files import digest
from semproj.system.progress import track
from semproj.wordnets.princeton import WordNet, load_wordnet

R = TypeVar("R")
_FEWEST_FOR_WORKERS = 15_000
"""Fewer sentences are exported in less time than a worker needs to start and load WordNet."""


@dataclass(frozen=True)
class Selection:
    run: Run
    stage: str
    min_confidence: float = 0.0
    documents: frozenset[str] | None = None
    """The names of the documents to take, or None for all."""
    marks: Counter[str] = field(default_factory=Counter)
    """For the data card: the tags read so far that are hinted, automatic or of a guessed lemma."""

    @property
    def wordnet(self) -> WordNet:
        return load_wordnet(self.run.manifest.wordnet)

    def sentences(self) -> Iterator[Sentence]:
        """Yield the selected sentences that have a translation."""
        total = sum(self.run.translated_sizes())
        sentences = track(self.run.translated_sentences(self.stage), "Exporting", total)
        return self._selected(sentences, self.marks)

    def map_shards(
        self, function: Callable[[Iterable[Sentence]], R], workers: Workers
    ) -> Iterator[R]:
        """Yield `function` of each shard's selected sentences, in order.

        `function` must be picklable, and must read all the sentences.
        """
        task = partial(replace(self, marks=Counter())._on_shard, function)
        sizes = self.run.translated_sizes()
        workers = workers if sum(sizes) >= _FEWEST_FOR_WORKERS else workers.in_one_process()
        with workers.stream(task, self.run.shards, sizes, "Exporting") as results:
            for result, marks in results:
                self.marks.update(marks)
                yield result

    def split(self, dev: float) -> tuple["Selection", "Selection"]:
        """Return the training set and the development set, which has the share `dev`."""
        order = shuffled_documents([self.run])
        if not 0 < dev < 1 or len(order) < 2:
            raise InputError(
                f"--dev needs a share between 0 and 1, and a run of two documents or more. "
                f"{self.run.name} has {len(order)}."
            )
        cut = held_out(dev, len(order))
        return self._only(order[cut:]), self._only(order[:cut])

    def _only(self, documents: list[str]) -> "Selection":
        return replace(self, documents=frozenset(documents), marks=Counter())

    def _on_shard(
        self, function: Callable[[Iterable[Sentence]], R], shard: int
    ) -> tuple[R, Counter[str]]:
        marks: Counter[str] = Counter()
        sentences = self._selected(self.run.stream_translated(self.stage, shard), marks)
        return function(sentences), marks

    def _selected(self, sentences: Iterable[Sentence], marks: Counter[str]) -> Iterator[Sentence]:
        for sentence in sentences:
            is_wanted = self.documents is None or sentence.document.name in self.documents
            if sentence.is_translated and is_wanted:
                for tag in sentence.word_tags():
                    names = marks_of(sentence, tag)
                    if names and tag.current and tag.confidence >= self.min_confidence:
                        marks.update(names)
                yield sentence


def shuffled_documents(runs: Sequence[Run]) -> list[str]:
    """Return the runs' documents ordered by a hash of their names, so alike in every language."""
    names = {sentence.document.name for run in runs for sentence in run.sentences("source")}
    return sorted(names, key=lambda name: digest(name.encode()))


def held_out(share: float, documents: int) -> int:
    """Return how many documents make up that share: at least one, and never all."""
    return min(max(round(share * documents), 1), documents - 1)
