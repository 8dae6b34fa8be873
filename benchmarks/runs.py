"""Time whole runs with t5-small into French.

    python benchmarks/runs.py whole FOLDER --commit 55420b5   # all of SemCor, from an empty cache
    python benchmarks/runs.py part RUN     # 250 translations against all of SemCor
    python benchmarks/runs.py cores RUN    # `correct` on one core and on all

`whole` takes about half an hour for each side on two cores, and leaves the run in FOLDER/now/fr.
RUN is a finished run, and is not changed. `part` and `cores` use the usual cache.
"""

import argparse
import os
import shutil
import tempfile
from itertools import islice
from pathlib import Path

from measure import machine
from versions import MODEL, Version

import data  # noqa: F401  (sets NLTK_DATA)
from semproj.runs.run import Run


def report(name, cost):
    print(
        f"{name}: {cost.seconds:.1f} s, {cost.processor_seconds:.0f} processor s, "
        f"{cost.megabytes:,.0f} MB",
        flush=True,
    )
    return cost.seconds


def whole(options):
    seconds = []
    for commit in (None, *filter(None, [options.commit])):
        version = Version(options.folder, commit)
        command = ("run", "--lang", "fr", "--model", MODEL, "--out", "fr")
        seconds.append(report(version.name, version.semproj(*command)))
        report(f"{version.name}, the same command again", version.semproj(*command))
    if options.commit:
        print(f"The run takes {seconds[0] / seconds[1]:.2f} times as long as in {options.commit}.")


def with_usual_cache(scratch):
    version = Version(Path(scratch))
    version.environment = dict(os.environ)
    return version


def part(options):
    with tempfile.TemporaryDirectory() as scratch:
        version = with_usual_cache(scratch)
        sentences = islice(Run.open(options.folder).sentences("translated"), 250)
        lines = "".join(f"{sentence.id}\t{sentence.translation}\n" for sentence in sentences)
        (version.folder / "given.tsv").write_text(lines, "utf-8")
        command = ("run", "--lang", "fr", "--translations", "given.tsv", "--out")
        version.semproj(*command, "warm-up")
        limited = report("--limit 300", version.semproj(*command, "limited", "--limit", 300))
        everything = report("all of SemCor", version.semproj(*command, "all"))
    print(f"Against all of SemCor it takes {everything / limited:.2f} times as long.")


def cores(options):
    with tempfile.TemporaryDirectory() as scratch:
        version, seconds = with_usual_cache(scratch), []
        for name, threads in (("one core", ("--threads", 1)), ("all cores", ())):
            copy = version.folder / name
            shutil.copytree(
                options.folder, copy, ignore=shutil.ignore_patterns("*.counts", "corrected")
            )
            mend = "--no-mend" if options.no_mend else "--mend"
            seconds.append(report(name, version.semproj("correct", copy, mend, *threads)))
    print(f"All cores are {seconds[0] / seconds[1]:.2f} times as fast as one.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["whole", "part", "cores"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commit", help="for `whole`: also time this commit")
    parser.add_argument("--no-mend", action="store_true", help="for `cores`: load no model")
    arguments = parser.parse_args()
    print(machine(), flush=True)
    {"whole": whole, "part": part, "cores": cores}[arguments.benchmark](arguments)
