"""What `correct` does to one shard. Each function may run on a worker."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

import msgspec
from msgspec import Struct

from semproj.correction import bp, mending
from semproj.correction.evidence import CorpusCounts
from semproj.correction.features import Context, Dictionaries
from semproj.correction.judge import Judge
from semproj.correction.opinion import Opinions
from semproj.correction.overrides import Override, apply_overrides
from semproj.correction.review import PairVerdict, Review, apply_review
from semproj.correction.survey import Survey, second_opinions, survey_of
from semproj.correction.tagger_fill import TaggerFill
from semproj.inference.machine import Machine
from semproj.pipeline import mend
from semproj.pipeline.workers import loading
from semproj.progress import Advance
from semproj.projection.stored import lexicon_of
from semproj.records import Sentence
from semproj.store import aggregates
from semproj.store.run import Run
from semproj.store.shards import encode_shard
from semproj.translation.backends.protocol import Backend
from semproj.wordnets.princeton import load_wordnet


class CorrectSettings(Struct, frozen=True):
    """The user's choices. A run stores them beside the hashes of its rules and judgements."""

    lexicon: dict[str, object]
    method: str = "both"
    alpha: float = bp.ALPHA
    fill: bool = False
    own_wordnet: bool = False
    """The wordnet was given to `correct`, and is not taken over from `project`."""
    mend: bool = True
    quality: str = "fast"
    asks_endpoint: bool = False
    """The chat model has been asked to mend, so its replies are in the run."""


def settings_of(run: Run) -> CorrectSettings:
    return msgspec.convert(run.settings("corrected"), CorrectSettings)


def mends(run: Run) -> bool:
    """A user's own translations are never changed, and a published rule alone does no more."""
    settings, translated = settings_of(run), run.settings("translated")
    can_ask = "model" in translated or ("endpoint" in translated and settings.asks_endpoint)
    return settings.mend and settings.method == "both" and can_ask


def bases(run: Run) -> tuple[str, str]:
    """Return hashes of what the surveys rest on, and of what the mended sentences rest on.

    Both are costly, so they outlast a `correct` that differs only in the user's judgements.
    """
    settings, stored = settings_of(run), run.settings("corrected")
    inputs = [run.stage("projected").digest, settings.lexicon, stored["semproj"], stored["tagger"]]
    surveys = aggregates.hash_of([inputs, settings.method == "bp"])
    return surveys, aggregates.hash_of([surveys, stored["rules"], settings.alpha, settings.quality])


def survey_shard(run: Run, machine: Machine, shard: int, advance: Advance) -> Survey:
    def survey() -> Survey:
        sentences, lexicon = run.read("projected", shard), lexicon_of(run, "corrected")
        return survey_of(sentences, lexicon, run.manifest.wordnet, machine, settings_of(run).method)

    found = aggregates.kept_result(run, f"survey{shard}", bases(run)[0], Survey, survey)
    advance(run.manifest.shards[shard])
    return found


def correct_shard(
    run: Run, machine: Machine, chat: Backend | None, shard: int, advance: Advance
) -> None:
    """`chat` is the run's chat model, if it has one to ask."""
    stored, judge = run.settings("corrected"), load_judge(run)
    overrides = aggregates.read_aggregate(
        aggregates.aggregate_file(run, stored["overrides"]), dict[str, Override]
    )
    sentences, contexts = _judged(run, judge, machine, shard)
    if mends(run):
        judged_texts = {override.translation for override in overrides.values()}
        again = _translated_again(run, sentences, contexts, machine, chat, shard)
        for index, old in enumerate(sentences):
            if (new := again.sentences.get(old.id)) and old.translation not in judged_texts:
                judge.judge(new, again.opinions, contexts[index])
                sentences[index] = mending.take_if_better(old, new)
    for sentence, context in zip(sentences, contexts, strict=True):
        judge.fill(sentence, context)
    if stored["fill"]:
        with loading:
            filler = _filler(run, judge, machine)
        filler.fill(sentences)
    verdicts = aggregates.read_aggregate(
        aggregates.aggregate_file(run, stored["review"]), list[PairVerdict]
    )
    counts = apply_review(sentences, Review(verdicts))
    counts["overrides"] = apply_overrides(sentences, overrides, judge.dictionaries.english)
    run.write("corrected", shard, encode_shard(sentences), {**counts, **_outcomes(sentences)})
    advance(len(sentences))


def _judged(
    run: Run, judge: Judge, machine: Machine, shard: int
) -> tuple[list[Sentence], list[Context]]:
    sentences = run.read("projected", shard)
    opinions = survey_shard(run, machine, shard, lambda _: None).opinions
    contexts = judge.contexts(sentences)
    for sentence, context in zip(sentences, contexts, strict=True):
        judge.judge(sentence, opinions, context)
    return sentences, contexts


class _Again(Struct):
    sentences: dict[str, Sentence]
    opinions: Opinions


def _translated_again(
    run: Run,
    sentences: list[Sentence],
    contexts: list[Context],
    machine: Machine,
    chat: Backend | None,
    shard: int,
) -> _Again:
    def translate() -> _Again:
        share = mending.SHARES[settings_of(run).quality]
        chosen = mending.choose(sentences, contexts, share, needs_word=chat is None)
        backend = partial(mend.open_model, run, machine) if chat is None else lambda: chat
        new = mend.translated_again(run, chosen, backend(), machine) if chosen else []
        opinions = second_opinions(new, lexicon_of(run, "corrected"), run.manifest.wordnet, machine)
        return _Again({sentence.id: sentence for sentence in new}, opinions)

    return aggregates.kept_result(run, f"mended{shard}", bases(run)[1], _Again, translate)


def _outcomes(sentences: list[Sentence]) -> Counter[str]:
    counts: Counter[str] = Counter(kept=0, moved=0, rejected=0, filled=0, mended=0)
    for tag in (tag for sentence in sentences for tag in sentence.word_tags()):
        if tag.source is None:
            counts["filled"] += bool(tag.current)
            continue
        counts[tag.outcome] += 1
        counts["mended"] += tag.is_mended
        if tag.verdict and tag.outcome != "kept":
            counts[f"{tag.outcome}: {tag.verdict.rule}"] += 1
    return counts


def load_judge(run: Run) -> Judge:
    """Return the judge from the tables that the run has pinned."""
    lexicon, pinned = lexicon_of(run, "corrected"), run.manifest.stages["corrected"].tables
    with loading:
        return Judge(
            _dictionaries(lexicon, load_wordnet(run.manifest.wordnet)),
            _table(aggregates.aggregate_file(run, pinned["evidence"]), CorpusCounts),
            _table(aggregates.aggregate_file(run, pinned["mapping"]), dict[str, bp.Edge]),
            settings_of(run).method,
            by_model="model" in run.settings("translated"),
        )


_table = lru_cache(2)(aggregates.read_aggregate)
_dictionaries = lru_cache(1)(Dictionaries)
_fillers: dict[str, TaggerFill] = {}


def _filler(run: Run, judge: Judge, machine: Machine) -> TaggerFill:
    """Return the tagger of `--fill`, which each process trains once on the whole run."""

    def judged() -> Iterator[Sentence]:
        for shard in run.shards:
            yield from _judged(run, judge, machine, shard)[0]

    inputs = run.manifest.stages["corrected"].inputs
    if inputs not in _fillers:
        _fillers.clear()
        dictionaries = judge.dictionaries
        _fillers[inputs] = TaggerFill(judged(), dictionaries.lexicon, dictionaries.english)
    return _fillers[inputs]
