"""Plain bitexts (`source ||| target`) and their links (`0-0 1-2`)."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from pathlib import Path
from typing import NamedTuple

from semproj.errors import InputError
from semproj.records import Link
from semproj.system import limits
from semproj.system.reading import read_lines

Pair = tuple[list[str], list[str]]
_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")


class GoldLinks(NamedTuple):
    sure: set[tuple[int, int]]
    possible: set[tuple[int, int]]


def content_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines, empty ones too, except for empty lines at the end of the file."""
    held: list[tuple[int, str]] = []
    for number, line in read_lines(path):
        held.append((number, line))
        if line.strip():
            yield from held
            held = []


def unescape(text: str) -> str:
    """Return the text with entities such as Moses's `&apos;` and `&#124;` written as characters."""

    def character(entity: re.Match[str]) -> str:
        # `html.unescape` alone would also read the start of `&notes;` as an entity.
        is_number = entity[1].startswith("#")
        return html.unescape(entity[0]) if is_number else html5.get(entity[1], entity[0])

    return _ENTITY.sub(character, text)


def split_words(text: str) -> list[str]:
    """Return the words, unescaped. Each keeps its position, since links count them."""
    return [unescape(word) for word in re.split("[ \t]+", text) if word]


def read_pairs(path: Path) -> Iterator[Pair]:
    for number, line in content_lines(path):
        sides = line.split("|||") if line.strip() else ["", ""]
        if len(sides) != 2:
            raise InputError(f"{path}, line {number}: expected `source ||| target`, with one |||.")
        for side in sides:
            limits.check_sentence(side, f"{path}, line {number}")
        yield split_words(sides[0]), split_words(sides[1])


def parse_links(text: str, path: Path, number: int) -> GoldLinks:
    """Parse a line of sure links (`3-4`) and possible ones (`3p4`), which include the sure."""
    try:
        parsed = list(map(_link, text.split()))
    except ValueError as error:
        raise InputError(
            f"{path}, line {number}: {error} is no link. Write them as 0-0 1-2."
        ) from None
    return GoldLinks({link for link, is_sure in parsed if is_sure}, {link for link, _ in parsed})


@lru_cache(2**16)
def _link(item: str) -> tuple[tuple[int, int], bool]:
    match = _LINK.fullmatch(item)
    if not match:
        raise ValueError(repr(item[:40]))
    return (int(match[1]), int(match[3])), match[2] == "-"


def format_links(links: Iterable[Link]) -> str:
    return " ".join(f"{link.source}-{link.target}" for link in links)


def format_pair(source: list[str], target: list[str]) -> str:
    """Return a pair's line, in which each word stays one word."""
    sides = (
        " ".join(word.replace(" ", "_").replace("|||", "¦¦¦") or "_" for word in words)
        for words in (source, target)
    )
    return " ||| ".join(sides)
