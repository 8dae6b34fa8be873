"""Write a run's report and search its sentences, with the shards divided among the workers.

`show` must start quickly, so the workers and the page are imported only where they are needed.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeVar

from semproj.errors import InputError, RunError
from semproj.records import Sentence
from semproj.review.report.index import SearchIndex, index_sentences, load_index, save_index
from semproj.review.report.search import SearchResult, search_index
from semproj.review.report.wording import FILTERS
from semproj.runs.folder import REPORT, is_intact, publishing
from semproj.runs.output import Output
from semproj.runs.run import Run
from semproj.system.files import open_text
from semproj.system.progress import warn

if TYPE_CHECKING:
    from semproj.inference.machine import Machine
    from semproj.runs.workers import Workers

R = TypeVar("R")


def write_report(
    run: Run,
    to: Path | None = None,
    stage: str | None = None,
    *,
    overwrite: bool = False,
    machine: "Machine | None" = None,
) -> Path:
    """Write the HTML report, by default into the run's folder, and return its path."""
    with _local_workers(machine) as workers:
        if not to:
            Run.open(run.name).stage_to_read(stage)
            return update_report(run, workers, stage)
        with Output(to, overwrite=overwrite, inputs=[run.path]).text() as file:
            _write(run, run.stage_to_read(stage), file, workers)
    return to


def update_report(run: Run, workers: "Workers", stage: str | None = None) -> Path:
    """Write the report in the run's folder unless it is up to date, and return its path."""
    from semproj.review.report.page import is_up_to_date

    # Without the lock, a report of old tags could be written into a run that is being redone.
    with Run.editing(run.name) as current:
        stage, path = current.tagged_stage(stage), current.path
        if not (is_intact(path, REPORT) and is_up_to_date(path / REPORT, current, stage)):
            with publishing(path, REPORT) as scratch, open_text(scratch) as file:
                _write(current, stage, file, workers)
    return Path(run.name, REPORT)


def refresh_report(run: Run) -> None:
    """Bring the report in the run's folder up to date, if there is one."""
    if (run.path / REPORT).exists():
        try:
            with _local_workers(None) as workers:
                update_report(run, workers)
        except (RunError, OSError) as error:  # the command's own result is still worth having
            warn(f"{Path(run.name, REPORT)} is out of date, and cannot be written now. {error}")


def _write(run: Run, stage: str, file: IO[str], workers: "Workers") -> None:
    from semproj.review.report.page import summarise, write_report_page

    write_report_page(run, stage, _over_shards(summarise, run, stage, workers, "Reporting"), file)


def search(
    run: Run, query: str, *, only: str | None = None, limit: int = 5, stage: str | None = None
) -> SearchResult:
    """Count the sentences that match, and return up to `limit` that show the most senses.

    The first search of new tags builds their index, unless a report has done so.
    """
    if only not in (None, *FILTERS):
        raise InputError(f"Unknown filter {only!r}. Give one of {', '.join(FILTERS)}.")
    stage = run.stage_to_read(stage)
    index = load_index(run, stage)
    if index is None:
        index = SearchIndex.empty()
        with _local_workers(None) as workers:
            for part in _over_shards(index_sentences, run, stage, workers, "Indexing"):
                index.extend(part)
        save_index(run, stage, index)
    return search_index(run, stage, index, query, only, limit)


def _local_workers(machine: "Machine | None") -> "Workers":
    from semproj.inference.machine import Machine
    from semproj.runs.workers import Workers

    return Workers((machine or Machine()).client)


def _over_shards(
    function: Callable[[Iterable[Sentence], int], R],
    run: Run,
    stage: str,
    workers: "Workers",
    description: str,
) -> Iterator[R]:
    """Yield `function` of each shard's sentences and starting position, in the shards' order."""
    sizes = run.translated_sizes()
    task = partial(_on_shard, function, run, stage, sizes)
    with workers.stream(task, run.shards, sizes, description) as results:
        yield from results


def _on_shard(
    function: Callable[[Iterable[Sentence], int], R],
    run: Run,
    stage: str,
    sizes: list[int],
    shard: int,
) -> R:
    return function(run.stream_translated(stage, shard), sum(sizes[:shard]))
