"""Plan a translation for each language, and try its back end before any run is touched."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec

from semproj.errors import InputError
from semproj.formats import corpus as corpora
from semproj.inference.machine import Machine
from semproj.pipeline import backends
from semproj.pipeline.job import Job
from semproj.pipeline.options import resolve
from semproj.pipeline.plain_english import open_english
from semproj.pipeline.source import Spool, spooled
from semproj.pipeline.translation_settings import Settings, resolve_settings, run_to_resume
from semproj.progress import progress_bar
from semproj.records import Sentence
from semproj.store.run import Run
from semproj.text.languages import Language
from semproj.translation import trial
from semproj.translation.backends.ctranslate2 import ModelSettings
from semproj.translation.backends.endpoint import EndpointBackend, EndpointSettings
from semproj.translation.backends.file import FileBackend, FileSettings
from semproj.translation.backends.protocol import Backend
from semproj.translation.translator import Translator

_TRIAL_POOL = 300
"""A model is tried on some of the corpus's first sentences, before the rest is read."""
_OPTIONS = ("translator", "trust_translations", "quality", "concurrency")


@dataclass
class Plan:
    language: Language
    settings: Settings
    run: Run | None
    """The run to resume."""
    options: dict[str, Any]
    translator: Translator | None = None
    """None for a local model, which each worker loads for itself."""

    @property
    def is_trusted(self) -> bool:
        return "trust_translations" in self.options

    @property
    def stored_settings(self) -> dict[str, Any]:
        """The stage's settings. Trust changes the flags of a file's or a chat model's sentences."""
        is_local = isinstance(self.settings, ModelSettings)
        return msgspec.to_builtins(self.settings) | (
            {"trusted": True} if self.is_trusted and not is_local else {}
        )

    @property
    def has_begun(self) -> bool:
        """Whether the run has translations that stay."""
        run = self.run
        if not run or run.settings("translated").get("trusted") != self.stored_settings.get(
            "trusted"
        ):
            return False
        return any(run.is_done("translated", shard) for shard in run.shards)


class English:
    """The job's sentences: from a run that has them, or else read when they are first needed."""

    def __init__(self, job: Job, corpus: corpora.Corpus, stack: ExitStack) -> None:
        self._job, self.corpus, self._stack = job, corpus, stack
        self.settings = {"corpus": job.corpus_name, "sha256": corpus.digest} | job.part.settings
        self.settings |= {"babelnet_map": str(job.babelnet_map)} if job.babelnet_map else {}

    @cached_property
    def spool(self) -> Spool:
        return self._stack.enter_context(spooled(self._job.part.of(self.corpus)))

    def sentences(self, run: Run | None) -> Iterator[Sentence]:
        is_stored = run and run.is_whole("source")
        return run.sentences("source") if run and is_stored else self.spool.sentences()


def make_plans(job: Job, machine: Machine, stack: ExitStack) -> tuple[English, list[Plan]]:
    corpus = stack.enter_context(open_english(job.corpus_name, job.babelnet_map, machine))
    english, plans = English(job, corpus, stack), []
    for language in job.languages:
        settings = resolve_settings(job, language, machine)
        run = run_to_resume(job, language, english.settings, settings)
        earlier = job.known_run(language)
        known = earlier.manifest.options if earlier else {}
        if not run:  # these two speak of the translations that are about to be replaced
            known = known | {"translator": None, "trust_translations": None}
        options = {name: resolve(getattr(job, name), known.get(name), None) for name in _OPTIONS}
        plans.append(Plan(language, settings, run, {k: v for k, v in options.items() if v}))
    return english, plans


def open_backend(plan: Plan, job: Job, english: English, stack: ExitStack) -> None:
    """Set the plan's translator, if it has work to do and is no local model."""
    if plan.run and plan.has_begun and plan.run.is_whole("translated"):
        return
    backend: Backend
    if isinstance(plan.settings, FileSettings):
        sentences = english.sentences(plan.run)
        backend = backends.open_file(plan.settings, job, sentences, plan.is_trusted)
    elif isinstance(plan.settings, EndpointSettings):
        job = replace(job, concurrency=plan.options.get("concurrency"))
        backend = stack.enter_context(backends.open_endpoint(plan.settings, job, plan.language))
    else:
        return
    plan.translator = Translator(backend, plan.language, trusted=plan.is_trusted)


def try_backend(plan: Plan, job: Job, english: English, machine: Machine) -> None:
    """Refuse a back end whose first translations are nonsense."""
    if plan.is_trusted or plan.has_begun:
        return
    machine = machine.client
    settings, translator = plan.settings, plan.translator
    if isinstance(settings, ModelSettings):
        translator = Translator(
            backends.open_model(settings, plan.language, machine), plan.language
        )
        pool = english.corpus.sentences(min(job.limit or _TRIAL_POOL, _TRIAL_POOL))
    else:
        pool = english.sentences(plan.run)
    assert translator
    backend = translator.backend
    if isinstance(backend, FileBackend):
        sentences = trial.spread(
            (s for s in pool if s.id in backend.replies), trial.SENTENCES_OF_FILE
        )
    else:
        sentences = trial.spread(islice(pool, _TRIAL_POOL), trial.SENTENCES)
    with progress_bar("Checking the translations", None):
        fault = trial.fault_of(translator, sentences, machine)
    if fault and isinstance(backend, EndpointBackend):
        # The next try must ask again: another model may be behind the same name by then.
        backend.journal.rewrite(without=backend.journal.new_keys)
        with suppress(OSError):
            job.folder(plan.language).rmdir()
    if fault:
        suspect = "the file" if isinstance(backend, FileBackend) else "--model"
        raise InputError(
            f"{settings.name}: {fault}. Check --lang and {suspect}, or add --trust-translations "
            "if they are right."
        )
