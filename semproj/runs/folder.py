"""Find and lock a run folder, and write its outputs without losing a user's edits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from semproj.errors import InputError, RunError
from semproj.runs.manifest import STAGES
from semproj.runs.migrations import is_unrecorded_output
from semproj.system import files, written
from semproj.system.progress import notice, warn

RUNS = Path("runs")
MANIFEST, OVERRIDES, REVIEW = "manifest.json", "overrides.json", "review.json"
AGGREGATES = "tables"
SEMCOR, CORRECTIONS, REPORT, SCORES = "semcor", "corrections.tsv", "report.html", "scores"
AUDITS, KEPT, TAGGER = "audits", "kept", "tagger"
REPLIES = ".replies"
"""A chat model's replies. The trial writes this file before the run starts."""
SUMMARY = "summary.json"
"""The file that marks an output folder of `correct-bitext`, which can be audited like a run."""
_PUBLISHED = (SEMCOR, CORRECTIONS, REPORT)
_LOCK, _LAST_TRANSLATED = ".lock", ".translated"
_RESERVED = (
    MANIFEST, OVERRIDES, REVIEW, AGGREGATES, _LOCK, _LAST_TRANSLATED, *STAGES, SEMCOR, CORRECTIONS,
    SCORES, AUDITS, KEPT, TAGGER, written.RECORDS,
)  # fmt: skip
_SEMPROJ_FILE = re.compile(
    r"\d{5,}\.(jsonl(\.gz)?|done)|[\w-]+-[0-9a-f]{16}\.(counts|json)|[0-9a-f]{12}\.json|\..+\.partial"
)
"""The names of shards and their receipts, checkpoints, aggregates, scores and unfinished files."""


def mark_translated(path: Path) -> None:
    (path / _LAST_TRANSLATED).touch()


def run_or_last(path: Path | None) -> Path:
    """Return the path or, if there is none, the run under `runs/` that was translated last."""
    if path:
        return path
    marks = list(RUNS.glob(f"*/{_LAST_TRANSLATED}"))
    if not marks:
        raise RunError(
            f"There is no run under {RUNS}/. Give a run's folder, or make one with "
            "`semproj translate --lang fr`."
        )
    path = max(marks, key=lambda mark: mark.stat().st_mtime_ns).parent
    notice(f"Using {path}, the run that was translated last.")
    return path


def is_run(path: Path) -> bool:
    return (path / MANIFEST).is_file() and (path / STAGES[0]).is_dir()


def check_usable(path: Path) -> None:
    """Refuse to make a run where it could take the place of someone's files."""
    if path.is_file() or (
        path.is_dir()
        and not (path / MANIFEST).exists()
        and any(not entry.name.startswith(".") for entry in path.iterdir())
    ):
        raise RunError(f"{path}: it holds other files and is no run. Choose another --out.")


def check_outside_runs(output: Path, own_name: str = "") -> None:
    """Refuse an output that is a run, or would replace a part of one other than `own_name`."""
    target = output.resolve()
    parts = [*target.parents] if target.name == own_name else [target, *target.parents]
    is_part = any(part.name.lower() in _RESERVED and is_run(part.parent) for part in parts)
    # Replies are paid for, and a trial leaves them in a folder that is no run yet.
    if is_part or is_run(target) or target.name.lower() == REPLIES:
        raise InputError(f"{output}: this is a part of the run itself. Write somewhere else.")


def clear(folder: Path) -> None:
    """Delete semproj's files from the folder of a stage, the aggregates or the scores."""
    for file in list(folder.glob("*")):
        if _SEMPROJ_FILE.fullmatch(file.name):
            files.remove(file)
    with suppress(OSError):  # it stays if it holds a file of the user's
        folder.rmdir()


@contextmanager
def publishing(path: Path, name: str) -> Iterator[Path]:
    """Give a scratch path for the run's `semcor/`, `corrections.tsv` or `report.html`."""
    with files.scratch_for(path / name) as scratch:
        yield scratch
        record = _set_aside_edits(path, name, written.contents(scratch))
        written.put_in_place(scratch, path / name, record)


def is_intact(path: Path, name: str) -> bool:
    """Return whether one of the run's outputs is there, exactly as semproj wrote it."""
    record = written.read_record(path / name)
    return bool(record) and all(
        len(hashes) == 1 and written.is_unchanged(path / name / inner, hashes)
        for inner, hashes in record.items()
    )


def withdraw_outputs(path: Path) -> None:
    """Delete the outputs and scores of the run's present tags, which are about to change."""
    for name in _PUBLISHED:
        written.delete_recorded(path / name, _set_aside_edits(path, name, {}))
        written.save_record(path / name, {})
    clear(path / SCORES)


def _set_aside_edits(path: Path, name: str, coming: dict[str, Path]) -> written.Record:
    """Move to `kept/` the files that are in the way and may hold the user's work.

    A run must be able to go on without `--overwrite`, which would discard its translations.
    Return the record of the output.
    """
    output = path / name
    record = written.read_record(output)
    present = {".": output} if output.is_symlink() else written.contents(output)
    needed = {".", *coming, *(folder.as_posix() for new in coming for folder in Path(new).parents)}
    in_the_way = {
        inner: file
        for inner, file in present.items()
        if inner in needed or inner in record or (not record and is_unrecorded_output(file))
        if not written.is_unchanged(file, record.get(inner, []))
    }
    if not in_the_way:
        return record
    places = (path / KEPT / str(number) / name for number in count(1))
    kept = next(place for place in places if not (place.exists() or place.is_symlink()))
    for inner, file in in_the_way.items():
        (kept / inner).parent.mkdir(parents=True, exist_ok=True)
        file.rename(kept / inner)
    warn(f"{output} may hold changes of yours, so they were moved to {kept}.")
    return record


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with files.exclusive(path / _LOCK, path):
        _sweep(path)
        yield


def _sweep(path: Path) -> None:
    """Delete the run's half-written files, but not those of an export, which may be running."""
    patterns = [f".{name}.*" for name in (MANIFEST, OVERRIDES, REVIEW, SCORES, *_PUBLISHED)]
    patterns += [f"{written.RECORDS}/.{name}.*" for name in _PUBLISHED]
    for pattern in patterns + [f"{name}/.*" for name in (*STAGES, AGGREGATES)]:
        for leftover in path.glob(pattern + files.PARTIAL):
            files.remove(leftover)
