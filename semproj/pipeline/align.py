"""The first half of `project`: split the translations into words and link them."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from semproj import __version__
from semproj.alignment.aligner import align_pairs, align_sentences
from semproj.files import as_json, digest
from semproj.formats.bitext import read_pairs
from semproj.inference import encoder
from semproj.inference.catalogue import ENCODER
from semproj.inference.machine import Machine
from semproj.pipeline.workers import check_precision, loading, map_shards, precision_on
from semproj.progress import Advance, bar, notice
from semproj.records import Link
from semproj.store.run import Run
from semproj.store.shards import encode_shard
from semproj.text.english import english_words
from semproj.text.grammar import grammar_of
from semproj.text.tokenise import require_tokeniser, tokenise, tokeniser_name


def align_file(path: Path, machine: Machine | None = None) -> Iterator[list[Link]]:
    """The links of each `source ||| target` line. The whole file is checked before any is given."""
    with tempfile.TemporaryFile() as spool:  # so that a pipe can be read twice
        total = 0
        for pair in read_pairs(path):
            spool.write(msgspec.json.encode(pair) + b"\n")
            total += 1
        spool.seek(0)
        model = encoder.load_encoder(machine or Machine())
        with bar("Aligning", total) as advance:
            yield from align_pairs(map(msgspec.json.decode, spool), model, advance)


def align_runs(runs: Sequence[Run], machine: Machine) -> None:
    """The runs are of one corpus, whose English is encoded once for all of them."""
    pending: set[int] = set()
    for run in runs:
        require_tokeniser(run.language)
        pending.update(run.begin("aligned", _settings(run, machine)))
    if pending:
        encoder.prepare_encoder()
    task = partial(_align_shard, runs, machine)
    sizes = [size * (len(runs) + 1) for size in runs[0].manifest.shards]
    list(map_shards(task, sorted(pending), sizes, machine, "Aligning", uses_model=True))
    for run in runs:
        run.finish("aligned")


def _settings(run: Run, machine: Machine) -> dict[str, Any]:
    known = run.settings("aligned")
    grammar = grammar_of(run.language)
    clitics = digest(as_json([grammar.function, grammar.proclitics]))[:16]  # they set word breaks
    if known.get("clitics") == clitics and run.is_whole("aligned"):
        return known  # links made on a GPU, or before an upgrade, still serve
    wanted = {
        "semproj": __version__,
        "encoder": msgspec.to_builtins(ENCODER),
        "compute_type": precision_on(machine, half_is_safe=True),
        "batch_tokens": encoder.BATCH_TOKENS,
        "tokeniser": tokeniser_name(run.language),
        "clitics": clitics,
    }
    if changed := [key for key in wanted if known and known.get(key) != wanted[key]]:
        notice(f"{run.name}: all links are made again, for other settings ({', '.join(changed)}).")
    return wanted


def _align_shard(runs: Sequence[Run], machine: Machine, shard: int, advance: Advance) -> None:
    with loading:
        model = encoder.load_encoder(machine)
    english = None
    for run in runs:
        if run.is_done("aligned", shard):
            continue
        check_precision(run, "aligned", model.compute_type)
        sentences = run.read("translated", shard)
        english = english or model.encode([english_words(s) for s in sentences], advance)
        for sentence in sentences:
            sentence.words = tokenise(sentence.translation, run.language)
        may_slip = "translations" in run.settings("translated")
        align_sentences(sentences, english, model, advance, may_slip=may_slip)
        counts = {
            "links": sum(len(sentence.links) for sentence in sentences),
            "slipped": sum("slipped" in sentence.flags for sentence in sentences),
        }
        run.write("aligned", shard, encode_shard(sentences), counts)
