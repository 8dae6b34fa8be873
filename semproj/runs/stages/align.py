"""The `aligned` stage: split the translations into words, and link them to the English.

The encoder compares each shard's sentence pairs. The links are then decided for many shards
together, because they also rest on which words co-occur in the corpus.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from semproj import __version__
from semproj.alignment import fit, linking
from semproj.alignment.aligner import (
    LEARNT_TOGETHER,
    Compared,
    compare_pairs,
    link_pairs,
    pair_of,
    set_links,
)
from semproj.alignment.linking import Links
from semproj.errors import InputError
from semproj.formats.shards import encode_shard
from semproj.inference import encoder
from semproj.inference.catalogue import ENCODER
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights
from semproj.records import NO_TRANSLATION, Sentence, Word
from semproj.runs.aggregates import Checkpoint, hash_of
from semproj.runs.run import Run
from semproj.runs.settings import AlignSettings, differing
from semproj.runs.workers import Workers, check_precision
from semproj.system.progress import Advance, warn
from semproj.text.tokenise import require_tokeniser, tokenise, tokeniser_name, tokeniser_rules
from semproj.translation.settings import ModelSettings

_DECISIVE_SETTINGS = ("encoder", "tokeniser", "word_rules", "link_rules", "aligner")
"""While these stay the same, finished links are kept, whatever device or release made them."""
_Group = dict[int, list[str]]
"""Shards that are linked together, each with a flag or "" for each pair, if they were checked."""


class _ComparedShard(Struct):
    """The encoder's scores for a shard's translated sentences, kept until they are linked."""

    positions: list[int]
    words: list[list[Word]]
    compared: Compared


def align_run(run: Run, aligner: str, workers: Workers) -> None:
    """Align a locked run, unless it already has links that were made by the same rules."""
    require_tokeniser(run.language)
    if run.begin("aligned", _settings(run, aligner, workers)):
        encoder.prepare_encoder()
        task = partial(_compare_shard, run, workers.machine)
        _link(run, workers.map_model(task, run.shards, run.translated_sizes(), "Aligning"), workers)
    run.finish("aligned")
    _checkpoint(run).drop()


def _settings(run: Run, aligner: str, workers: Workers) -> AlignSettings | None:
    """Return the settings to align with, or None to keep the run's. Warn if they replace others."""
    settings = AlignSettings(
        ENCODER,
        tokeniser_name(run.language),
        word_rules=hash_of(tokeniser_rules(run.language)),
        link_rules=hash_of([linking.RULES, load_weights("links")]),
        semproj=__version__,
        batch_tokens=encoder.BATCH_TOKENS,
        aligner=aligner,
    )
    known = run.alignment if run.has_begun("aligned") else settings
    if set(differing(known, settings)).isdisjoint(_DECISIVE_SETTINGS) and run.is_whole("aligned"):
        return None
    settings = replace(settings, compute_type=workers.compute_type(half_is_safe=True))
    if run.has_begun("aligned") and (names := ", ".join(differing(known, settings))):
        warn(f"{run.name}: all links are made again, for other settings ({names}).")
    return settings


def _checkpoint(run: Run) -> Checkpoint[_ComparedShard]:
    return Checkpoint.of_stage(run, "aligned", _ComparedShard)


def _needs_check(run: Run) -> bool:
    """Return whether translations may stand under the wrong ids. A local model's cannot."""
    return not isinstance(run.backend, ModelSettings)


def _compare_shard(run: Run, machine: Machine, shard: int, advance: Advance) -> list[fit.Likeness]:
    """Compare the shard's pairs, keep the scores, and return how alike each pair's sides are."""
    size, checkpoint = len(run.translated_rows(shard)), _checkpoint(run)
    if result := checkpoint.get(shard):
        advance(size)
        return result.compared.likeness
    sentences = run.read_translated("translated", shard)
    positions = [i for i, sentence in enumerate(sentences) if _has_translation(sentence)]
    given, compared = [sentences[position] for position in positions], Compared([], [])
    for sentence in given:
        sentence.words = sentence.words or tokenise(sentence.translation, run.language)
    if given:
        model = encoder.load_encoder(machine)
        check_precision(run, run.alignment.compute_type, model.compute_type)
        pairs = list(map(pair_of, given))
        check, by_simalign = _needs_check(run), run.alignment.aligner == "simalign"
        compared = compare_pairs(
            pairs, model, advance, keep=True, check=check, by_simalign=by_simalign
        )
    checkpoint.put(shard, _ComparedShard(positions, [s.words for s in given], compared))
    advance(size - len(given))
    return compared.likeness


def _has_translation(sentence: Sentence) -> bool:
    return bool(sentence.translation) and NO_TRANSLATION.isdisjoint(sentence.flags)


def _link(run: Run, measured: list[list[fit.Likeness]], workers: Workers) -> None:
    """Check the pairs of the whole run, and then link them in groups of shards."""
    pairs = [pair for of_shard in measured for pair in of_shard]
    flags = _flag_mismatches(run, pairs) if _needs_check(run) else []
    likeness = fit.typical_likeness([pair for pair, flag in zip_longest(pairs, flags) if not flag])
    run.manifest.likeness = round(100 * likeness) / 100 or None
    run.save()
    sizes, remaining_flags = run.translated_sizes(), iter(flags)
    by_number: dict[int, _Group] = defaultdict(dict)
    for shard, end in enumerate(accumulate(sizes)):
        group = by_number[end // LEARNT_TOGETHER]
        group[shard] = list(islice(remaining_flags, len(measured[shard])))
    groups, pending = list(by_number.values()), set(run.pending("aligned"))
    workers.map(
        partial(_link_group, run, groups, likeness),
        [number for number, group in enumerate(groups) if not pending.isdisjoint(group)],
        [sum(sizes[shard] for shard in group) for group in groups],
        "Linking",
    )


def _flag_mismatches(run: Run, measured: list[fit.Likeness]) -> list[str]:
    """Return a flag for each pair that is no translation, and "" for the others.

    If most pairs are no translations, the run is refused, unless the user trusts them.
    """
    check = fit.judge(measured, run.language)
    flags = ["" if fits else "mismatched" for fits in check.fits]
    for index in check.slipped:
        flags[index] = "slipped"
    if check.most_fit:
        return flags
    finding = (
        f"{run.name}: {check.fits.count(False):,} of {len(flags):,} translations do not say what "
        "their English sentences say."
    )
    if not run.options.trust_translations:
        raise InputError(
            f"{finding} They seem to stand under the wrong ids, or in another order. Put them "
            "right and add --overwrite, or add --trust-translations if they are right."
        )
    warn(f"{finding} Senses are projected onto them anyway, because of --trust-translations.")
    return [""] * len(flags)


def _link_group(run: Run, groups: list[_Group], likeness: float, number: int) -> None:
    flags = groups[number]
    shards = {shard: _checkpoint(run).require(shard) for shard in flags}
    pieces = [
        [] if flag else of_pair
        for shard, result in shards.items()
        for of_pair, flag in zip_longest(result.compared.pieces, flags[shard])
    ]
    if run.alignment.aligner == "simalign":
        links: Iterator[Links] = (
            Links([], []) if flag else of_pair
            for shard, result in shards.items()
            for of_pair, flag in zip_longest(result.compared.given_links, flags[shard])
        )
    else:
        links = iter(link_pairs(pieces, likeness))
    for shard, result in shards.items():
        sentences = run.read_translated("translated", shard)
        for position, words, flag in zip_longest(result.positions, result.words, flags[shard]):
            sentence = sentences[position]
            sentence.words, sentence.flags = words, sentence.flags + [flag] * bool(flag)
            set_links(sentence, next(links))
        counts = {
            "links": sum(len(sentence.links) for sentence in sentences),
            "slipped": flags[shard].count("slipped"),
            "mismatched": flags[shard].count("mismatched"),
        }
        if not run.is_done("aligned", shard):
            run.write("aligned", shard, encode_shard(sentences), counts)
