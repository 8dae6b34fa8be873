"""Train the encoder's adapter with the query map: models/adapter.npz and models/queries.npz.

    python -m training.fit_adapter FOLDER RUN... [--steps N]

FOLDER is that of `fit_senses`, whose table stays as it is. The runs give a third of the batches.
The same command goes on where it stopped. Afterwards, give the adapter a new number in
models/catalogue.toml, and fit every other file of weights again.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from semproj.inference import hub
from semproj.inference.catalogue import ENCODER
from semproj.inference.encoder import WIDTH
from semproj.inference.labse import Labse
from semproj.inference.weights import save_arrays
from semproj.runs.run import Run
from semproj.runs.training import TrainingOptions, read_training
from semproj.system.progress import track
from training import fit_senses, sense_texts
from training.sense_data import ENGLISH_PARTS, Data, encode_treebanks, save
from training.sense_network import ACCENTED, Fold, class_loss, sense_loss
from training.sense_texts import FOLDS, Label, Text, fold_of

STEPS, _BATCH_TOKENS, _LONGEST = 1600, 1400, 45
_RATES = (7e-4, 1e-4)  # of the adapter, and of the query map
_KEPT = 0.6  # of the adapter's change: the rest helps English, and costs other languages
_HEADS, _FIRST, _LAST = 12, 101, 102
_MAPS = ("attention.output.dense", "intermediate.dense", "output.dense")
_ATTENTION = [f"attention.self.{name}" for name in ("query", "key", "value")]


class Adapted(nn.Module):
    """A frozen linear map, plus one of low rank that is trained."""

    def __init__(self, weight, bias, rank):
        super().__init__()
        self.weight, self.bias = weight.bfloat16(), bias.bfloat16()
        self.A = nn.Parameter(torch.randn(weight.shape[1], rank) / weight.shape[1] ** 0.5)
        self.B = nn.Parameter(torch.zeros(rank, weight.shape[0]))

    def forward(self, states):
        states = states.bfloat16()
        frozen = functional.linear(states, self.weight, self.bias)
        return torch.addmm(frozen, states @ self.A.bfloat16(), self.B.bfloat16())


class Encoder(nn.Module):
    """LaBSE's first layers. Only attention sees padding, so no time is spent on it elsewhere."""

    def __init__(self):
        super().__init__()
        source = hub.download(ENCODER.name, ENCODER.revision)
        self.tokeniser = Tokenizer.from_file(str(source / "tokenizer.json"))
        self.tokeniser.no_padding()
        self.L, self.norms = nn.ModuleList(), []
        with safe_open(source / "model.safetensors", "pt") as file:

            def pair(name):
                return file.get_tensor(f"{name}.weight"), file.get_tensor(f"{name}.bias")

            words, places, kinds = (
                file.get_tensor(f"embeddings.{name}_embeddings.weight")
                for name in ("word", "position", "token_type")
            )
            self.words, self.places = words.half(), places + kinds[0]
            self.first_norm = pair("embeddings.LayerNorm")
            for layer in (f"encoder.layer.{number}." for number in range(ENCODER.layers)):
                three = map(torch.cat, zip(*(pair(layer + n) for n in _ATTENTION), strict=True))
                others = (Adapted(*pair(layer + name), 16) for name in _MAPS)
                self.L.append(nn.ModuleList([Adapted(*three, 32), *others]))
                self.norms.append([pair(f"{layer}{n}output.LayerNorm") for n in ("attention.", "")])

    def forward(self, batch):
        """Return the vectors of all sentences' subwords end to end, and each sentence's length."""
        batch = [[_FIRST, *ids, _LAST] for ids in batch]
        sizes = torch.tensor(list(map(len, batch)))
        mask = torch.arange(longest := int(sizes.max())) < sizes[:, None]
        real = mask.flatten().nonzero()[:, 0]
        ids = torch.tensor([each for own in batch for each in own])
        states = _normed(self.words[ids].float() + self.places[real % longest], self.first_norm)
        for (three, mixed, up, down), norms in zip(self.L, self.norms, strict=True):
            padded = torch.zeros(mask.numel(), 3 * WIDTH).index_copy(0, real, three(states).float())
            heads = padded.view(len(batch), longest, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
            seen = functional.scaled_dot_product_attention(*heads, mask[:, None, None, :])
            states = _normed(
                states + mixed(seen.transpose(1, 2).reshape(-1, WIDTH)[real]), norms[0]
            )
            states = _normed(states + down(functional.gelu(up(states))), norms[1])
        return states, sizes


def _normed(states, weights):
    return functional.layer_norm(states, (WIDTH,), *weights, 1e-12)


class LiveFold:
    """A fold whose batches are encoded as they are drawn. A run's texts have no stored passage."""

    def __init__(self, fold, encoder, texts):
        self._fold, self._encoder, self._texts = fold, encoder, texts
        uses = torch.bincount(fold.data.parts["semcor"].answers, minlength=len(fold.data.rows))
        self._kept = dict(zip(fold.data.synsets, (5 / (uses + 10).sqrt()).tolist(), strict=True))
        worth = [sum(min(self._kept[own.synset], 1) for own in text.labels) for text, _ in texts]
        sizes = [len(text.words) + 2 for text, _ in texts]
        self._shares = np.cumsum(np.array(worth) ** 1.5 / sizes).tolist()

    def __getattr__(self, name):
        return getattr(self._fold, name)

    def draw(self):
        batch, sentences, chosen, size, data = [], [], [], 0, self.data
        while size <= _BATCH_TOKENS:
            ((text, passage),) = random.choices(self._texts, cum_weights=self._shares)
            encoded = self._encoder.tokeniser.encode(text.words, None, True, False)
            words = np.array(encoded.word_ids)
            for label in text.labels:
                rows = np.flatnonzero((words >= label.start) & (words < label.end)) + size + 1
                if len(rows) and random.random() < self._kept[label.synset]:
                    chosen.append((rows, len(batch), passage, label))
            sentences.append(np.arange(len(words)) + size + 1)
            batch.append(encoded.ids)
            size += len(words) + 2
        rows, owners, passages, labels = zip(*chosen, strict=True)
        with torch.autocast("cpu", enabled=False):
            members = torch.zeros(len(rows) + len(sentences), size)
            for number, own in enumerate((*rows, *sentences)):
                members[number, own] = 1
            vectors = functional.normalize(members @ self._encoder(batch)[0])
            words, around = vectors[: len(rows)], vectors[len(rows) :][list(owners)]
            is_english = passages[0] is not None
            passages = torch.stack(passages).float() if is_english else around.detach()
        accents = data.accents[torch.randint(len(data.accents), (len(words),))]
        accents = accents * (torch.rand(len(words), 1) < ACCENTED * is_english)
        return (
            words + accents - data.centre,
            *(own + accents - data.sentence_centre for own in (around, passages)),
            torch.tensor([data.rows[label.synset] for label in labels]),
            [[data.rows[rival] for rival in label.rivals] for label in labels],
        )


def english_texts(data):
    for name in (*ENGLISH_PARTS, "switched"):
        yield from zip(getattr(sense_texts, name)(), data.parts[name].passages, strict=True)


def run_texts(path):
    """Yield a run's sentences with their surer tags. A small run counts several times."""
    run = Run.open(path)
    sentences = read_training([path], run.language, TrainingOptions(min_confidence=0.75)).sentences
    senses = defaultdict(set)
    for token in (token for sentence in sentences for token in sentence.tokens):
        senses[token.lemma] |= sense_texts.dictionary().senses[run.language.code, token.lemma]
        senses[token.lemma].update(sense.synset for sense in token.meanings)
    for sentence in sentences:
        tagged = ((at, token) for at, token in enumerate(sentence.tokens) if token.meanings)
        labels = [Label(at, at + 1, t.meanings[0].synset, (*senses[t.lemma],)) for at, t in tagged]
        words = [token.text.replace("_", " ") for token in sentence.tokens]
        text = Text(words, labels, fold_of(sentence.document.name))
        yield from [(text, None)] * (len(labels) > 2) * (1 if len(sentences) > 10_000 else 4)


def train(network, folds, kinds_of_text, steps, checkpoint):
    encoder, first = Encoder(), 0
    network.train().rows.requires_grad_(False)
    groups = [encoder.parameters(), [own for own in network.parameters() if own.requires_grad]]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
    parts = (encoder, network, optimiser)
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    english, translated = (
        [
            LiveFold(
                fold, encoder, [p for p in texts if p[0].fold == n and len(p[0].words) < _LONGEST]
            )
            for n, fold in enumerate(folds)
        ]
        for texts in kinds_of_text
    )
    with torch.autocast("cpu", torch.bfloat16):
        for fold in folds:
            fold.refresh(network)
    for step in track(range(first, steps), "Training the adapter", steps - first):
        for group, rate in zip(optimiser.param_groups, _RATES, strict=True):
            group["lr"] = rate * min((step + 1) / 20, 1 - step / steps)
        with torch.autocast("cpu", torch.bfloat16):
            loss = sense_loss(network, (translated if step % 3 == 2 else english)[step % FOLDS])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1)
        optimiser.step()
        if step % 50 == 49 or step == steps - 1:
            save((step + 1, *(part.state_dict() for part in parts)), checkpoint)
    return encoder


def finish(encoder, network, data, axes):
    """Weaken the adapter, fit the classes of words to its vectors, and save both."""
    arrays = {}
    for number, (three, *others) in enumerate(encoder.L):
        for names, own in zip((_ATTENTION, *([n] for n in _MAPS)), (three, *others), strict=True):
            own.B.data *= _KEPT
            name = " ".join(f"encoder.layer.{number}.{each}.weight" for each in names)
            arrays[name] = torch.cat([own.A, own.B.T]).detach().half().numpy()
    save_arrays("adapter", **arrays)

    @torch.no_grad()
    def forward(_, batch):
        states, sizes = encoder(batch)
        return [own[1:-1].numpy() for own in states.split(sizes.tolist())]

    with mock.patch.object(Labse, "_forward", forward):
        data.treebanks = encode_treebanks()
    optimiser = torch.optim.AdamW(network.train().classes.parameters())
    for step in range(1000):
        optimiser.param_groups[0]["lr"] = 1e-3 * (1 - step / 1000)
        optimiser.zero_grad()
        class_loss(network, data).backward(inputs=list(network.classes.parameters()))
        optimiser.step()
    fit_senses.save_queries(network.eval(), data, axes)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--steps", type=int, default=STEPS)
    options = parser.parse_args()
    data = Data(options.folder)
    folds = [Fold(data, number) for number in range(FOLDS)]
    steps = fit_senses.STEPS
    network = fit_senses.train(data, folds, steps, options.folder / f"steps-{steps}.pt")
    axes = fit_senses.axes_of(network, data)
    texts = list(english_texts(data)), [text for run in options.runs for text in run_texts(run)]
    checkpoint = options.folder / f"adapter-{options.steps}.pt"
    finish(train(network, folds, texts, options.steps, checkpoint), network, data, axes)


if __name__ == "__main__":
    main()
