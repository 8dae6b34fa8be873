"""Run shard tasks on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from semproj import __version__
from semproj.errors import ResourceError
from semproj.system.extras import require_extra
from semproj.system.progress import notice

R = TypeVar("R")


def connect(address: str) -> Any:
    """Return a client of the Dask scheduler at the address."""
    require_extra("cluster", "distributed", needed_for="--scheduler")
    from distributed import Client

    try:
        return Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError):
        raise ResourceError(
            f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler."
        ) from None


def map_on_cluster(
    task: Callable[[int], R], shards: Sequence[int], address: str
) -> Generator[R, None, None]:
    """Yield the task's result for each shard, in order."""
    with connect(address) as client:
        from distributed import KilledWorker

        if not client.nthreads():
            notice(f"Waiting for a worker to join the cluster at {address}.")
        try:
            futures = [client.submit(_run, __version__, task, n, pure=False) for n in shards]
            for future in futures:
                yield future.result()
                future.release()
        except (KilledWorker, CancelledError):
            raise ResourceError(
                f"The cluster at {address} lost its scheduler, or workers keep dying. "
                "Give each worker 3 GB of memory, and run the command again."
            ) from None


def _run(client_version: str, task: Callable[[int], R], shard: int) -> R:
    if client_version != __version__:
        raise ResourceError(
            f"A worker has semproj {__version__}, and this command {client_version}. "
            "Install the same one everywhere."
        )
    return task(shard)
