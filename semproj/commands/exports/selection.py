"""What an export is given: the options, and the sentences and tags that it takes from a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from semproj.commands.options.tools import Export
from semproj.correction.evidence import by_document
from semproj.errors import InputError
from semproj.formats.units import marks_of
from semproj.records import Document, Sentence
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
    verified_only: bool = False
    others: Sequence["Selection"] = ()
    """Further runs of the language, whose sentences join this one's in their documents."""
    counts: Counter[str] = field(default_factory=Counter, init=False)
    """The sentences and tags that have been read so far."""
    marks: Counter[str] = field(default_factory=Counter, init=False)
    """Of those tags, the ones that are hinted, automatic or of a guessed lemma."""

    @property
    def wordnet(self) -> WordNet:
        editions = {each.run.manifest.wordnet for each in (self, *self.others)}
        return load_wordnet(FULL if FULL in editions else editions.pop())

    def shards(self) -> Iterator[Iterator[Sentence]]:
        """Yield the selected sentences that have a translation, a shard or document at a time."""
        yield from map(self._selected, self._joined() if self.others else self._own_shards())

    def _own_shards(self) -> Iterator[Iterable[Sentence]]:
        for shard in track(self.run.shards, "Exporting", len(self.run.shards)):
            yield self.run.stream_translated(self.stage, shard)

    def _joined(self) -> Iterator[list[Sentence]]:
        """Of two translations of a sentence, a verified one counts, or else the later run's."""
        waiting: dict[str, list[Sentence]] = defaultdict(list)
        for other in self.others:
            for sentence in chain.from_iterable(other._own_shards()):
                if prefix := self._prefix(other):
                    _rename(sentence, prefix)
                waiting[sentence.document.name].append(sentence)
        for own in by_document(chain.from_iterable(self._own_shards())):
            yield _merged(own + waiting.pop(own[0].document.name, []))
        yield from map(_merged, waiting.values())

    def _prefix(self, other: "Selection") -> str:
        """Another corpus may use the same names for other documents."""
        corpora = list(dict.fromkeys(each.run.source.sha256 for each in (self, *self.others)))
        number = corpora.index(other.run.source.sha256)
        return f"c{number + 1}-" * bool(number)

    def document_names(self) -> set[str]:
        """Return the corpus's documents, or with `verified_only` those that have such sentences."""
        if self.verified_only:
            return {s.document.name for s in replace(self).sentences()}
        return {
            self._prefix(each) + sentence.document.name
            for each in (self, *self.others)
            for sentence in each.run.sentences("source")
        }

    def sentences(self) -> Iterator[Sentence]:
        return chain.from_iterable(self.shards())

    def split(self, dev: float) -> tuple["Selection", "Selection"]:
        """Return the training set and the development set, which has the share `dev`."""
        order = shuffled_documents([self])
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
            if sentence.is_translated and is_wanted and sentence.verified >= self.verified_only:
                tags = [
                    tag
                    for tag in sentence.word_tags()
                    if tag.current and tag.confidence >= self.min_confidence
                ]
                self.counts.update(sentences=1, tags=len(tags))
                self.marks.update(mark for tag in tags for mark in marks_of(sentence, tag))
                yield sentence


def _merged(sentences: list[Sentence]) -> list[Sentence]:
    best = sorted(sentences, key=lambda sentence: (sentence.verified, sentence.is_translated))
    by_id = {sentence.id: sentence for sentence in best}
    return [by_id[name] for name in sorted(by_id, key=lambda name: (len(name), name))]


def _rename(sentence: Sentence, prefix: str) -> None:
    document = sentence.document
    sentence.id = prefix + sentence.id
    sentence.document = Document(
        prefix + document.name, prefix + document.path, document.attrs, document.file_attrs
    )
    for tag in sentence.tags:
        tag.id = prefix + tag.id


def shuffled_documents(selections: Sequence[Selection]) -> list[str]:
    """Return the runs' documents ordered by a hash of their names, so alike in every language."""
    names = set().union(*(selection.document_names() for selection in selections))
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
    """One for each run, or in a corpus for each language. Empty when the English is exported."""
    english: Iterable[Sentence] = ()
    edition: str = FULL
    """The edition of English WordNet that the senses in `english` are from."""

    @property
    def output(self) -> Output:
        return self.outputs[0]

    @property
    def selection(self) -> Selection:
        return self.selections[0]
