"""Open a run, and read and write the shards of its stages."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from semproj.errors import RunError
from semproj.formats.shards import NOT_TRANSLATED, decode_shard, stream_shard
from semproj.records import Sentence
from semproj.runs import folder
from semproj.runs.inputs import Inputs
from semproj.runs.manifest import FORMAT, STAGES, Counts, Manifest, Receipt, Stage
from semproj.runs.migrations import migrated
from semproj.runs.state import RunState
from semproj.system import files
from semproj.system.files import as_json

_PACKED = ".jsonl.gz"


class Run(RunState):
    """A run folder, with its manifest as it was when the run was opened.

    Reading needs no lock, because a shard is read only if its receipt fits that manifest.
    """

    def __init__(self, path: Path, manifest: Manifest) -> None:
        super().__init__(path, manifest)
        self._known_intact: dict[tuple[str, int], str] = {}
        """The hashes of the shards that this object has checked, so that it does so only once."""

    @classmethod
    def open(cls, path: Path | str) -> "Run":
        file = Path(path, folder.MANIFEST)
        if not file.is_file():
            raise RunError(f"{path}: this is no run folder. `semproj translate` makes one.")
        try:
            data = file.read_bytes()
            version = msgspec.json.decode(data, type=dict).get("format")
            if version != FORMAT:
                raise RunError(
                    f"{path}: it has format {version}, and this semproj reads {FORMAT}. "
                    "Upgrade semproj."
                )
            return cls(Path(path), migrated(msgspec.json.decode(data, type=Manifest)))
        except files.BAD_JSON as error:
            raise RunError(
                f"{file}: it is damaged ({error}). Restore it, or translate into another --out."
            ) from None

    @classmethod
    @contextmanager
    def editing(cls, path: Path | str) -> Iterator["Run"]:
        """Open a run, and hold its lock meanwhile."""
        cls.open(path)  # so that no lock file is left in a folder that is no run
        with folder.locked(Path(path)):
            yield cls.open(path)

    def sentences(self, stage: str) -> Iterator[Sentence]:
        """Return every sentence of a finished stage."""
        self.check_current(stage)
        return (sentence for shard in self.shards for sentence in self._stream(stage, shard))

    def read(self, stage: str, shard: int, rows: Iterable[int] | None = None) -> list[Sentence]:
        """Return a shard's sentences, or only those at the positions `rows`."""
        stored_rows = self._current_receipt(stage, shard).rows
        if stored_rows is None:
            return self.read_translated(stage, shard, rows)
        stored = dict(zip(stored_rows, self.read_translated(stage, shard), strict=True))
        rows = list(range(self.manifest.shards[shard]) if rows is None else rows)
        lacking = iter(self.read("source", shard, [row for row in rows if row not in stored]))
        return [stored.get(row) or _untranslated(next(lacking), stage) for row in rows]

    def translated_sentences(self, stage: str) -> Iterator[Sentence]:
        """Return the sentences of a finished stage, without those that `read_translated` skips."""
        self.check_current(stage)
        return (s for shard in self.shards for s in self.stream_translated(stage, shard))

    def read_translated(
        self, stage: str, shard: int, positions: Iterable[int] | None = None
    ) -> list[Sentence]:
        """Return the sentences that a shard stores, or only those at `positions` among them.

        The sentences that a user's file of translations lacks are stored in `source` alone, so that
        they cost nothing. `read` adds them, with the flag `missing`.
        """
        return decode_shard(self.read_bytes(stage, shard), positions)

    def stream_translated(self, stage: str, shard: int) -> Iterator[Sentence]:
        """Return the same sentences as `read_translated`, but faster if none of them is kept."""
        return stream_shard(self.read_bytes(stage, shard))

    def translated_rows(self, shard: int) -> Sequence[int]:
        """Return where in the shard the sentences of `read_translated` stand."""
        rows = self._current_receipt("translated", shard).rows
        return range(self.manifest.shards[shard]) if rows is None else rows

    def translated_sizes(self) -> list[int]:
        return [len(self.translated_rows(shard)) for shard in self.shards]

    def shard_counts(self, stage: str, shard: int) -> Counts:
        return self._current_receipt(stage, shard).counts

    def read_bytes(self, stage: str, shard: int) -> bytes:
        data = self._verified_bytes(stage, shard)
        if data is None:
            raise self._damaged(stage, shard)
        return data

    def begin(self, stage: str, settings: object, read: Inputs | None = None) -> list[int]:
        """Begin or resume a stage, and return the shards that are still to do.

        If its settings or its input have changed, its shards and all later stages are withdrawn.
        If `settings` is None, a stage that was begun keeps its own.
        `read` holds the user's files that were read for it, in place of earlier ones.
        """
        position = STAGES.index(stage)
        before = self.stage(STAGES[position - 1]).digest if position else ""
        known = self.manifest.stages.get(stage)
        plain = self.settings(stage) if settings is None else msgspec.json.decode(as_json(settings))
        inputs = files.digest(as_json([plain, before]))
        earlier = self.manifest.inputs
        self.manifest.inputs = {k: named for k, named in (earlier | (read or {})).items() if named}
        if not known or known.inputs != inputs:
            self._withdraw(STAGES[position:], {stage: Stage(plain, inputs)})
        elif self.manifest.inputs != earlier:
            self.save()
        pending, record = self.pending(stage), self.manifest.stages[stage]
        if pending and record.digest:
            record.before_repair, record.digest = record.digest, ""
            self.save()
        return pending

    def write(
        self,
        stage: str,
        shard: int,
        data: bytes,
        counts: Counts,
        rows: list[int] | None = None,
        *,
        packed: bool = False,
    ) -> None:
        """Write a shard, compressed if `packed`, and then its receipt.

        A `translated` shard may hold only some `rows`. Later stages then hold the same ones.
        """
        if STAGES.index(stage) > STAGES.index("translated"):
            rows = self._current_receipt("translated", shard).rows
        record = self.manifest.stages[stage]
        receipt = Receipt(record.inputs, files.digest(data), dict(counts), record.tables, rows)
        plain, other = self._file(stage, shard), self._file(stage, shard).with_suffix(_PACKED)
        (plain if packed else other).unlink(missing_ok=True)
        files.write_bytes(*(other, gzip.compress(data, 3, mtime=0)) if packed else (plain, data))
        files.write_bytes(self._file(stage, shard).with_suffix(".done"), as_json(receipt))
        self._known_intact[stage, shard] = receipt.sha256

    def finish(self, stage: str) -> None:
        """Mark a stage as finished, with the hash and the summed counts of its shards."""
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
        before, record.before_repair = record.digest or record.before_repair, ""
        record.digest = files.digest(as_json([record.inputs, hashes]))
        record.counts = dict(sorted(totals.items()))
        if before and before != record.digest:  # a damaged shard came out differently this time
            self._withdraw(STAGES[STAGES.index(stage) + 1 :], {})
        self.save()

    def set_aggregates(self, stage: str, names: dict[str, str]) -> None:
        """Name the aggregates that the stage's shards are made with."""
        self.manifest.stages[stage].tables = names
        self.save()

    def clear(self) -> None:
        """Drop every stage. The user's judgements, options and word lists stay."""
        self._withdraw(STAGES, {})

    def save(self) -> None:
        files.write_bytes(self.path / folder.MANIFEST, as_json(self.manifest))

    def pending(self, stage: str) -> list[int]:
        return [shard for shard in self.shards if not self.is_done(stage, shard)]

    def is_done(self, stage: str, shard: int) -> bool:
        """Return whether a shard is there, up to date and undamaged."""
        if not (receipt := self._receipt(stage, shard)):
            return False
        is_known = self._known_intact.get((stage, shard)) == receipt.sha256
        return is_known or self._verified_bytes(stage, shard) is not None

    def is_whole(self, stage: str) -> bool:
        """Return whether a stage is finished and none of its shards is damaged."""
        return self.has(stage) and not self.pending(stage)

    def _stream(self, stage: str, shard: int) -> Iterable[Sentence]:
        holds_all = self._current_receipt(stage, shard).rows is None
        return self.stream_translated(stage, shard) if holds_all else self.read(stage, shard)

    def _withdraw(self, stages: Sequence[str], begun: dict[str, Stage]) -> None:
        """Delete stages. The outputs go first, so that a stop leaves none looking current."""
        folder.withdraw_outputs(self.path)
        kept = {name: stage for name, stage in self.manifest.stages.items() if name not in stages}
        self.manifest.withdrawn = {
            name: settings
            for name in STAGES
            if name not in kept | begun and (settings := self.remembered(name, dict))
        }
        self.manifest.stages = kept | begun
        self.save()
        for name in stages:
            folder.clear(self.path / name)

    def _damaged(self, stage: str, shard: int) -> RunError:
        file = self._file(stage, shard)
        return RunError(f"{file}: this shard is damaged or out of date. {self._remedy(stage)}")

    def _file(self, stage: str, shard: int) -> Path:
        return self.path / stage / f"{shard:05}.jsonl"

    def _receipt(self, stage: str, shard: int) -> Receipt | None:
        """Return a shard's receipt, or None if it is missing, damaged or of other settings."""
        try:
            data = self._file(stage, shard).with_suffix(".done").read_bytes()
            receipt = msgspec.json.decode(data, type=Receipt)
        except (FileNotFoundError, *files.BAD_JSON):
            return None
        record = self.manifest.stages.get(stage)
        is_current = record and (receipt.inputs, receipt.tables) == (record.inputs, record.tables)
        return receipt if is_current else None

    def _current_receipt(self, stage: str, shard: int) -> Receipt:
        if not (receipt := self._receipt(stage, shard)):
            raise self._damaged(stage, shard)
        return receipt

    def _verified_bytes(self, stage: str, shard: int) -> bytes | None:
        receipt, file = self._receipt(stage, shard), self._file(stage, shard)
        if receipt is None:
            return None
        try:
            packed = file.with_suffix(_PACKED)
            data = file.read_bytes() if file.exists() else gzip.decompress(packed.read_bytes())
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
            return None
        if files.digest(data) != receipt.sha256:
            return None
        self._known_intact[stage, shard] = receipt.sha256
        return data


def _untranslated(sentence: Sentence, stage: str) -> Sentence:
    """Return a source sentence that has no translation, as it stands in a later stage."""
    sentence.flags = ["missing"]
    if stage in ("projected", "corrected"):
        tagged = (index for index, token in enumerate(sentence.tokens) if token.tagged)
        sentence.left_out = dict.fromkeys(tagged, NOT_TRANSLATED)
    return sentence
