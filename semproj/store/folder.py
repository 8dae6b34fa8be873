"""The names in a run folder, and finding and locking one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from semproj import files
from semproj.errors import InputError, RunError
from semproj.store.manifest import STAGES

RUNS = Path("runs")
MANIFEST, OVERRIDES, TABLES = "manifest.json", "overrides.json", "tables"
SEMCOR, CORRECTIONS, REPORT, SCORES = "semcor", "corrections.tsv", "report.html", "scores"
_OUTPUTS = (SEMCOR, CORRECTIONS, REPORT, SCORES)
_LOCK, _LAST_TRANSLATED = ".lock", ".translated"


def mark_translated(path: Path) -> None:
    (path / _LAST_TRANSLATED).touch()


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


def check_outside(output: Path, path: Path) -> None:
    """Refuse an output that would overwrite a part of the run at `path`."""
    own = (MANIFEST, OVERRIDES, TABLES, _LOCK, *STAGES, SEMCOR, CORRECTIONS, SCORES)
    if any(output.resolve().is_relative_to(path.resolve() / name) for name in own):
        raise InputError(f"{output}: this is a part of the run itself. Write somewhere else.")


def withdraw_outputs(path: Path) -> None:
    for name in _OUTPUTS:
        if (path / name).exists():  # renamed first, so never seen half deleted
            files.remove((path / name).rename(path / f".{name}.old{files.PARTIAL}"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with files.exclusive(path / _LOCK, path):
        _sweep(path)
        yield


def _sweep(path: Path) -> None:
    """Clear what a kill left of the run's own files. An export may be under way beside them."""
    patterns = [f".{name}.*" for name in (MANIFEST, OVERRIDES, *_OUTPUTS)]
    for pattern in patterns + [f"{name}/.*" for name in (*STAGES, TABLES)]:
        for leftover in path.glob(pattern + files.PARTIAL):
            files.remove(leftover)
