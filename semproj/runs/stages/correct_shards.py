"""What `correct` does to one shard, apart from mending. Each task may run on a worker."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import msgspec
from msgspec import Struct

from semproj.correction import bp, mending
from semproj.correction.evidence import RunCounts
from semproj.correction.features import Context, Dictionaries
from semproj.correction.fill import TaggerFill
from semproj.correction.judge import Judge
from semproj.correction.judgements import (
    Override,
    PairVerdict,
    Review,
    apply_overrides,
    apply_review,
)
from semproj.correction.survey import Opinions, Survey, survey_of
from semproj.formats.shards import encode_shard
from semproj.inference.machine import Machine
from semproj.records import Doubt, Sentence, Tag
from semproj.runs import aggregates
from semproj.runs.aggregates import Checkpoint, aggregate_file, hash_of, read_aggregate
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.runs.scores import basis_of
from semproj.runs.workers import loading
from semproj.translation.settings import ModelSettings
from semproj.wordnets.princeton import load_wordnet

Doubts = list[tuple[int, list[Doubt]]]
"""The doubtful sentences of a shard, by their positions among its translated sentences."""


class _Verdicts(Struct):
    """What `correct` decided by itself: each sentence's tags, and the mended sentences by id."""

    tags: list[list[Tag]]
    mended: dict[str, Sentence]


class Mended(Struct):
    """A shard's new translations by sentence id, and the tagger's opinions on their tags."""

    sentences: dict[str, Sentence]
    opinions: Opinions


class Checkpoints:
    """The results of each pass, which a run keeps for as long as what they rest on is the same."""

    def __init__(self, run: Run) -> None:
        settings = run.correction
        inputs = [
            run.stage("projected").digest,
            settings.lexicon,
            settings.semproj,
            settings.tagger,
        ]
        surveyed = hash_of([inputs, settings.method == "bp"])
        counted = [surveyed, settings.rules, settings.alpha]
        self._run = run
        self.surveys = Checkpoint.of_run(run, "survey", surveyed, Survey)
        self.evidence = Checkpoint.of_run(run, "evidence", hash_of(counted), dict[str, str])
        self.judged = Checkpoint.of_run(
            run, "judged", hash_of([*counted, settings.method]), list[list[Tag]]
        )
        self.mended = Checkpoint.of_run(
            run, "mended", hash_of([*counted, settings.quality]), Mended
        )
        self.verdicts = Checkpoint.of_run(
            run, "verdicts", hash_of(basis_of(run, "corrected")), _Verdicts
        )

    def drop_unneeded(self) -> None:
        """Delete the results of other settings, and the judged tags, which `verdicts` replace."""
        keep = (self.surveys, self.evidence, self.mended, self.verdicts)
        aggregates.drop_checkpoints(self._run, {checkpoint.basis for checkpoint in keep})


def can_mend(run: Run) -> bool:
    """Return whether doubtful sentences are translated again.

    Only a chat model can be told what was wrong. `--method mwn` and `bp` stay as published.
    """
    settings = run.correction
    return settings.mend and settings.method == "both" and settings.asks_endpoint


def survey_counts(run: Run, machine: Machine, shard: int) -> Survey:
    """Survey a shard, and return the counts to merge. The opinions stay in the run."""
    return msgspec.structs.replace(_survey(run, machine, shard), opinions={})


def judge_shard(run: Run, shard: int) -> None:
    """Judge a shard's tags, and keep them in the run for a later pass."""
    if not Checkpoints(run).judged.has(shard):
        _judged(run, shard, keep=True)


def find_doubts(run: Run, shard: int) -> Doubts:
    """Judge a shard's tags, and return the sentences that are worth translating again."""
    sentences, contexts = _judged(run, shard, keep=True)
    share = mending.SHARES[run.correction.quality]
    chosen = mending.choose(sentences, contexts, share)
    positions = {sentence.id: position for position, sentence in enumerate(sentences)}
    return [(positions[sentence.id], doubts) for sentence, doubts in chosen]


def correct_shard(run: Run, shard: int) -> None:
    """Write a corrected shard: the automatic verdicts, and the user's judgements over them."""
    settings = run.correction
    overrides = read_aggregate(aggregate_file(run, settings.overrides), dict[str, Override])
    review = read_aggregate(aggregate_file(run, settings.review), list[PairVerdict])
    sentences = _with_verdicts(run, shard, {judged.translation for judged in overrides.values()})
    counts = (
        apply_review(sentences, Review(review), lexicon_of(run, "corrected"))
        if review
        else Counter()
    )
    counts["overrides"] = apply_overrides(sentences, overrides, load_wordnet(run.manifest.wordnet))
    run.write("corrected", shard, encode_shard(sentences), {**counts, **_outcomes(sentences)})


def _with_verdicts(run: Run, shard: int, judged_by_user: set[str]) -> list[Sentence]:
    """Return the corrected sentences. A translation that the user has judged is not mended."""
    checkpoint = Checkpoints(run).verdicts
    if verdicts := checkpoint.get(shard):
        sentences = _with_tags(run.read_translated("projected", shard), verdicts.tags)
    else:
        sentences, verdicts = _decide(run, shard)
        checkpoint.put(shard, verdicts)
    return [
        old if old.translation in judged_by_user else verdicts.mended.get(old.id, old)
        for old in sentences
    ]


def _decide(run: Run, shard: int) -> tuple[list[Sentence], _Verdicts]:
    """Judge the shard's sentences and their new translations, and fill in tags on both."""
    judge, (sentences, contexts) = _load_judge(run), _judged(run, shard)
    again = Checkpoints(run).mended.require(shard) if can_mend(run) else Mended({}, {})
    mended = {}
    for old, context in zip(sentences, contexts, strict=True):
        if new := again.sentences.get(old.id):
            judge.judge(new, again.opinions, context)
            if mending.take_if_better(old, new) is new:
                judge.fill(new, context)
                mended[old.id] = new
        judge.fill(old, context)
    if run.correction.fill:
        with loading:
            filler = _filler(run, judge)
        filler.fill([*sentences, *mended.values()])
    return sentences, _Verdicts([sentence.tags for sentence in sentences], mended)


def _judged(run: Run, shard: int, *, keep: bool = False) -> tuple[list[Sentence], list[Context]]:
    """Return a shard's sentences with their tags judged, and the evidence for each sentence."""
    judge, saved = _load_judge(run), Checkpoints(run)
    sentences = run.read_translated("projected", shard)
    contexts = judge.contexts(sentences)
    if (tags := saved.judged.get(shard)) is not None:
        return _with_tags(sentences, tags), contexts
    opinions = _survey(run, Machine("cpu"), shard).opinions  # made here only if it is damaged
    for sentence, context in zip(sentences, contexts, strict=True):
        judge.judge(sentence, opinions, context)
    if keep:
        saved.judged.put(shard, [sentence.tags for sentence in sentences])
    return sentences, contexts


def _with_tags(sentences: list[Sentence], tags: list[list[Tag]]) -> list[Sentence]:
    for sentence, of_sentence in zip(sentences, tags, strict=True):
        sentence.tags = of_sentence
    return sentences


def _survey(run: Run, machine: Machine, shard: int) -> Survey:
    def survey() -> Survey:
        sentences, lexicon = run.read_translated("projected", shard), lexicon_of(run, "corrected")
        return survey_of(sentences, lexicon, run.manifest.wordnet, machine, run.correction.method)

    return Checkpoints(run).surveys.get_or_make(shard, survey)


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


def _load_judge(run: Run) -> Judge:
    """Return the judge, from the run's aggregates. Each process reads them once."""
    lexicon, names = lexicon_of(run, "corrected"), run.manifest.stages["corrected"].tables
    with loading:
        return Judge(
            _dictionaries(lexicon, load_wordnet(run.manifest.wordnet)),
            _read_once(aggregate_file(run, names["evidence"]), RunCounts),
            _read_once(aggregate_file(run, names["mapping"]), dict[str, bp.Edge]),
            run.correction.method,
            by_model=isinstance(run.backend, ModelSettings),
        )


_read_once = lru_cache(2)(read_aggregate)
_dictionaries = lru_cache(1)(Dictionaries)
_fillers: dict[str, TaggerFill] = {}


def _filler(run: Run, judge: Judge) -> TaggerFill:
    """Return the tagger of `--fill`, which a process trains once, on the whole judged run."""
    judged = Checkpoints(run).judged

    def sentences() -> Iterator[Sentence]:
        for shard in run.shards:
            yield from _with_tags(run.read_translated("projected", shard), judged.require(shard))

    if judged.basis not in _fillers:
        _fillers.clear()
        lexicon, english = judge.dictionaries.lexicon, judge.dictionaries.english
        _fillers[judged.basis] = TaggerFill(sentences(), lexicon, english)
    return _fillers[judged.basis]
