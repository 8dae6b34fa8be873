"""Hash files, and write them so that they appear whole or not at all.

The writers here replace whatever is in their way, so they are for semproj's own folders only:
the cache and a run's stages. Anything for the user is written through `runs.output.Output`.
"""

import glob
import gzip
import hashlib
import os
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import msgspec
from filelock import FileLock, Timeout

from semproj.errors import RunError
from semproj.system.reading import require_file

T = TypeVar("T")
PARTIAL = ".partial"
BAD_JSON = (msgspec.DecodeError, UnicodeDecodeError)


def as_json(value: object) -> bytes:
    """Return indented JSON with sorted keys, so that equal values give equal bytes."""
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic")) + b"\n"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_file(path: Path) -> str:
    with require_file(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_files(paths: Iterable[Path]) -> str:
    """Return one hash of the files' contents, in their order."""
    return digest(" ".join(map(digest_file, paths)).encode())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def scratch_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")


@contextmanager
def scratch_for(path: Path, shown_as: Path | None = None, *, sweep: bool = True) -> Iterator[Path]:
    """Give a scratch path beside `path`, and remove whatever is left there at the end.

    With `sweep`, the scratch files of an earlier writer that was killed are removed first.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    pattern = f".{glob.escape(path.name)}.{'?' * 8}{PARTIAL}"
    for leftover in list(path.parent.glob(pattern)) if sweep else ():
        # Renamed first: if its writer is alive after all, it fails and publishes nothing.
        remove(leftover.rename(scratch_name(path)))
    scratch = scratch_name(path)
    try:
        yield scratch
    except OSError as error:
        if not error.filename or str(error.filename).startswith(str(scratch)):
            error.filename = str(shown_as or path)
        raise
    finally:
        remove(scratch)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path for a file or folder, which takes the place of `path` on success."""
    with scratch_for(path) as scratch, scratch_for(path, sweep=False) as old:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            path.rename(old)
        scratch.replace(path)


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file atomically. A scratch file that a kill leaves is not removed here."""
    with scratch_for(path, sweep=False) as scratch:
        with scratch.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)


def open_text(path: Path, encoding: str = "utf-8") -> IO[str]:
    """Create a text file with LF line ends. It fails rather than replace a file."""
    return path.open("x", encoding=encoding, newline="")


def write_value(path: Path, value: object) -> None:
    """Store a value as compressed MessagePack. The same value always gives the same bytes."""
    write_bytes(path, gzip.compress(msgspec.msgpack.encode(value), 1, mtime=0))


def read_compressed(path: Path) -> bytes | None:
    """Return a gzip file's content, or None if the file is missing or fails its checksum."""
    try:
        return gzip.decompress(path.read_bytes()) or None
    except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
        return None


def read_value(path: Path, kind: type[T]) -> T | None:
    """Return what `write_value` stored, or None if it is missing or damaged."""
    try:
        return msgspec.msgpack.decode(read_compressed(path) or b"", type=kind)
    except msgspec.DecodeError:
        return None


def made_once(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    """Return the value stored at `path`. If it is missing or damaged, make it and store it."""
    value = read_value(path, kind)
    if value is None:
        value = make()
        write_value(path, value)
    return value


@contextmanager
def exclusive(lock_file: Path, subject: Path) -> Iterator[None]:
    """Hold a lock meanwhile, or raise an error that names `subject` if another process has it."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock_file, timeout=0).acquire()
    except Timeout:
        raise RunError(f"{subject}: another process is working on it. Wait for it.") from None
    with held:
        yield
