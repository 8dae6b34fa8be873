"""Time and peak memory of a command, and the name of this machine."""

import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

from joblib import cpu_count


def machine():
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    features = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16") if f" {flag}" in text]
    return f"{name[1] if name else platform.processor()}, {cpu_count()} cores, {' '.join(features)}"


def semproj(*arguments):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "semproj", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1000
    print(f"{arguments[0]}: {seconds:.0f} s, {megabytes:.0f} MB", file=sys.stderr)
    return seconds, megabytes
