"""The `project` command."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from semproj.commands.lexicon import WordOptions, lexicon_for_project
from semproj.inference.machine import Machine
from semproj.runs.run import Run
from semproj.runs.stages.outputs import write_outputs
from semproj.runs.stages.project import project_run
from semproj.runs.workers import Workers


def project(
    paths: Sequence[Path],
    *,
    wordnet: Sequence[str] = (),
    lemmas: Path | str | None = None,
    function_words: Path | str | None = None,
    machine: Machine | None = None,
) -> list[Run]:
    """Align the words of translated runs, and project the English senses onto them.

    An option that is not given keeps the run's value. Other values keep the links as they are.
    """
    given = WordOptions(wordnet, lemmas, function_words)
    with Workers(machine) as workers, ExitStack() as locks:
        runs = [locks.enter_context(Run.editing(path)) for path in paths]
        for run in runs:
            run.stage("translated")
        lexicons = [lexicon_for_project(run, given) for run in runs]
        for run, (lexicon, read) in zip(runs, lexicons, strict=True):
            project_run(run, lexicon, read, workers)
            run.check_current(run.tagged_stage())
            write_outputs(run, workers)
    return runs
