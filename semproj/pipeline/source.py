"""Read a corpus into shards, and start a run from them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semproj.formats import corpus as corpora
from semproj.records import Sentence
from semproj.store import run as store
from semproj.store.manifest import FORMAT, Counts, Manifest
from semproj.store.run import Run
from semproj.text.languages import Language


@dataclass
class Spool:
    """The corpus in shards, read and checked in full before any run is touched."""

    files: list[Path]
    sizes: list[int]
    counts: list[Counts]

    def sentences(self) -> Iterator[Sentence]:
        return (
            sentence for file in self.files for sentence in store.decode_shard(file.read_bytes())
        )


@contextmanager
def spooled(corpus: corpora.Corpus, limit: int | None) -> Iterator[Spool]:
    with tempfile.TemporaryDirectory(prefix="semproj-") as scratch:
        spool = Spool([], [], [])
        last = None
        for index, shard in enumerate(store.cut_into_shards(corpus.sentences(limit))):
            spool.files.append(Path(scratch, str(index)))
            spool.files[-1].write_bytes(store.encode_shard(shard))
            spool.sizes.append(len(shard))
            documents = {sentence.document.name for sentence in shard} - {last}
            last = shard[-1].document.name
            tags = sum(token.tagged for sentence in shard for token in sentence.tokens)
            spool.counts.append(
                {"documents": len(documents), "sentences": len(shard), "tags": tags}
            )
        yield spool


def fresh_run(path: Path, language: Language, edition: str, spool: Spool) -> Run:
    run = Run(path, Manifest(FORMAT, language.tag, edition, spool.sizes, {}))
    run.clear()
    return run


def fill_source(run: Run, settings: dict[str, Any], spool: Spool) -> None:
    for shard in run.begin("source", settings):
        run.write("source", shard, spool.files[shard].read_bytes(), spool.counts[shard])
    run.finish("source")
