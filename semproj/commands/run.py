"""The `run` command: every stage in turn, and the report."""

from collections.abc import Sequence
from pathlib import Path

from semproj.commands.correct import CorrectOptions, correct_with
from semproj.commands.job import CheckedJob, Job, check_job
from semproj.commands.lexicon import WordOptions, lexicon_for_project
from semproj.commands.remembered import DEFAULT, is_set
from semproj.commands.report import update_report
from semproj.commands.translate import translated_runs
from semproj.errors import InputError
from semproj.formats.corpus import edition_of
from semproj.inference.machine import Machine
from semproj.runs.run import Run
from semproj.runs.stages.project import project_run
from semproj.runs.workers import Workers


def run_all(
    job: Job,
    *,
    wordnet: Sequence[str] = (),
    lemmas: Path | str | None = None,
    function_words: Path | str | None = None,
    method: str | None = None,
    alpha: float | None = None,
    fill: bool | None = None,
    mend: bool | None = None,
    machine: Machine | None = None,
) -> list[Run]:
    """Translate, project, correct and report each language of the job, or resume doing so."""
    words = WordOptions(wordnet, lemmas, function_words)
    correction = CorrectOptions(
        method=method,
        wordnet=[DEFAULT] if wordnet else [],  # `correct` then uses the wordnet of `project`
        alpha=alpha,
        fill=fill,
        mend=mend,
        endpoint=job.endpoint if is_set(job.endpoint) else None,
        concurrency=job.concurrency,
    )
    checked = check_job(job, needs_omw=not words.wordnet_files)
    _check_words(words, checked)
    with Workers(machine) as workers:
        with translated_runs(checked, workers) as runs:
            for run in runs:  # one at a time, since the cache holds one language's vectors
                project_run(run, *lexicon_for_project(run, words), workers)
                correct_with(run, correction, workers)
        for run in runs:
            update_report(run, workers)
    return runs


def _check_words(words: WordOptions, job: CheckedJob) -> None:
    files = [name for name in (words.lemmas, words.function_words) if name and Path(name).exists()]
    if files and len(job.folders) > 1:
        raise InputError(f"{files[0]} is for one language. Run each language by itself.")
    if words.wordnet_files and job.backend.hints:
        raise InputError(
            "--hints offers the OMW's words, whatever --wordnet says. "
            "Leave one out, or run `translate` and then `project --wordnet`."
        )
    for language in job.folders:
        words.check_files(language, edition_of(job.corpus.name))
