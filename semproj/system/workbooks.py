"""Read and write Excel workbooks. The rest of the project uses this through `tables`."""

import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from semproj.errors import InputError
from semproj.system import limits
from semproj.system.reading import require_file

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# XML parsers' errors are SyntaxErrors, and openpyxl lets the others through as they come.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, TypeError,
    ValueError,
)  # fmt: skip
_MEASURED_ROWS, _WIDEST_COLUMN = 100, 50
Sheet = Iterator[tuple[int, list[str]]]


def is_workbook(path: Path) -> bool:
    """Return whether the file starts like a spreadsheet of any kind, whatever its name.

    An .xls or .ods file then gets a clear error, and is not read as text.
    """
    if not require_file(path).is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


@contextmanager
def open_sheets(path: Path) -> Iterator[list[Sheet]]:
    """Yield the numbered rows of each visible sheet, with every cell as text."""
    import openpyxl

    with path.open("rb") as file:
        with _explaining_damage(path), warnings.catch_warnings(action="ignore"):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            if unpacked > limits.WORKBOOK_BYTES:
                raise InputError(
                    f"{path}: unpacked, it is over the limit of {limits.WORKBOOK_BYTES >> 20} MiB "
                    "for a workbook. Save the sheet as CSV."
                )
            if unpacked > max(2**20, limits.WORKBOOK_RATIO * path.stat().st_size):
                raise InputError(
                    f"{path}: unpacked, it is over the limit of {limits.WORKBOOK_RATIO} times its "
                    "size. Delete the formatted empty rows and columns, or save the sheet as CSV."
                )
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            yield [_rows(s, path) for s in workbook.worksheets if s.sheet_state == "visible"]


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError(
            f"{path}: this is not an .xlsx workbook, or it is damaged. "
            "Save it as .xlsx or as CSV in UTF-8."
        ) from None


def _rows(sheet: Any, path: Path) -> Sheet:
    """Yield the rows that have a value.

    The public `iter_rows` fills in every gap, and one styled cell can lie a million rows down or
    16,000 columns across. The parser under it yields only the cells that are in the file.
    """
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with _explaining_damage(path), sheet._get_source() as source:
        parser = WorkSheetParser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats
        )
        for number, cells in parser.parse():
            texts = {cell["column"]: text for cell in cells if (text := _text(cell["value"]))}
            width = max(texts, default=0)
            if width > limits.WORKBOOK_COLUMNS:
                raise InputError(
                    f"{path}, line {number}: it has a value in column {width:,}, over the limit "
                    f"of {limits.WORKBOOK_COLUMNS} columns. Delete that column."
                )
            if texts:
                yield number, [texts.get(column, "") for column in range(1, width + 1)]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")  # Excel's escaped CR


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """Write one sheet whose header stays in view, and return the number of rows."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"

    def as_cell(value: object) -> object:
        if not (isinstance(value, str) and value.startswith(("=", "#"))):
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl would write it as a formula or an error
        return cell

    rows = iter(rows)
    first = [header, *islice(rows, _MEASURED_ROWS)]
    for number, column in enumerate(zip(*first, strict=True), 1):
        width = max(len(str(value)) for value in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, _WIDEST_COLUMN)
    size = 0
    for row in chain(first, rows):
        sheet.append([as_cell(value) for value in row])
        size += 1
    workbook.save(path)
    return size - 1
