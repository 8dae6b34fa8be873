"""A pool of worker processes that never outlive the command which started them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from joblib.externals.loky import process_executor

from semproj.errors import ResourceError
from semproj.inference.encoder import ModelNeededError, forbid_model

R = TypeVar("R")


class ProcessPool:
    """Worker processes, started by loky, which needs no `__main__` guard in a user's script."""

    def __init__(self, size: int) -> None:
        self.size = size
        # Only this process holds the writing end, so the system closes it however we stop.
        lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._executor = process_executor.ProcessPoolExecutor(
            size,
            initializer=_set_up_worker,
            initargs=(lifeline, gc.get_threshold()),
            env=_environment(),
        )
        with _ignoring_ctrl_c():
            self._executor.submit(int)  # the first task starts all the processes

    def map(
        self, task: Callable[[int], R], shards: Sequence[int], workers: int
    ) -> Generator[R, None, None]:
        """Yield the task's result for each shard, in order, using up to `workers` of the pool.

        This process takes shards too, since it has loaded what the workers have yet to load.
        It alone runs the encoder, on all cores: once a worker finds that a sentence is not in the
        cache of vectors, the remaining shards are done here.
        """
        dispatchers, model_needed = ThreadPoolExecutor(workers), threading.Event()
        try:
            futures = {n: dispatchers.submit(self._call, task, n, model_needed) for n in shards}
            unclaimed = (n for n in shards if n in futures and futures[n].cancel())
            done_here: dict[int, R] = {}
            for shard in shards:
                while not futures[shard].done() and (claimed := next(unclaimed, None)) is not None:
                    done_here[claimed] = task(claimed)
                future = futures.pop(shard)
                if shard in done_here:
                    yield done_here.pop(shard)
                elif isinstance(future.exception(), ModelNeededError):
                    yield task(shard)
                else:
                    yield future.result()
        finally:
            dispatchers.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        """Kill the workers, and return when they are gone."""
        self._executor.shutdown(kill_workers=True)
        self._lifeline.close()

    def _call(self, task: Callable[[int], R], shard: int, model_needed: threading.Event) -> R:
        if model_needed.is_set():
            raise ModelNeededError
        try:
            return self._executor.submit(task, shard).result()
        except ModelNeededError:
            model_needed.set()
            raise
        except BrokenExecutor:
            raise ResourceError(
                "A worker process was killed, most likely for lack of memory. Run the same "
                "command again, with --threads 1 if it happens twice."
            ) from None


def _environment() -> dict[str, str]:
    """Return the variables that a worker needs beside those that it inherits."""
    environment = {"OPENBLAS_NUM_THREADS": "1"}
    if nltk_data := sys.modules.get("nltk.data"):  # a script may have added folders to its path
        environment["NLTK_DATA"] = os.pathsep.join(map(str, nltk_data.path))
    return environment


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C for a moment, so that new processes ignore it from their very start."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _set_up_worker(lifeline: Connection, gc_thresholds: tuple[int, int, int]) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and stops the workers
    forbid_model()
    gc.set_threshold(*gc_thresholds)
    # loky would take a loaded wordnet for a memory leak, and start the worker again.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
