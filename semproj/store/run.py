"""A run folder: a manifest, and JSON Lines shards for each stage."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from semproj import files
from semproj.errors import InputError, RunError
from semproj.records import Sentence
from semproj.store.manifest import (
    COMMAND_OF_STAGE,
    FORMAT,
    STAGES,
    Counts,
    Manifest,
    Receipt,
    Stage,
)
from semproj.text.languages import Language, find_language

RUNS = Path("runs")
MANIFEST, OVERRIDES = "manifest.json", "overrides.json"
SEMCOR, CORRECTIONS, REPORT, SCORES = "semcor", "corrections.tsv", "report.html", "scores"
_LOCK, _LAST_TRANSLATED = ".lock", ".translated"
_DERIVED = (SEMCOR, CORRECTIONS, REPORT, SCORES)
_SENTENCE = msgspec.json.Decoder(Sentence)
SHARD_SENTENCES = 1000
_TABLES, _HASH_LENGTH = "tables", 16
T = TypeVar("T")


def encode_shard(sentences: Iterable[Sentence]) -> bytes:
    return msgspec.json.Encoder().encode_lines(sentences)


def decode_shard(data: bytes) -> list[Sentence]:
    return _SENTENCE.decode_lines(data)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic")) + b"\n"


def read_table(file: Path, kind: type[T]) -> T:
    data = _table_bytes(file)
    if data is None:
        raise RunError(f"{file}: it is damaged. Run `semproj project`, then `semproj correct`.")
    return msgspec.json.decode(data, type=kind)


def _table_bytes(file: Path) -> bytes | None:
    data = file.read_bytes() if file.exists() else b""
    return data if file.stem.endswith(files.digest(data)[:_HASH_LENGTH]) else None


def cut_into_shards(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """By the corpus alone, and between documents unless one is very long."""
    shard: list[Sentence] = []
    for sentence in sentences:
        full = len(shard) >= SHARD_SENTENCES and sentence.document != shard[-1].document
        if full or len(shard) >= 1.5 * SHARD_SENTENCES:
            yield shard
            shard = []
        shard.append(sentence)
    if shard:
        yield shard


def last_translated() -> Path:
    marks = list(RUNS.glob(f"*/{_LAST_TRANSLATED}"))
    if not marks:
        raise RunError(
            f"There is no run under {RUNS}/. Give a run's folder, or make one with "
            "`semproj translate --lang fr`."
        )
    return max(marks, key=lambda mark: mark.stat().st_mtime_ns).parent


def check_usable(path: Path) -> None:
    """A run is made only where it cannot take the place of someone's files."""
    if path.is_file() or (
        path.is_dir()
        and not (path / MANIFEST).exists()
        and any(not entry.name.startswith(".") for entry in path.iterdir())
    ):
        raise RunError(f"{path}: it holds other files and is no run. Choose another --out.")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise RunError(f"{path}: another process is working on this run. Wait for it.") from None
    try:
        for leftover in [*path.glob(f".*{files.PARTIAL}"), *path.glob(f"*/.*{files.PARTIAL}")]:
            files.remove(leftover)
        yield
    finally:
        lock.release()


class Run:
    """Readers need no lock: every shard read is checked against the manifest as it was opened."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.name = str(path)
        self.path = path.absolute()
        self.manifest = manifest

    @classmethod
    def open(cls, path: Path | str) -> "Run":
        file = Path(path, MANIFEST)
        if not file.is_file():
            raise RunError(f"{path}: this is no run folder. `semproj translate` makes one.")
        try:
            version = msgspec.json.decode(file.read_bytes(), type=dict).get("format")
            if version != FORMAT:
                raise RunError(
                    f"{path}: it has format {version}, and this semproj reads {FORMAT}. "
                    "Upgrade semproj."
                )
            return cls(Path(path), msgspec.json.decode(file.read_bytes(), type=Manifest))
        except msgspec.DecodeError as error:
            raise RunError(
                f"{file}: it is damaged ({error}). Restore it, or translate into another --out."
            ) from None

    @classmethod
    @contextmanager
    def editing(cls, path: Path | str) -> Iterator["Run"]:
        cls.open(path)
        with locked(Path(path)):
            yield cls.open(path)

    @property
    def language(self) -> Language:
        return find_language(self.manifest.language)

    @property
    def size(self) -> int:
        return sum(self.manifest.shards)

    @property
    def shards(self) -> range:
        return range(len(self.manifest.shards))

    def has(self, stage: str) -> bool:
        return stage in self.manifest.stages and bool(self.manifest.stages[stage].digest)

    def stage(self, stage: str) -> Stage:
        if not self.has(stage):
            missing = next(name for name in STAGES if not self.has(name))
            state = "unfinished" if missing in self.manifest.stages else "not done"
            raise RunError(
                f"{self.name}: `{COMMAND_OF_STAGE[missing]}` is {state}. {self._remedy(missing)}"
            )
        return self.manifest.stages[stage]

    def settings(self, stage: str) -> dict[str, Any]:
        """Empty for a stage that was never begun."""
        return self.manifest.stages[stage].settings if stage in self.manifest.stages else {}

    def tagged_stage(self, wanted: str | None = None) -> str:
        """The stage that exports and scores read: the latest, unless one is asked for."""
        if wanted not in (None, "projected", "corrected"):
            raise InputError(f"Unknown stage {wanted!r}. Give projected or corrected.")
        stage = wanted or ("corrected" if "corrected" in self.manifest.stages else "projected")
        self.stage(stage)
        return stage

    def read(self, stage: str, shard: int) -> list[Sentence]:
        found = self._verified(stage, shard)
        if found is None:
            raise RunError(
                f"{self._file(stage, shard)}: this shard is damaged or out of date. "
                + self._remedy(stage)
            )
        return decode_shard(found)

    def sentences(self, stage: str) -> Iterator[Sentence]:
        self.stage(stage)
        return (sentence for shard in self.shards for sentence in self.read(stage, shard))

    def begin(self, stage: str, settings: Mapping[str, Any]) -> list[int]:
        """The shards still to do. Whatever rests on other results is withdrawn first."""
        position = STAGES.index(stage)
        before = self.stage(STAGES[position - 1]).digest if position else ""
        plain = msgspec.json.decode(as_json(settings))
        inputs = files.digest(as_json([plain, before]))
        known = self.manifest.stages.get(stage)
        earlier = {name: self.manifest.stages[name] for name in STAGES[:position]}
        if known and known.inputs == inputs and not self.pending(stage):
            return []
        self.withdraw_outputs()
        tables = known.tables if known and known.inputs == inputs else {}
        self.manifest.stages = earlier | {stage: Stage(plain, inputs, tables)}
        self.save()
        if known and known.inputs != inputs:
            for name in STAGES[position:]:
                files.remove(self.path / name)
        return self.pending(stage)

    def write(self, stage: str, shard: int, data: bytes, counts: Counts) -> None:
        record = self.manifest.stages[stage]
        receipt = Receipt(record.inputs, files.digest(data), dict(counts), record.tables)
        files.write_bytes(self._file(stage, shard), data)
        files.write_bytes(self._file(stage, shard).with_suffix(".done"), as_json(receipt))

    def finish(self, stage: str) -> None:
        totals: Counter[str] = Counter()
        hashes = []
        for shard in self.shards:
            receipt = self._receipt(stage, shard)
            if receipt is None:
                raise RunError(
                    f"{self._file(stage, shard)}: a worker wrote this shard, but it is not here. "
                    "Put the run on storage that all workers share."
                )
            totals.update(receipt.counts)
            hashes.append(receipt.sha256)
        record = self.manifest.stages[stage]
        record.counts = dict(sorted(totals.items()))
        record.digest = files.digest(as_json([record.inputs, hashes]))
        self.save()

    def pin(self, stage: str, tables: dict[str, str]) -> None:
        self.manifest.stages[stage].tables = tables
        self.save()

    def put_table(self, kind: str, table: object) -> str:
        """Store something that is not cut into shards, under a name that holds its hash."""
        data = msgspec.json.encode(table, order="deterministic")
        name = f"{kind}-{files.digest(data)[:_HASH_LENGTH]}"
        if not self.has_table(name):
            files.write_bytes(self.table_file(name), data)
        return name

    def table_file(self, name: str) -> Path:
        return self.path / _TABLES / f"{name}.json"

    def has_table(self, name: str) -> bool:
        return _table_bytes(self.table_file(name)) is not None

    def clear(self) -> None:
        """Drop every stage. The user's judgements stay."""
        self.withdraw_outputs()
        self.manifest.stages = {}
        self.save()
        for folder in (*STAGES, _TABLES):
            files.remove(self.path / folder)

    def withdraw_outputs(self) -> None:
        for name in _DERIVED:
            if (self.path / name).exists():  # renamed first, so never seen half deleted
                files.remove((self.path / name).rename(self.path / f".{name}{files.PARTIAL}"))

    def check_not_own(self, path: Path) -> None:
        """Refuse an output path that would overwrite a part of the run."""
        own = (MANIFEST, OVERRIDES, _TABLES, _LOCK, *STAGES, SEMCOR, CORRECTIONS, SCORES)
        if any(path.resolve().is_relative_to(self.path.resolve() / name) for name in own):
            raise InputError(f"{path}: this is a part of the run itself. Write somewhere else.")

    def mark_translated(self) -> None:
        (self.path / _LAST_TRANSLATED).touch()

    def save(self) -> None:
        files.write_bytes(self.path / MANIFEST, as_json(self.manifest))

    def _remedy(self, stage: str) -> str:
        if COMMAND_OF_STAGE[stage] == "translate":
            return "Run the same `semproj translate` command again."
        return f"Run `semproj {COMMAND_OF_STAGE[stage]} {shlex.quote(self.name)}`."

    def pending(self, stage: str) -> list[int]:
        return [shard for shard in self.shards if self._verified(stage, shard) is None]

    def _file(self, stage: str, shard: int) -> Path:
        return self.path / stage / f"{shard:05}.jsonl"

    def _receipt(self, stage: str, shard: int) -> Receipt | None:
        try:
            data = self._file(stage, shard).with_suffix(".done").read_bytes()
            receipt = msgspec.json.decode(data, type=Receipt)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        record = self.manifest.stages[stage]
        return (
            receipt if (receipt.inputs, receipt.tables) == (record.inputs, record.tables) else None
        )

    def _verified(self, stage: str, shard: int) -> bytes | None:
        receipt, file = self._receipt(stage, shard), self._file(stage, shard)
        data = file.read_bytes() if receipt and file.exists() else None
        return (
            data if receipt and data is not None and files.digest(data) == receipt.sha256 else None
        )
