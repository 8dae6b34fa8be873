"""Tell the user what is going on, through `warnings` and the logger `semproj`.

Progress bars are drawn on stderr while that logger is enabled for INFO.
"""

import inspect
import logging
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from semproj.errors import SemprojWarning

Advance = Callable[[int], None]
T = TypeVar("T")

logger = logging.getLogger("semproj")
steps_logger = logger.getChild("steps")
"""Names each long step as it begins, for a log that has no progress bars."""
_console = Console(stderr=True, markup=False, highlight=False, emoji=False)
_open_bars: list[Progress] = []


def notice(message: str) -> None:
    logger.info("%s", message)


def warn(message: str) -> None:
    """Give a `SemprojWarning`, at the line of the user's program that called semproj."""
    for frame, line in traceback.walk_stack(inspect.currentframe()):
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] not in ("semproj", "contextlib") or not frame.f_back:
            # Unlike `warnings.warn`, this repeats a warning for each call that deserves it.
            warnings.warn_explicit(message, SemprojWarning, frame.f_code.co_filename, line, module)
            return


@contextmanager
def printing_messages() -> Iterator[None]:
    """Print notices and warnings as plain lines meanwhile, above any progress bar."""

    def print_line(message: object, *_details: object, **_named: object) -> None:
        _console.print(str(message), soft_wrap=True)

    def print_record(record: logging.LogRecord) -> bool:
        print_line(record.getMessage())
        return False

    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addFilter(print_record)
    try:
        with warnings.catch_warnings(action="always", category=SemprojWarning):
            warnings.showwarning = print_line
            yield
    finally:
        logger.removeFilter(print_record)
        logger.setLevel(level)


def ignore(_steps: int) -> None:
    """Do nothing. This is the `Advance` for work that has no progress bar."""


@contextmanager
def progress_bar(description: str, total: int | None, done: int = 0) -> Iterator[Advance]:
    """Show a progress bar meanwhile, and give the function that advances it."""
    steps_logger.info("%s", description)
    is_shown = logger.isEnabledFor(logging.INFO) and (_console.is_terminal or not _open_bars)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    with Progress(
        *columns,
        console=_console,
        disable=not is_shown,
        refresh_per_second=2,
        speed_estimate_period=300,
        redirect_stdout=False,
        transient=bool(_open_bars),  # a step inside another leaves no line behind
    ) as progress:
        _open_bars.append(progress)
        task = progress.add_task(description, total=total, completed=done)
        try:
            yield lambda steps: progress.advance(task, steps)
        except GeneratorExit:  # the caller stopped early, and a bar at 2% would look like a failure
            progress.update(task, visible=False)
            raise
        finally:
            _open_bars.remove(progress)
        if total is None:
            progress.update(task, total=1, completed=1)


def track(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    with progress_bar(description, total) as advance:
        for item in items:
            yield item
            advance(1)
