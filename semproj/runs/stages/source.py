"""The `source` stage: read a corpus into shards, and start a run from them."""

import heapq
import os
import random
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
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

_TOKENS_FOR_A_SENTENCE = 8
"""What a sentence costs beside its tokens. Without it, headings and fragments would win."""
_REPEAT = 0.1
"""The factor by which a sense's value falls each time that a chosen sentence has it."""


@dataclass(frozen=True)
class CorpusPart:
    """Which of a corpus's sentences are taken: all, the first `limit`, or a `sample`."""

    limit: int | None = None
    sample: int | None = None
    seed: int = 0
    after: tuple[str, ...] = ()
    """The runs that a sample continues, the latest last."""

    @classmethod
    def given_in(cls, options: Any) -> "CorpusPart":
        """Return the part that a record's `limit`, `sample` and `seed` choose."""
        given = [Path(path) for path in options.after]
        # A round continues the rounds before the one that it names, which are mostly beside it.
        before = (
            str(name if Path(name).exists() else path.parent / Path(name).name)
            for path in given
            for name in Run.open(path).source.after
        )
        after = dict.fromkeys(os.path.abspath(name) for name in (*before, *map(str, given)))
        return cls(options.limit or None, options.sample or None, options.seed or 0, (*after,))

    def check(self) -> None:
        if self.limit and self.sample:
            raise InputError("--limit takes the first sentences and --sample chooses. Give one.")
        if self.after and not self.sample:
            raise InputError("--after needs the size of the next round. Add --sample N.")
        if min(self.limit or 1, self.sample or 1) < 1:
            raise InputError("--limit and --sample are 1 or more.")

    @property
    def name(self) -> str:
        """The ending that tells the run's folder from that of the whole corpus."""
        later = f"-round{len(self.after) + 1}" * bool(self.after)
        return f"{self.sample}-seed{self.seed}{later}" if self.sample else str(self.limit or "")

    @property
    def options(self) -> list[str]:
        """The command-line options that choose this part."""
        values = {"limit": self.limit, "sample": self.sample, "seed": self.sample and self.seed}
        given = [*values.items(), *(("after", os.path.relpath(name)) for name in self.after)]
        return [word for name, n in given if n for word in (f"--{name}", str(n))]

    def of(self, corpus: Corpus) -> Iterator[Sentence]:
        """Yield the part's sentences, in the order of the corpus."""
        if not self.sample:
            yield from corpus.sentences(self.limit)
            return
        with _spooled(corpus.shards()) as whole:
            runs = map(Run.open, self.after)
            earlier = (
                s for r in runs for n in r.shards for s in r.stream_translated("translated", n)
            )
            chosen = most_senses(_decoded(whole.shards()), self.sample, self.seed, earlier)
            if not chosen and self.after:
                raise InputError("The runs given to --after have every sentence of the corpus.")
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
        if old and (old.manifest.language, old.manifest.wordnet) == (language.tag, edition):
            run.manifest.withdrawn = {name: old.remembered(name, dict) or {} for name in STAGES}
            run.manifest.inputs, run.manifest.grammar = old.manifest.inputs, old.manifest.grammar
        run.clear()
        return run

    def fill(self, run: Run, read: Inputs, *, packed: bool) -> None:
        """Write the source shards that the run lacks. `read` describes the corpus's files."""
        if run.is_whole("source"):
            return
        for shard in run.begin("source", None if run.has_begun("source") else self.settings, read):
            data, counts = self._spool.shard(shard), self._spool.counts[shard]
            run.write("source", shard, data, counts, packed=packed)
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


def most_senses(
    sentences: Iterable[Sentence], size: int, seed: int, earlier: Iterable[Sentence] = ()
) -> set[int]:
    """Return the positions of `size` sentences, taken greedily by new senses for each token.

    The `earlier` sentences count as taken. The seed breaks ties.
    """
    taken = {(sentence.id, sentence.english): _synsets(sentence) for sentence in earlier}
    seen = Counter(chain.from_iterable(taken.values()))
    open_ = {
        index: (_synsets(sentence), len(sentence.tokens) + _TOKENS_FOR_A_SENTENCE)
        for index, sentence in enumerate(sentences)
        if (sentence.id, sentence.english) not in taken
    }

    def gain(index: int) -> float:
        synsets, cost = open_[index]
        return round(sum(_REPEAT ** seen[synset] for synset in synsets) / cost, 2)

    chance = random.Random(seed).random
    waiting = [(-gain(index), chance(), index) for index in open_]
    heapq.heapify(waiting)
    chosen: set[int] = set()
    while waiting and len(chosen) < size:
        known_gain, tie, index = heapq.heappop(waiting)
        if gain(index) < -known_gain:  # gains only fall, so the others need no new count yet
            heapq.heappush(waiting, (-gain(index), tie, index))
        else:
            chosen.add(index)
            seen.update(open_[index][0])
    return chosen


def _synsets(sentence: Sentence) -> list[str]:
    return sorted({sense.synset for token in sentence.tokens for sense in token.meanings})
