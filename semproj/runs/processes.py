"""A pool of worker processes that never outlive the command which started them."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import TypeVar

from semproj.errors import ResourceError, SemprojError
from semproj.inference.machine import ModelNeededError, forbid_model

R = TypeVar("R")


class ProcessPool:
    """Worker processes, started by loky, which needs no `__main__` guard in a user's script.

    loky's own pool would take a loaded wordnet for a memory leak, and start the worker again.
    """

    def __init__(self) -> None:
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._started: list[tuple[BaseProcess, Connection]] = []

    def _start_worker(self) -> None:
        from joblib.externals.loky.backend import get_context

        # Only this process holds the lifeline's writing end, which closes however we stop.
        (ours, theirs), (lifeline, held) = Pipe(), Pipe(duplex=False)
        arguments = (theirs, lifeline, gc.get_threshold())
        process = get_context("loky").Process(
            target=_serve, args=arguments, env=_environment(), daemon=True
        )
        with _ignoring_ctrl_c(), theirs, lifeline:
            process.start()
        self._started.append((process, held))
        self._idle.put(ours)

    def map(
        self, task: Callable[[int], R], shards: Sequence[int], workers: int
    ) -> Generator[R, None, None]:
        """Yield the task's result for each shard, in order, with the help of `workers` processes.

        This process takes shards too, since it has loaded what the workers have yet to load.
        It alone runs the encoder, on all cores: once a worker finds that a sentence is not in the
        cache of vectors, the remaining shards are done here.
        """
        for _ in range(workers - len(self._started)):
            self._start_worker()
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
        """Kill the workers for good, and return when they are gone."""
        for process, lifeline in self._started:
            lifeline.close()
            process.terminate()
            process.join()

    def _call(self, task: Callable[[int], R], shard: int, model_needed: threading.Event) -> R:
        if model_needed.is_set():
            raise ModelNeededError
        pipe = self._idle.get()
        try:
            _send(pipe, (task, shard))
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise ResourceError(
                "A worker process was killed, most likely for lack of memory. Run the same "
                "command again, with --threads 1 if it happens twice."
            ) from None
        finally:
            self._idle.put(pipe)
        if isinstance(error, ModelNeededError):
            model_needed.set()
        if error:
            raise error
        return result


def _send(pipe: Connection, value: object) -> None:
    from joblib import wrap_non_picklable_objects

    pipe.send(wrap_non_picklable_objects(value, keep_wrapper=False))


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


def _serve(pipe: Connection, lifeline: Connection, gc_thresholds: tuple[int, int, int]) -> None:
    """Be a worker: answer each task with its result or its error."""

    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and stops the workers
    forbid_model()
    gc.set_threshold(*gc_thresholds)
    with suppress(EOFError, OSError):
        while True:
            task, shard = pipe.recv()
            try:
                _send(pipe, (task(shard), None))
            except Exception as error:
                if not isinstance(error, SemprojError):
                    error.add_note(traceback.format_exc())
                _send(pipe, (None, error))
