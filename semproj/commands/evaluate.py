"""The `evaluate` commands: score a tagger, projection or the aligner against gold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from semproj import __version__
from semproj.alignment.baseline import simalign_links
from semproj.commands.load_tagger import open_saved
from semproj.commands.options.shared import taking
from semproj.commands.options.tools import EvaluateAlignment, EvaluateProjection, EvaluateWsd
from semproj.commands.report import refresh_report
from semproj.errors import InputError, RunError
from semproj.evaluation import projection, scoring
from semproj.evaluation.alignment import AlignmentScore, read_gold, score_links, semproj_links
from semproj.evaluation.overlap import count_seen_by_model
from semproj.evaluation.projection import ProjectionScores
from semproj.evaluation.scoring import prediction_file, write_predictions
from semproj.evaluation.wordnet_examples import CAVEAT, example_sentences, is_wordnet
from semproj.evaluation.wsd_benchmark import WsdBenchmark, synsets_of
from semproj.evaluation.wsd_system import TAGGERS, WsdSystem
from semproj.formats.corpus import EXAMPLES
from semproj.inference.catalogue import ENCODER
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.records import Sentence
from semproj.runs.folder import run_or_last
from semproj.runs.scores import StoredScore, save_score
from semproj.runs.training import Training, TrainingOptions, language_of, read_training
from semproj.system.progress import progress_bar, warn
from semproj.system.significance import Comparison
from semproj.tagging.folder import SavedTagger, is_tagger
from semproj.tagging.texts import TagOptions
from semproj.text.languages import Language, find_language

_SEEN_BY_CHANCE = 0.005  # any English text has a few sentences such as "Thank you."


@dataclass
class WsdScores:
    tagger: str
    scores: dict[str, scoring.F1Score]
    by_pos: dict[str, scoring.F1Score]
    comparisons: dict[str, Comparison]
    """McNemar's test of `tagger` (first) against each baseline or other tagger (second)."""
    signature: str
    confidence: scoring.Calibration | None = None
    """Measured only when the fusion tagger is given plain text."""
    title: str = ""
    caveat: str = ""
    """Why the score is not the share of right tags in new text, if there is a special reason."""

    @property
    def figures(self) -> dict[str, tuple[float, float, float]]:
        """Each tagger's F1 and its interval."""
        return {name: (score.f1, *score.f1_interval) for name, score in self.scores.items()}


@taking(EvaluateWsd)
def evaluate_wsd(given: EvaluateWsd) -> WsdScores:
    """Score a tagger trained on `train`: runs, tagged corpora, one saved tagger, or "none"."""
    train, test = given.train or [_last_run_or_none()], given.test
    on_examples = is_wordnet(test.data)
    tagger, compare, raw = given.tagger.lower(), given.compare, given.raw or on_examples
    if tagger not in TAGGERS:
        raise InputError(f"Unknown tagger {tagger!r}. Give one of {', '.join(TAGGERS)}.")
    if raw and tagger != "fusion":
        raise InputError("Only the fusion tagger reads plain text. Leave out --tagger.")
    if raw and test.inventory:
        warn("With --raw the tagger finds its own candidates, so the inventory is not used.")
        test = replace(test, inventory=None)
    inputs = [*train, compare, *given.wordnet, test.inventory, test.babelnet_map]
    keyed = [] if on_examples else [test.data]
    output = prediction_file(given.predictions, given.overwrite, keyed, [test.data, *inputs])
    examples = _examples(train, given) if on_examples else None
    bench = WsdBenchmark(**vars(test), machine=given.machine, examples=examples)
    if given.lang and find_language(given.lang).code != bench.language.code:
        raise InputError(
            f"--lang {given.lang}: the test set is in {bench.language.name}. Leave it out."
        )
    options = TrainingOptions(given.stage, given.min_confidence, given.wordnet, test.babelnet_map)
    plain = TagOptions(names=given.names) if raw else None
    first, second = WsdSystem(bench, _source(train, bench, options), plain), None
    if compare in ("projected", "corrected"):
        second = WsdSystem(bench, _source(train, bench, replace(options, stage=compare)), plain)
    elif compare:
        second = WsdSystem(bench, _source([compare], bench, options), plain)
    guesses = {name: first.guesses(name) for name in first.shown_with(tagger)}
    others = {name: first.guesses(name) for name in first.baselines(tagger)}
    if second:
        others[f"{tagger} on {compare}"] = second.guesses(tagger)
    chosen, gold = synsets_of(guesses[tagger]), bench.gold
    if output:
        write_predictions(chosen, gold, output)
    candidates = test.inventory.name if test.inventory else "wordnet+corpus"
    scores = WsdScores(
        tagger,
        {
            name: scoring.score(synsets_of(answers), gold)
            for name, answers in (guesses | others).items()
        },
        {
            pos: scoring.score(chosen, {key: gold[key] for key in gold if bench.pos[key] == pos})
            for pos in sorted(set(bench.pos.values()))
        },
        {
            name: scoring.compare(chosen, synsets_of(answers), gold)
            for name, answers in others.items()
        },
        f"train:{first.signature}|test:{test.data.name}|documents:{test.documents or 'all'}|"
        f"words:{'raw' + '+names' * given.names if raw else 'given'}|candidates:{candidates}|"
        f"encoder:{ENCODER.signature}|semproj:{__version__}",
        scoring.calibration(guesses[tagger], gold) if raw else None,
        f"WSD: F1 on {test.data.name}{' as plain text' * raw}",
        CAVEAT if on_examples else "",
    )
    if tagger not in ("mfs", "nb"):
        _mark_training_data(scores, bench)
    if scores.caveat:
        warn(scores.caveat)
    if isinstance(first.source, Training) and len(train) == len(first.source.runs) == 1:
        run, stage = first.source.runs[0]
        digest = run.stage(stage).digest
        save_score(run, StoredScore(scores.title, scores.signature, scores.figures, digest))
        refresh_report(run)
    return scores


def _mark_training_data(scores: WsdScores, bench: WsdBenchmark) -> None:
    seen = count_seen_by_model(bench.sentences, bench.language)
    if seen > _SEEN_BY_CHANCE * len(bench.sentences):
        scores.title += f" ({seen:,} of its sentences are training data)"
        scores.caveat = (
            f"The sense model was trained on {seen:,} of these sentences, or on their English "
            "originals, so the score is too high. Report one on text that is not from SemCor."
        )


def _examples(train: Sequence[str], given: EvaluateWsd) -> tuple[Language, list[Sentence]]:
    """Return the examples of the wordnet that `--test` names, or else of the one in use."""
    is_saved = is_tagger(Path(train[0]))
    language = SavedTagger(Path(train[0])).language if is_saved else language_of(train, given.lang)
    files = [name for name in given.wordnet if name.lower() not in ("none", "default")]
    named = str(given.test.data)
    return language, example_sentences(language, files if named == EXAMPLES else [named])


def _last_run_or_none() -> str:
    try:
        return str(run_or_last(None))
    except RunError:
        warn("There is no run here, so the tagger uses only the sense model and the wordnet.")
        return "none"


def _source(
    names: Sequence[str], bench: WsdBenchmark, options: TrainingOptions
) -> Training | SavedTagger:
    saved = next((name for name in names if is_tagger(Path(name))), None)
    if saved is None:
        return read_training(names, bench.language, options)
    if len(names) > 1 or options.stage or options.min_confidence or options.wordnet:
        raise InputError(
            f"{saved}: a saved tagger is scored as it is. Leave out other runs, --stage, "
            "--min-confidence and --wordnet."
        )
    return open_saved(Path(saved))


@taking(EvaluateProjection)
def evaluate_projection(given: EvaluateProjection) -> ProjectionScores:
    """Project the gold senses of `source` onto `target`, and score them against its gold."""
    sides, inputs = [given.source, given.target], [*given.wordnet, given.babelnet_map]
    output = prediction_file(given.predictions, given.overwrite, sides, inputs)
    bitext = projection.read_gold_bitext(
        *sides, raw=given.raw, lang=given.lang, babelnet_map=given.babelnet_map
    )
    gold, machine = bitext.gold(given.documents), given.machine or Machine()
    lexicon = projection.project(bitext, given.wordnet, machine)
    before = bitext.answers()
    projection.correct(bitext.sentences, lexicon, machine)
    if output:
        write_predictions(bitext.answers(), gold, output)
    names = "+".join(source.name for source in lexicon.wordnet.sources) or "none"
    return ProjectionScores(
        scoring.score(before, gold),
        scoring.score(bitext.answers(), gold),
        scoring.score(bitext.answers("projected"), gold),
        scoring.score(bitext.answers("filled"), gold),
        bitext.left_out,
        f"source:{given.source.name}|target:{given.target.name}|"
        f"documents:{given.documents or 'all'}|words:{'raw' if given.raw else 'given'}|"
        f"wordnet:{names}|encoder:{ENCODER.signature}",
    )


@taking(EvaluateAlignment)
def evaluate_alignment(given: EvaluateAlignment) -> AlignmentScore:
    """Align the sentence pairs in `file`, and score the links against the gold ones.

    `first` is needed only if the links do not show whether they count from 0 or from 1.
    """
    pairs, gold, first = read_gold(given.file, given.gold, given.first)
    encoder = load_encoder(given.machine or Machine())
    with progress_bar("Aligning", len(pairs)) as advance:
        found = (simalign_links if given.simalign else semproj_links)(pairs, encoder, advance)
        signature = f"test:{given.file.name}|first:{first}|encoder:{ENCODER.signature}"
        signature += "|aligner:simalign-itermax" if given.simalign else ""
        return score_links(found, gold, first, signature)
