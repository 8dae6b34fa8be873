"""The `translate` command: make a plan for each language of a job, and carry the plans out."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from semproj.commands.backend import address_of, resolve_backend, with_remembered_files
from semproj.commands.job import CheckedJob, check_job, existing_run
from semproj.commands.options.stages import Job
from semproj.commands.remembered import is_set, resolve_fields
from semproj.commands.report import refresh_report
from semproj.errors import InputError, RunError
from semproj.formats import raganato, tmx
from semproj.formats.corpus import EXAMPLES, SAMPLE, SEMCOR, Corpus
from semproj.inference.machine import Machine
from semproj.runs.folder import REPLIES, locked
from semproj.runs.inputs import Inputs, describe_inputs
from semproj.runs.run import Run
from semproj.runs.settings import RunOptions, SourceSettings, differing
from semproj.runs.stages.source import EnglishSource
from semproj.runs.stages.translate import Plan, translate_runs
from semproj.runs.workers import Workers
from semproj.system.progress import warn
from semproj.tagging.plain_english import open_english
from semproj.text.languages import Language
from semproj.translation.backends.endpoint import Estimate
from semproj.translation.opening import open_endpoint
from semproj.translation.settings import (
    BackendSettings,
    EndpointSettings,
    FileSettings,
    ModelSettings,
)

_NOT_COMPARED = {"babelnet_map", "semproj", "shortlist", "preparation", "trusted", "batch_tokens"}
"""The settings that may differ from those of a run that is resumed.

The BabelNet map is compared as part of the corpus's hash. For the rest, a run keeps its values.
"""


def translate(job: Job, machine: Machine | None = None) -> list[Run]:
    """Make or resume a run for each of the job's languages."""
    checked = check_job(job)
    with Workers(machine) as workers, translated_runs(checked, workers) as runs:
        pass
    for run in runs:
        refresh_report(run)  # it names the translator
    return runs


@contextmanager
def translated_runs(job: CheckedJob, workers: Workers) -> Iterator[list[Run]]:
    """Translate the job's runs, and keep them locked meanwhile."""
    with ExitStack() as locks:
        new_folders = [folder for folder in job.folders.values() if not folder.exists()]
        for folder in job.folders.values():
            if folder not in new_folders:
                locks.enter_context(locked(folder))
        with _planned(job, workers) as (english, plans):
            runs = translate_runs(english, plans, workers, new_folders, locks)
        yield runs


def estimate_requests(job: Job) -> dict[str, Estimate]:
    """Return what the job would send to its endpoint, by language. Nothing is sent or written."""
    checked = check_job(job, needs_omw=False)
    runs = filter(None, map(existing_run, checked.folders.values()))
    known = [run.remembered_backend() for run in runs]
    if not job.endpoint and not any(isinstance(each, EndpointSettings) for each in known):
        raise InputError("--dry-run counts the requests to a chat model. Add --endpoint URL.")
    estimates = {}
    with _planned(checked, Workers()) as (english, plans):
        for plan in plans:
            if isinstance(plan.settings, EndpointSettings):
                edition = english.corpus.edition
                with open_endpoint(
                    plan.settings, plan.language, edition, plan.folder / REPLIES
                ) as chat:
                    estimates[plan.language.tag] = chat.estimate(english.sentences())
    return estimates


@contextmanager
def _planned(job: CheckedJob, workers: Workers) -> Iterator[tuple[EnglishSource, list[Plan]]]:
    choice = job.corpus
    with (
        open_english(choice.name, choice.babelnet_map, workers.machine) as corpus,
        ExitStack() as stack,
    ):
        source = choice.settings(corpus.digest)
        plans = [_plan(job, language, corpus, workers) for language in job.folders]
        resumed = next((plan.run for plan in plans if plan.run), None)
        yield EnglishSource(corpus, choice.part, source, resumed, stack), plans


def _plan(checked: CheckedJob, language: Language, corpus: Corpus, workers: Workers) -> Plan:
    job, folder = checked.given, checked.folders[language]
    source = checked.corpus.settings(corpus.digest)
    run = existing_run(folder)
    is_same_language = run and run.manifest.language == language.tag
    known = run.options if run else RunOptions()
    # A change of trust has a file read again, so the file must then be checked for changes too.
    same_trust = job.trust_translations in (None, bool(known.trust_translations))
    is_finished = bool(run and same_trust and not job.overwrite and run.is_whole("translated"))
    given = _with_own_translations(job, corpus, run if is_same_language else None)
    if run and is_same_language:
        given = with_remembered_files(given, run, needs_file=not is_finished)
    settings = resolve_backend(
        given,
        run.remembered_backend() if run and is_same_language else None,
        language,
        workers,
        is_finished=is_finished,
        corpus_options=checked.corpus.as_typed,
    )
    if not (run and _can_resume(run, language, source, settings, job.overwrite)):
        # These two describe the translations that are about to be replaced.
        run, known = None, replace(known, translator=None, trust_translations=None)
    options = resolve_fields(job, known, RunOptions())
    inputs = _inputs(checked, corpus, given, settings, folder)
    return Plan(language, folder, settings, options, inputs, run, address_of(job.endpoint))


def _with_own_translations(given: Job, corpus: Corpus, run: Run | None) -> Job:
    """Take the translations of a TMX corpus, unless the options or the run name a translator."""
    has_other = bool(run and run.remembered_backend())
    if run and run.input_paths("translations"):
        has_other = run.input_paths("translations") != run.input_paths("corpus")
    is_named = given.model or given.endpoint or given.translations or has_other
    if is_named or not tmx.is_tmx(Path(corpus.name)):
        return given
    return dataclasses.replace(given, translations=Path(corpus.name))


def _inputs(
    job: CheckedJob, corpus: Corpus, given: Job, settings: BackendSettings, folder: Path
) -> Inputs:
    """Describe the user's files that the job reads. A file that the run keeps is left out."""
    named = {
        "corpus": _users_files(corpus),
        "babelnet_map": [job.corpus.babelnet_map] if job.corpus.babelnet_map else [],
        "model": [],
    }
    for option, path, kind in (
        ("translations", given.translations, FileSettings),
        ("prompt", given.prompt, EndpointSettings),
    ):
        if path or not isinstance(settings, kind):
            named[option] = [path] if path and is_set(path) else []
    if isinstance(settings, ModelSettings) and Path(settings.name).is_absolute():
        named["model"] = sorted(filter(Path.is_file, Path(settings.name).iterdir()))
    return {option: describe_inputs(paths, folder) for option, paths in named.items()}


def _users_files(corpus: Corpus) -> list[Path]:
    """Return the path that `--corpus` names, and the corpus's files in it or beside it."""
    if corpus.name in (SEMCOR, SAMPLE, EXAMPLES):
        return []
    path = Path(corpus.name)
    is_unpacked = corpus.root not in (path, path.parent)
    members = {} if is_unpacked else corpus.files
    keys = [raganato.key_file(file) for file, kind in members.items() if kind == "raganato"]
    return list(dict.fromkeys([path, *members, *keys]))


def _can_resume(
    run: Run, language: Language, source: SourceSettings, backend: BackendSettings, overwrite: bool
) -> bool:
    """Return whether the run has these settings. Other settings need `overwrite`."""
    if not run.has_begun("source"):  # it was stopped before it began, so its shards may be any
        return False
    known = run.backend if run.has_begun("translated") else backend
    changed = ["language"] if run.manifest.language != language.tag else []
    for subject, old, new in (("corpus", run.source, source), ("translations", known, backend)):
        # A file that has only moved has another name, but the same hash.
        names = set(differing(old, new)) - {subject, "after", *_NOT_COMPARED}
        changed += sorted(name.replace("sha256", subject) for name in names)
    changed += ["after"] * (len(run.source.after) != len(source.after))
    if "compute_type" in changed and len(run.pending("translated")) in (0, len(run.shards)):
        changed.remove("compute_type")  # it matters only while a translation is partly done
    if not changed or overwrite:
        return not changed
    if changed == ["reader"]:
        warn(
            f"{run.name}: an earlier version of semproj read its translations, and may have "
            "deleted marks or sentences from them. Add --overwrite to read them again."
        )
        return True
    if changed == ["compute_type"] and isinstance(known, ModelSettings):
        raise RunError(
            f"{run.name}: its translation was begun in {known.compute_type}. Finish it with the "
            "--device that began it, or add --overwrite to begin again."
        )
    edited = next(filter(None, map(run.changed_input, changed)), None)
    cause = f"{edited} has changed since the run read it" if edited else ""
    raise RunError(
        f"{run.name}: {cause or 'it holds a run made with other settings'} ({', '.join(changed)}). "
        "Add --overwrite to replace it, or choose another --out."
    )
