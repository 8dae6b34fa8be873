"""Gather what a tagger is trained on from runs and tagged corpora, for `train` and `evaluate`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from semproj.correction.judgements import Review
from semproj.errors import InputError
from semproj.formats import raganato
from semproj.formats.corpus import SEMCOR, edition_of, open_corpus
from semproj.formats.units import target_side
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence
from semproj.runs.folder import is_run
from semproj.runs.judgements import read_review
from semproj.runs.lexicon import read_lexicon
from semproj.runs.provenance import file_name, parts_of
from semproj.runs.run import Run
from semproj.system.progress import track
from semproj.tagging.corpus import SenseCounts, count_senses
from semproj.tagging.loading import open_lexicon
from semproj.text.languages import Language, find_language
from semproj.translation.settings import ModelSettings
from semproj.wordnets import omw, princeton
from semproj.wordnets.target import Entry, TargetWordnet

NO_CORPUS = "none"


@dataclass(frozen=True)
class TrainingOptions:
    stage: str | None = None
    min_confidence: float = 0.0
    wordnet: Sequence[str] = ()
    """Wordnet files to add to the runs' wordnets, or with no run to the open one."""
    babelnet_map: Path | None = None


@dataclass
class Training:
    sentences: list[Sentence]
    lexicon: Lexicon
    edition: str = princeton.FULL
    signature: str = ""
    runs: list[tuple[Run, str]] = field(default_factory=list)
    """Each run, with the stage that was read."""
    corpora: list[str] = field(default_factory=list)
    has_semcor: bool = False
    """True if SemCor was named. Every tagger already has it, so it is not among `sentences`."""

    def counts(self) -> SenseCounts:
        return count_senses(self.sentences, self.lexicon)


def language_of(names: Sequence[str], lang: str | None) -> Language:
    """Return the language that the option, the runs and the Raganato files agree on."""
    languages = {"--lang": find_language(lang)} if lang else {}
    for name in names:
        if is_run(Path(name)):
            languages[name] = Run.open(name).language
        elif name not in (NO_CORPUS, SEMCOR):
            with open_corpus(name) as corpus:
                files = (file for file, kind in corpus.files.items() if kind == "raganato")
                if code := next(filter(None, map(raganato.language_of, files)), ""):
                    languages[name] = find_language(code)
    if not languages:
        raise InputError(f"{', '.join(names)}: the language is not named. Add --lang.")
    if len({language.code for language in languages.values()}) > 1:
        listed = ", ".join(f"{name} is {language.name}" for name, language in languages.items())
        raise InputError(f"A tagger is for one language, but {listed}. Give sources that agree.")
    return next(iter(languages.values()))


def read_training(names: Sequence[str], language: Language, options: TrainingOptions) -> Training:
    """Read the runs and tagged corpora in `names`. `none` and `semcor` add no sentences."""
    sentences, runs, corpora, signatures = [], [], [], []
    for name in names:
        if is_run(Path(name)):
            run = _open_run(name, language)
            stage = run.stage_to_read(options.stage)
            for sentence in track(
                run.translated_sentences(stage), f"Reading {run.name}", sum(run.translated_sizes())
            ):
                sentences.append(target_side(sentence, options.min_confidence))
            runs.append((run, stage))
            signatures.append(_run_signature(run, stage))
        elif options.stage or options.min_confidence:
            raise InputError(f"{name}: --stage and --min-confidence need a run. Leave them out.")
        elif name in (NO_CORPUS, SEMCOR):
            signatures.append(name)
        else:
            with open_corpus(name, options.babelnet_map) as corpus:
                sentences += corpus.sentences()
                corpora.append(name)
                signatures.append(f"{file_name(name)}@{corpus.digest[:8]}")
    if (runs or corpora) and not any(t.meanings for s in sentences for t in s.tokens):
        raise InputError(
            f"{', '.join(names)}: there is no sense tag to train on. Check the corpus."
        )
    editions = {run.manifest.wordnet for run, _ in runs} | set(map(edition_of, corpora))
    lexicon = _lexicon(runs, language, options.wordnet)
    # The sample's small WordNet has the synsets of a sample run's wordnet, but of no other.
    fits_sample = not lexicon.wordnet or (runs and not options.wordnet)
    edition = princeton.SAMPLE if editions == {princeton.SAMPLE} and fits_sample else princeton.FULL
    wordnets = "/".join(source.name for source in lexicon.wordnet.sources) or "none"
    signature = f"{'+'.join(signatures)}|wordnet:{wordnets}|min-confidence:{options.min_confidence}"
    return Training(sentences, lexicon, edition, signature, runs, corpora, SEMCOR in names)


def _open_run(name: str, language: Language) -> Run:
    run = Run.open(name)
    if run.language.code != language.code:
        raise InputError(
            f"{run.name}: it is in {run.language.name}, and the test set in {language.name}. "
            "Give a run in the test set's language."
        )
    return run


def _run_signature(run: Run, stage: str) -> str:
    (translator,) = (part.name for part in parts_of(run, stage) if part.role == "Translation")
    if isinstance(run.backend, ModelSettings):
        translator += f"@{run.backend.model.revision[:8]}"
    corpus = file_name(run.source.corpus)
    return f"{corpus},{translator},{run.version_of(stage)}"


def _lexicon(runs: list[tuple[Run, str]], language: Language, wordnet: Sequence[str]) -> Lexicon:
    """Return the lexicon that the first run was made with, with the others' words added."""
    if not runs:
        return open_lexicon(language, wordnet)
    first, *others = (read_lexicon(run, run.tagging(stage).lexicon) for run, stage in runs)
    for other in others:
        first.entries += other.entries
        first.sources = list(dict.fromkeys([*first.sources, *other.sources]))
        first.lemmas = other.lemmas | first.lemmas
    reviewed = (run for run, stage in runs if stage == "corrected")
    review = Review(verdict for run in reviewed for verdict in read_review(run).verdicts)
    first.refused = [Entry(*pair) for pair in review.refused_pairs()]
    language = runs[0][0].language
    if wordnet:
        is_open = omw.DEFAULT in map(str.lower, wordnet)
        base = None if is_open else TargetWordnet(first.entries, first.sources, language)
        given = omw.load_target_wordnet(language, wordnet, base=base)
        first = replace(first, entries=given.entries(), sources=given.sources)
    return Lexicon.from_data(language, first)
