"""Fit models/pairs.json, which ranks the entries of a lexicon, against reference wordnets.

    python -m training.fit_pairs RUN     a French run that was made with `--wordnet none`

Half of the synsets are held out, for `benchmarks.lexicon`.
"""

import sys
import zlib

import numpy as np
from sklearn.linear_model import LogisticRegression

from semproj.commands.exports import ranking
from semproj.commands.exports.entries import collect_entries
from semproj.commands.exports.selection import Selection
from semproj.correction.judgements import Review
from semproj.formats import raganato
from semproj.inference.weights import save_weights
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.text.normal import lookup_key
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet
from training.gold import BABELNET_MAP, DATA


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


def judged_pairs(path):
    """Return a run's ranking and pairs, which pairs the references have, and which are held out."""
    run = Run.open(path)
    selection = Selection(run, run.tagged_stage())
    lexicon = lexicon_of(run, selection.stage)
    if run.language.code != "fr" or lexicon.wordnet:
        sys.exit("Give a French run that was made with --wordnet none.")
    counts = ranking.Ranking(lexicon, selection.wordnet)
    entries = collect_entries(selection.sentences(), selection.wordnet, counts, Review())
    pairs = list(entries.values())
    is_listed = in_references(pairs, selection)
    held_out = np.array([zlib.crc32(pair.synset.encode()) % 2 == 1 for pair in pairs])
    return counts, pairs, is_listed, held_out


def main(path):
    counts, pairs, is_listed, held_out = judged_pairs(path)
    kept = (pair for pair, is_held in zip(pairs, held_out, strict=True) if not is_held)
    rows = [features for _, features in counts.features(kept)]
    features = [list(row.values()) for row in rows]
    model = LogisticRegression(solver="newton-cholesky").fit(features, is_listed[~held_out])
    fitted = zip(("bias", *rows[0]), (*model.intercept_, *model.coef_[0]), strict=True)
    save_weights("pairs", {name: round(weight, 3) for name, weight in fitted})


if __name__ == "__main__":
    main(sys.argv[1])
