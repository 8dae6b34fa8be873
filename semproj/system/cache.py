"""Keep slowly parsed data (corpora, wordnets, dictionaries) in the user's cache folder.

Each entry is a zip file named after a hash of everything that its content depends on. An entry
appears by atomic rename and is checked when it is read, so a damaged one is simply made again.
If the cache folder cannot be written, the data is parsed each time.
"""

import os
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeVar
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from filelock import FileLock

from semproj.system import files

T = TypeVar("T")
MAX_BYTES = 512 * 2**20
"""The most that all entries take together. Those unused for the longest time are deleted first."""
_ABANDONED_AFTER_SECONDS = 24 * 3600
_UNREADABLE = (OSError, BadZipFile, EOFError, zlib.error, RuntimeError, ValueError, KeyError)


def entry_path(name: str, key: object) -> Path:
    """Return the file of the entry whose content depends on `key`, any value that JSON holds."""
    return files.cache_folder() / "parsed" / f"{name}-{files.digest(files.as_json(key))[:24]}.zip"


@cache
def code_digest(*modules: str) -> str:
    """Return a hash of the source and data files of some of semproj's modules or packages."""
    root = Path(__file__).parent
    patterns = (f"{module}{end}" for module in modules for end in (".py", "/**/*.*"))
    found = (file for pattern in patterns for file in root.glob(pattern))
    return files.digest_files(sorted(file for file in found if "__pycache__" not in file.parts))


def cached_value(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    """Return the value in the entry at `path`, or make it and store it there.

    Of several processes that need it at once, one makes it and the others wait.
    """
    with ExitStack() as stack:
        if not path.exists():
            with suppress(OSError):
                stack.enter_context(
                    FileLock(path.with_name(f"{path.stem.rpartition('-')[0]}.lock"))
                )
        (value,) = cached_stream(path, kind, lambda: [make()])
    return value


def cached_stream(path: Path, kind: type[T], make: Callable[[], Iterable[T]]) -> Iterator[T]:
    """Yield the items in the entry at `path`, or make them and store them there.

    `make` must give the same items every time. They are stored only if all are consumed.
    """
    yielded = 0
    with suppress(*_UNREADABLE), ZipFile(path) as archive:
        with suppress(OSError):
            os.utime(path)  # marks it as recently used
        for number in range(int(archive.comment)):
            yield msgspec.msgpack.decode(archive.read(str(number)), type=kind)
            yielded += 1
        if yielded == len(archive.namelist()):
            return
    yield from islice(_storing(path, make()), yielded, None)


def _storing(path: Path, items: Iterable[T]) -> Iterator[T]:
    """Yield every item, and write the entry meanwhile unless it is too large or a write fails."""
    scratch, archive = files.scratch_name(path), None
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            archive = ZipFile(scratch, "x", ZIP_DEFLATED, compresslevel=1)
            stack.callback(_discard, archive, scratch)
        for item in items:
            if archive and not _append(archive, msgspec.msgpack.encode(item)):
                archive = None
            yield item
        if archive:
            with suppress(OSError):
                archive.comment = b"%d" % len(archive.namelist())
                archive.close()
                scratch.replace(path)
                _evict(path.parent)


def _append(archive: ZipFile, data: bytes) -> bool:
    """Add an item to an entry, and return whether the entry is still whole and small enough."""
    try:
        archive.writestr(str(len(archive.filelist)), data)
    except OSError:
        return False
    return archive.filelist[-1].header_offset + archive.filelist[-1].compress_size <= MAX_BYTES / 2


def _discard(archive: ZipFile, scratch: Path) -> None:
    with suppress(OSError, ValueError):
        archive.close()
    with suppress(OSError):
        scratch.unlink()


def _evict(folder: Path) -> None:
    """Delete the entries beyond `MAX_BYTES`, and the scratch files of killed processes."""
    entries = [(file.stat(), file) for file in folder.glob("*.zip")]
    total = 0
    for status, file in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES:
            file.unlink(missing_ok=True)
    for file in folder.glob(f".*{files.PARTIAL}"):
        if file.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
            file.unlink(missing_ok=True)
