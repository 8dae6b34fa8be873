"""The `correct` command's stage, in four passes over the shards.

1. Survey: count the corpus evidence, and ask the tagger for its second opinions.
2. Judge each tag, and choose the doubtful sentences.
3. Mend: have the chat model, if the run has one, translate those sentences again.
4. Take the better translations, fill in tags, apply the user's judgements and write the shard.

Without mending or `--fill`, passes 2 and 4 are one. If only the user's judgements have changed,
they are applied to the verdicts that the run has kept, and nothing is judged again.
"""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from semproj import __version__
from semproj.correction.judge import build_judge
from semproj.correction.survey import Opinion, second_opinions
from semproj.inference.machine import Machine
from semproj.inference.weights import checksums
from semproj.records import Sentence
from semproj.runs import aggregates
from semproj.runs.folder import REPLIES
from semproj.runs.inputs import Inputs
from semproj.runs.judgements import read_overrides, read_review
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.runs.settings import CorrectSettings
from semproj.runs.stages import correct_shards as tasks
from semproj.runs.stages.correct_shards import Checkpoints, Doubts, Mended
from semproj.runs.stages.outputs import write_outputs
from semproj.runs.stages.project import project_again, rules_digest
from semproj.runs.workers import Workers, map_in_threads
from semproj.system.progress import Advance
from semproj.tagging.evidence import fusion_weights
from semproj.translation import opening
from semproj.translation.backends.chat_client import Address
from semproj.translation.backends.protocol import Backend
from semproj.translation.settings import EndpointSettings
from semproj.translation.translator import Translator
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
        tagger=aggregates.hash_of(
            [
                checksums("queries"),
                checksums("synsets"),
                fusion_weights(),
                Opinion.__struct_fields__,
            ]
        ),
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
    sizes, mended = run.translated_sizes(), Checkpoints(run).mended
    shards = [shard for shard in shards if not mended.has(shard)]
    found = workers.map(partial(tasks.find_doubts, run), shards, sizes, "Judging")
    doubts = dict(zip(shards, found, strict=True))
    settings, concurrency = run.backend, concurrency or run.options.concurrency
    assert isinstance(settings, EndpointSettings)
    with opening.open_endpoint(
        settings, run.language, run.manifest.wordnet, run.path / REPLIES, address, concurrency
    ) as chat:  # its replies are kept by this process, so a cluster cannot share the work
        task = partial(_mend_shard, run, workers.machine.client, chat, doubts)
        map_in_threads(task, shards, sizes, "Mending", threads=2)
        chat.journal.rewrite()


def _mend_shard(
    run: Run,
    machine: Machine,
    chat: Backend,
    doubts: Mapping[int, Doubts],
    shard: int,
    advance: Advance,
) -> None:
    """Translate a shard's doubtful sentences again, project them, and keep them in the run."""
    sentences: list[Sentence] = []
    if doubts[shard]:
        positions, of_sentences = zip(*doubts[shard], strict=True)
        doubtful = zip(
            run.read_translated("projected", shard, positions), of_sentences, strict=True
        )
        trusted = bool(run.options.trust_translations)
        translator = Translator(chat, run.language, trusted=trusted)
        sentences = translator.translate_again(list(doubtful))
    if sentences:
        project_again(run, sentences, machine)
    lexicon = lexicon_of(run, "corrected")
    opinions = second_opinions(sentences, lexicon, run.manifest.wordnet, machine)
    Checkpoints(run).mended.put(shard, Mended({s.id: s for s in sentences}, opinions))
    advance(len(run.translated_rows(shard)))
