"""The first half of `project`: split the translations into words and link them."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from semproj import __version__
from semproj.alignment import fit, linking
from semproj.alignment.aligner import (
    LEARNT_TOGETHER,
    Compared,
    align_pairs,
    compare_pairs,
    link_pairs,
    pair_of,
    set_links,
)
from semproj.errors import InputError, RunError
from semproj.files import as_json, digest
from semproj.formats.bitext import read_pairs
from semproj.inference import encoder
from semproj.inference.catalogue import ENCODER
from semproj.inference.machine import Machine
from semproj.pipeline.workers import check_precision, loading, map_shards, precision_on
from semproj.progress import Advance, notice, progress_bar
from semproj.records import NO_TRANSLATION, Link, Sentence, Word
from semproj.store.aggregates import counted_once, drop_counts
from semproj.store.run import Run
from semproj.store.shards import encode_shard
from semproj.text.tokenise import require_tokeniser, tokenise, tokeniser_name, tokeniser_rules


def align_file(path: Path, machine: Machine | None = None) -> Iterator[list[Link]]:
    """Yield the links of each `source ||| target` line, once the whole file has been checked."""
    with tempfile.TemporaryFile() as spool:  # so that a pipe can be read twice
        total = 0
        for pair in read_pairs(path):
            spool.write(msgspec.json.encode(pair) + b"\n")
            total += 1
        spool.seek(0)
        model = encoder.load_encoder(machine or Machine())
        with progress_bar("Aligning", total) as advance:
            yield from align_pairs(map(msgspec.json.decode, spool), model, advance)


def align_runs(runs: Sequence[Run], machine: Machine) -> None:
    """The runs are of one corpus, whose English is encoded once for all of them."""
    for run in runs:
        require_tokeniser(run.language)
    unfinished = [run for run in runs if run.begin("aligned", _settings(run, machine))]
    if unfinished:
        encoder.prepare_encoder()
        task = partial(_compare_shard, unfinished, machine)
        sizes = [size * len(unfinished) for size in runs[0].manifest.shards]
        shards = dict(map_shards(task, runs[0].shards, sizes, machine, "Aligning", uses_model=True))
        for number, run in enumerate(unfinished):
            _link(run, [shards[shard][number] for shard in run.shards], machine)
    for run in runs:
        run.finish("aligned")
        drop_counts(run, "aligned")


def _settings(run: Run, machine: Machine) -> dict[str, Any]:
    known = run.settings("aligned")
    decisive = {
        "encoder": msgspec.to_builtins(ENCODER),
        "tokeniser": tokeniser_name(run.language),
        "word_rules": digest(as_json(tokeniser_rules(run.language)))[:16],
        "link_rules": digest(as_json([linking.RULES, linking.network()]))[:16],
    }
    if decisive.items() <= known.items() and run.is_whole("aligned"):
        return known  # links made on a GPU, or by another release with the same rules, still serve
    wanted = decisive | {
        "semproj": __version__,
        "compute_type": precision_on(machine, half_is_safe=True),
        "batch_tokens": encoder.BATCH_TOKENS,
    }
    if changed := [key for key in wanted if known and known.get(key) != wanted[key]]:
        notice(f"{run.name}: all links are made again, for other settings ({', '.join(changed)}).")
    return wanted


class _Shard(Struct):
    """The encoder's view of a shard's translated sentences, kept until they are linked."""

    positions: list[int]
    words: list[list[Word]]
    compared: Compared


def _is_checked(run: Run) -> bool:
    """A local model cannot put a translation under another sentence's id. Others can."""
    return not {"translations", "endpoint"}.isdisjoint(run.settings("translated"))


def _compare_shard(
    runs: Sequence[Run], machine: Machine, shard: int, advance: Advance
) -> tuple[int, list[list[fit.Likeness]]]:
    english: dict[tuple[int, ...], list[encoder.Encoded]] = {}
    reported: list[int] = []

    def compare(run: Run) -> _Shard:
        sentences = run.read("translated", shard)
        positions = [i for i, sentence in enumerate(sentences) if _has_translation(sentence)]
        if not positions:
            return _Shard([], [], Compared([], []))
        with loading:
            model = encoder.load_encoder(machine)
        check_precision(run, "aligned", model.compute_type)
        given = [sentences[position] for position in positions]
        for sentence in given:
            sentence.words = tokenise(sentence.translation, run.language)
        pairs = list(map(pair_of, given))
        if (key := tuple(positions)) not in english:
            english[key] = model.encode([source for source, _ in pairs])
        reported.append(len(pairs))
        compared = compare_pairs(
            pairs, model, advance, english=english[key], check=_is_checked(run)
        )
        return _Shard(positions, [sentence.words for sentence in given], compared)

    found = [
        counted_once(run, "aligned", str(shard), _Shard, partial(compare, run)) for run in runs
    ]
    advance(len(runs) * runs[0].manifest.shards[shard] - sum(reported))
    return shard, [own.compared.likeness for own in found]


def _has_translation(sentence: Sentence) -> bool:
    return bool(sentence.translation) and NO_TRANSLATION.isdisjoint(sentence.flags)


def _link(run: Run, measured: list[list[fit.Likeness]], machine: Machine) -> None:
    """Check the pairs of the whole run, and then link them in groups of shards."""
    flat = [pair for own in measured for pair in own]
    flags = _check(run, flat) if _is_checked(run) else [""] * len(flat)
    likeness = fit.typical_likeness(
        [own for own, flag in zip(flat, flags, strict=True) if not flag]
    )
    ends = list(accumulate(map(len, measured), initial=0))
    groups: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for shard, size in enumerate(accumulate(run.manifest.shards)):
        own = flags[ends[shard] : ends[shard + 1]] if _is_checked(run) else []
        groups[size // LEARNT_TOGETHER][shard] = own
    listed = list(groups.values())
    pending = set(run.pending("aligned"))
    waiting = [number for number, group in enumerate(listed) if not pending.isdisjoint(group)]
    sizes = [sum(run.manifest.shards[shard] for shard in group) for group in listed]
    list(
        map_shards(partial(_link_group, run, listed, likeness), waiting, sizes, machine, "Linking")
    )


def _check(run: Run, measured: list[fit.Likeness]) -> list[str]:
    """Return a flag for each pair that is no translation, or refuse the run if most are none."""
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
    if not run.manifest.options.get("trust_translations"):
        raise InputError(
            f"{finding} They seem to stand under the wrong ids, or in another order. Put them "
            "right and add --overwrite, or add --trust-translations if they are right."
        )
    notice(f"{finding} All take tags, as --trust-translations asks.")
    return [""] * len(flags)


def _link_group(
    run: Run, groups: list[dict[int, list[str]]], likeness: float, number: int, _advance: Advance
) -> None:
    def lost() -> _Shard:
        raise RunError(f"{run.name}: a file in aligned/ is damaged. Run the same command again.")

    flags = groups[number]
    shards = {shard: counted_once(run, "aligned", str(shard), _Shard, lost) for shard in flags}
    pieces = [
        [] if flag else own
        for shard, found in shards.items()
        for own, flag in zip_longest(found.compared.pieces, flags[shard])
    ]
    links = iter(link_pairs(pieces, likeness))
    for shard, found in shards.items():
        sentences = run.read("translated", shard)
        for position, words, flag in zip_longest(found.positions, found.words, flags[shard]):
            sentence = sentences[position]
            sentence.words, sentence.flags = words, sentence.flags + [flag] * bool(flag)
            set_links(sentence, next(links))
        counts = {
            "links": sum(len(sentence.links) for sentence in sentences),
            "slipped": flags[shard].count("slipped"),
            "mismatched": flags[shard].count("mismatched"),
            fit.LIKENESS_COUNT: round(100 * likeness) if shard == 0 else 0,
        }
        if not run.is_done("aligned", shard):
            run.write("aligned", shard, encode_shard(sentences), counts)
