"""Run shard tasks on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from semproj import __version__
from semproj.errors import ResourceError
from semproj.system.extras import require_extra
from semproj.system.progress import notice

R = TypeVar("R")


def check_scheduler(address: str) -> None:
    """Raise an error unless a Dask scheduler answers at the address."""
    _connect(address).close()


def call_on_worker(function: Callable[[], R], address: str) -> R:
    with _session(address) as client:
        return client.submit(function, pure=False).result()


def map_on_cluster(
    task: Callable[[int], R], shards: Sequence[int], address: str
) -> Generator[R, None, None]:
    """Yield the task's result for each shard, in order."""
    with _session(address) as client:
        futures = [client.submit(_run, __version__, task, shard, pure=False) for shard in shards]
        for future in futures:
            yield future.result()
            future.release()


def _run(client_version: str, task: Callable[[int], R], shard: int) -> R:
    if client_version != __version__:
        raise ResourceError(
            f"A worker has semproj {__version__}, and this command {client_version}. "
            "Install the same one everywhere."
        )
    return task(shard)


def _connect(address: str) -> Any:
    require_extra("cluster", "distributed", needed_for="--scheduler")
    from distributed import Client

    try:
        return Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError):
        raise ResourceError(
            f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler."
        ) from None


@contextmanager
def _session(address: str) -> Iterator[Any]:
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
