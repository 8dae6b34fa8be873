"""Scores kept in a run for its report. Each counts only for the very tags it was taken on."""

import msgspec
from msgspec import Struct

from semproj import files
from semproj.files import as_json
from semproj.progress import notice
from semproj.store.folder import SCORES
from semproj.store.run import Run


class StoredScore(Struct):
    title: str
    signature: str
    figures: dict[str, tuple[float, float, float]]
    """A percentage and its 95% interval, by name."""
    digest: str


def save_score(run: Run, score: StoredScore) -> None:
    name = files.digest(score.signature.encode())[:12]
    try:
        files.write_bytes(run.path / SCORES / f"{name}.json", as_json(score))
    except OSError as error:  # the score itself is still printed
        notice(f"{run.name}: the score is not kept for the report ({error.strerror}).")


def current_scores(run: Run, stage: str) -> list[StoredScore]:
    scores = []
    for file in sorted((run.path / SCORES).glob("*.json")):
        try:
            scores.append(msgspec.json.decode(file.read_bytes(), type=StoredScore))
        except files.BAD_JSON:
            notice(f"{file}: this score is damaged, and is left out. Take it again.")
    return [score for score in scores if score.digest == run.stage(stage).digest]
