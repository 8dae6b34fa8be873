"""Time and memory of each command, on a run's sentences and on ten copies of them.

The run's translations are given as the user's own, so no model translates. Takes about an hour.
Usage: python -m benchmarks.scale RUN
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Version, machine
from semproj.formats.semcor import write_semcor
from semproj.records import Document
from semproj.runs.run import Run

FACTOR = 10
FORMATS = ("raganato", "lexicon")


def copies(run, times, translations):
    for number in range(times):
        for sentence in run.sentences("translated"):
            name = f"{number}-{sentence.document.name}"
            sentence.document = Document(name, name)
            translations.write(f"{number}-{sentence.id}\t{sentence.translation}\n")
            yield sentence


def costs(run, times):
    with tempfile.TemporaryDirectory() as scratch:
        corpus, translations, out = (Path(scratch, name) for name in ("en", "own.tsv", "run"))
        with translations.open("w", encoding="utf-8") as file:
            write_semcor(copies(run, times, file), corpus, xml=True)
        given = ("--corpus", corpus, "--translations", translations, "--out", out)
        commands = {
            "translate --translations": ("translate", "--lang", run.language.tag, *given),
            **{name: (name, out) for name in ("project", "correct", "report")},
            **{
                f"export {name}": ("export", out, "--format", name, "--to", Path(scratch, name))
                for name in FORMATS
            },
        }
        return {name: Version(scratch).semproj(*arguments) for name, arguments in commands.items()}


def main():
    run = Run.open(sys.argv[1])
    once, many = costs(run, 1), costs(run, FACTOR)
    print(f"{machine()}\n| Command | Once | Ten times | Time | Memory |\n|---|---|---|---|---|")
    for name, (seconds, memory) in once.items():
        more_seconds, more_memory = many[name]
        print(
            f"| `{name}` | {seconds:.0f} s, {memory:.0f} MB "
            f"| {more_seconds:.0f} s, {more_memory:.0f} MB "
            f"| {more_seconds / seconds:.1f}× | {more_memory / memory:.2f}× |"
        )


if __name__ == "__main__":
    main()
