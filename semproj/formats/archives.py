"""Unpack a zip or tar archive within limits, and never outside the given folder."""

import errno
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO

from semproj.errors import InputError
from semproj.system import limits

SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar")
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError,
    OverflowError, RuntimeError, ValueError,
)  # fmt: skip


def is_archive(path: Path) -> bool:
    return path.is_file() and path.name.lower().endswith(SUFFIXES)


def unpack(archive: Path, folder: Path) -> Path:
    """Unpack into `folder`, and return it, or the one folder in it that holds everything."""
    total = 0
    try:
        for count, (name, size, stream) in enumerate(_members(archive), 1):
            total += size
            _check(archive, name, size, total, count)
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(stream, file)
    except _DAMAGE as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # a full disk, say
            raise
        raise InputError(
            f"{archive}: the archive is cut short, damaged, or packed in a way that cannot be "
            f"read ({error}). Fetch it again, or unpack it and give the folder."
        ) from None
    entries = [entry for entry in folder.iterdir() if entry.name != "__MACOSX"]
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else folder


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """Yield the name, size and content of each plain file. Links and devices are skipped."""
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            infos = [info for info in zipped.infolist() if not info.filename.endswith(("/", "\\"))]
            sizes = accumulate(info.file_size for info in infos)
            for count, (info, total) in enumerate(zip(infos, sizes, strict=True), 1):
                _check(archive, info.filename, info.file_size, total, count)  # before any is read
            for info in infos:
                with zipped.open(info) as member:
                    yield info.filename.replace("\\", "/"), info.file_size, member
    else:
        with tarfile.open(archive) as tarred:
            for entry in tarred:
                if entry.isfile() and (stream := tarred.extractfile(entry)):
                    yield entry.name.replace("\\", "/"), entry.size, stream
            assert tarred.fileobj
            tarred.fileobj.read(2**20)  # gzip's checksum is verified only at the very end


def _check(archive: Path, name: str, size: int, total: int, count: int) -> None:
    member = PurePosixPath(name)
    if not member.name:
        raise InputError(f"{archive}: a member has no name, so it is damaged. Fetch it again.")
    if member.is_absolute() or ".." in member.parts or ":" in name:
        raise InputError(f"{archive}: the member {name!r} points outside the archive. Repack it.")
    if (
        size > limits.ARCHIVE_MEMBER_BYTES
        or total > limits.ARCHIVE_BYTES
        or count > limits.ARCHIVE_MEMBERS
    ):
        raise InputError(
            f"{archive}: at {name!r} it is over the limit of {limits.ARCHIVE_MEMBER_BYTES >> 30} "
            f"GiB a member, {limits.ARCHIVE_BYTES >> 30} GiB in all or {limits.ARCHIVE_MEMBERS:,} "
            "members. Unpack it and give the folder."
        )
