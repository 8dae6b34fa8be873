"""What an export is given: the options, and the sentences and tags that it takes from a run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from semproj.commands.options.tools import Export
from semproj.errors import InputError
from semproj.formats.units import marks_of
from semproj.records import Sentence
from semproj.runs.output import Output
from semproj.runs.run import Run
from semproj.system.files import digest
from semproj.system.progress import track
from semproj.wordnets.princeton import FULL, WordNet, load_wordnet


@dataclass(frozen=True)
class Selection:
    run: Run
    stage: str
    min_confidence: float = 0.0
    documents: frozenset[str] | None = None
    """The names of the documents to take, or None for all."""
    counts: Counter[str] = field(default_factory=Counter, init=False)
    """The sentences and tags that have been read so far."""
    marks: Counter[str] = field(default_factory=Counter, init=False)
    """Of those tags, the ones that are hinted, automatic or of a guessed lemma."""

    @property
    def wordnet(self) -> WordNet:
        return load_wordnet(self.run.manifest.wordnet)

    def shards(self) -> Iterator[Iterator[Sentence]]:
        """Yield each shard's selected sentences that have a translation."""
        for shard in track(self.run.shards, "Exporting", len(self.run.shards)):
            yield self._selected(self.run.stream_translated(self.stage, shard))

    def sentences(self) -> Iterator[Sentence]:
        return chain.from_iterable(self.shards())

    def split(self, dev: float) -> tuple["Selection", "Selection"]:
        """Return the training set and the development set, which has the share `dev`."""
        order = shuffled_documents([self.run])
        if not 0 < dev < 1 or len(order) < 2:
            raise InputError(
                f"--dev needs a share between 0 and 1, and a run of two documents or more. "
                f"{self.run.name} has {len(order)}."
            )
        cut = held_out(dev, len(order))
        train, held = frozenset(order[cut:]), frozenset(order[:cut])
        return replace(self, documents=train), replace(self, documents=held)

    def _selected(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            is_wanted = self.documents is None or sentence.document.name in self.documents
            if sentence.is_translated and is_wanted:
                tags = [
                    tag
                    for tag in sentence.word_tags()
                    if tag.current and tag.confidence >= self.min_confidence
                ]
                self.counts.update(sentences=1, tags=len(tags))
                self.marks.update(mark for tag in tags for mark in marks_of(sentence, tag))
                yield sentence


def shuffled_documents(runs: Sequence[Run]) -> list[str]:
    """Return the runs' documents ordered by a hash of their names, so alike in every language."""
    names = {sentence.document.name for run in runs for sentence in run.sentences("source")}
    return sorted(names, key=lambda name: digest(name.encode()))


def held_out(share: float, documents: int) -> int:
    """Return how many documents make up that share: at least one, and never all."""
    return min(max(round(share * documents), 1), documents - 1)


@dataclass(frozen=True)
class ExportRequest:
    options: Export
    outputs: Sequence[Output]
    """One for each of the format's `endings`."""
    selections: Sequence[Selection] = ()
    """One for each run. Empty when the English is exported."""
    english: Iterable[Sentence] = ()
    edition: str = FULL
    """The edition of English WordNet that the senses in `english` are from."""

    @property
    def output(self) -> Output:
        return self.outputs[0]

    @property
    def selection(self) -> Selection:
        return self.selections[0]
