"""Time and memory of the stages after the links, on a run and on ten copies of it.

The copies get the run's own links, since aligning ten SemCors would take hours.
Usage: python benchmarks/scale.py RUN
"""

import sys
import tempfile
from pathlib import Path

import msgspec
from measure import machine, semproj

from semproj.store.manifest import FORMAT, Manifest
from semproj.store.run import Run, encode_shard

FACTOR = 10


def copied(run, path, times):
    copy = Run(
        path,
        Manifest(
            FORMAT, run.manifest.language, run.manifest.wordnet, run.manifest.shards * times, {}
        ),
    )
    for stage in ("source", "translated", "aligned"):
        for shard in copy.begin(stage, run.settings(stage)):
            number, own = divmod(shard, len(run.shards))
            sentences = run.read(stage, own) if stage == "aligned" else []
            for sentence in sentences:
                name = f"{number}-{sentence.document.name}"
                sentence.id = f"{number}-{sentence.id}"
                sentence.document = msgspec.structs.replace(sentence.document, name=name, path=name)
            copy.write(
                stage, shard, encode_shard(sentences), run.stage(stage).counts if own == 0 else {}
            )
        copy.finish(stage)
    return path


def costs(run, times):
    with tempfile.TemporaryDirectory() as scratch:
        path = copied(run, Path(scratch, "run"), times)
        return {
            "project, less aligning": semproj("project", path),
            "correct": semproj("correct", path),
            "export raganato": semproj(
                "export", path, "--format", "raganato", "--to", f"{scratch}/x"
            ),
            "report": semproj("report", path),
        }


def main():
    run = Run.open(sys.argv[1])
    once, many = costs(run, 1), costs(run, FACTOR)
    print(f"{machine()}\n| Stage | Once | Ten times | Time | Memory |\n|---|---|---|---|---|")
    for name, (seconds, memory) in once.items():
        more_seconds, more_memory = many[name]
        print(
            f"| {name} | {seconds:.0f} s, {memory:.0f} MB | {more_seconds:.0f} s, "
            f"{more_memory:.0f} MB "
            f"| {more_seconds / seconds:.1f}× | {more_memory / memory:.2f}× |"
        )


if __name__ == "__main__":
    main()
