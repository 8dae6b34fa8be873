"""Translations in a TSV, CSV or spreadsheet, beside their ids or their English."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from semproj.errors import InputError
from semproj.system import workbooks
from semproj.system.tables import SEPARATORS, Row, check_cell, column_name, read_table
from semproj.text.languages import Language
from semproj.translation.cleaning import is_remark
from semproj.translation.given.entries import (
    ASIDE,
    ENGLISH_FIELDS,
    LIKE_ID,
    FileEntry,
    Source,
    text_fields,
)

_ID_COLUMNS = 3
"""An id is looked for in this many of the first columns."""


def read_table_entries(path: Path, source: Source, language: Language) -> list[FileEntry] | None:
    """Return a table's translations, or None if the file holds plain lines."""

    def has_id(cells: list[str]) -> bool:
        return any(source.index_of(cell) is not None for cell in cells[:_ID_COLUMNS])

    def is_data(cells: list[str]) -> bool:
        return has_id(cells) or (len(cells) > 1 and any(map(source.with_english, cells)))

    is_workbook = workbooks.is_workbook(path)
    is_named_table = is_workbook or bool({".tsv", ".csv"} & set(map(str.lower, path.suffixes)))
    try:
        rows = list(read_table(path, is_data, separators=SEPARATORS + "|"))
    except InputError:
        if is_named_table:
            raise
        return None  # prose is seldom valid CSV, and its own faults show when it is read as lines
    data = [row for row in rows if is_data(row.cells)]
    by_id = any(has_id(row.cells) and len(row.cells) > 1 for row in data)
    with_english = sum(any(map(source.with_english, row.cells)) for row in rows)
    by_english = bool(with_english) and 2 * with_english >= min(len(rows) - 2, len(source))
    if by_id or (data and by_english):
        return _entries(path, rows, source, language, by_id)
    if is_workbook and all(len(row.cells) == 1 for row in rows):
        has_header = bool(rows) and column_name(rows[0].cells[0]) in text_fields(language)
        return [FileEntry(f"row {row.line}", row.cells[0]) for row in rows[has_header:]]
    if is_named_table:
        raise InputError(
            f"{path}: no row starts with a sentence id such as {source.ids[0]}. Put the ids of "
            "`semproj export --format tsv` first, or name a file of plain lines .txt."
        )
    return None


def _entries(
    path: Path, rows: list[Row], source: Source, language: Language, by_id: bool
) -> list[FileEntry]:
    id_column = _column_of(rows, lambda cell: source.index_of(cell) is not None) if by_id else None

    def is_data(row: Row) -> bool:
        if by_id:
            return bool(LIKE_ID.fullmatch(row.cell(id_column))) or (
                source.index_of(row.cell(id_column)) is not None
            )
        return any(map(source.with_english, row.cells))

    rows = [row for row in rows if "".join(row.cells).strip("-: ")]  # markdown's rule is layout
    first = next(position for position, row in enumerate(rows) if is_data(row))
    header = rows[first - 1].cells if first and len(rows[first - 1].cells) > 1 else []
    body = [row for row in rows[first:] if is_data(row) or not is_remark(row.cells[0])]
    body = [row for row in body if row.cells != header]
    known = [row for row in body if source.index_of(row.cell(id_column)) is not None] or body
    english_column = _column_of(known, lambda cell: bool(source.with_english(cell)), by_id)
    names = [column_name(cell) for cell in header]
    text_column = _text_column(path, body, names, {id_column, english_column}, language)
    is_header = not {"id", *ENGLISH_FIELDS, *text_fields(language)}.isdisjoint(names)
    used = {row.line for row in body}
    asides = [
        row for row in rows if row.line not in used and not (is_header and row.cells == header)
    ]
    return [FileEntry(f"line {row.line}", " ".join(row.cells), flag=ASIDE) for row in asides] + [
        FileEntry(
            f"line {row.line}",
            check_cell(row.cell(text_column), f"{path}, line {row.line}"),
            row.cell(id_column) or "?" * by_id,
            row.cell(english_column) or "?" * (not by_id),
        )
        for row in body
    ]


def _column_of(rows: list[Row], fits: Callable[[str], bool], mostly: bool = False) -> int | None:
    """Return the column with the most cells that fit. With `mostly`, most of its cells must."""
    hits = Counter(i for row in rows for i, cell in enumerate(row.cells) if fits(cell))
    column = min(hits, key=lambda column: (-hits[column], column), default=None)
    if column is None or not mostly:
        return column
    is_last = all(len(row.cells) <= column + 1 for row in rows)
    # A last column that is partly English was being translated in place.
    return column if hits[column] > (0.9 if is_last else 0.5) * len(rows) else None


def _text_column(
    path: Path, rows: list[Row], names: list[str], taken: set[int | None], language: Language
) -> int:
    filled = {i for row in rows for i, cell in enumerate(row.cells) if cell}
    free = sorted((filled | {i for i, name in enumerate(names) if name}) - taken)
    named = [names.index(name) for name in text_fields(language) if name in names]
    if all(len(row.cells) <= len(names) for row in rows):
        for column in (column for column in named if column not in taken):
            return column
    if len(free) > 1:  # row numbers, and English that was edited, are no translations
        free = [
            column
            for column in free
            if not all(row.cell(column).isdigit() for row in rows)
            and not set(names[column : column + 1]) & set(ENGLISH_FIELDS)
        ]
    if not free:
        raise InputError(f"{path}: its text is still the English. Give the translated file.")
    if len(free) > 1:
        row = next((row for row in rows if row.cell(free[-1])), rows[0])
        raise InputError(
            f"{path}, line {row.line}: more than one column could be the translation. Head the "
            "right one `translation`, or put a text that holds the separator in quotation marks."
        )
    return free[0]
