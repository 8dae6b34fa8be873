"""The `train` command: read runs or corpora, and save a tagger with its card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from semproj import __version__
from semproj.commands.evaluate import evaluate_wsd
from semproj.commands.exports.card import tagger_card
from semproj.commands.options.shared import taking
from semproj.commands.options.tools import Train, WsdTest
from semproj.errors import InputError
from semproj.evaluation.overlap import fingerprints
from semproj.evaluation.wsd_system import ENGLISH_FUSION
from semproj.inference.catalogue import ENCODER
from semproj.inference.machine import Machine
from semproj.runs import provenance
from semproj.runs.folder import TAGGER, is_run, run_or_last
from semproj.runs.output import Output
from semproj.runs.provenance import Part
from semproj.runs.scores import current_scores
from semproj.runs.training import Training, TrainingOptions, language_of, read_training
from semproj.tagging import folder
from semproj.tagging.tagger import Tagger
from semproj.wordnets import princeton


@dataclass
class Trained:
    path: Path
    language: str
    sentences: int
    tags: int
    lemmas: int
    synsets: int
    scores: list[str]


@taking(Train)
def train(given: Train) -> Trained:
    """Save a tagger made from runs or tagged corpora, by default in the first run's folder.

    If `test` is given, the tagger is scored on that test set as plain text, for its card.
    """
    names, machine = (
        list(map(str, given.sources or [run_or_last(None)])),
        given.machine or Machine(),
    )
    out, test, babelnet_map = given.out, given.test, given.babelnet_map
    language = language_of(names, given.lang)
    if out is None and not is_run(Path(names[0])):
        raise InputError(f"{names[0]}: this is not a run, so say where to save with --out DIR.")
    path = Path(names[0], TAGGER) if out is None else Path(out)
    if test:
        language_of([str(test)], language.tag)
    inputs = [*names, *given.wordnet, babelnet_map, test]
    output = Output(path, overwrite=given.overwrite, inputs=inputs, is_folder=True, own_name=TAGGER)
    options = TrainingOptions(given.stage, given.min_confidence, given.wordnet, babelnet_map)
    training = read_training(names, language, options)
    tagger = Tagger(training.lexicon, training.edition, training.counts(), machine)
    senses = tagger.corpus.senses
    counts = {
        "sentences": len(training.sentences),
        "tags": sum(sense.count for sense in senses),
        "lemmas": len({sense.lemma for sense in senses}),
        "synsets": len({sense.synset for sense in senses}),
    }
    with output.folder() as scratch:
        seen = fingerprints(training.sentences, language)
        folder.save_tagger(tagger, scratch, training.signature, seen)
        scores = _stored_scores(training)
        if test:
            scores += _test_scores(scratch, WsdTest(test, babelnet_map=babelnet_map), machine)
        (scratch / folder.CARD).write_bytes(_card(training, counts, scores).encode())
    return Trained(path, language.tag, scores=scores, **counts)


def _stored_scores(training: Training) -> list[str]:
    """Return the scores that `evaluate wsd` has stored for a tagger with the same training data."""
    return [
        _score_line(score.title, score.figures, score.signature)
        for run, stage in training.runs
        for score in current_scores(run, stage)
        if score.signature.startswith(f"train:{training.signature}|")
        and "fusion" in score.figures
        # Another version has another sense model, so its score is not this tagger's.
        and score.signature.endswith(f"|semproj:{__version__}")
    ]


def _test_scores(saved: Path, test: WsdTest, machine: Machine) -> list[str]:
    result = evaluate_wsd([str(saved)], test, raw=True, machine=machine)
    return [_score_line(result.title, result.figures, result.signature)]


def _score_line(title: str, figures: Mapping[str, Sequence[float]], signature: str) -> str:
    f1, low, high = figures["fusion"]
    english_only = figures.get(ENGLISH_FUSION)
    baseline = f"; {english_only[0]:.1f} with no corpus" if english_only else ""
    return f"{title}: {f1:.1f} (95% interval {low:.1f} to {high:.1f}){baseline}. {signature}"


def _card(training: Training, counts: Mapping[str, int], scores: list[str]) -> str:
    is_sample = training.edition == princeton.SAMPLE
    parts = [
        *(part for run, stage in training.runs for part in provenance.parts_of(run, stage)),
        *map(provenance.corpus_part, [*training.corpora, "sample" if is_sample else "semcor"]),
        Part("Senses", "Princeton WordNet 3.0", provenance.PRINCETON),
        Part("Encoder", ENCODER.name, ENCODER.licence),
        *(Part("Wordnet", s.name, s.licence, s.url) for s in training.lexicon.wordnet.sources),
    ]
    facts = {
        "Trained on": [f"{name}: {count:,}" for name, count in counts.items()],
        "Scores": scores or ["It has not been scored. `semproj train --test FILE` adds a score."],
        "Made by": [f"semproj {__version__}, format {folder.FORMAT}", training.signature],
    }
    opening = (
        "This tagger gives WordNet 3.0 senses to the words of plain text. Some of its answers are "
        "wrong. To use it: `semproj tag FILE --tagger THIS_FOLDER`."
    )
    unique = {(part.role, part.name): part for part in reversed(parts)}
    title = f"Sense tagger: {training.lexicon.language.name}"
    return tagger_card(title, opening, facts, list(unique.values())[::-1])
