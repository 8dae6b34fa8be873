"""The `project` and `correct` commands, and `run`, which takes every stage in turn."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import asdict, replace

from semproj.commands.backend import address_of
from semproj.commands.job import CheckedJob, check_job
from semproj.commands.lexicon import WordFiles, lexicon_for_correct, lexicon_for_project
from semproj.commands.options.shared import taking
from semproj.commands.options.stages import (
    Correct,
    CorrectionOptions,
    Project,
    ProjectionOptions,
    RunAll,
)
from semproj.commands.remembered import DEFAULT, is_reset, is_set, resolve, resolve_fields
from semproj.commands.report import update_report
from semproj.commands.translate import translated_runs
from semproj.correction import bp
from semproj.correction.judge import METHODS
from semproj.errors import InputError
from semproj.formats.corpus import edition_of
from semproj.runs.folder import run_or_last
from semproj.runs.run import Run
from semproj.runs.settings import ALIGNERS, AlignSettings, CorrectChoices, CorrectSettings
from semproj.runs.stages.correct import correct_run
from semproj.runs.stages.outputs import write_outputs
from semproj.runs.stages.project import project_run
from semproj.runs.workers import Workers
from semproj.system.progress import notice
from semproj.translation.settings import EndpointSettings


@taking(Project)
def project(given: Project) -> list[Run]:
    """Align the words of translated runs, and project the English senses onto them."""
    _check_choice("aligner", given.aligner, ALIGNERS)
    words, paths = WordFiles.given_in(given), given.paths or [run_or_last(None)]
    with Workers(given.machine) as workers, ExitStack() as locks:
        runs = [locks.enter_context(Run.editing(path)) for path in paths]
        for run in runs:
            run.stage("translated")
        lexicons = [lexicon_for_project(run, words) for run in runs]
        for run, (lexicon, read) in zip(runs, lexicons, strict=True):
            project_run(run, _aligner(run, given), lexicon, read, workers)
            run.check_current(run.tagged_stage())
            write_outputs(run, workers)
    return runs


@taking(Correct)
def correct(given: Correct) -> Run:
    """Keep, move, mend or reject each tag.

    A chat model is asked to mend its translations only if its `endpoint` is given again.
    """
    _check_correction(given)
    with Workers(given.machine) as workers, Run.editing(run_or_last(given.path)) as run:
        _correct(run, given, given.wordnet, given.endpoint, given.concurrency, workers)
    return run


@taking(RunAll)
def run_all(given: RunAll) -> list[Run]:
    """Translate, project, correct and report each language of the job, or resume doing so."""
    _check_choice("aligner", given.aligner, ALIGNERS)
    _check_correction(given)
    job, words = given.job, WordFiles.given_in(given)
    checked = check_job(job, needs_omw=not words.lacks_open_wordnet)
    _check_words(words, checked)
    wordnet = [DEFAULT] if given.wordnet else []  # `correct` then uses the wordnet of `project`
    endpoint = job.endpoint if is_set(job.endpoint) else None
    with Workers(given.machine) as workers:
        with translated_runs(checked, workers) as runs:
            for run in runs:  # one at a time, since the cache holds one language's vectors
                project_run(run, _aligner(run, given), *lexicon_for_project(run, words), workers)
                _correct(run, given, wordnet, endpoint, job.concurrency, workers)
        for run in runs:
            update_report(run, workers)
    return runs


def _aligner(run: Run, given: ProjectionOptions) -> str:
    known = run.remembered("aligned", AlignSettings)
    return resolve(given.aligner, known.aligner if known else None, ALIGNERS[0]).lower()


def _correct(
    run: Run,
    given: CorrectionOptions,
    wordnet: Sequence[str],
    endpoint: str | None,
    concurrency: int | None,
    workers: Workers,
) -> None:
    """Resolve the options for a locked run, and correct it."""
    run.stage("projected")
    known = run.remembered("corrected", CorrectSettings) or CorrectSettings(run.projection.lexicon)
    address = address_of(endpoint)
    url = run.backend.endpoint if isinstance(run.backend, EndpointSettings) else None
    if address and address.url != url:
        raise InputError(f"{run.name}: it was not translated at that address. Check --endpoint.")
    own_lexicon, read = lexicon_for_correct(run, wordnet, known)
    choices = resolve_fields(given, known, CorrectChoices())
    settings = CorrectSettings(
        own_lexicon or run.projection.lexicon,
        own_wordnet=bool(own_lexicon),
        quality=run.options.quality or "fast",
        asks_endpoint=bool(url) and (not is_reset(endpoint) if endpoint else known.asks_endpoint),
        **asdict(replace(choices, method=choices.method.lower())),
    )
    if url and settings.mend and settings.method == "both" and not settings.asks_endpoint:
        notice("To have doubtful sentences translated again, add the run's --endpoint.")
    correct_run(run, settings, workers, address, concurrency, read)


def _check_choice(name: str, value: str | None, choices: Sequence[str]) -> None:
    if is_set(value) and str(value).lower() not in choices:
        raise InputError(f"Unknown {name} {value!r}. Give one of {', '.join(choices)}.")


def _check_correction(given: CorrectionOptions) -> None:
    _check_choice("method", given.method, METHODS)
    if given.alpha is not None:
        bp.check_alpha(given.alpha)


def _check_words(words: WordFiles, job: CheckedJob) -> None:
    named = (words.lemmas, words.function_words, words.grammar)
    files = [name for name in named if name and Path(name).exists()]
    if files and len(job.folders) > 1:
        raise InputError(f"{files[0]} is for one language. Run each language by itself.")
    if words.lacks_open_wordnet and job.given.hints:
        raise InputError(
            "--hints offers the OMW's words, whatever --wordnet says. "
            "Leave one out, or run `translate` and then `project --wordnet`."
        )
    for language in job.folders:
        words.check_files(language, edition_of(job.corpus.name))
