"""Worker processes: when they start, what they return, and that none is ever left behind."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from shard_tasks import task, wait_until, worker_pid

from semproj.errors import InputError, ResourceError
from semproj.inference.machine import Machine
from semproj.runs.workers import Workers

SIZES = [1000] * 6
# Like many a user's script, it has no `__main__` guard.
HANGING_SCRIPT = f"""
import functools, os, signal, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from shard_tasks import task
from semproj.cli import main
from semproj.inference.machine import Machine
from semproj.runs.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
@main.app.command()
def hang():
    with Workers(Machine(threads=2)) as workers:
        workers.map(functools.partial(task, os.getpid(), "hang"), range(6), {SIZES}, "Hanging")
main.main()
"""


def mapped(workers, in_worker="work"):
    return workers.map(partial(task, os.getpid(), in_worker), range(6), SIZES, "Testing")


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_results_are_in_order_and_one_pool_serves_every_stage():
    with Workers(Machine(threads=2)) as workers:
        results = mapped(workers)
        worker = worker_pid()
        Path("worker.pid").unlink()
        results += mapped(workers)
        assert worker_pid() == worker
    assert [shard for shard, _ in results] == [*range(6), *range(6)]
    assert {pid for _, pid in results} == {os.getpid(), worker}
    assert is_gone(worker)


@pytest.mark.parametrize(
    ("sizes", "threads", "gigabytes"), [([1500] * 2, 8, 64), (SIZES, 1, 64), (SIZES, 8, 1.5)]
)
def test_no_process_starts_without_the_work_cores_or_memory(monkeypatch, sizes, threads, gigabytes):
    memory = SimpleNamespace(available=int(gigabytes * 2**30))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    before = set(psutil.Process().children())
    with Workers(Machine(threads=threads)) as workers:
        pids = workers.map(lambda _: os.getpid(), range(len(sizes)), sizes, "Testing")
        assert set(psutil.Process().children()) <= before
    assert set(pids) == {os.getpid()}


@pytest.mark.parametrize(
    ("in_worker", "error", "message"),
    [("refuse", InputError, r"^corpus.xml, line 3: .* it\.$"), ("die", ResourceError, "memory")],
)
def test_an_error_is_one_line_and_stops_the_workers_first(in_worker, error, message):
    with Workers(Machine(threads=2)) as workers:
        with pytest.raises(error, match=message):
            mapped(workers, in_worker)
        assert is_gone(worker_pid())


def test_a_shard_that_needs_the_encoder_is_handed_back():
    with Workers(Machine(threads=2)) as workers:
        assert mapped(workers, "need the model") == [(shard, os.getpid()) for shard in range(6)]


@pytest.mark.parametrize("stop", ["kill", "ctrl-c"])
def test_no_worker_outlives_its_command(stop):
    Path("script.py").write_text(HANGING_SCRIPT)
    command = [sys.executable, "script.py", "hang"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as p:
        worker = worker_pid()
        if stop == "kill":
            p.kill()
        else:
            os.killpg(p.pid, signal.SIGINT)  # a terminal signals the whole group
        wait_until(lambda: is_gone(worker))
        printed = p.stderr.read()
    if stop == "ctrl-c":
        assert p.returncode == 130
        assert printed.strip().splitlines()[1:] == [
            "",
            "Stopped. The same command goes on from here.",
        ]
