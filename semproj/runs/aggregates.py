"""What a run holds beside its shards: aggregates over the whole run, and checkpoints.

An aggregate, such as the run's wordnet or its corpus evidence, is named after its own hash, and a
stage's settings refer to it by that name. A checkpoint is a costly partial result, which can be
made again if it is lost.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from semproj.errors import RunError
from semproj.runs.folder import AGGREGATES
from semproj.runs.run import Run
from semproj.system import files

T = TypeVar("T")
_HASH_LENGTH = 16
_CHECKPOINT_SUFFIX = ".counts"


def hash_of(value: object) -> str:
    """Return a short hash of any value that JSON can hold."""
    return files.digest(files.as_json(value))[:_HASH_LENGTH]


def put_aggregate(run: Run, kind: str, value: object) -> str:
    """Store an aggregate in the run, and return its name."""
    data = msgspec.json.encode(value, order="deterministic")
    name = f"{kind}-{files.digest(data)[:_HASH_LENGTH]}"
    if not has_aggregate(run, name):
        files.write_bytes(aggregate_file(run, name), data)
    return name


def aggregate_file(run: Run, name: str) -> Path:
    return run.path / AGGREGATES / f"{name}.json"


def has_aggregate(run: Run, name: str) -> bool:
    """Return whether the run has the aggregate, undamaged."""
    return _aggregate_bytes(aggregate_file(run, name)) is not None


def read_aggregate(file: Path, kind: type[T]) -> T:
    data = _aggregate_bytes(file)
    if data is None:
        raise RunError(
            f"{file}: it is damaged. Run the same `semproj project` and `correct` commands again."
        )
    return msgspec.json.decode(data, type=kind)


def _aggregate_bytes(file: Path) -> bytes | None:
    data = file.read_bytes() if file.exists() else b""
    return data if file.stem.endswith(files.digest(data)[:_HASH_LENGTH]) else None


@dataclass(frozen=True)
class Checkpoint(Generic[T]):
    """One kind of partial result, with a file for each shard. A damaged file counts as missing."""

    folder: Path
    name: str
    basis: str
    """A hash of everything that the results depend on."""
    kind: type[T]

    @classmethod
    def of_run(cls, run: Run, name: str, basis: str, kind: type[T]) -> "Checkpoint[T]":
        """Return a checkpoint that outlasts its stage, until `drop_checkpoints` deletes it."""
        return cls(run.path / AGGREGATES, name, basis, kind)

    @classmethod
    def of_stage(cls, run: Run, stage: str, kind: type[T]) -> "Checkpoint[T]":
        """Return a checkpoint that is deleted with the stage's shards."""
        return cls(run.path / stage, "", run.manifest.stages[stage].inputs[:_HASH_LENGTH], kind)

    def has(self, shard: int) -> bool:
        return files.read_compressed(self._file(shard)) is not None

    def get(self, shard: int) -> T | None:
        return files.read_value(self._file(shard), self.kind)

    def put(self, shard: int, value: T) -> None:
        files.write_value(self._file(shard), value)

    def get_or_make(self, shard: int, make: Callable[[], T]) -> T:
        return files.made_once(self._file(shard), self.kind, make)

    def require(self, shard: int) -> T:
        """Return a result that an earlier pass of this command has stored."""
        if (value := self.get(shard)) is None:
            self._file(shard).unlink(missing_ok=True)
            raise RunError(f"{self._file(shard)}: it is damaged. Run the same command again.")
        return value

    def drop(self) -> None:
        for file in self.folder.glob(f"{self.name}*{_CHECKPOINT_SUFFIX}"):
            file.unlink()

    def _file(self, shard: int) -> Path:
        return self.folder / f"{self.name}{shard}-{self.basis}{_CHECKPOINT_SUFFIX}"


def drop_checkpoints(run: Run, keep: Collection[str]) -> None:
    """Delete the run's checkpoints, except those whose basis is in `keep`."""
    pattern = f"*-{'[0-9a-f]' * _HASH_LENGTH}{_CHECKPOINT_SUFFIX}"
    for file in (run.path / AGGREGATES).glob(pattern):
        if file.stem.rpartition("-")[2] not in keep:
            file.unlink()
