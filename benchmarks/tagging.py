"""The tagger's tables in docs/results.md.

    python -m benchmarks.tagging plain [--part test] [--run GERMAN_RUN]
    python -m benchmarks.tagging semeval [--run FRENCH_RUN]
    python -m benchmarks.tagging classes
    python -m benchmarks.tagging words [--part test]
    python -m benchmarks.tagging speed [--commit COMMIT] [--run FRENCH_RUN]

`speed` reads 50,000 words of the run's translations, and starts with only the models in the cache.
"""

import re
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks.measure import MODEL, header, machine, parser_of, row, versions
from semproj import api
from semproj.evaluation import scoring
from semproj.evaluation.wsd_benchmark import WsdBenchmark, synsets_of
from semproj.evaluation.wsd_system import WsdSystem
from semproj.runs.training import TrainingOptions, read_training
from semproj.tagging.texts import TagOptions
from semproj.text.languages import find_language
from training.gold import (
    BABELNET_MAP,
    DATA,
    PLAIN_PARTS,
    PLAIN_SETS,
    PUD_PARTS,
    TUFS,
    gold,
    gold_words,
    plain_set,
    treebank,
)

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


CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
NONE = ("none",)


def guesses_of(bench, source, plain, wordnet):
    training = read_training([str(source)], bench.language, TrainingOptions(wordnet=wordnet))
    return WsdSystem(bench, training, plain).guesses("fusion")


def f1(guesses, key):
    return scoring.score(synsets_of(guesses), key).f1


def score(language, year, source="none", plain=None, wordnet=()):
    data = DATA / "wsd/all-en.data.xml" if year == "all" else gold(language, year)
    inventory = None if plain or language == "en" else DATA / f"wsd/inventory.{language}.txt"
    bench = WsdBenchmark(data, inventory, BABELNET_MAP)
    guesses = guesses_of(bench, source, plain, wordnet)
    held_out = {key: own for key, own in bench.gold.items() if not key.startswith(TUNED[year])}
    error = f"{scoring.calibration(guesses, held_out).error:.3f}" if plain else ""
    words = "given" if not plain else "plain text, --names" if plain.names else "plain text"
    tagger = ("no run" if source == "none" else "run") + ", no wordnet" * bool(wordnet)
    name = data.name.removesuffix(".data.xml")
    row(name, words, tagger, f1(guesses, held_out), f1(guesses, bench.gold), error)


def semeval(options):
    header("Test set", "Words", "Tagger", "F1, not tuned on", "F1, whole", "Calibration error")
    score("en", "all")
    for language, year in (("fr", 2013), ("es", 2013), ("es", 2015)):
        for source in ["none", *[options.run] * bool(options.run and language == "fr")]:
            score(language, year, source)
            for wordnet in ((), NONE):
                score(language, year, source, TagOptions(), wordnet)
        score(language, year, plain=TagOptions(names=True))


def plain(options):
    """Score each set with its wordnet and with none, and the calibration over them all."""
    header("Set", "F1", "Calibration error", "F1 with no wordnet", "Calibration error", "Verbs")
    scores, pooled, golds = {}, {(): {}, NONE: {}}, {}
    sets = [(name, "none") for name in PLAIN_SETS]
    for name, source in [*sets, *[("pmb-de", options.run)] * bool(options.run)]:
        bench, cells = plain_set(name, options.part), []
        for wordnet, own in pooled.items():
            guesses = guesses_of(bench, source, TagOptions(), wordnet)
            error = scoring.calibration(guesses, bench.gold).error
            cells += [f1(guesses, bench.gold), f"{error:.3f}"]
            if not wordnet:
                verbs = {key: own for key, own in bench.gold.items() if bench.pos[key] == "VERB"}
                of_verbs = f1(guesses, verbs) if len(verbs) >= 30 else ""
            if source == "none":
                own |= {f"{name} {key}": guess for key, guess in guesses.items()}
                golds |= {f"{name} {key}": synsets for key, synsets in bench.gold.items()}
        scores.setdefault(name, cells)
        row(name + ", from the run" * (source != "none"), *cells, of_verbs)
    means = [mean(scores[name][column] for name in TUFS) for column in (0, 2)]
    errors = [f"{scoring.calibration(own, golds).error:.3f}" for own in pooled.values()]
    row("TUFS, mean of eight", means[0], "", means[1], "")
    row("All", "", errors[0], "", errors[1])


def classes(_options):
    """Count the words that get a sense in the second half of PUD, which `plain` cannot see."""
    header("Language", "Content words tagged, %", "Function words, %", "Names, %")
    for code in ("ar", "en", "hi", "id", "ko", "pl", "ru", "tr"):
        trees, counts = treebank(code)[PUD_PARTS["test"]], Counter()
        texts = api.load_tagger(lang=code).tag([tree.metadata["text"] for tree in trees])
        for tree, text in zip(trees, texts, strict=True):
            words = gold_words(tree, text.text, find_language(code))
            # A clitic, or a part of a multiword, is rightly inside another word's tag.
            tags = {(tag.start, tag.end) for tag in text.tags}
            places = Counter((word.start, word.end) for word in words)
            for start, end, _, pos in words:
                if pos in ("NOUN", "VERB", "ADJ", "ADV"):
                    counts["content", any(a < end and start < b for a, b in tags)] += 1
                elif places[start, end] == 1:
                    counts["function" if pos in CLOSED_CLASSES else pos, (start, end) in tags] += 1
        kinds = ("content", "function", "PROPN")
        row(code, *(100 * counts[k, True] / (counts[k, True] + counts[k, False]) for k in kinds))


def words(options):
    """Score the extent and the lemma of the tags on a treebank's content words."""
    header("Treebank", "Content words tagged, %", "Right extent, %", "Right lemma, %")
    for name in ("vi_vtb", "tr_boun"):
        part = "dev" if options.part == "tuning" else "test"
        trees, counts = treebank(f"../treebanks/{name}-ud-{part}"), Counter()
        tagger = api.load_tagger(lang=name[:2])
        texts = tagger.tag([tree.metadata["text"] for tree in trees], min_confidence=0)
        for tree, text in zip(trees, texts, strict=True):
            for start, end, lemma, pos in gold_words(tree, text.text, tagger.language):
                tag = next((t for t in text.tags if t.start < end and start < t.end), None)
                if pos in ("NOUN", "VERB", "ADJ", "ADV"):
                    counts.update(words=1, tagged=bool(tag))
                    if tag and (tag.start, tag.end) == (start, end):
                        # The Turkish treebank gives a verb's stem, where we give its infinitive.
                        key, ours = tagger.lexicon.key, tag.lemma
                        own = (ours, re.sub("m[ae]k$", "", ours))
                        counts.update(extent=1, lemma=key(lemma) in map(key, own))
        pairs = (("tagged", "words"), ("extent", "tagged"), ("lemma", "tagged"))
        row(name, *(100 * counts[part] / counts[whole] for part, whole in pairs))


def speed(options):
    translated = api.Run.open(options.run).sentences("translated")
    lines = [sentence.translation for sentence in islice(translated, 2400)]
    size = sum(len(line.split()) for line in lines)
    print(f"{machine()}; the long text has {size:,} words between spaces")
    header("", "First `tag`", "Again", "First `correct`", "Again", "Long text", "Words a second")
    with tempfile.TemporaryDirectory() as scratch:
        for version in versions(scratch, options.commit, empty_cache=True):

            def tag(count, version=version):
                (version.folder / "in.txt").write_text("\n".join(lines[:count]), "utf-8")
                return version.semproj("tag", "in.txt", "--lang", "fr", "--format", "jsonl")

            costs = [tag(120), tag(120)]
            for out in ("first", "second"):
                version.semproj(
                    "translate", "--lang", "fr", "--model", MODEL, "--limit", 120, "--out", out
                )
                version.semproj("project", out)
                costs.append(version.semproj("correct", out))
            tag(len(lines))  # an earlier version encodes the glosses of its words once
            start_up, long = tag(1), tag(len(lines))
            row(version.name, *costs, long, f"{size / (long.seconds - start_up.seconds):,.0f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (plain, semeval, classes, words, speed)}
    parser = parser_of(__doc__)
    parser.add_argument("table", choices=parts)
    parser.add_argument("--run", type=Path)
    parser.add_argument("--part", choices=PLAIN_PARTS, default="test")
    parser.add_argument("--commit", help="also time this commit")
    arguments = parser.parse_args()
    parts[arguments.table](arguments)
