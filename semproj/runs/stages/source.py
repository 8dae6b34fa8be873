"""The `source` stage: read a corpus into shards, and start a run from them."""

import heapq
import random
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from semproj.errors import InputError
from semproj.formats.corpus import Corpus, EncodedShard, encoded_shards
from semproj.formats.shards import SentenceText, decode_shard, decode_texts, stream_shard
from semproj.records import Sentence
from semproj.runs.folder import MANIFEST
from semproj.runs.inputs import Inputs
from semproj.runs.manifest import FORMAT, STAGES, Counts, Manifest
from semproj.runs.run import Run
from semproj.runs.settings import SourceSettings
from semproj.text.languages import Language

_REPEAT = 0.25
"""The factor by which a sense's value falls each time that a chosen sentence has it."""


@dataclass(frozen=True)
class CorpusPart:
    """Which of a corpus's sentences are taken: all, the first `limit`, or a `sample`."""

    limit: int | None = None
    sample: int | None = None
    seed: int = 0

    @classmethod
    def given_in(cls, options: Any) -> "CorpusPart":
        """Return the part that a record's `limit`, `sample` and `seed` choose."""
        return cls(options.limit or None, options.sample or None, options.seed or 0)

    def check(self) -> None:
        if self.limit and self.sample:
            raise InputError("--limit takes the first sentences and --sample chooses. Give one.")
        if min(self.limit or 1, self.sample or 1) < 1:
            raise InputError("--limit and --sample are 1 or more.")

    @property
    def name(self) -> str:
        """The ending that tells the run's folder from that of the whole corpus."""
        return f"{self.sample}-seed{self.seed}" if self.sample else str(self.limit or "")

    @property
    def options(self) -> list[str]:
        """The command-line options that choose this part."""
        values = {"limit": self.limit, "sample": self.sample, "seed": self.sample and self.seed}
        return [word for name, n in values.items() if n for word in (f"--{name}", str(n))]

    def of(self, corpus: Corpus) -> Iterator[Sentence]:
        """Yield the part's sentences, in the order of the corpus."""
        if not self.sample:
            yield from corpus.sentences(self.limit)
            return
        with _spooled(corpus.shards()) as whole:
            chosen = most_senses(_decoded(whole.shards()), self.sample, self.seed)
            yield from (s for index, s in enumerate(_decoded(whole.shards())) if index in chosen)


@dataclass
class _Spool:
    """Shards in a temporary file."""

    file: IO[bytes]
    offsets: list[int] = field(default_factory=lambda: [0])
    counts: list[Counts] = field(default_factory=list)

    def shard(self, number: int) -> bytes:
        self.file.seek(self.offsets[number])
        return self.file.read(self.offsets[number + 1] - self.offsets[number])

    def shards(self) -> Iterator[bytes]:
        return map(self.shard, range(len(self.counts)))


@contextmanager
def _spooled(shards: Iterable[EncodedShard]) -> Iterator[_Spool]:
    with tempfile.TemporaryFile() as file:  # nameless, so not even a kill leaves it behind
        spool = _Spool(file)
        for shard in shards:
            file.write(shard.data)
            spool.offsets.append(file.tell())
            spool.counts.append(shard.counts)
        yield spool


def _decoded(shards: Iterable[bytes]) -> Iterator[Sentence]:
    return (sentence for data in shards for sentence in stream_shard(data))


class EnglishSource:
    """The sentences to translate. The corpus is read at most once, and only if it is needed.

    `run` is a run of the same sentences, if there is one. They are taken from it if it has all.
    """

    def __init__(
        self,
        corpus: Corpus,
        part: CorpusPart,
        settings: SourceSettings,
        run: Run | None,
        stack: ExitStack,
    ) -> None:
        self.corpus, self.part, self.settings = corpus, part, settings
        self._run, self._stack = run, stack

    def read_in_full(self) -> None:
        """Read and check the whole corpus now, so that a fault in it leaves no run changed."""
        _ = self._spool

    def sentences(self) -> Iterator[Sentence]:
        return _decoded(self._shards())

    @cached_property
    def texts(self) -> list[list[SentenceText]]:
        """The id and the English of each shard's sentences."""
        return list(map(decode_texts, self._shards()))

    def with_ids(self, ids: Collection[str]) -> Iterator[Sentence]:
        """Yield the sentences that have these ids, without decoding the others."""
        for texts, data in zip(self.texts, self._shards(), strict=True):
            if rows := [row for row, text in enumerate(texts) if text.id in ids]:
                yield from decode_shard(data, rows)

    def new_run(self, path: Path, language: Language) -> Run:
        """Start an empty run at `path`. It remembers the options of one that it replaces."""
        sizes, edition = [counts["sentences"] for counts in self._spool.counts], self.corpus.edition
        run = Run(path, Manifest(FORMAT, language.tag, edition, sizes, {}))
        old = Run.open(path) if (path / MANIFEST).exists() else None
        if old and (old.language, old.manifest.wordnet) == (language, edition):
            run.manifest.withdrawn = {name: old.remembered(name, dict) or {} for name in STAGES}
            run.manifest.inputs = old.manifest.inputs
        run.clear()
        return run

    def fill(self, run: Run, read: Inputs) -> None:
        """Write the source shards that the run lacks. `read` describes the corpus's files."""
        if run.is_whole("source"):
            return
        for shard in run.begin("source", None if run.has_begun("source") else self.settings, read):
            run.write("source", shard, self._spool.shard(shard), self._spool.counts[shard])
        run.finish("source")

    def _shards(self) -> Iterator[bytes]:
        if (run := self._run) and run.is_whole("source"):
            return (run.read_bytes("source", shard) for shard in run.shards)
        return self._spool.shards()

    @cached_property
    def _spool(self) -> _Spool:
        is_whole = not (self.part.limit or self.part.sample)
        shards = self.corpus.shards() if is_whole else encoded_shards(self.part.of(self.corpus))
        return self._stack.enter_context(_spooled(shards))


def most_senses(sentences: Iterable[Sentence], size: int, seed: int) -> set[int]:
    """Return the positions of `size` sentences, taken greedily. The seed breaks ties."""
    synsets = [
        tuple(sorted({sense.synset for token in s.tokens for sense in token.meanings}))
        for s in sentences
    ]
    seen: Counter[str] = Counter()

    def gain(index: int) -> float:
        return round(sum(_REPEAT ** seen[synset] for synset in synsets[index]), 1)

    chance = random.Random(seed).random
    waiting = [(-gain(index), chance(), index) for index in range(len(synsets))]
    heapq.heapify(waiting)
    chosen: set[int] = set()
    while waiting and len(chosen) < size:
        known_gain, tie, index = heapq.heappop(waiting)
        if gain(index) < -known_gain:  # gains only fall, so the others need no new count yet
            heapq.heappush(waiting, (-gain(index), tie, index))
        else:
            chosen.add(index)
            seen.update(synsets[index])
    return chosen
