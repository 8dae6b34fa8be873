"""Tell what a file holds from how it starts, so that markup or data is never read as words."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

from semproj.errors import InputError
from semproj.system.reading import first_bytes, numbered_lines

CONLLU = "CoNLL-U"
_HEAD_BYTES, _HEAD_LINES = 8192, 50
_BINARY = {
    "a PDF document": rb"%PDF-\d",
    "a zip archive or an Office document": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a tar archive": rb"(?s).{257}ustar[\0 ][0 ]",
    "binary data": rb"(?s)(?!\xff\xfe|\xfe\xff).{0,1000}?\0[\0-\x08]|\x28\xb5\x2f\xfd",
}
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_DATA = {
    "JSON": rf"\A[\[\s]*+\{{\s*{_STRING}\s*:|\A\[[\[\s]*+{_STRING}\s*(,\s*\"|\]\s*(,|\]|\n|\Z))",
    "an RTF document": r"\A\{\\rtf",
    CONLLU: r"(?m)^(\d+(\t[^\t\n]+){9}$|# (sent_id|global\.columns) =)",
}
_COMMENT = re.compile(r"(?s)<!--.*?(-->|\Z)")
_ELEMENT = re.compile(r"<([^\W\d][\w:.-]*+)(?=[\s/>])")
# Prose can start with a tag too, as in `<unk> said so` or `<b>Dogs</b> bark`.
_DOCUMENT = re.compile(
    r"(?is)<(\?xml|!doctype|!--)"
    r"|<(?!br\b)(?P<name>[^\W\d][\w:.-]*+)"
    r"(\s+[\w:.-]+\s*=|\s*/?>(\s*<|[ \t]*\n|.*</(?P=name)>[ \t]*(\n|\Z)))"
)


def head_of(path: Path) -> str:
    """Return the start of a file, of which only the ASCII can be relied on."""
    head = first_bytes(path, _HEAD_BYTES).replace(b"\0", b"")  # so that UTF-16 is read too
    return head.decode(errors="ignore").lstrip("\ufeff \t\r\n").replace("\r\n", "\n")


def root_element(head: str) -> str:
    """Return the name of the first element, or an empty string if the text is not markup."""
    match = _ELEMENT.search(_COMMENT.sub("", head)) if head.startswith("<") else None
    return match[1] if match else ""


def kind_of_file(path: Path) -> str | None:
    """Return what a file holds, in words for a message, or None for text or a table."""
    return _binary_kind(first_bytes(path, _HEAD_BYTES)) or _text_kind(head_of(path))


def _binary_kind(head: bytes) -> str | None:
    return next((kind for kind, start in _BINARY.items() if re.match(start, head)), None)


def _text_kind(head: str) -> str | None:
    if _DOCUMENT.match(head):
        root = root_element(head)
        language = "HTML" if root.lower() == "html" else "XML"
        return f"{language} with the root element <{root}>" if root else language
    return next((kind for kind, sign in _DATA.items() if re.search(sign, head)), None)


def kind_of_stream(file: BufferedReader, first_lines: Callable[[], list[str]]) -> str | None:
    """Do the work of `kind_of_file` on a stream, which can be read only once."""
    kind = _binary_kind(file.peek(_HEAD_BYTES))
    return kind or _text_kind("\n".join(first_lines()).lstrip()[:_HEAD_BYTES])


def prose_lines(file: BufferedReader, place: object, remedy: str) -> Iterator[str]:
    """Return a stream's lines, or refuse it if it is markup or data."""
    lines = (line for _, line in numbered_lines(file, place))
    first_lines = cache(lambda: list(islice(lines, _HEAD_LINES)))
    if (kind := kind_of_stream(file, first_lines)) == CONLLU:
        remedy = "Give the text of its sentences: sed -n 's/^# text = //p' FILE"
    if kind:
        raise InputError(f"{place}: this is {kind}, not plain text. {remedy}")
    return chain(first_lines(), lines)
