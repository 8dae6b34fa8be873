"""Translations as plain lines, perhaps numbered, with ids, or pasted from a chat window."""

import re
from itertools import pairwise
from pathlib import Path

from semproj.errors import InputError
from semproj.system import limits
from semproj.system.reading import read_lines
from semproj.translation.cleaning import is_remark
from semproj.translation.given.entries import ASIDE, LIKE_ID, FileEntry, Source

_ID = re.compile(
    r"(?i)[\s*•`\[(-]*+(?:id\s*[:=]\s*)?(?P<id>[\w.-]{0,200}\w)[*`\])]*+"
    r"(?:\s*+[:：|=](?:[*`]++(?!\S))?\s*|[.,;]?\s+(?:[-–—]\s)?|$)"
)
_NUMBER = re.compile(
    r"[\s\u200e\u200f]*+\**+[\[(]?(\d{1,7})(?:[.):\]．、]\**+(?!\d)\s*|\t|\s[-–]\s)"
)
_BULLET = re.compile(r"\s*+[-*•]\s+")
_Marks = list[re.Match[str] | None]


def read_line_entries(path: Path, source: Source) -> list[FileEntry]:
    lines = [FileEntry(f"line {number}", line) for number, line in read_lines(path)]
    while len(lines) > len(source) and not lines[-1].text.strip():
        lines.pop()
    filled = [line for line in lines if line.text.strip()]
    for line in filled:
        limits.check_sentence(line.text, f"{path}, {line.place}")
    if any(_names_sentence(_ID.match(line.text), source) for line in filled):
        ids = (_ID.match(line.text) for line in lines)
        marks = [
            m if _names_sentence(m, source) or (m and LIKE_ID.fullmatch(m[1])) else None
            for m in ids
        ]
        return _items(lines, marks, "id")
    for mark in (_NUMBER, _BULLET):
        if _is_list(path, filled, mark, source):
            return _items(lines, [mark.match(line.text) for line in lines], "numbering")
    plain = [line for line in filled if not is_remark(line.text)]
    alternates = all(i in source.with_english(line.text) for i, line in enumerate(plain[::2]))
    readings = (lines, filled, plain, plain[1::2] if alternates else [])
    used = next((reading for reading in readings if len(reading) == len(source)), lines)
    places = {line.place for line in used}
    return used + [line._replace(flag=ASIDE) for line in filled if line.place not in places]


def _names_sentence(match: re.Match[str] | None, source: Source) -> bool:
    return bool(match and source.index_of(match[1]) is not None)


def _is_list(path: Path, lines: list[FileEntry], mark: re.Pattern[str], source: Source) -> bool:
    """Return whether every translation has the mark, and the English does not explain it."""
    marked = [(line, match) for line in lines if (match := mark.match(line.text))]
    unmarked = sum(not mark.match(line.text) and not is_remark(line.text) for line in lines)
    # A dash may stand for a quotation mark, and `1.` is an ordinal in many languages.
    like_mark = r"[-–—*•\"“']" if mark is _BULLET else r"(?i).{0,20}(\d|first|second|third)"
    in_english = sum(bool(re.match(like_mark, text)) for text in source.english)
    is_whole = len(marked) == len(source) and unmarked <= len(marked) / 10 + 2
    # Where one number is missing, the others must not pass for a part of the text.
    is_mostly_numbered = mark is _NUMBER and len(marked) > 2 * unmarked
    if in_english >= len(marked) or not (is_whole or is_mostly_numbered):
        return False
    if mark is _BULLET:
        return True
    numbers = [(line, int(match[1])) for line, match in marked]
    # A list that was pasted in parts starts again at 1.
    jumps = [(line, a, b) for (_, a), (line, b) in pairwise(numbers) if b not in (a + 1, 1)]
    if jumps and len(numbers) > 2:
        line, before, after = jumps[0]
        raise InputError(
            f"{path}, {line.place}: the numbers go from {before} to {after}. Put the lines in "
            "order with none missing, or give each its id."
        )
    return not jumps and (len(numbers) > 1 or numbers[0][1] == 1)


def _items(lines: list[FileEntry], marks: _Marks, name: str) -> list[FileEntry]:
    """Return an entry for each marked line. An unmarked one is added to it, with a flag."""
    items: list[tuple[FileEntry, list[str]]] = []
    asides, follows_text = [], False
    for line, mark in zip(lines, marks, strict=True):
        if mark:
            entry = line._replace(id=mark.groupdict().get("id", ""), label=(name, mark[0]))
            items.append((entry, [line.text[mark.end() :]]))
        elif not items or (is_remark(line.text) and (not follows_text or "```" in line.text)):
            asides.append(line._replace(flag=ASIDE))
        elif line.text.strip():
            items[-1][1].append(line.text)
        follows_text = bool(line.text.strip())
    return asides + [
        entry._replace(text="\n".join(parts), flag="joined" * (sum(map(bool, parts)) > 1))
        for entry, parts in items
    ]
