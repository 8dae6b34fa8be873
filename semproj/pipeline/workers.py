"""Run a function over shards, in this process or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from semproj import __version__
from semproj.errors import ResourceError, RunError
from semproj.inference.machine import Machine
from semproj.progress import Advance, ignore, notice, progress_bar
from semproj.store.run import Run

R = TypeVar("R")
ShardTask = Callable[[int, Advance], R]

loading = threading.Lock()
"""Held while a model or wordnet loads, so that each process loads it once."""


def require_cluster(machine: Machine) -> None:
    if machine.scheduler:
        _connect(machine.scheduler).close()


def precision_on(machine: Machine, *, half_is_safe: bool) -> str:
    """That of the workers, which may have GPUs though the client has none."""
    if not machine.scheduler:
        return machine.compute_type(half_is_safe=half_is_safe)
    with _working(machine.scheduler) as client:
        return client.submit(machine.compute_type, half_is_safe=half_is_safe, pure=False).result()


def map_shards(
    task: ShardTask[R],
    shards: Sequence[int],
    sizes: Sequence[int],
    machine: Machine,
    description: str,
    *,
    uses_model: bool = False,
) -> Iterator[R]:
    """Results as they come. A task that uses a model reports its own progress, in sentences."""
    if not shards:
        return
    done = sum(sizes) - sum(sizes[shard] for shard in shards)
    with progress_bar(description, sum(sizes), done) as advance:
        if machine.scheduler:
            results = _on_cluster(task, shards, machine.scheduler)
        elif uses_model:
            yield from _in_threads(task, shards, machine, advance)
            return
        else:
            results = ((shard, _run(task, shard)) for shard in shards)
        for shard, result in results:
            advance(sizes[shard])
            yield result


def _run(task: ShardTask[R], shard: int) -> R:
    with threadpool_limits(1, "blas"):  # sums must not depend on the number of cores
        return task(shard, ignore)


def _run_on_worker(version: str, task: ShardTask[R], shard: int) -> R:
    if version != __version__:
        raise ResourceError(
            f"A worker has semproj {__version__}, and this command {version}. "
            "Install the same one everywhere."
        )
    return _run(task, shard)


def check_precision(run: Run, stage: str, compute_type: str) -> None:
    pinned = run.settings(stage)["compute_type"]
    if compute_type != pinned:
        raise RunError(
            f"{run.name}: the run is in {pinned}, but this machine would use {compute_type}. "
            "Give every worker the same kind of device, or add --device cpu."
        )


def _in_threads(
    task: ShardTask[R], shards: Sequence[int], machine: Machine, advance: Advance
) -> Iterator[R]:
    """A few shards at once keep the models busy while Python works on another."""
    stopped = threading.Event()

    def report(steps: int) -> None:
        if stopped.is_set():
            raise CancelledError
        advance(steps)

    pool = ThreadPoolExecutor(min(machine.cores, 2 + machine.cores // 8))
    try:
        with threadpool_limits(1, "blas"):
            for future in as_completed([pool.submit(task, shard, report) for shard in shards]):
                yield future.result()
    except Exception:
        stopped.set()
        pool.shutdown(cancel_futures=True)  # no thread may write once the run's lock is gone
        raise
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ResourceError(
            "--scheduler needs the cluster extra. Install it with: pip install 'dask[distributed]'"
        ) from None
    try:
        return Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError):
        raise ResourceError(
            f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler."
        ) from None


@contextmanager
def _working(address: str) -> Iterator[Any]:
    with _connect(address) as client:
        from distributed import KilledWorker

        if not client.nthreads():
            notice(f"Waiting for a worker to join the cluster at {address}.")
        try:
            yield client
        except (KilledWorker, CancelledError):
            raise ResourceError(
                f"The cluster at {address} lost its scheduler, or workers keep dying. "
                "Give each worker 3 GB of memory, and run the command again."
            ) from None


def _on_cluster(task: ShardTask[R], shards: Sequence[int], address: str) -> Iterator[tuple[int, R]]:
    with _working(address) as client:
        from distributed import as_completed as as_finished

        waiting = {
            client.submit(_run_on_worker, __version__, task, shard, pure=False): shard
            for shard in shards
        }
        for future in as_finished(list(waiting), loop=client.loop):
            yield waiting.pop(future), future.result()
            future.release()
