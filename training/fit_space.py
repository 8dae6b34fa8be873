"""Fit models/space.npz and count models/coverage.npz. Refit fusion.json afterwards.

Usage: python -m training.fit_space

It takes minutes once SemCor is in the cache. It reads SemCor, the Open Multilingual Wordnet and
the first 500 sentences of each PUD file.
"""

import re
from collections import Counter, defaultdict

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from semproj.formats.corpus import SEMCOR, open_corpus
from semproj.inference.encoder import ENGLISH, load_encoder
from semproj.inference.machine import Machine
from semproj.inference.weights import save_arrays
from semproj.tagging.english import GLOSS_WEIGHT, EnglishSenses
from semproj.tagging.examples import MOST_EXAMPLES
from semproj.tagging.priors import synset_number
from semproj.tagging.space import CLASSES
from semproj.tagging.vectors import Text, text_vectors
from semproj.wordnets import resources
from semproj.wordnets.princeton import FULL, load_wordnet
from training.gold import DATA, PUD_PARTS, treebank

WIDTH, FOLDS, STEPS = 384, 4, 700
CLASS_OF = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "PROPN": "name"}


def read_pud(code):
    """Return the vectors of a treebank's sentences and words, and each word's class."""
    parsed = treebank(code)[PUD_PARTS["tuning"]]
    sentences = [[word for word in own if isinstance(word["id"], int)] for own in parsed]
    texts = [
        Text([word["form"] for word in own], [(i, i + 1) for i in range(len(own))])
        for own in sentences
    ]
    vectors = list(text_vectors(texts, load_encoder(Machine()), code))
    tags = np.array([word["upos"] for own in sentences for word in own])
    classes = np.array([CLASSES.index(CLASS_OF.get(tag, "function")) for tag in tags])
    kept = ~np.isin(tags, ["PUNCT", "SYM", "X"])
    words = np.concatenate([own[1:] for own in vectors])
    return np.array([own[0] for own in vectors]), words[kept], classes[kept]


def fit_classes(pud):
    words, classes = (np.concatenate([own[field] for own in pud]) for field in (1, 2))
    model = LogisticRegression(C=10, max_iter=100, tol=1e-3).fit(words - words.mean(0), classes)
    return model.coef_.T, model.intercept_ - model.coef_ @ words.mean(0)


def count_coverage():
    wordnet, counts = load_wordnet(), []
    for package, prefix in ((resources.EXTENDED_OMW, "wn-wikt"), (resources.OMW, "wn-data")):
        counts.append(Counter())
        for folder in (own for own in resources.root_of(package).iterdir() if own.is_dir()):
            for file in (own for own in folder.iterdir() if own.name.startswith(prefix)):
                found = re.findall(r"(?m)^\d{8}-\w", file.read_bytes().decode())
                counts[-1].update({synset.replace("-s", "-a") for synset in found})
    synsets = sorted(wordnet, key=synset_number)
    save_arrays(
        "coverage",
        steps=np.diff([0, *map(synset_number, synsets)]).astype(np.int32),
        counts=np.array([[min(own[s], 255) for own in counts] for s in synsets], np.uint8),
    )


class SemCor:
    """The vectors of SemCor's examples and of its synsets' glosses."""

    def __init__(self):
        english = EnglishSenses(FULL, Machine())
        self.wordnet, examples = english.wordnet, english.examples
        self.synsets = sorted(examples.places)
        with open_corpus(SEMCOR) as corpus:
            tokens = {s.id: [t for t in s.tokens if t.meanings] for s in corpus.sentences()}
        places = [
            (row, number, slot)
            for row, synset in enumerate(self.synsets)
            for number, slot in examples.places[synset][:MOST_EXAMPLES]
        ]
        found = list(text_vectors(examples.texts, english.encoder, "Encoding SemCor", ENGLISH))
        self.sentence_centre = np.mean([own[0] for own in found], axis=0)
        self.words = np.array([found[number][slot + 1] for _, number, slot in places])
        self.rows = np.array([row for row, _, _ in places])
        self.lemmas = [tokens[examples.ids[number]][slot].lemma for _, number, slot in places]
        documents = [examples.ids[number].partition(".")[0] for _, number, _ in places]
        self.folds = np.unique(documents, return_inverse=True)[1] % FOLDS
        texts = list(map(english.gloss_text, self.synsets))
        self.glosses = np.array(list(text_vectors(texts, english.encoder, "Encoding glosses")))
        self.centre = self.words.mean(axis=0)

    def sums(self, kept):
        """Return each synset's sum of centred vectors, and their number, over some examples."""
        sums = torch.zeros(len(self.synsets), self.words.shape[1])
        rows = torch.from_numpy(self.rows[kept])
        sums.index_add_(0, rows, torch.from_numpy(self.words[kept] - self.centre))
        return sums, torch.bincount(rows, minlength=len(self.synsets))

    def exercises(self, fold):
        """Return each ambiguous word's candidate rows, and its examples in this fold."""
        row_of, examples = (
            {synset: row for row, synset in enumerate(self.synsets)},
            defaultdict(list),
        )
        for index in np.flatnonzero(self.folds == fold):
            examples[self.lemmas[index], self.synsets[self.rows[index]][-1]].append(index)
        found = []
        for (lemma, letter), indices in examples.items():
            rows = [
                row_of[s] for s in self.wordnet.synsets(lemma) if s[-1] == letter and s in row_of
            ]
            if len(rows) > 1 and (indices := [i for i in indices if self.rows[i] in rows]):
                found.append((rows, indices))
        return found


def whitening(semcor, differences):
    """Return a map that shrinks what varies within a sense or between languages."""
    sums, counts = (part.numpy() for part in semcor.sums(slice(None)))
    means = sums / counts[:, None]
    within = np.cov((semcor.words - means[semcor.rows])[counts[semcor.rows] > 3].T)
    between = differences.T @ differences
    values, axes = np.linalg.eigh(within / np.trace(within) + 2 * between / np.trace(between))
    whiten = (axes * (values / values.mean() + 0.3) ** -0.35) @ axes.T
    return (whiten @ np.linalg.eigh(np.cov((means @ whiten).T))[1][:, -WIDTH:]).astype(np.float32)


def train_projection(semcor, start, differences, steps=STEPS):
    """Teach the map to pick a word's sense from centroids of other documents, and from glosses.

    Each word is moved by the difference between some English sentence and its translation, so
    that the map learns to see through the language.
    """
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    matrix = torch.tensor(start / np.linalg.norm(start) * WIDTH**0.5, requires_grad=True)
    weights = torch.tensor([1.0, 0.3, 0.3, 0.4, 1.5], requires_grad=True)
    optimiser = torch.optim.Adam([{"params": [matrix]}, {"params": [weights], "lr": 0.01}], 5e-4)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, steps)
    folds = [(semcor.exercises(f), *semcor.sums(semcor.folds != f)) for f in range(FOLDS)]
    glosses, words = (
        torch.from_numpy(own - semcor.centre) for own in (semcor.glosses, semcor.words)
    )
    for step in range(steps):
        exercises, sums, counts = folds[step % FOLDS]
        rows, indices, mask = draw_batch(exercises, random)
        noise = torch.from_numpy(random.choice(differences, len(indices)))
        queries = 10 * functional.normalize(
            (functional.dropout(words[indices], 0.1) + noise) @ matrix
        )
        texts = glosses[rows] @ matrix
        senses = (sums[rows] @ matrix + GLOSS_WEIGHT * texts.sum(1), texts[:, 0], texts[:, 1])
        cosines = [queries @ functional.normalize(own).T for own in senses]
        scores = sum(
            w * own for w, own in zip(weights, [*cosines, counts[rows].log1p()], strict=False)
        )
        right = torch.from_numpy(np.searchsorted(rows, semcor.rows[indices]))
        loss = (
            functional.cross_entropy(scores + mask, right)
            + functional.cross_entropy(weights[4] * cosines[1] + mask, right)
            + 0.5 * functional.cross_entropy(scores, right)  # against other words' senses too
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return matrix.detach().numpy()


def draw_batch(exercises, random):
    """Return some words' candidate rows and examples, and a mask of each example's candidates."""
    shares = np.sqrt([len(indices) for _, indices in exercises])
    chosen = [exercises[i] for i in random.choice(len(exercises), 96, p=shares / shares.sum())]
    rows = np.unique(np.concatenate([own for own, _ in chosen]))
    drawn = [(own, index) for own, indices in chosen for index in random.permutation(indices)[:4]]
    mask = np.where([np.isin(rows, own) for own, _ in drawn], 0, -1e4).astype(np.float32)
    return rows, [index for _, index in drawn], torch.from_numpy(mask)


def main():
    codes = sorted(file.name[:2] for file in DATA.glob("pud/*.conllu.gz"))
    pud = {code: read_pud(code) for code in codes}
    differences = np.concatenate(
        [own[0] - pud["en"][0] for name, own in pud.items() if name != "en"]
    )
    semcor = SemCor()
    start = whitening(semcor, differences)
    class_weights, class_biases = fit_classes(pud.values())
    save_arrays(
        "space",
        centre=semcor.centre,
        sentence_centre=semcor.sentence_centre,
        gloss_centre=semcor.glosses[:, 0].mean(axis=0),
        projection=train_projection(semcor, start, differences).astype(np.float16),
        topic_projection=start.astype(np.float16),
        class_weights=class_weights.astype(np.float32),
        class_biases=class_biases.astype(np.float32),
    )
    count_coverage()


if __name__ == "__main__":
    main()
