"""Read and write delimited files: TSV, CSV and .xlsx, as people and spreadsheets save them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from semproj.errors import InputError
from semproj.system import limits, workbooks
from semproj.system.files import open_text
from semproj.system.reading import read_lines

SEPARATORS = "\t;,"
"""In order of preference when several fit equally well, since sentences often contain commas."""
BYTE_ORDER_MARK = "\ufeff"
"""Written first in a CSV file for people: without it, Excel does not see that it is UTF-8."""
Recogniser = Callable[[list[str]], object]
"""Says whether a row's cells look like the table that the caller expects."""
_Lines = Iterable[tuple[int, str]]
_SAMPLED_LINES, _SAMPLED_CHARACTERS = 500, 2**18
_MOST_LINES_IN_CELL = 50
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?', re.IGNORECASE)  # Excel's first line
_QUOTED = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"')
_OWN_QUOTES = re.compile(r'(?=[^"]*?[^\W\d])[^"]*\t"[^",;\n]+"[^"]*')
"""A row in which one cell alone is quoted, though nothing in it would make a program quote it."""
_OPEN_QUOTE = re.compile(r'\t"[^"\t]*+(?:""[^"\t]*+)*+\Z')
_CLOSE_QUOTE = re.compile(r'[^"\t]*+(?:""[^"\t]*+)*+"(?:\t|\Z)')
_NEEDS_GUARD = re.compile(r"'*\s*([=+@-]|\d+\.\Z|\(\d+\)\Z)")  # `1.` would become 1, and `(1)` -1
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|NOM\?|VALUE!|REF!|ERROR!|N/A|DIV/0!)|Err:5\d\d")


class Row(NamedTuple):
    line: int
    """The line on which the row starts, or its number in a spreadsheet."""
    cells: list[str]
    """At least one cell. Spaces around a cell, and empty cells at the row's end, are removed."""

    def cell(self, column: int | None) -> str:
        """Return the cell, or an empty string if the row or the table lacks that column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_table(
    path: Path,
    recognise: Recogniser | None = None,
    *,
    separators: str = SEPARATORS,
    any_encoding: bool = False,
) -> Iterator[Row]:
    """Yield the non-empty rows of a delimited text file or an .xlsx workbook.

    The separator is the one under which `recognise` accepts most of the first rows; in a workbook
    it chooses the sheets. Titles and headers are yielded like any other row. Spreadsheet quoting
    and the apostrophe that guards against formulas are removed.
    """
    if workbooks.is_workbook(path):
        yield from _workbook_rows(path, recognise)
        return
    lines = read_lines(path, any_encoding=any_encoding)
    head = list(_first_lines(lines))
    if head and (hint := _SEPARATOR_HINT.fullmatch(head[0][1])):
        head, separators = head[1:], hint[1]
    separator = max(separators, key=lambda mark: _separator_score(head, mark, recognise))
    yield from _tidied(_split(head, lines, separator, path))


def _first_lines(lines: _Lines) -> Iterator[tuple[int, str]]:
    size = 0
    for line in islice(lines, _SAMPLED_LINES):
        yield line
        if (size := size + len(line[1])) > _SAMPLED_CHARACTERS:
            return


def _separator_score(
    head: list[tuple[int, str]], separator: str, recognise: Recogniser | None
) -> Any:
    """Return a sort key: the rows that are recognised, then the rows that have the same width."""
    rows: list[list[str]] = []
    for number, text in head:  # separately, so that a stray quotation mark spoils only one line
        line = (number, text[: limits.SENTENCE_CHARACTERS])
        with suppress(InputError):
            rows += [row.cells for row in _tidied(_split([line], (), separator, ""))]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    recognised = sum(bool(recognise(cells)) for cells in rows) if recognise else 0
    # Sentences contain commas and spaces but no tabs, so tabs are the stronger sign.
    is_tabbed = separator == "\t" and 2 * widths.total() >= len(rows)
    return recognised, is_tabbed, max(widths.values(), default=0)


def _split(
    head: Sequence[tuple[int, str]], rest: _Lines, separator: str, place: object
) -> Iterator[tuple[int, list[str]]]:
    lines = chain(head, rest)
    if separator == " ":
        return ((number, line.split()) for number, line in lines)
    if separator == "\t":
        return _tsv_rows(lines, _columns_without_quoting(head))
    return _csv_rows(lines, separator, place)


def _tidied(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, row in rows:
        cells = [_as_written(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _csv_rows(lines: _Lines, separator: str, place: object) -> Iterator[tuple[int, list[str]]]:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line + "\n"

    try:
        for row in csv.reader(texts(), delimiter=separator, strict=True, skipinitialspace=True):
            yield numbers[0], row
            numbers.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.sentence_too_long(f"{place}, line {numbers[0]}") from None
        raise InputError(
            f"{place}, line {numbers[0]}: this is not valid CSV ({error}). Put the cell in "
            "quotation marks and double those inside it, or use tabs."
        ) from None


def _tsv_rows(lines: _Lines, unquoted: Collection[int]) -> Iterator[tuple[int, list[str]]]:
    """Split TSV at tabs. Most TSV is unquoted, and `csv` would merge the rows after a stray `"`."""
    for number, line in _with_cells_joined(lines):
        cells = line.split("\t")
        if '"' in line:
            for column, cell in enumerate(cells):
                match = _QUOTED.fullmatch(cell.strip())
                is_own = column in unquoted or _OWN_QUOTES.fullmatch(line)
                if match and (not is_own or '""' in match[1]):
                    cells[column] = match[1].replace('""', '"')
        yield number, cells


def _columns_without_quoting(lines: _Lines) -> set[int]:
    """Return the columns that have an unescaped `"`. There, `"Yes."` keeps its quotation marks."""
    return {
        column
        for _, line in _with_cells_joined(lines)
        for column, cell in enumerate(line.split("\t") if '"' in line else ())
        if '"' in cell and not _QUOTED.fullmatch(cell.strip())
    }


def _with_cells_joined(lines: _Lines) -> Iterator[tuple[int, str]]:
    """Join the lines of a quoted cell that holds line breaks, if it closes before any tab."""
    held: list[tuple[int, str]] = []
    for number, line in lines:
        if held and _CLOSE_QUOTE.match(line):
            number, line = held[0][0], "\n".join([*(text for _, text in held), line])
        elif held and "\t" not in line and len(held) < _MOST_LINES_IN_CELL:
            held.append((number, line))
            continue
        else:
            yield from held
        held = [(number, line)] if '\t"' in line and _OPEN_QUOTE.search(line) else []
        if not held:
            yield number, line
    yield from held


def _workbook_rows(path: Path, recognise: Recogniser | None) -> Iterator[Row]:
    """Read every sheet that has a recognised row, or else the first sheet that is not empty."""
    first: Iterable[Row] = ()
    is_found = False
    with workbooks.open_sheets(path) as sheets:
        for rows in map(_tidied, sheets):
            head = list(islice(rows, _SAMPLED_LINES))
            if recognise and any(recognise(row.cells) for row in head):
                is_found = True
                yield from chain(head, rows)
            elif head and not first:
                first = chain(head, rows)
        if not is_found:
            yield from first


def column_name(cell: str) -> str:
    """Return a header's cell in lower case and without a hint: `Answer (1 or 2)` is `answer`."""
    cell = unicodedata.normalize("NFKC", cell)
    return " ".join(cell.lower().partition("(")[0].replace("_", " ").split())


def read_records(
    path: Path,
    required: Collection[str],
    *,
    is_data: Recogniser | None = None,
    any_encoding: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each data row's line number, and its cells by `column_name`.

    The header is a row with all the `required` names. A later header, as in two joined tables,
    applies to the rows below it. Rows above the first header are skipped as titles unless
    `is_data` accepts them, because sorting a spreadsheet can move its header down.
    """

    def is_header(cells: list[str]) -> bool:
        return set(required) <= set(map(column_name, cells))

    header: list[str] = []
    waiting: list[Row] = []
    for row in read_table(path, is_header, any_encoding=any_encoding):
        if is_header(row.cells):
            header = [column_name(cell) for cell in row.cells]
        elif header or (is_data and is_data(row.cells)):
            waiting.append(row)
        if header:
            yield from ((r.line, {n: r.cell(header.index(n)) for n in header}) for r in waiting)
            waiting = []
    if not header:
        names = ", ".join(f"`{name}`" for name in required)
        raise InputError(f"{path}: there is no header with the columns {names}. Restore it.")


def check_cell(cell: str, place: object) -> str:
    """Return the cell, unless a spreadsheet ran its text as a formula and saved the error."""
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise InputError(
            f"{place}: the spreadsheet took a cell for a formula and saved {cell}. "
            "Type the text again with an apostrophe before it."
        )
    return cell


def _as_text(cell: object) -> object:
    """Put an apostrophe before a text that a spreadsheet would take for a formula or a number."""
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_GUARD.match(cell) else cell


def _as_written(cell: str) -> str:
    """Undo `_as_text`."""
    return cell[1:] if cell[:1] == "'" and _NEEDS_GUARD.match(cell) else cell


class TableWriter:
    def __init__(self, file: IO[str], header: Sequence[str], separator: str = ",") -> None:
        self._writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        self._writer.writerow(header)

    def write(self, *cells: Any) -> None:
        self._writer.writerow(map(_as_text, cells))


def write_table(
    path: Path, suffix: str, header: Sequence[str], rows: Iterable[Sequence[object]], separator: str
) -> int:
    """Write a table for a spreadsheet, and return the number of rows.

    `suffix` chooses among .xlsx, .csv and .tsv. With any other, the cells are split by `separator`.
    """
    if suffix.lower() == ".xlsx":
        return workbooks.write_sheet(path, header, rows)
    separator, size = {".csv": ",", ".tsv": "\t"}.get(suffix.lower(), separator), 0
    with open_text(path) as file:
        file.write(BYTE_ORDER_MARK * (separator == ","))
        table = TableWriter(file, header, separator)
        for row in rows:
            table.write(*row)
            size += 1
    return size
