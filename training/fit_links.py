"""Fit models/links.json, the network that decides word links, on XL-WA's development sets.

    python -m training.fit_links

It first prints the AER on languages that were held out of the fit.
"""

import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier

from semproj.alignment.aligner import compare_pairs
from semproj.alignment.linking import LINKED, gather_evidence
from semproj.evaluation.alignment import read_gold
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.inference.weights import save_weights
from training.gold import DATA

SHARED_FEATURES = 7


def examples(path, encoder):
    """Return the candidates' features, whether each is a gold link, and the gold's size."""
    pairs, gold, _ = read_gold(path, None, None)
    pieces, owners = [], []
    for own, links in zip(compare_pairs(pairs, encoder).pieces, gold, strict=True):
        pieces += own
        owners += [links.sure] * len(own)
    features, labels = [], []
    for evidence in gather_evidence(pieces, 1.0):
        features.append(evidence.features)
        for row, i, j in zip(*np.nonzero(evidence.candidates), strict=True):
            index = evidence.batch.pairs[row]
            labels.append((i + pieces[index].start[0], j + pieces[index].start[1]) in owners[index])
    return np.concatenate(features), np.array(labels), sum(len(links.sure) for links in gold)


def fit(sets):
    """Each example is also shown with its sides exchanged, since English may be either."""
    features, labels = (np.concatenate([own[part] for own in sets]) for part in (0, 1))
    source, target = np.hsplit(features[:, SHARED_FEATURES:], 2)
    exchanged = np.hstack([features[:, :SHARED_FEATURES], target, source])
    model = MLPClassifier(
        (24,), alpha=0.01, batch_size=512, learning_rate_init=0.004, max_iter=40, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        return model.fit(np.vstack([features, exchanged]), np.tile(labels, 2))


def error_rate(model, features, labels, size):
    linked = model.predict_proba(features)[:, 1] > LINKED
    return 100 * (1 - 2 * labels[linked].sum() / (linked.sum() + size))


def main():
    encoder = load_encoder(Machine())
    sets = [examples(path, encoder) for path in sorted(DATA.glob("alignment/xlwa-*.dev.tsv"))]
    models = [fit(sets[half::2]) for half in (0, 1)]
    held_out = [error_rate(models[1 - index % 2], *own) for index, own in enumerate(sets)]
    print(f"AER on held-out languages: {np.mean(held_out):.1f}")
    model = fit(sets)
    arrays = (model.coefs_[0], model.intercepts_[0], model.coefs_[1], model.intercepts_[1])
    weights = {
        name: np.atleast_2d(array).astype(float).round(3).tolist()
        for name, array in zip(
            ("hidden", "hidden_bias", "output", "output_bias"), arrays, strict=True
        )
    }
    save_weights("links", weights)


if __name__ == "__main__":
    main()
