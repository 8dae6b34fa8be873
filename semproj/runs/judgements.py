"""Read and store what speakers have said of a run's tags and wordnet entries."""

from pathlib import Path
from typing import TypeVar

import msgspec

from semproj.correction.judgements import Override, PairVerdict, Review
from semproj.errors import InputError
from semproj.runs.folder import OVERRIDES, REVIEW, withdraw_outputs
from semproj.runs.run import Run
from semproj.system import files

T = TypeVar("T")
_ByLanguage = dict[str, list[PairVerdict]]  # `--overwrite` can give a folder to another language


def read_overrides(run: Run) -> dict[str, Override]:
    """Return the judgements of audits, by the id of their tag."""
    return _read(run.path / OVERRIDES, dict[str, Override])


def save_overrides(run: Run, overrides: dict[str, Override]) -> None:
    _save(run.path / OVERRIDES, overrides)


def read_review(run: Run) -> Review:
    return Review(_read(run.path / REVIEW, _ByLanguage).get(run.language.tag, []))


def save_review(run: Run, review: Review) -> None:
    file = run.path / REVIEW
    _save(file, _read(file, _ByLanguage) | {run.language.tag: review.verdicts})


def _read(file: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read_bytes() if file.exists() else b"{}", type=kind)
    except files.BAD_JSON as error:
        raise InputError(
            f"{file}: it is damaged ({error}). Delete it and apply the sheets again."
        ) from None


def _save(file: Path, value: object) -> None:
    """Write judgements. The outputs that they outdate go first, so that a stop leaves none."""
    if not file.exists() or file.read_bytes() != files.as_json(value):
        withdraw_outputs(file.parent)
        files.write_bytes(file, files.as_json(value))
