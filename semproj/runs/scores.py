"""Keep scores and audits in a run for its report and cards, with a hash of the tags scored."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from semproj.runs.folder import AUDITS, SCORES
from semproj.runs.run import Run
from semproj.system import files
from semproj.system.files import as_json
from semproj.system.progress import warn

T = TypeVar("T")
_AUDIT_RESULTS = f"{AUDITS}/results"
_JUDGEMENT_SETTINGS = ("overrides", "review")


class StoredScore(Struct):
    title: str
    signature: str
    figures: dict[str, tuple[float, float, float]]
    """A percentage and its 95% interval, by name."""
    digest: str


class StoredAudit(Struct):
    """A judged random sample of all tags. It stays valid when its judgements are applied."""

    digest: str
    basis: str
    """The `basis_of` the tags that it was drawn from."""
    judges: list[str]
    """A name for each judge, empty if none was given."""
    tags: list[tuple[float, bool]]
    """The confidence of each judged tag, and whether it is right."""
    alpha: float | None = None
    is_of_all_judges: bool = False
    """False for version 0.2.0, which kept only the sheets that were scored last."""
    is_blind: bool = True
    """False for whole sentences, whose tags the speaker saw."""


def basis_of(run: Run, stage: str) -> str:
    """Return a hash of everything that the tags depend on, except for speakers' judgements."""
    settings = {k: v for k, v in run.settings(stage).items() if k not in _JUDGEMENT_SETTINGS}
    return files.digest(as_json([stage, run.stage("projected").digest, settings]))


def save_score(run: Run, score: StoredScore, identity: str = "") -> None:
    """Store a score, in place of an earlier one with the same `identity` or else signature."""
    _save(run, SCORES, identity or score.signature, score)


def save_audit(run: Run, sample: str, audit: StoredAudit) -> None:
    _save(run, _AUDIT_RESULTS, sample, audit)


def _save(run: Run, folder: str, identity: str, value: Struct) -> None:
    name = files.digest(identity.encode())[:12]
    try:
        files.write_bytes(run.path / folder / f"{name}.json", as_json(value))
    except OSError as error:  # the score itself is still printed
        warn(f"{run.name}: the score is not kept for the report ({error.strerror}).")


def current_scores(run: Run, stage: str) -> list[StoredScore]:
    scores = _load(run.path / SCORES, StoredScore)
    return [score for score in scores if score.digest == run.stage(stage).digest]


def current_audit(run: Run, stage: str) -> StoredAudit | None:
    """Return the best audit of the present tags, or of them before judgements were applied."""
    audits = _load(run.path / _AUDIT_RESULTS, StoredAudit)
    fitting = (audit for audit in audits if audit.basis == basis_of(run, stage))
    return max(fitting, key=lambda a: (a.is_blind, len(a.tags), a.is_of_all_judges), default=None)


def _load(folder: Path, kind: type[T]) -> list[T]:
    values = []
    for file in sorted(folder.glob("*.json")):
        try:
            values.append(msgspec.json.decode(file.read_bytes(), type=kind))
        except files.BAD_JSON:
            warn(f"{file}: this score is damaged, and is left out. Take it again.")
    return values
