"""Print results on stdout, as text or JSON."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path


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


def listing(counts: Mapping[str, int], prefix: str) -> str:
    """Return a text like ` (3 loop, 1 empty)` for the counts whose names start with `prefix`."""
    ranked = sorted(
        (-n, name.removeprefix(prefix))
        for name, n in counts.items()
        if name.startswith(prefix) and n
    )
    return " (" + ", ".join(f"{-n:,} {name}" for n, name in ranked) + ")" if ranked else ""


def run_or_last(path: Path | None) -> Path:
    from semproj.runs.folder import last_translated
    from semproj.system.progress import notice

    if path is None:
        path = last_translated()
        notice(f"Using {path}, the run that was translated last.")
    return path
