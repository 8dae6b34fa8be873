"""A run keeps its own copy of the wordnet, lemma table and function words that it was made with.

So `correct`, exports and cluster workers see the same words as `project` did, even after the
user's files have changed or moved.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from semproj import __version__
from semproj.files import as_json, digest
from semproj.inference.machine import Machine
from semproj.pipeline.options import is_default, is_reset
from semproj.pipeline.workers import map_shards
from semproj.progress import Advance
from semproj.projection import guessing
from semproj.projection.confidence import weights
from semproj.projection.learning import learn
from semproj.projection.lexicon import Lexicon, LexiconData
from semproj.projection.stored import read_lexicon
from semproj.projection.usage import Usage, count_usage
from semproj.store.aggregates import has_aggregate, put_aggregate
from semproj.store.run import Run
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.lemmas import lemmatiser_name
from semproj.text.word_files import read_function_words, read_lemma_table
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.target import TargetWordnet

LEARN = "learn"
Settings = dict[str, Any]
FileOption = Path | str | None


def check_word_files(
    language: Language,
    edition: str,
    wordnet: Sequence[str],
    lemmas: FileOption,
    function_words: FileOption,
) -> None:
    """Read the user's files, so that a bad one stops a command before its long work."""
    is_table = _is_file(lemmas) and not _is_learn(lemmas)
    if is_table or (wordnet and not is_default(wordnet)):
        loaded = load_target_wordnet(language, [] if is_default(wordnet) else wordnet, edition)
        if is_table:
            read_lemma_table(Path(str(lemmas)), language, loaded.synsets)
    if _is_file(function_words):
        read_function_words(Path(str(function_words)), language)


def describe_lexicon(
    run: Run, wordnet: Sequence[str], lemmas: FileOption, function_words: FileOption = None
) -> Settings:
    """Store the words in the run, and return the settings that name them.

    What is not given is taken from the run's own copy, so the user's files may have moved.
    """
    known = run.remembered("projected").get("lexicon")
    names = {option: (known or {}).get(option) for option in ("lemmas", "function_words")}
    data = read_lexicon(run, known) if known and any(names.values()) else LexiconData([], {})
    wordnet, loaded = _wordnet(run, wordnet, known)
    if _is_learn(lemmas):
        data.lemmas, names["lemmas"] = {}, LEARN
    elif _is_file(lemmas):
        data.lemmas = read_lemma_table(Path(str(lemmas)), run.language, loaded.synsets)
        names["lemmas"] = str(lemmas)
    elif lemmas is not None:
        data.lemmas, names["lemmas"] = {}, None
    if _is_file(function_words):
        data.function_words = read_function_words(Path(str(function_words)), run.language)
        names["function_words"] = str(function_words)
    elif function_words is not None:
        data.function_words, names["function_words"] = None, None
    return _stored(run, wordnet, loaded, data) | names


def with_learning(run: Run, settings: Settings, machine: Machine) -> Settings:
    """Return `settings` with what the aligned run teaches, which is learnt once."""
    inputs = [run.stage("aligned").digest, settings["table"], settings["lemmas"] == LEARN]
    source = digest(as_json([inputs, made_by(run.language)]))[:16]
    known = run.remembered("projected").get("lexicon", {})
    if known.get("learnt_from") == source and has_aggregate(run, known["learnt"]):
        return settings | {"learnt": known["learnt"], "learnt_from": source}
    usage = Usage()
    task = partial(_count_usage, run)
    for counted in map_shards(task, run.shards, run.manifest.shards, machine, "Learning the words"):
        usage.add(counted)
    lexicon = Lexicon.from_data(run.language, read_lexicon(run, settings))
    english = load_wordnet(run.manifest.wordnet)
    learnt = learn(usage, lexicon, english, replace=settings["lemmas"] == LEARN)
    return settings | {"learnt": put_aggregate(run, "learnt", learnt), "learnt_from": source}


def _count_usage(run: Run, shard: int, _advance: Advance) -> Usage:
    return count_usage(run.read("aligned", shard), run.language)


def with_wordnet(
    run: Run, settings: Settings, wordnet: Sequence[str], known: Settings | None = None
) -> Settings:
    """Return `settings` with another wordnet: the given one, or else that of `known`."""
    return settings | _stored(run, *_wordnet(run, wordnet, known), read_lexicon(run, settings))


def _is_learn(option: FileOption) -> bool:
    return str(option).lower() == LEARN


def _is_file(option: FileOption) -> bool:
    return option is not None and not is_reset(option)


def _wordnet(
    run: Run, names: Sequence[str], known: Settings | None
) -> tuple[list[str], TargetWordnet]:
    if not names and known and known["wordnet"]:
        data = read_lexicon(run, known)
        return known["wordnet"], TargetWordnet(data.entries, data.sources, run.language)
    names = [] if is_default(names) else list(names)
    return names, load_target_wordnet(run.language, names, run.manifest.wordnet)


def _stored(run: Run, names: list[str], wordnet: TargetWordnet, data: LexiconData) -> Settings:
    table = LexiconData(wordnet.entries(), data.lemmas, function_words=data.function_words)
    return {
        "wordnet": names,
        "sources": msgspec.to_builtins(wordnet.sources if wordnet else []),
        "size": len(wordnet),
        "lemmatiser": lemmatiser_name(run.language),
        "table": put_aggregate(run, "words", table),
    }


def made_by(language: Language) -> dict[str, str]:
    """Return the settings that name the code, and the grammar and weights, which users may edit."""
    rules = digest(as_json([grammar_of(language), weights(), guessing.weights()]))[:16]
    return {"semproj": __version__, "rules": rules}
