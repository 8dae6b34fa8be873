"""Time each stage of a run into French with t5-small, from a cache that has only the models.

    python -m benchmarks.whole_run RUN [--commit COMMIT] [--limit N]

RUN is a folder that does not exist yet, and this checkout's run is left in it. All of SemCor takes
about half an hour for each version on two cores.
"""

import tempfile
from pathlib import Path

from benchmarks.measure import MODEL, Cost, header, machine, parser_of, row, versions


def main():
    parser = parser_of(__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--commit", help="also time this commit")
    parser.add_argument("--limit", type=int, help="take only the first sentences")
    options = parser.parse_args()
    if options.run.exists():
        parser.error(f"{options.run} exists, so its stages would be resumed and not timed.")
    source = ["--lang", "fr", "--model", MODEL]
    source += ["--limit", options.limit] if options.limit else []
    print(machine())
    header("", "Translate", "Project", "Correct", "Report", "In all", "`run` again")
    with tempfile.TemporaryDirectory() as scratch:
        for version in versions(scratch, options.commit, empty_cache=True):
            run = "run" if version.commit else options.run.resolve()
            costs = [version.semproj("translate", *source, "--out", run)]
            costs += [version.semproj(name, run) for name in ("project", "correct", "report")]
            seconds, megabytes = zip(*costs, strict=True)
            again = version.semproj("run", *source, "--out", run)
            row(version.name, *costs, Cost(sum(seconds), max(megabytes)), again)


if __name__ == "__main__":
    main()
