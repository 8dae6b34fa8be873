"""The quality tables of docs/results.md.

Usage: python -m benchmarks.results RUN [PART...]     RUN is all of SemCor in French.
"""

import shutil
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from benchmarks.measure import header, row
from semproj import api
from semproj.evaluation import scoring
from semproj.evaluation.scoring import write_predictions
from semproj.evaluation.wsd_benchmark import WsdBenchmark, synsets_of
from semproj.evaluation.wsd_system import (
    ENGLISH_EMBEDDING,
    ENGLISH_FREQUENCY,
    ENGLISH_FUSION,
    TAGGERS,
    WsdSystem,
)
from semproj.formats import raganato
from semproj.formats.corpus import open_corpus
from semproj.formats.ufsac import write_ufsac
from semproj.lexicon.lemmas import Lemmatiser
from semproj.runs.output import Output
from semproj.runs.training import TrainingOptions, read_training
from semproj.text.languages import find_language
from semproj.wordnets.labels import Labels
from semproj.wordnets.princeton import load_wordnet
from training.gold import BABELNET_MAP, DATA, HELD_OUT, gold

RUN = Path(sys.argv[1])
INVENTORY = DATA / "wsd/inventory.fr.txt"
MACHINE = api.Machine()


def held_out(answers):
    return {key: senses for key, senses in answers.items() if key >= HELD_OUT[:4]}


def f1(answers, key):
    return scoring.score(answers, key).f1


def mcnemar(first, second, key):
    found = scoring.compare(first, second, key)
    return f"{found.only_first} to {found.only_second}, p = {found.p_value:.2g}"


@cache
def bench(language="fr", inventory=INVENTORY):
    return WsdBenchmark(gold(language, 2013), inventory, BABELNET_MAP, machine=MACHINE)


@cache
def training(name=str(RUN), language="fr"):
    return read_training([name], find_language(language), TrainingOptions())


def answers_of(contestant, name):
    return synsets_of(contestant.guesses(name))


def alignment():
    """Score semproj's links and SimAlign's, and time both in processor time, once loaded."""

    def aligned(paths, simalign):
        start = time.process_time()
        scores = [api.evaluate_alignment(path, simalign=simalign) for path in paths]
        return sum(score.aer for score in scores) / len(scores), time.process_time() - start

    sets = {name: [DATA / f"alignment/{name}.src-tgt"] for name in ("enfr", "roen", "zhen", "jaen")}
    sets["XL-WA, mean of ten (tuning)"] = sorted(DATA.glob("alignment/xlwa*.tsv"))
    for simalign in (False, True):
        aligned(sets["roen"], simalign)  # loads the encoder and the libraries
    header("Gold", "AER", "Processor seconds", "SimAlign's AER", "SimAlign's processor seconds")
    for name, paths in sets.items():
        row(name, *aligned(paths, False), *aligned(paths, True))


def wsd():
    key = bench().gold
    taggers, free = WsdSystem(bench(), training()), WsdSystem(bench(inventory=None), training())
    header("Tagger", "d006-d013", "95%", "All 13", "All 13, no inventory")
    for name in (ENGLISH_FREQUENCY, ENGLISH_EMBEDDING, ENGLISH_FUSION, *TAGGERS):
        found = scoring.score(answers_of(taggers, name), held_out(key))
        without = (
            f1(answers_of(free, name), key) if name in (ENGLISH_FREQUENCY, *TAGGERS[:2]) else ""
        )
        row(
            name,
            found.f1,
            "{:.1f}–{:.1f}".format(*found.f1_interval),
            f1(answers_of(taggers, name), key),
            without,
        )
    for name in (ENGLISH_FREQUENCY, ENGLISH_EMBEDDING, ENGLISH_FUSION):
        print(
            f"fusion against {name}:",
            mcnemar(answers_of(taggers, "fusion"), answers_of(taggers, name), held_out(key)),
        )


def translate_examples():
    """Those of nouns alone, a quarter of them: the test set has only nouns."""
    with open_corpus("wordnet-examples") as corpus:
        nouns = [s for s in corpus.sentences() if any(t.pos == "NOUN" for t in s.tokens)]
    path = Path(f"{RUN}-examples.xml")
    with path.open("w", encoding="utf-8") as file:
        write_ufsac(nouns, file)
    api.run_all(api.Job("fr", str(path), "t5-small", out=Path(f"{RUN}-examples")))


def examples():
    extra = api.Run.open(f"{RUN}-examples")
    both = read_training([str(RUN), extra.name], extra.language, TrainingOptions())
    alone, together, key = (
        WsdSystem(bench(), training()),
        WsdSystem(bench(), both),
        held_out(bench().gold),
    )
    synsets = [
        {s.synset for x in own.sentences for t in x.tokens for s in t.meanings}
        for own in (training(), both)
    ]
    print(f"{extra.size:,} examples; synsets {len(synsets[0]):,} -> {len(synsets[1]):,}")
    for name in (*TAGGERS, ENGLISH_EMBEDDING):
        answers = answers_of(together, name)
        row(name, f1(answers, key), mcnemar(answers, answers_of(alone, name), key))


def real_errors():
    """Tag both sides with Naive Bayes, correct them, and score each against its gold."""
    sides = {"source": bench("en", None), "target": bench()}
    taggers = {
        "source": WsdSystem(sides["source"], training("semcor", "en")),
        "target": WsdSystem(bench(), training()),
    }
    for name in ("nb", ENGLISH_FREQUENCY):
        print(f"English, {name}:", f1(answers_of(taggers["source"], name), sides["source"].gold))
    before = {side: answers_of(taggers[side], "nb") for side in sides}
    header("Method", "Side", "Fixed", "Broke", "Neither", "McNemar p")
    with tempfile.TemporaryDirectory() as scratch:
        paths = {side: Path(scratch, f"{side}.data.xml") for side in sides}
        for side, language in zip(sides, ("en", "fr"), strict=True):
            shutil.copyfile(gold(language, 2013), paths[side])
            keys = Output(Path(scratch, f"{side}.gold.key.txt"), overwrite=False, inputs=[])
            write_predictions(before[side], before[side], keys)
        for method in ("mwn", "bp"):
            out = Path(scratch, method)
            print(api.correct_bitext(api.BitextJob(paths["source"], out, method, paths["target"])))
            for side, own in sides.items():
                tagged = raganato.read_raganato(out / f"{side}.data.xml", Labels(load_wordnet()))
                after = {
                    t.attrs["id"]: [x.synset for x in t.senses]
                    for s in tagged
                    for t in s.tokens
                    if t.tagged
                }
                changed = sum(after.get(key) != before[side].get(key) for key in own.gold)
                found = scoring.compare(after, before[side], own.gold)
                row(
                    method,
                    side,
                    found.only_first,
                    found.only_second,
                    changed - found.only_first - found.only_second,
                    f"{found.p_value:.2g}",
                )


def bengali_lemmas():
    lemmatiser = Lemmatiser(find_language("bn"))
    tokens = [t for s in raganato.read_untagged(gold("bn")) for t in s.tokens if "id" in t.attrs]
    header("Instances", "Count", "Form is the gold lemma", "Rules give it")
    for name, own in {"nouns": [t for t in tokens if t.pos == "NOUN"], "all": tokens}.items():
        as_is = sum(t.text == t.lemma for t in own)
        by_rule = sum(lemmatiser.lemma(t.text, t.pos) == t.lemma for t in own)
        row(name, len(own), 100 * as_is / len(own), 100 * by_rule / len(own))


PARTS = (
    alignment,
    wsd,
    real_errors,
    bengali_lemmas,
    translate_examples,
    examples,
)

if __name__ == "__main__":
    for part in PARTS:
        if not sys.argv[2:] or part.__name__ in sys.argv[2:]:
            print(f"\n## {part.__name__}", flush=True)
            part()
