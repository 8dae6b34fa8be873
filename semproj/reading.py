"""Reading users' text and XML, within limits and with no entity expanded."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from semproj import limits
from semproj.errors import InputError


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
