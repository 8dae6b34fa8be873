"""Gather training text from runs and tagged corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from semproj.errors import InputError
from semproj.formats.corpus import SEMCOR, open_corpus
from semproj.progress import track
from semproj.projection.tokens import target_side
from semproj.records import Sentence
from semproj.store.folder import MANIFEST
from semproj.store.run import Run
from semproj.text.languages import Language

_NO_ATTRIBUTES: dict[str, str] = {}


@dataclass
class Training:
    sentences: list[Sentence]
    english: list[Sentence]
    """What there would be to train on without translating."""
    signature: str = ""
    runs: list[tuple[Run, str]] = field(default_factory=list)
    """Each with the digest of the stage that was read."""


def read_training(
    names: Sequence[str],
    language: Language,
    stage: str | None,
    min_confidence: float,
    babelnet_map: Path | None,
) -> Training:
    training, signatures = Training([], []), []
    for name in names:
        if Path(name, MANIFEST).exists():
            signatures.append(_add_run(training, Run.open(name), language, stage, min_confidence))
        elif stage or min_confidence:
            raise InputError(f"{name}: a stage and --min-confidence are for runs. Leave them out.")
        else:
            with open_corpus(name, babelnet_map) as corpus:
                training.sentences += corpus.sentences()
                signatures.append(f"{Path(name).name}@{corpus.digest[:8]}")
    if not any(token.meanings for sentence in training.sentences for token in sentence.tokens):
        raise InputError(
            f"{', '.join(names)}: there is no sense tag to train on. Check the corpus."
        )
    if language.code == "en":
        training.english = training.sentences
    elif not training.runs:
        with open_corpus(SEMCOR) as corpus:
            training.english = list(corpus.sentences())
    training.signature = "+".join(signatures)
    return training


def _add_run(
    training: Training, run: Run, language: Language, stage: str | None, min_confidence: float
) -> str:
    if run.language.code != language.code:
        raise InputError(
            f"{run.name}: it is in {run.language.name}, and the test set in {language.name}. "
            "Give a run in the test set's language."
        )
    stage = run.tagged_stage(stage)
    for sentence in track(run.sentences(stage), f"Reading {run.name}", run.size):
        training.sentences.append(target_side(sentence, min_confidence))
        for token in sentence.tokens:  # the attributes are most of the memory, and only `pn` counts
            token.attrs = {"pn": token.name} if token.name else _NO_ATTRIBUTES
        training.english.append(Sentence(sentence.id, sentence.document, sentence.tokens))
    digest = run.stage(stage).digest
    training.runs.append((run, digest))
    model = run.settings("translated").get("model")
    translator = f"{model['name']}@{model['revision'][:8]}" if model else "own translations"
    wordnets = "/".join(source["name"] for source in run.settings(stage)["lexicon"]["sources"])
    corpus = Path(run.settings("source")["corpus"]).name
    return f"{corpus},{translator},wordnet={wordnets or 'none'},{stage}@{digest[:8]}"
