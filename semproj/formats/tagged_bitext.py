"""A bitext with senses on both sides, as two Raganato files, read in bounded memory."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from semproj.errors import InputError, ResourceError
from semproj.formats import raganato
from semproj.formats.bitext import parse_links
from semproj.system import files
from semproj.system.progress import progress_bar
from semproj.system.reading import open_bytes, read_lines, require_file

_PARALLEL_FROM_BYTES = 20 * 2**20
_SENTENCES_AT_ONCE = 200


class Mention(Struct, array_like=True, gc=False):
    """A word with sense labels, spelt as in its file."""

    id: str
    lemma: str
    labels: list[str]
    pos: str = ""


class Side(Struct, array_like=True, gc=False):
    """One language's sentence in a pair."""

    id: str
    words: list[str]
    mentions: dict[int, Mention]
    """The mention that covers each word position."""


class SentencePair(NamedTuple):
    source: Side
    target: Side


class RaganatoBitext:
    """Two Raganato files. Each is joined with its keys once, into a quickly read scratch file."""

    def __init__(self, source: Path, target: Path, scratch: Path, cores: int) -> None:
        from joblib import Parallel, delayed

        self.paths = (require_file(source), require_file(target))
        self._joined = (scratch / "source", scratch / "target")
        is_large = source.stat().st_size > _PARALLEL_FROM_BYTES
        with progress_bar("Reading", None):
            jobs = map(delayed(_join), self.paths, self._joined)
            Parallel(min(cores, 2) if is_large else 1)(jobs)

    def pairs(self) -> Iterator[SentencePair]:
        for number, (source, target) in enumerate(zip_longest(*map(_sides, self._joined)), 1):
            if source is None or target is None or source.id != target.id:
                names = [side.id if side else "the end" for side in (source, target)]
                raise InputError(
                    f"{self.paths[1]}, sentence {number}: it has {names[1]} where {self.paths[0]} "
                    f"has {names[0]}. Both need the same sentence ids in the same order."
                )
            yield SentencePair(source, target)

    def rewrite(self, folder: Path) -> Iterator[SentencePair]:
        """Yield each pair, and write it with whatever changes the caller made."""
        for name, path in zip(SentencePair._fields, self.paths, strict=True):
            with open_bytes(path) as data, (folder / f"{name}.data.xml").open("wb") as copy:
                shutil.copyfileobj(data, copy)
        keys = [folder / f"{name}.gold.key.txt" for name in SentencePair._fields]
        with files.open_text(keys[0]) as source, files.open_text(keys[1]) as target:
            for pair in self.pairs():
                yield pair
                for output, side in zip((source, target), pair, strict=True):
                    lines = [f"{m.id} {' '.join(m.labels)}\n" for m in side.mentions.values()]
                    output.write("".join(lines))


def with_links(
    pairs: Iterator[SentencePair], path: Path
) -> Iterator[tuple[SentencePair, list[tuple[int, int]]]]:
    """Yield each sentence pair with the links on its line of the file."""
    lines = read_lines(path)
    for pair in pairs:
        number, line = next(lines, (0, ""))
        if not number:
            raise InputError(
                f"{path}: it ends before sentence {pair.source.id}. "
                "Give one line for each sentence."
            )
        links = sorted(parse_links(line, path, number).possible)
        sources, targets = len(pair.source.words), len(pair.target.words)
        if links and (links[-1][0] >= sources or max(map(itemgetter(1), links)) >= targets):
            raise InputError(
                f"{path}, line {number}: a link points past the end of sentence {pair.source.id}. "
                "Links count every word from 0, the source's first."
            )
        yield pair, links
    for number, line in lines:
        if line.strip():
            raise InputError(
                f"{path}, line {number}: there are more lines than sentences. Give one for each."
            )


def _sides(joined: Path) -> Iterator[Side]:
    with joined.open("rb") as file:
        yield from map(msgspec.json.Decoder(Side).decode, file)


def _join(path: Path, joined: Path) -> None:
    """Write a file's sentences with their labels. Keys may be in any order, so SQLite is used."""
    keys, used = raganato.key_file(path), 0
    with closing(sqlite3.connect(joined.with_suffix(".db"))) as index, joined.open("wb") as file:
        size = _index_keys(keys, index)
        sentences = _unlabelled(path)
        while sides := list(islice(sentences, _SENTENCES_AT_ONCE)):
            ids = msgspec.json.encode([m.id for side in sides for m in side.mentions.values()])
            query = "SELECT name, labels FROM json_each(?) JOIN keys ON name = value"
            labels = dict(index.execute(query, [ids.decode()]))
            for side in sides:
                side.mentions = {at: m for at, m in side.mentions.items() if m.id in labels}
                for mention in side.mentions.values():
                    mention.labels = labels[mention.id].split()
                used += len(side.mentions)
            file.write(msgspec.json.Encoder().encode_lines(sides))
    if used != size:
        raise InputError(
            f"{keys}: it has {size:,} ids, but {used:,} instances of {path} have one. "
            "Check that the two files belong together, and that no id is used twice."
        )


def _index_keys(path: Path, index: sqlite3.Connection) -> int:
    try:
        index.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-100000;"
            "CREATE TABLE keys (name TEXT PRIMARY KEY, labels TEXT) WITHOUT ROWID"
        )
        index.executemany(
            "INSERT INTO keys VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET labels = labels || ' ' || excluded.labels",
            ((instance, " ".join(labels)) for _, instance, labels in raganato.key_lines(path)),
        )
        index.commit()
    except sqlite3.OperationalError as error:
        raise ResourceError(
            f"{path}: cannot index it ({error}). Free some space beside --out."
        ) from None
    return index.execute("SELECT count(*) FROM keys").fetchone()[0]


def _unlabelled(path: Path) -> Iterator[Side]:
    for _, sentence_id, words, elements in raganato.parse(path):
        mentions = {
            at: Mention(name, element.get("lemma") or words[at], [], element.get("pos", ""))
            for at, element in enumerate(elements)
            if (name := element.get("id")) and element.tag == "instance"
        }
        yield Side(sentence_id, words, mentions)
