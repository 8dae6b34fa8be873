"""Run the command line of this checkout or of a commit, each with a cache of its own."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
from measure import unpack_commit

from semproj.system.files import cache_folder

MODEL = "google-t5/t5-small"


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The peak of the sum over the command's processes."""


class Version:
    """Its cache starts with the converted models and nothing else."""

    def __init__(self, scratch, commit=None):
        self.name = commit or "now"
        self.folder = scratch.resolve() / self.name
        self.cache = self.folder / "cache"
        self.cache.mkdir(parents=True)
        for weights in cache_folder().glob("*/model.bin"):
            (self.cache / weights.parent.name).symlink_to(weights.parent)
        self.environment = os.environ | {"SEMPROJ_CACHE": str(self.cache)}
        self.environment |= unpack_commit(commit, self.folder) if commit else {}

    def semproj(self, *arguments):
        return self.python("-m", "semproj", *arguments, "--device", "cpu")[0]

    def python(self, *arguments):
        """Return the cost and the output of a call. If it fails, the benchmark stops."""
        command = [sys.executable, *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as log:
            start, before, peak = time.perf_counter(), _processor_seconds(), 0
            options = {"env": self.environment, "cwd": self.folder, "stdout": log, "stderr": log}
            process = psutil.Popen(command, **options)
            while process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.25)
            cost = Cost(time.perf_counter() - start, _processor_seconds() - before, peak / 1e6)
            log.seek(0)
            if process.returncode:
                sys.exit(f"Failed: {' '.join(command)}\n{log.read()}")
            return cost, log.read()


def _processor_seconds():
    times = os.times()
    return times.children_user + times.children_system
