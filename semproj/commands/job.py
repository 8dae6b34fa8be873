"""The options of `translate`, and the checks that are made on them before any long work."""

from dataclasses import dataclass
from pathlib import Path

from semproj.commands.options.stages import Job
from semproj.commands.remembered import is_reset, is_set
from semproj.errors import InputError
from semproj.formats import corpus as corpora
from semproj.runs.folder import MANIFEST, RUNS, check_usable
from semproj.runs.run import Run
from semproj.runs.settings import SourceSettings
from semproj.runs.stages.source import CorpusPart
from semproj.system.reading import require_file
from semproj.system.shell import command_line
from semproj.text.languages import Language, find_language
from semproj.text.tokenise import require_tokeniser
from semproj.wordnets import omw, resources


@dataclass(frozen=True)
class CorpusChoice:
    """The corpus of a job, and the part of it that is taken."""

    name: str
    part: CorpusPart
    babelnet_map: Path | None = None

    def settings(self, sha256: str) -> SourceSettings:
        seed = self.part.seed if self.part.sample else None
        babelnet_map = str(self.babelnet_map) if self.babelnet_map else None
        return SourceSettings(
            self.name,
            sha256,
            self.part.limit,
            self.part.sample,
            seed,
            babelnet_map,
            self.part.after,
        )

    def folder_name(self, language: Language) -> str:
        """Return a run's default name, such as `fr` for SemCor or `fr-sample-100` for a trial."""
        corpus = "" if self.name == corpora.SEMCOR else corpora.short_name(self.name)
        return "-".join(filter(None, [language.tag, corpus, self.part.name]))

    @property
    def as_typed(self) -> str:
        return command_line("--corpus", self.name, *self.part.options)


@dataclass(frozen=True)
class CheckedJob:
    """A job with its corpus and folders resolved. The rest is resolved once the runs are locked."""

    given: Job
    corpus: CorpusChoice
    folders: dict[Language, Path]


def check_job(job: Job, *, needs_omw: bool = True) -> CheckedJob:
    """Check everything that is quick to check, and download the NLTK data that the job needs."""
    languages = list(dict.fromkeys(find_language(name) for name in job.lang.split(",")))
    corpus = _corpus_of(job, languages)
    _check_options(job, len(languages))
    corpus.part.check()
    folders = _folders(languages, corpus, job.out)
    for language, folder in folders.items():
        if language.code == "en":
            raise InputError("The corpus is English already. Give another language to --lang.")
        require_tokeniser(language)
        check_usable(folder)
    corpora.check_exists(corpus.name)
    if job.translations and is_set(job.translations):
        require_file(job.translations)
    wordnets = omw.PACKAGES if needs_omw and corpus.name != corpora.SAMPLE else []
    trial = f"semproj run --lang {command_line(job.lang)} --corpus sample"
    resources.require([*corpora.packages_for(corpus.name), *wordnets], trial)
    return CheckedJob(job, corpus, folders)


def existing_run(folder: Path) -> Run | None:
    return Run.open(folder) if (folder / MANIFEST).exists() else None


def _corpus_of(job: Job, languages: list[Language]) -> CorpusChoice:
    """Return the job's corpus. What is not given is taken from the run that the job names."""
    name = job.corpus if job.corpus and is_set(job.corpus) else corpora.SEMCOR
    part = CorpusPart.given_in(job)
    babelnet_map = job.babelnet_map if is_set(job.babelnet_map) else None
    given = CorpusChoice(name, part, babelnet_map)
    folder, *others = _folders(languages, given, job.out).values()
    run = None if others else existing_run(folder)
    if not (known := run and run.remembered("source", SourceSettings)):
        return given
    assert run
    known_corpus = next((str(path.absolute()) for path in run.input_paths("corpus")), known.corpus)
    if not job.babelnet_map and job.corpus in (None, known.corpus, known_corpus):
        babelnet_map = next(iter(run.input_paths("babelnet_map")), None)
    if job.out:  # a default folder's name already says the corpus and the part
        keeps_size = job.limit is None and job.sample is None
        limit, sample = (known.limit, known.sample) if keeps_size else (part.limit, part.sample)
        seed = (known.seed or 0) if job.seed is None else job.seed
        part = CorpusPart(limit, sample, seed, part.after or known.after * bool(sample))
        name = name if job.corpus else known_corpus
    return CorpusChoice(name, part, babelnet_map)


def _folders(
    languages: list[Language], corpus: CorpusChoice, out: Path | None
) -> dict[Language, Path]:
    if out and len(languages) == 1:
        return {languages[0]: Path(out)}
    return {language: Path(out or RUNS, corpus.folder_name(language)) for language in languages}


def _check_options(job: Job, languages: int) -> None:
    has_rival = is_set(job.model) or is_set(job.endpoint)
    if is_set(job.translations) and (has_rival or languages > 1):
        raise InputError(
            "--translations takes the place of --model and --endpoint, and is for one language."
        )
    if job.quality not in (None, "fast", "high") and not is_reset(job.quality):
        raise InputError("--quality is fast or high.")
    is_beam_valid = job.beam in (None, *range(1, 33))
    if not is_beam_valid or job.concurrency not in (None, *range(1, 513)):
        raise InputError("--beam is from 1 to 32, and --concurrency from 1 to 512.")
