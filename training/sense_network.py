"""The sense model in torch, and its losses."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from semproj.inference.encoder import WIDTH
from semproj.tagging.model import CLASSES

DIMENSIONS, HIDDEN = 384, 768
BATCH = {"semcor": 128, "examples": 40, "definitions": 24, "switched": 144, "translations": 48}
TREEBANK_WORDS = 128
_INPUT_WEIGHTS = (1, 0.7, 0, 0.5, 0.4, 0.3)
_HARD_RIVALS = 8
_DROPOUT = 0.1
ACCENTED = 0.5
_SCALE = 20  # Adam moves all weights at one speed, so they are scaled to be of like size


class Network(nn.Module):
    def __init__(self, centroids):
        """It starts as the centroids' principal components, partly whitened."""
        super().__init__()
        variances, axes = torch.linalg.eigh(torch.cov(centroids.T))
        start = (axes * variances.clamp(min=1e-12) ** -0.3)[:, -DIMENSIONS:]
        start = start / start.norm() * DIMENSIONS**0.5
        self.rows = nn.Parameter(torch.cat([weight * start for weight in _INPUT_WEIGHTS]))
        self.direct = nn.Parameter(start.clone())
        self.hidden = nn.Linear(2 * WIDTH, HIDDEN)
        nn.init.normal_(self.hidden.weight, std=0.05)
        self.output = nn.Parameter(torch.zeros(HIDDEN, DIMENSIONS))
        self.topic = nn.Parameter(torch.zeros(WIDTH, DIMENSIONS))
        self.classes = nn.Linear(HIDDEN, len(CLASSES))
        priors = torch.tensor([[16, 0.5, 0, 0, 0], [16, 0.3, 0, 0.3, 0]])
        self.weights = nn.Parameter(priors / _SCALE)

    def table(self, inputs):
        return functional.normalize((inputs @ self.rows).float())

    def forward(self, words, sentences):
        """Return each word's query, and its score for each class of word."""
        words, sentences = (
            functional.dropout(own, _DROPOUT, self.training) for own in (words, sentences)
        )
        hidden = functional.relu(self.hidden(_SCALE * torch.cat([words, sentences], 1)))
        hidden = functional.dropout(hidden, _DROPOUT, self.training)
        queries = words @ self.direct + hidden @ self.output / _SCALE
        return functional.normalize(queries.float()), self.classes(hidden).float()

    def topics(self, passages):
        return (functional.dropout(passages, _DROPOUT, self.training) @ self.topic).float()

    def maps(self, axes):
        """Return the weights as `QueryMap` has them, with the queries turned onto other axes."""
        from_word, from_sentence = (_SCALE * self.hidden.weight.T).split(WIDTH)
        return {
            "direct": self.direct @ axes,
            "from_word": from_word,
            "from_sentence": from_sentence,
            "hidden_biases": self.hidden.bias,
            "output": self.output @ axes / _SCALE,
            "topic": self.topic @ axes,
            "class_weights": self.classes.weight.T,
            "class_biases": self.classes.bias,
        }

    def scores(self, cosines, priors, is_open):
        """The choice among a lemma's senses and the open choice each have their own weights."""
        weights = _SCALE * self.weights[int(is_open)]
        return weights[0] * cosines + (priors * weights[1:]).sum(1)


def priors_of(counts, coverage):
    return torch.stack([counts.log1p(), (counts == 0).float(), *coverage.log1p().T], 1)


class Fold:
    """The words of one fold, and the synsets as the other folds describe them."""

    def __init__(self, data, number):
        self.data = data
        self.inputs, counts = data.inputs(number)
        self.priors = priors_of(counts, data.coverage)
        self.is_common = (counts > 0) | (data.coverage[:, 0] > 1)
        self.members, self.shares = {}, {}
        for name in BATCH:
            part = data.parts[name]
            self.members[name] = torch.nonzero(part.folds == number)[:, 0]
            uses = torch.bincount(part.answers)[part.answers[self.members[name]]]
            self.shares[name] = (uses + 10) ** -0.5

    @torch.no_grad()
    def refresh(self, network):
        """Make the rows in which hard rivals are sought: the common ones, and some others."""
        chosen = torch.nonzero(self.is_common | (torch.rand(len(self.inputs)) < 0.2))[:, 0]
        size = len(chosen) // _HARD_RIVALS * _HARD_RIVALS
        self._searched = chosen[torch.randperm(len(chosen))[:size]]
        self._table = network.table(self.inputs[self._searched]).bfloat16()
        self._prior = network.scores(0, self.priors[self._searched], True).bfloat16()

    @torch.no_grad()
    def hard_rivals(self, queries):
        """Return each word's best row in each eighth of the table, which is faster than sorting."""
        scores = torch.addmm(self._prior, 16 * queries, self._table.T)
        # Positive floats are in the order of their bits, and numpy has no bfloat16.
        best = scores.view(torch.int16).numpy().reshape(len(queries), _HARD_RIVALS, -1).argmax(2)
        return self._searched[
            best + np.arange(_HARD_RIVALS) * (len(self._searched) // _HARD_RIVALS)
        ]

    def draw(self):
        """Return a batch: its words, sentences, passages, answers and each word's rivals."""
        fields, rivals, data = [], [], self.data
        for name, size in BATCH.items():
            part = data.parts[name]
            chosen = self.members[name][torch.multinomial(self.shares[name], size, True)]
            texts = part.texts[chosen]
            own = (part.words[chosen], part.sentences[texts], part.passages[texts])
            fields.append((*(each.float() for each in own), part.answers[chosen]))
            rivals += [part.rivals[index] for index in chosen.tolist()]
        words, sentences, passages, answers = map(torch.cat, zip(*fields, strict=True))
        # The sentences are English, so some are moved as a translation would move them.
        accents = data.accents[torch.randint(len(data.accents), (len(words),))]
        accents = accents * (torch.rand(len(words), 1) < ACCENTED)
        around = (own + accents - data.sentence_centre for own in (sentences, passages))
        return words + accents - data.centre, *around, answers, rivals


def sense_loss(network, fold):
    words, sentences, passages, answers, rivals = fold.draw()
    queries, classes = network(words, sentences)
    queries = queries + network.topics(passages)
    listed = torch.tensor([row for own in rivals for row in own])
    rows = torch.cat([answers, listed, fold.hard_rivals(queries).flatten()]).unique()
    cosines = (queries @ network.table(fold.inputs[rows]).T).float()
    right = torch.searchsorted(rows, answers)
    owners = torch.arange(len(rivals)).repeat_interleave(torch.tensor(list(map(len, rivals))))
    others = torch.full(cosines.shape, -1e4)
    others[owners, torch.searchsorted(rows, listed)] = 0
    others[torch.arange(len(right)), right] = 0
    open_choice = network.scores(cosines, fold.priors[rows], True)
    letters = torch.tensor([CLASSES.index(fold.data.synsets[row][-1]) for row in answers.tolist()])
    return (
        functional.cross_entropy(network.scores(cosines, fold.priors[rows], False) + others, right)
        + functional.cross_entropy(open_choice, right)
        # These texts label no function words or names, so they teach only the other four classes.
        + 0.3 * functional.cross_entropy(classes[:, :4], letters)
    )


def class_loss(network, data):
    fields = []
    for part in data.treebanks.values():
        chosen = torch.randint(len(part.words), (TREEBANK_WORDS // len(data.treebanks),))
        own = (part.words[chosen].float(), part.sentences[part.texts[chosen]].float())
        fields.append((*own, part.answers[chosen]))
    words, sentences, answers = map(torch.cat, zip(*fields, strict=True))
    accents = data.accents[torch.randint(len(data.accents), (2, len(words)))]
    accents = (accents[0] - accents[1]) * (torch.rand(len(words), 1) < ACCENTED)
    _, classes = network(words + accents - data.centre, sentences + accents - data.sentence_centre)
    return functional.cross_entropy(classes, answers)
