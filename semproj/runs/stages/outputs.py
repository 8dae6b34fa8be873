"""Write a run's `semcor/` and `corrections.tsv`, a few shards at a time."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from semproj.runs.folder import CORRECTIONS, SEMCOR, is_intact, publishing
from semproj.runs.run import Run
from semproj.runs.stages.tagged_text import CORRECTIONS_HEADER, write_documents
from semproj.runs.workers import Workers
from semproj.system import files
from semproj.wordnets.princeton import load_wordnet


def write_outputs(run: Run, workers: Workers) -> None:
    """Write `semcor/` from the latest stage, and `corrections.tsv` if that is `corrected`.

    Outputs are deleted whenever a stage changes, so those that are intact are up to date.
    """
    stage = run.tagged_stage()
    names = [SEMCOR, CORRECTIONS] if stage == "corrected" else [SEMCOR]
    if all(is_intact(run.path, name) for name in names):
        return
    groups, sizes = _whole_documents(run, stage), run.translated_sizes()
    group_sizes = [sum(sizes[shard] for shard in group) for group in groups]
    with ExitStack() as stack:
        scratch = {name: stack.enter_context(publishing(run.path, name)) for name in names}
        scratch[SEMCOR].mkdir()
        task = partial(_write_group, run, stage, groups, scratch[SEMCOR])
        if workers.machine.scheduler:  # a cluster may run a task twice, and its files then exist
            workers = stack.enter_context(Workers(workers.machine.client))
        rows = workers.map(task, range(len(groups)), group_sizes, "Writing")
        if CORRECTIONS in scratch:
            with files.open_text(scratch[CORRECTIONS]) as file:
                file.writelines([CORRECTIONS_HEADER, *rows])


def _whole_documents(run: Run, stage: str) -> list[list[int]]:
    """Return the shards that have translations, in groups that no document reaches across."""
    groups: list[list[int]] = []
    previous = None
    for shard, size in enumerate(run.translated_sizes()):
        if size:
            first, last = run.read_translated(stage, shard, [0, size - 1])
            if first.document != previous:
                groups.append([])
            groups[-1].append(shard)
            previous = last.document
    return groups


def _write_group(
    run: Run, stage: str, groups: Sequence[list[int]], folder: Path, number: int
) -> str:
    sentences = (s for shard in groups[number] for s in run.stream_translated(stage, shard))
    return write_documents(sentences, folder, load_wordnet(run.manifest.wordnet))
