"""The `translate` command: read the corpus into a run for each language, and translate it."""

import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from semproj import files
from semproj.errors import InputError, ResourceError, RunError
from semproj.formats import corpus as corpora
from semproj.inference.encoder import prepare_encoder
from semproj.inference.machine import Machine
from semproj.pipeline.workers import loading, map_shards, require_cluster
from semproj.progress import Advance, notice
from semproj.records import Sentence
from semproj.store import run as store
from semproj.store.manifest import FORMAT, Counts, Manifest
from semproj.store.run import Run
from semproj.text.languages import Language, find_language
from semproj.text.tokenise import require_tokeniser
from semproj.translation import decoder, models, own
from semproj.translation.attestation import load_attestation
from semproj.translation.checks import flags_of
from semproj.translation.prompts import prompt_for
from semproj.translation.translator import Translator
from semproj.wordnets import omw, resources


@dataclass(frozen=True)
class Job:
    """What to translate and how. The fields are `translate`'s options."""

    lang: str
    corpus: str = corpora.SEMCOR
    model: str | None = None
    beam: int = 1
    quality: str = "fast"
    translations: Path | None = None
    limit: int | None = None
    out: Path | None = None
    overwrite: bool = False
    babelnet_map: Path | None = None

    @property
    def languages(self) -> list[Language]:
        return list(dict.fromkeys(find_language(name) for name in self.lang.split(",")))

    def folder(self, language: Language) -> Path:
        parts = [language.tag]
        parts += [corpora.short_name(self.corpus)] if self.corpus != corpora.SEMCOR else []
        parts += [str(self.limit)] if self.limit else []
        if self.out and len(self.languages) == 1:
            return Path(self.out)
        return Path(self.out or store.RUNS, "-".join(parts))


def translate(job: Job, machine: Machine | None = None, *, needs_omw: bool = True) -> list[Run]:
    """Make or resume a run for each of the job's languages."""
    machine = machine or Machine()
    _check(job, machine, needs_omw)
    with ExitStack() as stack:
        corpus = stack.enter_context(corpora.open_corpus(job.corpus, job.babelnet_map))
        source = {"corpus": job.corpus, "sha256": corpus.digest, "limit": job.limit}
        settings = {lang: _settings(job, lang, machine) for lang in job.languages}
        for language in job.languages:
            _check_same_work(job, job.folder(language), language, source, settings[language])
        spool = stack.enter_context(_spooled(corpus, job.limit))
        given = _own_translations(job, spool)
        prepare_encoder()
        runs = []
        for language in job.languages:
            path = job.folder(language)
            with store.locked(path):
                known = _check_same_work(job, path, language, source, settings[language])
                run = known or _fresh_run(path, language, corpus.edition, spool)
                _fill_source(run, run.settings("source") or source, spool)
                run.mark_translated()
                _translate_shards(run, settings[language], given, machine)
            runs.append(run)
        return runs


def _check(job: Job, machine: Machine, needs_omw: bool) -> None:
    """Everything that all three stages need and that is quick to check."""
    if job.translations and (job.model or len(job.languages) > 1):
        raise InputError("--translations takes the place of --model, and is for one language.")
    if job.quality not in ("fast", "high") or job.beam < 1 or (job.limit or 1) < 1:
        raise InputError("--quality is fast or high; --beam and --limit are 1 or more.")
    for language in job.languages:
        if language.code == "en":
            raise InputError("The corpus is English already. Give another language to --lang.")
        require_tokeniser(language)
        store.check_usable(job.folder(language))
    corpora.check_exists(job.corpus)
    if job.translations:
        files.require_file(job.translations)
    wordnets = omw.PACKAGES if needs_omw and job.corpus != corpora.SAMPLE else []
    trial = f"semproj run --lang {shlex.quote(job.lang)} --corpus sample"
    resources.require([*corpora.packages_for(job.corpus), *wordnets], trial)
    require_cluster(machine)


def _settings(job: Job, language: Language, machine: Machine) -> dict[str, Any]:
    if job.translations:
        return {
            "translations": str(job.translations),
            "sha256": files.digest_files([job.translations]),
        }
    model = _pinned_model(job, language)
    without_model = _own_translation_commands(job, language)
    try:
        model = model or models.choose_model(language, job.model, without_model)
        notice(f"{language.name}: {model.name} ({model.licence}), revision {model.revision[:8]}")
        family = prompt_for(models.prepare_model(model, language), model.name, language).family
    except ResourceError as error:
        known = without_model in str(error)
        raise error if known else ResourceError(f"{error}\n{without_model}") from None
    return {
        "model": msgspec.to_builtins(model),
        "beam": job.beam,
        "quality": job.quality,
        "compute_type": machine.compute_type(half_is_safe=family != "t5"),
        "batch_tokens": decoder.BATCH_TOKENS,
    }


def _pinned_model(job: Job, language: Language) -> models.Model | None:
    """A run goes on with the model it began with, whatever the hub serves today."""
    path = job.folder(language)
    if job.overwrite or not (path / store.MANIFEST).exists():
        return None
    pinned = Run.open(path).settings("translated").get("model")
    if not pinned:
        return None
    model = msgspec.convert(pinned, models.Model)
    if Path(model.name).is_absolute():
        return None if job.model else models.choose_model(language, model.name, "")
    return model if job.model in (None, model.name, model.name.partition("/")[2]) else None


def _own_translation_commands(job: Job, language: Language) -> str:
    options = f"--corpus {shlex.quote(job.corpus)}" + (f" --limit {job.limit}" if job.limit else "")
    return (
        "You can translate the sentences by other means:\n"
        f"  semproj export {options} --format text --to english.txt\n"
        f"  semproj run --lang {language.tag} {options} --translations translated.txt"
    )


def _check_same_work(
    job: Job, path: Path, language: Language, source: dict[str, Any], settings: dict[str, Any]
) -> Run | None:
    """The run to resume, or None if one is to be started."""
    if not (path / store.MANIFEST).exists():
        return None
    run = Run.open(path)
    changed = ["language"] if run.manifest.language != language.tag else []
    for stage, wanted, subject in (
        ("source", source, "corpus"),
        ("translated", settings, "translations"),
    ):
        known = run.settings(stage) or wanted
        differing = {key for key in {*known, *wanted} if known.get(key) != wanted.get(key)}
        # A file that has only moved is still the same file.
        changed += sorted(key.replace("sha256", subject) for key in differing - {subject})
    if changed and not job.overwrite:
        raise RunError(
            f"{path}: it holds a run made with other settings ({', '.join(changed)}). "
            "Add --overwrite to replace it, or choose another --out."
        )
    return None if changed else run


@dataclass
class _Spool:
    """The corpus in shards, read and checked in full before any run is touched."""

    files: list[Path]
    sizes: list[int]
    counts: list[Counts]

    def sentences(self) -> Iterator[Sentence]:
        return (
            sentence for file in self.files for sentence in store.decode_shard(file.read_bytes())
        )


@contextmanager
def _spooled(corpus: corpora.Corpus, limit: int | None) -> Iterator[_Spool]:
    with tempfile.TemporaryDirectory(prefix="semproj-") as scratch:
        spool = _Spool([], [], [])
        last = None
        for index, shard in enumerate(store.cut_into_shards(corpus.sentences(limit))):
            spool.files.append(Path(scratch, str(index)))
            spool.files[-1].write_bytes(store.encode_shard(shard))
            spool.sizes.append(len(shard))
            documents = {sentence.document.name for sentence in shard} - {last}
            last = shard[-1].document.name
            tags = sum(token.tagged for sentence in shard for token in sentence.tokens)
            spool.counts.append(
                {"documents": len(documents), "sentences": len(shard), "tags": tags}
            )
        yield spool


def _own_translations(job: Job, spool: _Spool) -> Sequence[str | None] | None:
    if not job.translations:
        return None
    ids, english = zip(*((s.id, s.english) for s in spool.sentences()), strict=True)
    return own.read_translations(
        job.translations, ids, english, job.languages[0], limited=bool(job.limit)
    )


def _fresh_run(path: Path, language: Language, edition: str, spool: _Spool) -> Run:
    run = Run(path, Manifest(FORMAT, language.tag, edition, spool.sizes, {}))
    run.clear()
    return run


def _fill_source(run: Run, settings: dict[str, Any], spool: _Spool) -> None:
    for shard in run.begin("source", settings):
        run.write("source", shard, spool.files[shard].read_bytes(), spool.counts[shard])
    run.finish("source")


def _translate_shards(
    run: Run, settings: dict[str, Any], given: Sequence[str | None] | None, machine: Machine
) -> None:
    pending = run.begin("translated", run.settings("translated") or settings)
    description = f"Translating into {run.language.name}"
    if given is None:
        model = msgspec.convert(settings["model"], models.Model)
        task = partial(_by_model, run, models.prepare_model(model, run.language), machine)
    else:
        task, machine = partial(_as_given, run, given), Machine()
    list(
        map_shards(
            task, pending, run.manifest.shards, machine, description, uses_model=given is None
        )
    )
    run.finish("translated")


def _by_model(run: Run, folder: Path, machine: Machine, shard: int, advance: Advance) -> None:
    settings = run.settings("translated")
    with loading:
        loaded = decoder.load_decoder(folder, settings["model"]["name"], run.language, machine)
        high = settings["quality"] == "high"
        attestation = load_attestation(run.language, run.manifest.wordnet) if high else None
    if loaded.compute_type != settings["compute_type"]:
        raise RunError(
            f"{run.name}: the run is in {settings['compute_type']}, but a worker would use "
            f"{loaded.compute_type}. Give the same --device everywhere."
        )
    sentences = run.read("source", shard)
    translator = Translator(loaded, settings["beam"])
    translator.translate(sentences, advance)
    if attestation:
        translator.rechoose(sentences, attestation)
    _store(run, shard, sentences)


def _as_given(run: Run, given: Sequence[str | None], shard: int, _advance: Advance) -> None:
    sentences = run.read("source", shard)
    start = sum(run.manifest.shards[:shard])
    for sentence, text in zip(sentences, given[start : start + len(sentences)], strict=True):
        sentence.translation = text or ""
        sentence.flags = flags_of(sentence.english, text, run.language) if text else ["missing"]
    _store(run, shard, sentences)


def _store(run: Run, shard: int, sentences: list[Sentence]) -> None:
    counts: Counter[str] = Counter(flagged=sum(bool(sentence.flags) for sentence in sentences))
    counts.update(f"flag: {flag}" for sentence in sentences for flag in sentence.flags)
    counts.update(f"repair: {name}" for sentence in sentences for name in sentence.repairs)
    run.write("translated", shard, store.encode_shard(sentences), counts)
