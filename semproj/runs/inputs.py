"""The user's files that a run was made from: where they are, and whether they have changed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from semproj.system import files


class InputFile(Struct, frozen=True, omit_defaults=True):
    path: str
    """Absolute. In a run of version 0.2.0 or earlier, it is as the user typed it."""
    from_run: str = ""
    """The way there from the run's folder, which still holds when both are moved together."""
    sha256: str = ""
    """Empty for a folder, and where an earlier version kept no hash."""
    stamp: str = ""
    """The file's size and times. While they are the same, it need not be hashed again."""
    run: str = ""
    """Where the run's folder was then."""

    def find(self, run: Path) -> Path | None:
        """Return where the file is now, or None if it is gone."""
        run = run.resolve()
        places = [Path(os.path.normpath(run / self.from_run))] if self.from_run else []
        if self.run and not os.path.exists(self.run):  # moved, so what is near may be a namesake
            places.insert(0, Path(self.path))
        # A typed path started at the working directory, which usually holds `runs/`.
        places += [parent / self.path for parent in (*run.parents, Path.cwd())]
        found = next(filter(os.path.exists, places), None)
        is_near = found and found.is_relative_to(Path.cwd())
        return found.relative_to(Path.cwd()) if found and is_near else found

    def has_changed(self, run: Path) -> bool:
        """Return whether the file is known to have other content now."""
        found = self.find(run)
        if not (found and self.sha256 and found.is_file()) or _stamp(found) == self.stamp:
            return False
        return files.digest_files([found]) != self.sha256


Inputs = dict[str, list[InputFile]]
"""A run's files, by the option that named them. A folder is followed by its files."""

CORRECTION_WORDNET = "correction_wordnet"
"""Stands for `correct --wordnet`, since `project` has an option of the same name."""


def describe_inputs(paths: Iterable[Path | str], run: Path) -> list[InputFile]:
    """Return the records of files and folders as they are now. A pipe is left out."""
    described, home = [], str(run.resolve())
    for path in map(Path, paths):
        place, from_run = path.parent.resolve() / path.name, ""
        with suppress(ValueError):  # Windows has no way from one drive to another
            from_run = Path(os.path.relpath(place, home)).as_posix()
        if path.is_dir():
            described.append(InputFile(str(place), from_run, run=home))
        elif path.is_file():
            stamp, sha256 = _stamp(path), files.digest_files([path])
            described.append(InputFile(str(place), from_run, sha256, stamp, home))
    return described


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
