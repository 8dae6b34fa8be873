"""The `correct` command's stage, in four passes over the shards.

1. Survey: count the corpus evidence, and ask the tagger for its second opinions.
2. Judge each tag, and choose the doubtful sentences.
3. Mend: translate those sentences again.
4. Take the better translations, fill in tags, apply the user's judgements and write the shard.

Without mending or `--fill`, passes 2 and 4 are one. If only the user's judgements have changed,
they are applied to the verdicts that the run has kept, and nothing is judged again.
"""

from functools import partial

from msgspec.structs import replace

from semproj import __version__
from semproj.correction.judge import build_judge
from semproj.runs import aggregates
from semproj.runs.inputs import Inputs
from semproj.runs.judgements import read_overrides, read_review
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.runs.settings import CorrectSettings
from semproj.runs.stages import correct_shards as tasks
from semproj.runs.stages.correct_shards import Checkpoints
from semproj.runs.stages.outputs import write_outputs
from semproj.runs.stages.project import rules_digest
from semproj.runs.workers import Workers, map_in_threads
from semproj.tagging.evidence import fusion_weights
from semproj.tagging.space import load_space
from semproj.translation.backends.chat_client import Address
from semproj.wordnets.princeton import load_wordnet


def correct_run(
    run: Run,
    settings: CorrectSettings,
    workers: Workers,
    address: Address | None = None,
    concurrency: int | None = None,
    read: Inputs | None = None,
) -> None:
    """Correct a locked run. A chat model is sent new requests only if its `address` is given."""
    settings = replace(
        settings,
        semproj=__version__,
        rules=rules_digest(run.language),
        tagger=aggregates.hash_of([load_space().digest, fusion_weights()]),
        overrides=aggregates.put_aggregate(run, "overrides", read_overrides(run)),
        review=aggregates.put_aggregate(run, "review", read_review(run).verdicts),
    )
    pending, saved = run.begin("corrected", settings, read), Checkpoints(run)
    sizes = run.translated_sizes()
    if pending:
        _store_evidence(run, settings, workers)
        unjudged = [shard for shard in pending if not saved.verdicts.has(shard)]
        if unjudged and tasks.can_mend(run):
            _mend(run, unjudged, workers, address, concurrency)
        # The tagger of --fill learns from the whole run, and is too large to have in each process.
        trains_tagger = settings.fill and bool(unjudged)
        if trains_tagger:
            workers.map(partial(tasks.judge_shard, run), run.shards, sizes, "Judging")
        correcting = workers.in_one_process() if trains_tagger else workers
        correcting.map(partial(tasks.correct_shard, run), pending, sizes, "Correcting")
    saved.drop_unneeded()
    run.finish("corrected")
    run.warn_of_changed_inputs("corrected")
    write_outputs(run, workers)


def _store_evidence(run: Run, settings: CorrectSettings, workers: Workers) -> None:
    """Store the corpus evidence and BP's mapping, unless the run has them, and name them."""
    checkpoint = Checkpoints(run).evidence
    names = checkpoint.get(0)
    if not names or not all(aggregates.has_aggregate(run, name) for name in names.values()):
        names = _survey(run, settings, workers)
        checkpoint.put(0, names)
    run.set_aggregates("corrected", names)


def _survey(run: Run, settings: CorrectSettings, workers: Workers) -> dict[str, str]:
    """Survey every shard, store the merged counts, and return their aggregates' names."""
    sizes, task = run.translated_sizes(), partial(tasks.survey_counts, run, workers.machine)
    with workers.stream(task, run.shards, sizes, "Asking the tagger") as surveys:
        lexicon, english = lexicon_of(run, "corrected"), load_wordnet(run.manifest.wordnet)
        judge = build_judge(lexicon, english, surveys, alpha=settings.alpha)
    return {
        "evidence": aggregates.put_aggregate(run, "evidence", judge.counts),
        "mapping": aggregates.put_aggregate(run, "mapping", judge.mapping),
    }


def _mend(
    run: Run, shards: list[int], workers: Workers, address: Address | None, concurrency: int | None
) -> None:
    """Find the doubtful sentences of the shards, and keep their new translations in the run."""
    from semproj.runs.stages import mend

    sizes, mended = run.translated_sizes(), Checkpoints(run).mended
    shards = [shard for shard in shards if not mended.has(shard)]
    found = workers.map(partial(tasks.find_doubts, run), shards, sizes, "Judging")
    doubts = dict(zip(shards, found, strict=True))
    with mend.open_chat(run, address, concurrency) as chat:
        if chat:  # its replies are kept by this process, so a cluster cannot share the work
            task = partial(mend.mend_shard, run, workers.machine.client, chat, doubts)
            map_in_threads(task, shards, sizes, "Mending", threads=2)
        else:
            task = partial(mend.mend_shard, run, workers.machine, None, doubts)
            workers.map_model(task, shards, sizes, "Mending")
