"""Progress bars and notices on stderr. They are silent until the command line turns them on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

Advance = Callable[[int], None]
T = TypeVar("T")

console = Console(stderr=True, quiet=True, markup=False, highlight=False, emoji=False)
_open_bars: list[None] = []


def notice(message: str) -> None:
    console.print(message, soft_wrap=True)


def ignore(_steps: int) -> None:
    """Do nothing. This is the `Advance` for work that has no progress bar."""


@contextmanager
def _bar_is_open() -> Iterator[None]:
    _open_bars.append(None)
    try:
        yield
    finally:
        _open_bars.pop()


@contextmanager
def progress_bar(description: str, total: int | None, done: int = 0) -> Iterator[Advance]:
    """Show a progress bar meanwhile, and give the function that advances it."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    with (
        Progress(
            *columns,
            console=console,
            disable=console.quiet or (bool(_open_bars) and not console.is_terminal),
            refresh_per_second=2,
            speed_estimate_period=300,
            redirect_stdout=False,
            transient=bool(_open_bars),  # a step inside another leaves no line behind
        ) as progress,
        _bar_is_open(),
    ):
        task = progress.add_task(description, total=total, completed=done)
        try:
            yield lambda steps: progress.advance(task, steps)
        except GeneratorExit:  # the caller stopped early, and a bar at 2% would look like a failure
            progress.update(task, visible=False)
            raise
        if total is None:
            progress.update(task, total=1, completed=1)


def track(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    with progress_bar(description, total) as advance:
        for item in items:
            yield item
            advance(1)
