"""Print results on stdout, as text or JSON."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print the figures as JSON.")]


def print_json(value: object) -> None:
    import msgspec

    print(msgspec.json.format(msgspec.json.encode(value, enc_hook=str)).decode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows in columns. The first is aligned to the left, and the others to the right."""
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("  ".join([first.ljust(widths[0]), *cells]).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return "–".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
