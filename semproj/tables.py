"""Rows of TSV or CSV files as people and spreadsheets save them, and cells that stay text."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from semproj.errors import InputError

SEPARATORS = "\t,;"


def read_rows(
    lines: Iterable[tuple[int, str]], separator: str, path: Path
) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows of numbered lines, each with its line number.

    In CSV a quoted cell may span lines. In TSV a row is always one line, and a quotation mark is
    text unless the cell is quoted whole: most TSV is written with no quoting at all.
    """
    if separator == "\t":
        rows: Iterable[tuple[int, list[str]]] = (
            (number, [_unquoted(cell) for cell in line.split("\t")]) for number, line in lines
        )
    else:
        rows = _csv_rows(lines, separator, path)
    for number, row in rows:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"')
    return cell


def _csv_rows(
    lines: Iterable[tuple[int, str]], separator: str, path: Path
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line + "\n" for _, line in lines), delimiter=separator, strict=True, skipinitialspace=True
    )
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: this is not valid CSV ({error}). Put the cell in quotation "
            "marks and double those inside it, or use tabs."
        ) from None


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell


class TableWriter:
    def __init__(self, file: IO[str], header: list[str], separator: str = ",") -> None:
        self._writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        self._writer.writerow(header)

    def write(self, *cells: Any) -> None:
        self._writer.writerow(map(as_text, cells))


def as_written(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell[:1] == "'" and as_text(cell[1:]) == cell else cell
