"""Reading users' text and XML safely, and writing files that appear whole or not at all."""

import glob
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec
from lxml import etree

from semproj import limits
from semproj.errors import InputError

PARTIAL = ".partial"
BAD_JSON = (msgspec.DecodeError, UnicodeDecodeError)


def require_file(path: Path) -> Path:
    if path.is_dir() or not path.exists():
        raise InputError(f"{path}: no such file. Check the path.")
    return path


def decode(data: bytes, place: object, line: int = 1) -> str:
    try:
        text = data.decode().removeprefix("\ufeff")
        if "\0" not in text:  # as it would be in UTF-16
            return text
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
    raise InputError(f"{place}, line {line}: the text is not UTF-8. Save the file as UTF-8.")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines. Only LF and CRLF end one, so U+2028 and its kin shift nothing."""
    with require_file(path).open("rb") as file:
        for number, raw in enumerate(iter(partial(file.readline, limits.LINE_BYTES), b""), 1):
            if len(raw) == limits.LINE_BYTES:
                raise InputError(
                    f"{path}, line {number}: it is over the limit of {limits.LINE_BYTES >> 20} MiB "
                    "for a line. Save the file with LF or CRLF after each line."
                )
            line = decode(raw, path, number).rstrip("\r\n")
            if number == 1 and "\r" in line and not raw.endswith(b"\n"):
                raise InputError(f"{path}: lines end in CR alone. Save it with LF or CRLF.")
            yield number, line


def xml_elements(path: Path, tag: str, *, place: object = None) -> Iterator[Any]:
    """Stream the named elements, each once it is complete. Entities are never expanded."""
    place = place or path
    with require_file(path).open("rb") as file:
        events = etree.iterparse(
            file, tag=tag, resolve_entities=False, no_network=True, remove_comments=True
        )
        try:
            for number, (_, element) in enumerate(events):
                if number == 0:
                    _refuse_entities(element, place)
                ancestors = list(element.iterancestors())
                if len(ancestors) >= limits.NESTING:
                    limits.check_nesting(len(ancestors) + 1, f"{place}, line {element.sourceline}")
                _refuse_entity_references(element, place)
                yield element
                element.clear()
                for node in (element, *ancestors[:-1]) if ancestors else ():
                    while node.getprevious() is not None:
                        del node.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{place}, line {error.lineno}: the XML is cut short or malformed "
                f"({error.msg.splitlines()[0]}). Mend it or fetch it again."
            ) from None


def _refuse_entities(root: Any, place: object) -> None:
    subset = root.getroottree().docinfo.internalDTD
    if subset is not None and subset.entities():
        raise InputError(f"{place}: it declares XML entities. Write their text out in full.")


def _refuse_entity_references(element: Any, place: object) -> None:
    for entity in element.iter(etree.Entity):
        raise InputError(
            f"{place}, line {element.sourceline}: the entity {entity.text} is not expanded. "
            "Write the character itself."
        )


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic")) + b"\n"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_files(paths: Iterable[Path]) -> str:
    hashes = []
    for path in paths:
        with require_file(path).open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(" ".join(hashes).encode())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path for a file or folder, which takes the place of `path` on success."""
    for leftover in list(path.parent.glob(f".{glob.escape(path.name)}.{'?' * 8}{PARTIAL}")):
        # Renamed first: if its writer is alive after all, it fails and publishes nothing.
        remove(leftover.rename(_scratch_name(path)))
    with _through_scratch(path) as scratch:
        yield scratch


def _scratch_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")


@contextmanager
def _through_scratch(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch, old = _scratch_name(path), _scratch_name(path)
    try:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            path.rename(old)
        scratch.replace(path)
    except OSError as error:
        if not error.filename or str(error.filename).startswith(str(scratch)):
            error.filename = str(path)
        raise
    finally:
        remove(scratch)
        remove(old)


def write_bytes(path: Path, data: bytes) -> None:
    """For files in a folder of our own, which is cleared of what a kill leaves there."""
    with _through_scratch(path) as scratch, scratch.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        yield file


@contextmanager
def writing_together(paths: Sequence[Path]) -> Iterator[list[IO[str]]]:
    """Files that belong together. An interruption may leave some missing, never old beside new."""
    with ExitStack() as stack:
        streams = [stack.enter_context(writing(path)) for path in paths]
        yield streams
        for stream in streams:
            stream.flush()
        for path in paths:
            path.unlink(missing_ok=True)
