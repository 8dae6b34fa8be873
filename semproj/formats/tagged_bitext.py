"""A bitext with senses on both sides, as two Raganato files. Read as a stream, in bounded memory."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from semproj import files, limits
from semproj.errors import InputError
from semproj.formats import raganato


@dataclass(slots=True)
class Mention:
    """A word with sense labels, spelt as in its file."""

    id: str
    lemma: str
    labels: list[str]
    pos: str = ""


class Side(NamedTuple):
    words: list[str]
    mentions: dict[int, Mention]
    """By the position of each of their words."""


class SentencePair(NamedTuple):
    id: str
    source: Side
    target: Side


class RaganatoBitext:
    """Key files come in any order, so they are indexed on disk."""

    def __init__(self, source: Path, target: Path, scratch: Path) -> None:
        self.paths = (source, target)
        self._keys = [
            _KeyIndex(raganato.key_file(path), scratch / f"{i}.db")
            for i, path in enumerate(self.paths)
        ]

    def pairs(self) -> Iterator[SentencePair]:
        sides = (_sides(path, keys) for path, keys in zip(self.paths, self._keys, strict=True))
        for number, (source, target) in enumerate(zip_longest(*sides), 1):
            if source is None or target is None or source[0] != target[0]:
                names = [side[0] if side else "the end" for side in (source, target)]
                raise InputError(
                    f"{self.paths[1]}, sentence {number}: it has {names[1]} where {self.paths[0]} "
                    f"has {names[0]}. Both need the same sentence ids in the same order."
                )
            yield SentencePair(source[0], source[1], target[1])

    def rewrite(self, folder: Path) -> Iterator[SentencePair]:
        """Yield each pair, and write it with whatever changes the caller made."""
        with ExitStack() as stack:
            outputs = []
            for name, path in zip(("source", "target"), self.paths, strict=True):
                shutil.copyfile(path, folder / f"{name}.data.xml")
                outputs.append(stack.enter_context(files.writing(folder / f"{name}.gold.key.txt")))
            for pair in self.pairs():
                yield pair
                for output, side in zip(outputs, pair[1:], strict=True):
                    output.writelines(
                        f"{m.id} {' '.join(m.labels)}\n" for m in side.mentions.values()
                    )

    def close(self) -> None:
        for keys in self._keys:
            keys.database.close()


class _KeyIndex:
    def __init__(self, path: Path, database: Path) -> None:
        self.path = path
        self.database = sqlite3.connect(database)
        self.database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-100000;"
            "CREATE TABLE keys (id TEXT PRIMARY KEY, labels TEXT) WITHOUT ROWID"
        )
        self.database.executemany(
            "INSERT INTO keys VALUES (?, ?) ON CONFLICT DO UPDATE SET labels = labels || ' ' || excluded.labels",
            ((instance, " ".join(labels)) for _, instance, labels in raganato.key_lines(path)),
        )
        self.database.commit()
        self.size = self.database.execute("SELECT count(*) FROM keys").fetchone()[0]

    def labels(self, ids: list[str]) -> dict[str, str]:
        marks = ",".join("?" * len(ids))
        return dict(
            self.database.execute(f"SELECT id, labels FROM keys WHERE id IN ({marks})", ids)
        )


def _sides(path: Path, keys: _KeyIndex) -> Iterator[tuple[str, Side]]:
    used = 0
    for element in files.xml_elements(path, "sentence"):
        words, instances = [], []
        for position, word in enumerate(element.iter("wf", "instance")):
            words.append(word.text or "")
            if word.tag == "instance":
                instances.append(
                    (
                        position,
                        word.get("id", ""),
                        word.get("lemma") or words[-1],
                        word.get("pos", ""),
                    )
                )
        limits.check_sentence(" ".join(words), f"{path}, line {element.sourceline}")
        labels = keys.labels([instance for _, instance, _, _ in instances])
        mentions = {
            position: Mention(instance, lemma, labels[instance].split(), pos)
            for position, instance, lemma, pos in instances
            if instance in labels
        }
        used += len(mentions)
        yield element.get("id", ""), Side(words, mentions)
    if used != keys.size:
        raise InputError(
            f"{keys.path}: it has {keys.size:,} ids, but {used:,} instances of {path} have one. "
            "Check that the two files belong together, and that no id is used twice."
        )
