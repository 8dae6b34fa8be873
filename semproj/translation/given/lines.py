"""Translations as plain lines, perhaps numbered, with ids, or pasted from a chat window."""

import re
from itertools import pairwise
from pathlib import Path

from semproj import limits
from semproj.reading import read_lines
from semproj.translation.cleaning import is_chatter
from semproj.translation.given.entries import LIKE_ID, FileEntry, Source

_ID_PREFIX = re.compile(
    r"(?i)[\s*•`\[(-]*(?:id\s*[:=]\s*)?([\w.-]*\w)(?:[*`\])]*\s*[:：|=][*`]*\s*|[*`\])]*[.,;]?\s+(?:[-–—]\s)?|$)"
)
_NUMBER = re.compile(r"\s*\**[\[(]?(\d{1,7})(?:[.):\]]\**(?!\d)\s*|\t|\s[-–]\s)")
_BULLET = re.compile(r"\s*[-*•–]\s+")


def read_line_entries(path: Path, source: Source) -> list[FileEntry]:
    lines = []
    for number, line in read_lines(path):
        limits.check_sentence(line, f"{path}, line {number}")
        lines.append(FileEntry(f"line {number}", line))
    filled = [line for line in lines if line.text.strip()]
    if with_ids := _with_ids(filled, source):
        return with_ids
    while len(lines) > len(source) and not lines[-1].text.strip():
        lines.pop()
    plain = [line for line in filled if not is_chatter(line.text)]
    readings = (
        _without_marks(filled, source, _NUMBER),
        _without_marks(filled, source, _BULLET),
        lines,
        filled,
        plain,
        _without_alternate_english(plain, source),
    )
    fitting = (reading for reading in readings if len(reading) == len(source))
    return next(fitting, readings[0] or readings[1] or lines)


def _with_ids(lines: list[FileEntry], source: Source) -> list[FileEntry]:
    """Return the entries of lines like `br-a01.s1: text`, or none if no line starts with an id."""
    matches = [_ID_PREFIX.match(line.text) for line in lines]
    if not any(match and source.index_of(match[1]) is not None for match in matches):
        return []
    entries: list[FileEntry] = []
    for line, match in zip(lines, matches, strict=True):
        if match and (source.index_of(match[1]) is not None or LIKE_ID.fullmatch(match[1])):
            entries.append(FileEntry(line.place, line.text[match.end() :], match[1]))
        else:
            _continue_last(entries, line)
    return entries


def _without_marks(
    lines: list[FileEntry], source: Source, mark: re.Pattern[str]
) -> list[FileEntry]:
    """Return the lines of a numbered or bulleted list without their marks, if it is such a list.

    Nearly all lines must have the mark, so a sentence that itself starts with a number keeps it.
    """
    marked = [(line, match) for line in lines if (match := mark.match(line.text))]
    unmarked = [line for line in lines if not mark.match(line.text) and not is_chatter(line.text)]
    in_english = sum(bool(mark.match(text) or text[:1].isdigit()) for text in source.english)
    is_whole = len(marked) == len(source)
    if len(unmarked) > (len(marked) / 10 + 2 if is_whole else 0) or in_english >= len(marked):
        return []
    if mark is _NUMBER:  # a list that was pasted in parts starts again at 1
        steps = [b in (a + 1, 1) for a, b in pairwise(int(match[1]) for _, match in marked)]
        if sum(steps) < 0.9 * len(steps):
            return []
    items: list[FileEntry] = []
    for line in lines:
        if match := mark.match(line.text):
            items.append(line._replace(text=line.text[match.end() :]))
        else:
            _continue_last(items, line)
    return items


def _continue_last(entries: list[FileEntry], line: FileEntry) -> None:
    """Add a line to the entry above it. Cleaning judges whether it belongs to the translation."""
    if entries and not is_chatter(line.text):
        entries[-1] = entries[-1]._replace(text=f"{entries[-1].text}\n{line.text}")


def _without_alternate_english(lines: list[FileEntry], source: Source) -> list[FileEntry]:
    """Return every second line, if each of the others is the English of that line."""
    english = (index in source.with_english(line.text) for index, line in enumerate(lines[::2]))
    return lines[1::2] if all(english) else []
