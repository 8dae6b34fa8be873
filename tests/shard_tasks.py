"""Tasks for worker processes. They are apart from the tests, so that a worker imports little."""

import os
import time
from pathlib import Path

from semproj.errors import InputError
from semproj.inference.machine import ModelNeededError

WORKER_FILE = "worker.pid"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def worker_pid():
    """Return the id of the first worker that takes a shard, once there is one."""
    wait_until(Path(WORKER_FILE).exists)
    return int(Path(WORKER_FILE).read_text())


def task(parent, in_worker, shard):
    """Return the shard and who did it. The parent waits, so that a worker surely gets a shard."""
    if os.getpid() == parent:
        worker_pid()
        return shard, parent
    scratch = Path(f"{os.getpid()}.pid")
    scratch.write_text(str(os.getpid()))
    scratch.replace(WORKER_FILE)
    if in_worker == "refuse":
        raise InputError("corpus.xml, line 3: it is wrong. Mend it.")
    if in_worker == "need the model":
        raise ModelNeededError
    if in_worker == "die":
        os._exit(9)
    if in_worker == "hang":
        time.sleep(600)
    return shard, os.getpid()
