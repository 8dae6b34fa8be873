"""The `project` command's stages: link the words, learn from the links, and project the senses."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from semproj import __version__
from semproj.alignment.aligner import link_sentences
from semproj.formats.shards import NOT_TRANSLATED, encode_shard
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights
from semproj.lexicon.learning import learn
from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.usage import Usage, count_usage
from semproj.projection.projector import count_projected, project_sentence
from semproj.records import Sentence
from semproj.runs.aggregates import has_aggregate, hash_of, put_aggregate
from semproj.runs.inputs import Inputs
from semproj.runs.lexicon import lexicon_of, read_lexicon
from semproj.runs.run import Run
from semproj.runs.settings import LEARN, LexiconSettings, ProjectSettings
from semproj.runs.stages.align import align_run
from semproj.runs.workers import Workers
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.tokenise import tokenise
from semproj.wordnets.princeton import load_wordnet


def project_run(
    run: Run, aligner: str, lexicon: LexiconSettings, read: Inputs, workers: Workers
) -> None:
    """Align and project a locked run. Another lexicon keeps the links as they are."""
    align_run(run, aligner, workers)
    rules = rules_digest(run.language)
    lexicon = _with_learnt_words(run, lexicon, rules, workers)
    pending = run.begin("projected", ProjectSettings(lexicon, __version__, rules), read)
    workers.map(partial(_project_shard, run), pending, run.translated_sizes(), "Projecting")
    run.finish("projected")


def project_again(run: Run, sentences: Sequence[Sentence], machine: Machine) -> None:
    """Tokenise, align and project sentences of a run whose translations have changed."""
    for sentence in sentences:
        sentence.words = tokenise(sentence.translation, run.language)
    encoder, by_simalign = load_encoder(machine), run.alignment.aligner == "simalign"
    link_sentences(sentences, encoder, likeness=run.manifest.likeness, by_simalign=by_simalign)
    lexicon = lexicon_of(run, "projected")
    for sentence in sentences:
        project_sentence(sentence, lexicon)


def _with_learnt_words(
    run: Run, settings: LexiconSettings, rules: str, workers: Workers
) -> LexiconSettings:
    """Return `settings` with the lemmas and function words that the run's links teach."""
    replaces_lemmatiser = settings.lemmas == LEARN
    inputs = [run.stage("aligned").digest, settings.table, replaces_lemmatiser]
    learnt_from = hash_of([inputs, {"semproj": __version__, "rules": rules}])
    earlier = run.remembered("projected", ProjectSettings)
    if (
        earlier
        and earlier.lexicon.learnt_from == learnt_from
        and has_aggregate(run, earlier.lexicon.learnt)
    ):
        return replace(settings, learnt=earlier.lexicon.learnt, learnt_from=learnt_from)
    usage, task = Usage(), partial(_count_usage, run)
    with workers.stream(task, run.shards, run.translated_sizes(), "Learning the words") as counts:
        for of_shard in counts:
            usage.add(of_shard)
    unlearnt = read_lexicon(run, replace(settings, learnt=""))
    lexicon, english = Lexicon.from_data(run.language, unlearnt), load_wordnet(run.manifest.wordnet)
    learnt = learn(usage, lexicon, english, replace=replaces_lemmatiser)
    return replace(settings, learnt=put_aggregate(run, "learnt", learnt), learnt_from=learnt_from)


def _count_usage(run: Run, shard: int) -> Usage:
    return count_usage(run.stream_translated("aligned", shard), run.language)


def _project_shard(run: Run, shard: int) -> None:
    lexicon = lexicon_of(run, "projected")
    sentences = run.read_translated("aligned", shard)
    for sentence in sentences:
        project_sentence(sentence, lexicon)
    counts = count_projected(sentences)
    if len(sentences) < run.manifest.shards[shard]:
        seen = sum(token.tagged for sentence in sentences for token in sentence.tokens)
        counts[f"left out: {NOT_TRANSLATED}"] += run.shard_counts("source", shard)["tags"] - seen
    run.write("projected", shard, encode_shard(sentences), counts)


def rules_digest(language: Language) -> str:
    """Return a hash of the grammar and the weights that tags depend on, which users may edit."""
    return hash_of([grammar_of(language), load_weights("confidence"), load_weights("lemmas")])
