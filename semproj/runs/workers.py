"""Run a task on each shard: in this process, in threads, in worker processes or on a cluster."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Self, TypeVar

from threadpoolctl import threadpool_limits

from semproj.errors import RunError
from semproj.inference.machine import Machine, release_freed_memory
from semproj.runs import cluster
from semproj.runs.processes import ProcessPool
from semproj.runs.run import Run
from semproj.system.progress import Advance, ignore, progress_bar

R = TypeVar("R")
Task = Callable[[int], R]
"""A function of a shard's number. It is pickled for each shard, so it should hold little."""
ModelTask = Callable[[int, Advance], R]
"""A task that runs a model, and reports its own progress in sentences."""

SENTENCES_PER_PROCESS = 1600
"""With less work than this, a process costs more to start than it saves."""
_MEMORY_PER_PROCESS = 2**30
_MOST_PROCESSES = 16

loading = threading.Lock()
"""Held while a model or wordnet loads, so that the threads of a process load it once."""


class Workers:
    """The cores or the cluster that one command works on. Use it in a `with` statement.

    Every method that runs a task takes the `shards` to do, the `sizes` of all shards in sentences,
    and a description for the progress bar. Results are in the order of `shards`. If a task fails,
    the other local tasks are stopped before the error is raised.
    """

    def __init__(self, machine: Machine | None = None) -> None:
        self.machine = machine or Machine()
        self._pool = ProcessPool()

    def __enter__(self) -> Self:
        if self.machine.scheduler:
            cluster.connect(self.machine.scheduler).close()  # to fail before any long work
        return self

    def __exit__(self, *_error: object) -> None:
        self._stop_processes()

    def _stop_processes(self) -> None:
        self._pool.close()
        self._pool = ProcessPool()

    def map(
        self, task: Task[R], shards: Sequence[int], sizes: Sequence[int], description: str
    ) -> list[R]:
        """Run a task that is mostly Python, in several processes if there is enough work."""
        return list(self._results(task, shards, sizes, description))

    def stream(
        self, task: Task[R], shards: Sequence[int], sizes: Sequence[int], description: str
    ) -> AbstractContextManager[Iterator[R]]:
        """Like `map`, but give an iterator, so that the results need not all be in memory."""
        return closing(self._results(task, shards, sizes, description))

    def map_model(
        self, task: ModelTask[R], shards: Sequence[int], sizes: Sequence[int], description: str
    ) -> list[R]:
        """Run a task that is mostly a model's work, in threads, which share the weights."""
        if self.machine.scheduler:
            return self.map(lambda shard: task(shard, ignore), shards, sizes, description)
        # The model has threads of its own. A few shards at once keep them all busy.
        cores = self.machine.cores
        return map_in_threads(task, shards, sizes, description, min(cores, 2 + cores // 8))

    def in_one_process(self) -> "Workers":
        """Return workers that start no process. A cluster is still used."""
        return self if self.machine.scheduler else Workers(replace(self.machine, threads=1))

    def compute_type(self, *, half_is_safe: bool) -> str:
        """Return the precision in which models will run. A cluster's workers may have GPUs."""
        ask = partial(self.machine.compute_type, half_is_safe=half_is_safe)
        if not self.machine.scheduler:
            return ask()
        (answer,) = cluster.map_on_cluster(lambda _: ask(), [0], self.machine.scheduler)
        return answer

    def _results(
        self, task: Task[R], shards: Sequence[int], sizes: Sequence[int], description: str
    ) -> Generator[R, None, None]:
        if not shards:
            return
        task, sentences = partial(_on_one_core, task), sum(sizes[shard] for shard in shards)
        processes = min(self._processes_for(sentences), len(shards))
        if self.machine.scheduler:
            results = cluster.map_on_cluster(task, shards, self.machine.scheduler)
        elif processes > 1:
            results = self._pool.map(task, shards, processes - 1)
        else:
            results = (task(shard) for shard in shards)
        done = sum(sizes) - sentences
        try:
            with closing(results), progress_bar(description, sum(sizes), done) as advance:
                for shard, result in zip(shards, results, strict=True):
                    advance(sizes[shard])
                    release_freed_memory()
                    yield result
        except BaseException:
            self._stop_processes()  # no worker may write once the run's lock is gone
            raise

    def _processes_for(self, sentences: int) -> int:
        """Return how many processes are worth using, counting this one."""
        worthwhile = sentences // SENTENCES_PER_PROCESS
        if self.machine.scheduler or worthwhile < 2:
            return 1
        return min(worthwhile, self._most_processes)

    @cached_property
    def _most_processes(self) -> int:
        import psutil

        fitting = psutil.virtual_memory().available // _MEMORY_PER_PROCESS
        return max(min(self.machine.cores, fitting, _MOST_PROCESSES), 1)


def map_in_threads(
    task: ModelTask[R], shards: Sequence[int], sizes: Sequence[int], description: str, threads: int
) -> list[R]:
    """Run a task in threads of this process. After an error, each stops at its next `advance`."""
    if not shards:
        return []
    stopped = threading.Event()

    def report(steps: int) -> None:
        if stopped.is_set():
            raise CancelledError
        advance(steps)

    done = sum(sizes) - sum(sizes[shard] for shard in shards)
    pool = ThreadPoolExecutor(threads)
    with progress_bar(description, sum(sizes), done) as advance, threadpool_limits(1, "blas"):
        try:
            futures = [pool.submit(task, shard, report) for shard in shards]
            for future in as_completed(futures):
                future.result()
                release_freed_memory()
            return [future.result() for future in futures]
        except Exception:
            stopped.set()
            pool.shutdown(cancel_futures=True)  # no thread may write once the run's lock is gone
            raise
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)


def check_precision(run: Run, begun_in: str, compute_type: str) -> None:
    """Refuse to add shards to a stage that was begun in another precision."""
    if compute_type != begun_in:
        raise RunError(
            f"{run.name}: the run is in {begun_in}, but this machine would use {compute_type}. "
            "Give every worker the same kind of device, or add --device cpu."
        )


def _on_one_core(task: Task[R], shard: int) -> R:
    with threadpool_limits(1, "blas"):  # sums must not depend on the number of cores
        return task(shard)
