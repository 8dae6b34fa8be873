"""The record of what semproj wrote, by which it tells its own files from a user's.

The record of `out/fr.jsonl` is `out/.semproj/fr.jsonl.json`. A folder's lists all its files.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from semproj.system import files

RECORDS = ".semproj"
Record = dict[str, list[str]]
"""The SHA-256 of each file, by its path inside the output; a lone file's path is `.`.

A file has two hashes while it is being replaced.
"""


def contents(path: Path) -> dict[str, Path]:
    """Return the files at or under `path`, by their names in a record. Links are not followed."""
    if not path.is_dir():
        return {".": path} if os.path.lexists(path) else {}
    present = (file for file in path.rglob("*") if file.is_symlink() or not file.is_dir())
    return {file.relative_to(path).as_posix(): file for file in sorted(present)}


def read_record(path: Path) -> Record:
    with suppress(FileNotFoundError, NotADirectoryError, *files.BAD_JSON):
        return msgspec.json.decode(_record_file(path).read_bytes(), type=Record)
    return {}


def save_record(path: Path, record: Record) -> None:
    if not record:
        _record_file(path).unlink(missing_ok=True)
        return
    with files.replacing(_record_file(path)) as scratch:
        scratch.write_bytes(files.as_json(record))


def is_unchanged(file: Path, hashes: list[str]) -> bool:
    return file.is_file() and not file.is_symlink() and files.digest_file(file) in hashes


def _record_file(path: Path) -> Path:
    return path.parent / RECORDS / f"{path.name}.json"


def put_in_place(scratch: Path, path: Path, record: Record) -> None:
    """Replace what `record` lists at `path` with the file or folder `scratch`, and record that."""
    new = {name: [files.digest_file(file)] for name, file in contents(scratch).items()}
    # Both versions count as semproj's until the end, so a stop leaves no unrecorded file.
    save_record(path, {name: record.get(name, []) + new.get(name, []) for name in record | new})
    if scratch.is_dir():
        delete_recorded(path, record)
    if not path.is_dir():
        scratch.replace(path)
    else:  # other files are in it, and they stay where they are
        for name, file in contents(scratch).items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(path / name)
    save_record(path, new)


def delete_recorded(path: Path, record: Record) -> None:
    """Delete the files that `record` lists, and the folders that this leaves empty."""
    present = contents(path)
    if path.is_dir() and present.keys() <= record.keys() and path != Path.cwd():
        files.remove(path.rename(files.scratch_name(path)))  # never seen half deleted
        return
    for name in present.keys() & record.keys():
        present[name].unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):
                (path / parent).rmdir()
