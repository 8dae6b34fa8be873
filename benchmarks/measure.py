"""Measure a command's time and memory, name this machine, and unpack a commit to compare with."""

import io
import os
import platform
import re
import subprocess
import sys
import tarfile
import time
from pathlib import Path


def machine():
    from joblib import cpu_count

    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    features = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16") if f" {flag}" in text]
    return f"{name[1] if name else platform.processor()}, {cpu_count()} cores, {' '.join(features)}"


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


def measured(command, **options):
    """Return the command's seconds and its largest process's peak megabytes, or None on failure."""
    start = time.perf_counter()
    process = subprocess.Popen(command, **options)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return None if process.returncode else (time.perf_counter() - start, megabytes)


def semproj(*arguments):
    """Run a semproj command, and return its seconds and peak megabytes."""
    command = [sys.executable, "-m", "semproj", *map(str, arguments)]
    seconds, megabytes = measured(command, stdout=sys.stderr) or sys.exit(f"Failed: {command}")
    print(f"{arguments[0]}: {seconds:.0f} s, {megabytes:.0f} MB", file=sys.stderr)
    return seconds, megabytes
