"""Read users' text and XML files, within size limits and without expanding entities."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from lxml import etree

from semproj.errors import InputError
from semproj.system import limits

_COMPRESSED = (".gz", ".xz", ".bz2")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
}
_SENTENCE_TAGS = ("sentence", "s", "{*}tu")
_BEFORE_CORPUS = re.compile(rb"(?s)(?:[^<]++|<!--.*?-->|<[?!][^>]*+>)*+(?=<corpus[\s>])")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # what `surrogateescape` makes of a stray byte


def require_file(path: Path) -> Path:
    if path.is_dir() or not path.exists():
        raise InputError(f"{path}: no such file. Check the path.")
    return path


def uncompressed_name(path: Path) -> Path:
    """Return the path without an ending such as `.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def plain_or_compressed(path: Path) -> list[Path]:
    """Return the path, and the names that the file has when it is compressed."""
    return [path.with_name(path.name + end) for end in ("", *_COMPRESSED)]


def key_files(data: Path) -> list[Path]:
    """Return the names that the key file of a Raganato XML file may have, the usual one first."""
    stem = re.sub(r"(?i)(\.data)?\.xml$", "", uncompressed_name(data).name)
    names = (data.with_name(stem + end) for end in (".gold.key.txt", ".key.txt", ".key"))
    return [path for name in names for path in plain_or_compressed(name)]


def decode(data: bytes, place: object, line: int = 1) -> str:
    """Return UTF-8 data as text, or raise an error that names the first bad line."""
    try:
        text = data.decode().removeprefix("\ufeff")
        if "\0" not in text:  # UTF-16 would have zero bytes
            return text
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
    raise _not_utf8(place, line)


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a user's file for reading. It may be compressed with gzip, xz or bzip2."""
    with require_file(path).open("rb") as file, decompressed(file, path) as content:
        yield content


@contextmanager
def decompressed(file: io.BufferedReader, place: object) -> Iterator[io.BufferedReader]:
    """Do the work of `open_bytes` on an open stream, such as standard input."""
    head = file.peek(10)
    opener = next((o for start, o in _DECOMPRESSORS.items() if re.match(start, head)), None)
    if opener is None:
        yield file
        return
    try:
        yield io.BufferedReader(opener(file))
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the content's
            raise
        raise InputError(
            f"{place}: the compressed file is cut short or damaged. Fetch it again."
        ) from None


def first_bytes(path: Path, size: int = 200) -> bytes:
    """Return the start of a file's content, by which its format can be told."""
    with open_bytes(path) as file:
        return file.read(size)


def read_lines(path: Path, *, any_encoding: bool = False) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a text file, which may be compressed.

    The text is UTF-8, or UTF-16 with a byte order mark. `any_encoding` is for files in which only
    ASCII matters. U+2028 and similar characters do not end a line, so lines stay aligned.
    """
    with open_bytes(path) as file:
        yield from numbered_lines(file, path, any_encoding=any_encoding)


def numbered_lines(
    file: io.BufferedReader, place: object, *, any_encoding: bool = False
) -> Iterator[tuple[int, str]]:
    """Do the work of `read_lines` on an open stream, such as standard input."""
    text = _as_text(file, "replace" if any_encoding else "surrogateescape")
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, limits.LINE_BYTES), ""), 1):
            if len(line) == limits.LINE_BYTES:
                raise InputError(
                    f"{place}, line {number}: it is over the limit of {limits.LINE_BYTES >> 20} "
                    "MiB for a line. Save the file with LF or CRLF after each line."
                )
            if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                raise _not_utf8(place, number)
            # Files that were joined have a byte order mark at the start of each part.
            yield number, line.rstrip("\r\n").removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise _not_utf8(place, number + 1) from None


def _as_text(file: io.BufferedReader, errors: str) -> IO[str]:
    head = file.peek(2**16)
    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    newline = "\r" if b"\r" in head[:-2] and b"\n" not in head else "\n"
    return io.TextIOWrapper(file, "utf-16" if is_utf16 else "utf-8", errors, newline)


def _not_utf8(place: object, line: int) -> InputError:
    return InputError(f"{place}, line {line}: the text is not UTF-8. Save the file as UTF-8.")


class _SentenceReader:
    """Feeds the XML parser, and stops it early if a sentence is over the size limit.

    It puts one root around a file's `<corpus>` elements, since SemCor+OMSTI has two.
    """

    def __init__(self, file: IO[bytes], place: object) -> None:
        self._file, self._place = file, place
        self._pending, self._line = 0, 1
        self._start, self._end = file.read(2**13), b""
        if prolog := _BEFORE_CORPUS.match(self._start):
            self._start = prolog[0] + b"<file>" + self._start[prolog.end() :]
            self._end = b"</file>"

    def read(self, size: int) -> bytes:
        if self._pending > limits.SENTENCE_MARKUP_BYTES:
            raise limits.sentence_too_long(f"{self._place}, after line {self._line}")
        data, self._start = self._start or self._file.read(size), b""
        if not data:
            data, self._end = self._end, b""
        self._pending += len(data)
        return data

    def finish_sentence(self, element: Any) -> None:
        self._pending, self._line = 0, element.sourceline
        if len(element) > limits.SENTENCE_WORDS:
            raise limits.sentence_too_long(f"{self._place}, line {self._line}")


def xml_elements(path: Path, *tags: str, place: object = None) -> Iterator[Any]:
    """Stream the named elements, each once it is complete. Entities are never expanded."""
    place = place or path
    with open_bytes(path) as file:
        source = _SentenceReader(file, place) if tags[0] in _SENTENCE_TAGS else file
        events = etree.iterparse(
            source, tag=tags, resolve_entities=False, no_network=True, remove_comments=True
        )
        try:
            for number, (_, element) in enumerate(events):
                if number == 0:
                    _refuse_entities(element, place)
                ancestors = list(element.iterancestors())
                if len(ancestors) >= limits.NESTING:
                    limits.check_nesting(len(ancestors) + 1, f"{place}, line {element.sourceline}")
                if isinstance(source, _SentenceReader):
                    source.finish_sentence(element)
                _refuse_entity_references(element, place)
                yield element
                element.clear()
                for node in (element, *ancestors[:-1]) if ancestors else ():
                    while node.getprevious() is not None:
                        del node.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{place}, line {error.lineno}: the XML is cut short or malformed "
                f"({error.msg.splitlines()[0]}). Fix it or fetch it again."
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
