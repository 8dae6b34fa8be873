"""The `translate` command's stages: start or resume a run for each language, and translate it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from semproj.errors import RunError
from semproj.formats.shards import decode_texts, encode_shard
from semproj.inference.decoder import PREPARATION
from semproj.inference.encoder import prepare_encoder
from semproj.inference.machine import Machine
from semproj.runs.folder import MANIFEST, REPLIES, locked, mark_translated
from semproj.runs.inputs import Inputs
from semproj.runs.run import Run
from semproj.runs.settings import RunOptions
from semproj.runs.stages import trial
from semproj.runs.stages.source import EnglishSource
from semproj.runs.workers import Workers, check_precision, loading, map_in_threads
from semproj.system.progress import Advance, warn
from semproj.text.languages import Language
from semproj.translation import opening
from semproj.translation.backends.chat_client import Address
from semproj.translation.backends.endpoint import EndpointBackend
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.protocol import Backend
from semproj.translation.given.entries import Source
from semproj.translation.settings import (
    BackendSettings,
    EndpointSettings,
    FileSettings,
    ModelSettings,
)
from semproj.translation.translator import Translator


@dataclass
class Plan:
    """How one language is to be translated."""

    language: Language
    folder: Path
    settings: BackendSettings
    options: RunOptions
    inputs: Inputs
    run: Run | None
    """The run to resume, or None to start one."""
    address: Address | None = None
    """The endpoint as the user typed it, with its key."""

    @property
    def is_trusted(self) -> bool:
        return bool(self.options.trust_translations)

    @cached_property
    def has_begun(self) -> bool:
        """Whether the run already has translations that will be kept."""
        run = self.run
        if not run or not run.has_begun("translated"):
            return False
        if not isinstance(run.backend, ModelSettings) and run.backend.trusted != self.is_trusted:
            return False  # trust lifts the check of each sentence's language
        return any(run.is_done("translated", shard) for shard in run.shards)

    @property
    def is_finished(self) -> bool:
        return bool(self.run and self.has_begun and self.run.is_whole("translated"))


def translate_runs(
    english: EnglishSource,
    plans: Sequence[Plan],
    workers: Workers,
    new_folders: Sequence[Path],
    locks: ExitStack,
) -> list[Run]:
    """Carry out the plans. Every back end is tried before any run is changed.

    The caller has locked all folders but `new_folders`. Those stay locked until `locks` is closed.
    """
    if not all(plan.is_finished for plan in plans):
        prepare_encoder()
    with ExitStack() as stack:
        backends = []
        for plan in plans:
            backends.append(None if plan.is_finished else _open_backend(plan, english, stack))
            if not (plan.is_trusted or plan.has_begun):
                _try_backend(plan, backends[-1], english, workers.machine.client)
        if not all(plan.run and plan.run.is_whole("source") for plan in plans):
            english.read_in_full()
        for folder in new_folders:  # only now, so that bad input leaves no folder behind
            locks.enter_context(locked(folder))
            if (folder / MANIFEST).exists():
                raise RunError(f"{folder}: another process has just made a run there. Try again.")
        runs = [_start(plan, english, own) for plan, own in zip(plans, backends, strict=True)]
        for run, plan, backend in zip(runs, plans, backends, strict=True):
            mark_translated(run.path)
            _translate(run, plan, backend, english, workers)
    return runs


def _open_backend(plan: Plan, english: EnglishSource, stack: ExitStack) -> Backend | None:
    """Return the plan's back end, or None for a local model, which is loaded where it runs."""
    if isinstance(plan.settings, FileSettings):
        texts = [text for shard in english.texts for text in shard]
        is_part = bool(english.part.limit or english.part.sample)
        source = Source([t.id for t in texts], [t.english for t in texts], is_part=is_part)
        return opening.open_file(plan.settings, source, plan.language, trusted=plan.is_trusted)
    if isinstance(plan.settings, EndpointSettings):
        return stack.enter_context(
            opening.open_endpoint(
                plan.settings,
                plan.language,
                english.corpus.edition,
                plan.folder / REPLIES,
                plan.address,
                plan.options.concurrency,
            )
        )
    return None


def _try_backend(
    plan: Plan, backend: Backend | None, english: EnglishSource, machine: Machine
) -> None:
    if isinstance(plan.settings, ModelSettings):
        backend = opening.open_model(plan.settings, plan.language, machine)
        candidates = english.corpus.sentences(min(english.part.limit or trial.FIRST, trial.FIRST))
    elif isinstance(backend, FileBackend):
        candidates = english.with_ids(backend.replies)
    else:
        candidates = islice(english.sentences(), trial.FIRST)
    assert backend
    trial.check_backend(backend, plan.settings.name, candidates, plan.language, machine)


def _start(plan: Plan, english: EnglishSource, backend: Backend | None) -> Run:
    run = plan.run or english.new_run(plan.folder, plan.language)
    read = {option: plan.inputs[option] for option in ("corpus", "babelnet_map")}
    # A few translations of a large corpus would take a hundredth of the room of its English.
    is_few = isinstance(backend, FileBackend) and len(backend.replies) < run.size / 2 - 1000
    english.fill(run, read, packed=is_few)
    if plan.has_begun and not run.has_begun("translated"):
        raise RunError(
            f"{run.name}: a damaged shard in source/ came out differently when it was read again, "
            "so the translations no longer fit. Run the same command again to translate anew."
        )
    if run.options != plan.options:
        run.manifest.options = plan.options
        run.save()
    return run


def _translate(
    run: Run, plan: Plan, backend: Backend | None, english: EnglishSource, workers: Workers
) -> None:
    settings = plan.settings
    if not isinstance(settings, ModelSettings):
        settings = replace(settings, trusted=plan.is_trusted)
    pending = run.begin("translated", None if plan.has_begun else settings, plan.inputs)
    sizes, description = run.manifest.shards, f"Translating into {run.language.name}"
    if backend:  # a file or an endpoint gains nothing from a cluster
        rows = _rows_in_file(backend, english) if isinstance(backend, FileBackend) else {}
        translator = Translator(backend, run.language, trusted=plan.is_trusted)
        task = partial(_translate_shard, run, translator, rows)
        map_in_threads(task, pending, sizes, description, threads=2)
    elif pending and isinstance(model := run.backend, ModelSettings):
        if model.preparation != PREPARATION:
            warn(
                f"{run.name}: its first translations are by a version of semproj that cut and "
                "punctuated the English differently. For one rule throughout, use another --out."
            )
        task = partial(_translate_by_model, run, model, _shortlist_texts(run), workers.machine)
        workers.map_model(task, pending, sizes, description)
    if isinstance(backend, EndpointBackend):
        backend.journal.rewrite()
    run.finish("translated")


def _rows_in_file(backend: FileBackend, english: EnglishSource) -> dict[int, list[int]]:
    """Return, for each shard that the file covers only in part, the rows that it does cover."""
    covered = (
        [row for row, text in enumerate(texts) if backend.covers(text.id, text.english)]
        for texts in english.texts
    )
    return {n: rows for n, rows in enumerate(covered) if len(rows) < len(english.texts[n])}


def _shortlist_texts(run: Run) -> list[str]:
    """Return English to learn an output shortlist from. A short run would not repay the cost."""
    spread = run.shards[:: max(len(run.shards) // 4, 1)] if len(run.shards) >= 3 else []
    return [t.english for shard in spread for t in decode_texts(run.read_bytes("source", shard))]


def _translate_by_model(
    run: Run,
    settings: ModelSettings,
    shortlist_texts: list[str],
    machine: Machine,
    shard: int,
    advance: Advance,
) -> None:
    with loading:
        backend = opening.open_model(settings, run.language, machine)
        check_precision(run, settings.compute_type, backend.decoder.compute_type)
        backend.decoder.learn_shortlist(shortlist_texts)
    _translate_shard(run, Translator(backend, run.language), {}, shard, advance)


def _translate_shard(
    run: Run, translator: Translator, rows: dict[int, list[int]], shard: int, advance: Advance
) -> None:
    """Translate a shard: all of it, or only the rows that `rows` lists for it."""
    sentences = run.read("source", shard, rows.get(shard))
    translator.translate(sentences, advance)
    counts: Counter[str] = Counter(flagged=sum(bool(sentence.flags) for sentence in sentences))
    counts.update(f"flag: {flag}" for sentence in sentences for flag in sentence.flags)
    counts.update(f"repair: {name}" for sentence in sentences for name in sentence.repairs)
    if missing := run.manifest.shards[shard] - len(sentences):
        counts.update({"flagged": missing, "flag: missing": missing})
        advance(missing)
    run.write("translated", shard, encode_shard(sentences), counts, rows.get(shard))
