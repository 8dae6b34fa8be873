"""Score the ranking of French wordnet entries against reference wordnets, and optionally fit it.

Usage: python benchmarks/lexicon.py RUN [--fit]

RUN is a French run that was made with `--wordnet none`. `--fit` writes `models/pairs.json`, from
the half of the synsets that is not reported as held out.
"""

import gc
import json
import sys
import zlib
from pathlib import Path

import numpy as np

from data import BABELNET_MAP, DATA
from semproj.correction.review import Review
from semproj.exports import ranking
from semproj.exports.entries import collect_entries
from semproj.exports.occurrences import find_examples
from semproj.exports.selection import Selection
from semproj.formats import raganato
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.text.normal import lookup_key
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet

WEIGHTS = Path(__file__).parents[1] / "models/pairs.json"
SIZES = (8_000, 12_000, 16_000, 20_000, 24_000, 32_000)


def in_references(pairs, selection):
    wordnet = load_target_wordnet(selection.run.language)
    labels = Labels(selection.wordnet, BABELNET_MAP)
    inventory = raganato.read_inventory(DATA / "wsd/inventory.fr.txt", labels)
    listed = {(lemma, synset) for (lemma, _), synsets in inventory.items() for synset in synsets}
    return np.array(
        [
            (lookup_key(pair.lemma), pair.synset) in listed
            or wordnet.attests(pair.lemma, [pair.synset])
            for pair in pairs
        ]
    )


def fit(rows, is_listed):
    from sklearn.linear_model import LogisticRegression

    features = [list(row.values()) for row in rows]
    model = LogisticRegression(solver="newton-cholesky").fit(features, is_listed)
    fitted = zip(("bias", *rows[0]), (*model.intercept_, *model.coef_[0]), strict=True)
    WEIGHTS.write_text(json.dumps({name: round(w, 3) for name, w in fitted}, indent=2) + "\n")


def main():
    gc.disable()
    run = Run.open(sys.argv[1])
    selection = Selection(run, run.tagged_stage())
    lexicon = lexicon_of(run, selection.stage)
    if run.language.code != "fr" or lexicon.wordnet:
        sys.exit("Give a French run that was made with --wordnet none.")
    counts = ranking.Ranking(lexicon, selection.wordnet)
    examples = find_examples(selection.sentences(), selection.wordnet)
    pairs = list(collect_entries(examples, counts, Review()).values())
    is_listed = in_references(pairs, selection)
    held_out = np.array([zlib.crc32(pair.synset.encode()) % 2 == 1 for pair in pairs])
    if "--fit" in sys.argv:
        fitted = (pair for pair, is_held in zip(pairs, held_out, strict=True) if not is_held)
        fit([features for _, features in counts.features(fitted)], is_listed[~held_out])
    counts.rank(pairs)
    order = np.argsort([-pair.confidence for pair in pairs], kind="stable")
    print("| Best pairs | Least confidence | Found, % | Found among held-out synsets, % |")
    print("|---|---|---|---|")
    for size in (*(size for size in SIZES if size < len(pairs)), len(pairs)):
        best = order[:size]
        figures = (100 * is_listed[part].mean() for part in (best, best[held_out[best]]))
        cells = (f"{size:,}", f"{pairs[best[-1]].confidence:.2f}", *(f"{f:.1f}" for f in figures))
        print(f"| {' | '.join(cells)} |")
    shares = np.cumsum(is_listed[order]) / np.arange(1, len(pairs) + 1)
    print(f"\nThe best {np.flatnonzero(shares >= 0.65).max(initial=-1) + 1:,} pairs reach 65%.")


if __name__ == "__main__":
    main()
