"""The tagger's tables in docs/results.md.

Usage: python -m benchmarks.tagging scores [RUN [RUN_WITHOUT_WORDNET]]
       python -m benchmarks.tagging speed [--words 30000] [--tagger DIR]
       python -m benchmarks.tagging cache [--synsets 2000]

RUN is all of SemCor in French. `speed` times a warm cache, and `cache` the filling of an empty one.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from itertools import cycle
from pathlib import Path

from benchmarks.measure import Version, header, machine, row
from semproj.evaluation import scoring
from semproj.evaluation.wsd_benchmark import WsdBenchmark, synsets_of
from semproj.evaluation.wsd_system import ENGLISH_FUSION, WsdSystem
from semproj.inference.encoder import load_encoder, prepare_encoder
from semproj.inference.machine import Machine
from semproj.runs.training import TrainingOptions, read_training
from semproj.tagging.english import EnglishSenses
from semproj.tagging.tagger import TagOptions
from semproj.text.sentences import split_sentences
from semproj.wordnets.princeton import FULL
from training.gold import BABELNET_MAP, DATA, gold

# Instance ids of the tuning documents. `all-en` counts its documents from 0.
TUNED = {
    2013: tuple(f"d00{n}" for n in range(1, 6)),
    2015: ("d001", "d002"),
    "all": (
        "semeval2007",
        *(f"semeval2013.d00{n}" for n in range(5)),
        *(f"semeval2015.d00{n}" for n in range(2)),
    ),
}


def score(language, year, source="none", plain=None, wordnet=()):
    data = DATA / "wsd/all-en.data.xml" if year == "all" else gold(language, year)
    inventory = None if plain or language == "en" else DATA / f"wsd/inventory.{language}.txt"
    bench = WsdBenchmark(data, inventory, BABELNET_MAP)
    training = read_training([source], bench.language, TrainingOptions(wordnet=wordnet))
    contestant = WsdSystem(bench, training, plain)
    guesses = contestant.guesses("fusion")
    held_out = {key: own for key, own in bench.gold.items() if not key.startswith(TUNED[year])}
    parts, answers, notes = (bench.gold, held_out), synsets_of(guesses), []
    if source != "none" and not wordnet:
        without = synsets_of(contestant.guesses(ENGLISH_FUSION))
        notes += [f"p = {scoring.compare(answers, without, key).p_value:.2g}" for key in parts]
    if plain:
        found = (scoring.calibration(guesses, key) for key in parts)
        notes += [f"confident half {c.confident_half:.1f}, error {c.error:.3f}" for c in found]
    words = "given" if not plain else "plain text, --names" if plain.names else "plain text"
    trained = "no run" if source == "none" else "run, no wordnet" if wordnet else "run"
    figures = (scoring.score(answers, key).f1 for key in parts)
    row(data.name.removesuffix(".data.xml"), words, trained, *figures, "; ".join(notes))


def scores(options):
    header("Test set", "Words", "Tagger", "F1, whole", "F1, not tuned on", "Whole; not tuned on")
    for plain in (None, TagOptions(), TagOptions(names=True)):
        for language, year in (("fr", 2013), ("es", 2013), ("es", 2015)):
            score(language, year, plain=plain)
        if not plain:
            score("en", "all")
        if options.run:
            score("fr", 2013, options.run, plain)
        if options.run and plain:
            score("fr", 2013, options.bare or options.run, plain, ["none"])


def speed(options):
    bench = WsdBenchmark(gold("fr"))
    lines, size = [], 0
    for line in cycle(bench.lines):
        lines.append(line.text)
        size += len(line.text.split())
        if size >= options.words:
            break
    source = ("--tagger", options.tagger) if options.tagger else ("--lang", "fr")
    with tempfile.TemporaryDirectory() as scratch:

        def tag(texts):
            Path(scratch, "in.txt").write_text("\n".join(texts), "utf-8")
            out = ("--format", "jsonl", "--to", Path(scratch, "out.jsonl"))
            return Version(scratch).semproj("tag", Path(scratch, "in.txt"), *source, *out)

        tag(lines[: len(bench.lines)])
        (first, _), (seconds, megabytes) = tag(lines[:1]), tag(lines)
    split = (words for line in lines for words in split_sentences(line, bench.language))
    sentences = [[word.text for word in words] for words in split]
    encoder = load_encoder(Machine())
    encoder.model()
    start = time.perf_counter()
    encoder.encode(sentences)
    bare, rate = size / (time.perf_counter() - start), size / (seconds - first)
    print(f"{machine()}; {size:,} words between spaces")
    print(f"The first sentence: {first:.1f} s. Peak memory: {megabytes:.0f} MB.")
    print(f"After it: {rate:,.0f} words a second, {rate / bare:.0%} of the encoder's {bare:,.0f}.")


def cache(options):
    encoder = prepare_encoder()
    with tempfile.TemporaryDirectory(dir=encoder.parent) as scratch:
        shutil.copytree(encoder, Path(scratch, encoder.name), copy_function=os.link)
        os.environ["SEMPROJ_CACHE"] = scratch
        start = time.perf_counter()
        english = EnglishSenses(FULL, Machine())
        seen = sorted(english.examples.places)
        english.prepare(random.Random(0).sample(seen, min(options.synsets, len(seen))))
        seconds = time.perf_counter() - start
    print(f"{machine()}: {options.synsets:,} of SemCor's {len(seen):,} synsets in {seconds:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["scores", "speed", "cache"])
    parser.add_argument("run", nargs="?")
    parser.add_argument("bare", nargs="?")
    parser.add_argument("--words", type=int, default=30_000)
    parser.add_argument("--tagger")
    parser.add_argument("--synsets", type=int, default=2000)
    arguments = parser.parse_args()
    {"scores": scores, "speed": speed, "cache": cache}[arguments.part](arguments)
