"""Measure a command's time and memory, in this checkout or in any commit, and print tables."""

import argparse
import io
import os
import platform
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from joblib import cpu_count

from semproj.system.cache import cache_folder

MODEL = "google-t5/t5-small"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the sum over the command's processes."""

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


class Version:
    """This checkout or a commit, which runs commands in a working folder of its own."""

    def __init__(self, scratch, commit=None, *, empty_cache=False):
        """With `empty_cache`, its cache starts with the converted models and nothing else."""
        self.commit, self.name = commit, commit or "now"
        self.folder = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.environment = os.environ | (unpack_commit(commit, self.folder) if commit else {})
        if empty_cache:
            cache = self.folder / "cache"
            cache.mkdir()
            for weights in cache_folder().glob("*/model.bin"):
                (cache / weights.parent.name).symlink_to(weights.parent)
            self.environment["SEMPROJ_CACHE"] = str(cache)

    def semproj(self, *arguments, may_fail=False):
        return self.python("-m", "semproj", *arguments, may_fail=may_fail)

    def python(self, *arguments, may_fail=False):
        """Return a call's cost. If it fails, return None with `may_fail`, or else stop."""
        command = [sys.executable, *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as log:
            start, peak = time.perf_counter(), 0
            options = {"env": self.environment, "cwd": self.folder, "stdout": log, "stderr": log}
            process = psutil.Popen(command, **options)
            while process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.1)
            cost = Cost(time.perf_counter() - start, peak / 1e6)
            if process.returncode and not may_fail:
                log.seek(0)
                sys.exit(f"Failed: {' '.join(command)}\n{log.read()}")
        return None if process.returncode else cost


def versions(scratch, commit, **options):
    """Return this checkout, and then the commit if there is one."""
    return [Version(scratch, name, **options) for name in dict.fromkeys([None, commit])]


def unpack_commit(commit, folder):
    """Unpack a commit's code into `folder`, and return the environment variable that runs it."""
    code = folder / "code"
    archive = subprocess.check_output(["git", "-C", Path(__file__).parents[1], "archive", commit])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(code, filter="data")
    for name in ("data", "models"):
        (code / name).rename(code / "semproj" / name)
    variables = {"PYTHONPATH": str(code)}
    check = [sys.executable, "-c", "import semproj; print(semproj.__file__)"]
    imported = subprocess.check_output(check, env=os.environ | variables, cwd=folder, text=True)
    if not Path(imported.strip()).resolve().is_relative_to(code.resolve()):
        sys.exit(f"This Python imports {imported.strip()} in spite of PYTHONPATH. Use another.")
    return variables


def machine():
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    features = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16") if f" {flag}" in text]
    return f"{name[1] if name else platform.processor()}, {cpu_count()} cores, {' '.join(features)}"


def row(*cells):
    """Print a row of a Markdown table."""
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def parser_of(docstring):
    return argparse.ArgumentParser(
        description=docstring, formatter_class=argparse.RawDescriptionHelpFormatter
    )
