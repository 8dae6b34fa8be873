"""What a run holds that is not cut into shards, and the counts that go into it."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import msgspec

from semproj import files
from semproj.errors import RunError
from semproj.store.folder import TABLES
from semproj.store.run import Run

T = TypeVar("T")
_HASH_LENGTH = 16
_COUNTS = ".counts"


def put_aggregate(run: Run, kind: str, table: object) -> str:
    """Return its name, which holds its hash."""
    data = msgspec.json.encode(table, order="deterministic")
    name = f"{kind}-{files.digest(data)[:_HASH_LENGTH]}"
    if not has_aggregate(run, name):
        files.write_bytes(aggregate_file(run, name), data)
    return name


def aggregate_file(run: Run, name: str) -> Path:
    return run.path / TABLES / f"{name}.json"


def has_aggregate(run: Run, name: str) -> bool:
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


def counted_once(run: Run, stage: str, name: str, kind: type[T], count: Callable[[], T]) -> T:
    """One shard's counts, kept until their table is stored, so that a stop loses none."""
    inputs = run.manifest.stages[stage].inputs[:_HASH_LENGTH]
    return files.made_once(run.path / stage / f"{name}-{inputs}{_COUNTS}", kind, count)


def drop_counts(run: Run, stage: str) -> None:
    for file in (run.path / stage).glob(f"*{_COUNTS}"):
        file.unlink()


def hash_of(value: object) -> str:
    return files.digest(files.as_json(value))[:_HASH_LENGTH]


def kept_result(run: Run, name: str, basis: str, kind: type[T], make: Callable[[], T]) -> T:
    """Return a costly result, which the run keeps for as long as its `basis` is the same hash."""
    return files.made_once(run.path / TABLES / f"{name}-{basis}{_COUNTS}", kind, make)


def drop_results(run: Run, keep: Collection[str]) -> None:
    """Delete the kept results that have another basis than these."""
    for file in (run.path / TABLES).glob(f"*-{'[0-9a-f]' * _HASH_LENGTH}{_COUNTS}"):
        if file.stem.rpartition("-")[2] not in keep:
            file.unlink()
