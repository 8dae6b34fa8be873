"""Encode the sense model's texts, and make each synset's inputs from them."""

from collections import defaultdict
from typing import NamedTuple
from unittest import mock

import numpy as np
import torch

from semproj.inference import encoder
from semproj.inference.catalogue import ENCODER
from semproj.inference.encoder import ENGLISH, WIDTH
from semproj.inference.machine import Machine
from semproj.tagging import vectors
from semproj.tagging.model import CLASSES
from semproj.wordnets.princeton import load_wordnet
from training import sense_texts
from training.sense_texts import FOLDS, Label, Text

ENGLISH_PARTS = ("semcor", "examples", "definitions")
_ENCODER = encoder.Encoder(Machine())
_CLASS_OF = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "PROPN": "name"}
_RELATIONS = frozenset({"@", "@i", "&", "+", "\\", "$", "^", "=", "<", ";c", "*", ">"})


class Part(NamedTuple):
    """The labelled words of some texts. The first two fields have a row for each text."""

    sentences: torch.Tensor
    passages: torch.Tensor
    words: torch.Tensor
    texts: torch.Tensor
    folds: torch.Tensor
    answers: torch.Tensor
    rivals: list[list[int]]


def kept(path, make):
    """Return what an earlier call saved at `path`, or else make it and save it."""
    if not path.exists():
        save(make(), path)
    return torch.load(path, weights_only=False)


def save(value, path):
    torch.save(value, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def encode(texts, numbers, name):
    """Return the texts as a `Part`. `numbers` gives each label its number."""
    spans = [vectors.Text(t.words, [label[:2] for label in t.labels]) for t in texts]
    cache = ENGLISH if name == "semcor" else None
    # The table is made without the adapter, which is then trained against it.
    with mock.patch.object(encoder, "ENCODER", ENCODER.unadapted):
        encoded = vectors.text_vectors(spans, _ENCODER, f"Encoding {name}", cache)
        found = [own.astype(np.float16) for own in encoded]
    sentences = torch.from_numpy(np.array([own[0] for own in found]))
    neighbours = defaultdict(list)
    for index, text in enumerate(texts):
        neighbours[text.passage].append(index)
    neighbours.pop("", None)
    passages = sentences.clone() if neighbours else sentences
    for members in neighbours.values():
        passages[members] = sentences[members].mean(0)
    labels = [(index, text, label) for index, text in enumerate(texts) for label in text.labels]
    return Part(
        sentences,
        passages,
        torch.from_numpy(np.concatenate([own[1:] for own in found])),
        torch.tensor([index for index, _, _ in labels]),
        torch.tensor([text.fold for _, text, _ in labels]),
        torch.tensor([numbers[label.synset] for *_, label in labels]),
        [[numbers[rival] for rival in label.rivals] for *_, label in labels],
    )


def encode_treebanks():
    """Return each treebank as a `Part`, whose answers are classes of words."""

    def text(words):
        tags = ((i, tag) for i, (_, tag) in enumerate(words) if tag not in ("PUNCT", "SYM", "X"))
        labels = [Label(i, i + 1, _CLASS_OF.get(tag, "function")) for i, tag in tags]
        return Text([form for form, _ in words], labels)

    numbers = {name: number for number, name in enumerate(CLASSES)}
    return {
        name: encode(list(map(text, sentences)), numbers, name)
        for name, sentences in sense_texts.treebanks().items()
    }


def synset_facts(synsets):
    """Return how many Wiktionaries and how many wordnets have each synset."""
    known = sense_texts.dictionary()
    return torch.tensor([[known.wiktionaries[s], known.wordnets[s]] for s in synsets])


class Data:
    """All the vectors, less the mean over SemCor. Each part is kept in `folder` once it is made."""

    def __init__(self, folder):
        self.wordnet = load_wordnet()
        self.synsets = sorted(self.wordnet, key=lambda synset: (CLASSES.index(synset[-1]), synset))
        self.rows = {synset: row for row, synset in enumerate(self.synsets)}
        self.parts = {
            name: kept(folder / f"{name}.pt", lambda name=name: self._encode(name))
            for name in (*ENGLISH_PARTS, "switched", "translations", "glosses")
        }
        self.treebanks = kept(folder / "treebanks.pt", encode_treebanks)
        self.coverage = kept(folder / "coverage.pt", lambda: synset_facts(self.synsets))
        self.centre = self.parts["semcor"].words.float().mean(0)
        self.sentence_centre = self.parts["semcor"].sentences.float().mean(0)
        english = self.treebanks["en"].sentences
        translated = (p for name, p in self.treebanks.items() if len(name) == 2 and name != "en")
        self.accents = torch.cat([part.sentences - english for part in translated]).float()
        """How the vector of a sentence differs from that of its English original."""
        self.related = [
            sorted(map(self.rows.get, self.wordnet.related(synset, _RELATIONS)))
            for synset in self.synsets
        ]
        self._of_glosses = self._gloss_inputs()

    def _encode(self, name):
        return encode(getattr(sense_texts, name)(), self.rows, name)

    def _gloss_inputs(self):
        part = self.parts["glosses"]
        order = part.answers.argsort()
        whole, lemmas = (own[order].float() for own in (part.sentences, part.words))
        whole, lemmas = whole - whole.mean(0), lemmas - lemmas.mean(0)
        flat = torch.tensor([row for rows in self.related for row in rows])
        starts = torch.tensor([0, *map(len, self.related[:-1])]).cumsum(0)
        neighbours = torch.nn.functional.embedding_bag(flat, (whole + lemmas) / 2, starts)
        return torch.cat([whole, lemmas, neighbours], 1).bfloat16()

    def inputs(self, fold=FOLDS):
        """Return each synset's six vectors side by side, and its count, made without one fold.

        They are those of its English examples, its translations, its examples' sentences, its
        gloss, its lemmas within the gloss, and the glosses of related synsets.
        """
        words, foreign, sentences = torch.zeros(3, len(self.synsets), WIDTH)
        counts = {}
        for name in (*ENGLISH_PARTS, "translations"):
            part = self.parts[name]
            seen = part.folds != fold
            rows, own = part.answers[seen], part.words[seen].float()
            counts[name] = torch.bincount(rows, minlength=len(self.synsets)).float()
            if name == "translations":
                foreign.index_add_(0, rows, own - own.mean(0))
            else:
                words.index_add_(0, rows, own - self.centre)
                around = part.sentences[part.texts[seen]].float()
                sentences.index_add_(0, rows, around - around.mean(0))
        english = sum(counts[name] for name in ENGLISH_PARTS)[:, None] + 1
        means = [
            words / english,
            foreign / (counts["translations"][:, None] + 1),
            sentences / english,
        ]
        joined = torch.cat([*(own.bfloat16() for own in means), self._of_glosses], 1)
        share = 1 if fold == FOLDS else 1 - 1 / FOLDS
        return joined, (counts["semcor"] + counts["definitions"]) / share
