"""Train the sense model's table, models/synsets.npz. models/README.md is the model's card.

    python -m training.fit_senses FOLDER [--steps N]

FOLDER keeps the encoded texts (3 GB) and a checkpoint, so the same command goes on where it
stopped. It needs about 12 GB of memory. Run `fit_adapter` afterwards, which writes the query map.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from joblib import cpu_count

from semproj.evaluation.overlap import fingerprint
from semproj.inference.encoder import WIDTH
from semproj.inference.weights import save_arrays
from semproj.system.progress import track
from semproj.tagging.model import synset_numbers
from training import sense_texts
from training.sense_data import Data, save
from training.sense_network import DIMENSIONS, Fold, Network, class_loss, priors_of, sense_loss

STEPS = 2000
_STEPS_IN_A_FOLD = 50
_RATE = 6e-4
_PULLED_BACK, _PULL = ("rows", "direct", "output"), 0.3
"""These end part of the way back to their start, which serves other languages better."""
_STEP = 0.25  # of a typical value in a row, which then takes about four bits when compressed


def train(data, folds, steps, checkpoint):
    torch.set_num_threads(cpu_count())
    torch.manual_seed(0)
    network = Network(folds[0].inputs[folds[0].is_common, :WIDTH].float())
    untrained = {name: getattr(network, name).detach().clone() for name in _PULLED_BACK}
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    first = 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        network.load_state_dict(states[0])
        optimiser.load_state_dict(states[1])
    for start in track(range(first, steps, _STEPS_IN_A_FOLD), "Training", None):
        torch.manual_seed(start)
        fold = folds[start // _STEPS_IN_A_FOLD % len(folds)]
        with torch.autocast("cpu", torch.bfloat16):
            fold.refresh(network)
        for step in range(start, start + _STEPS_IN_A_FOLD):
            optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 30, 1 - step / steps)
            with torch.autocast("cpu", torch.bfloat16):
                loss = sense_loss(network, fold) + 0.5 * class_loss(network, data)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        save((step + 1, network.state_dict(), optimiser.state_dict()), checkpoint)
    for name, weights in untrained.items():
        getattr(network, name).data.lerp_(weights, _PULL)
    return network.eval()


@torch.no_grad()
def export(network, data, folder):
    """Save the table, and in `folder` the table as it is without each fold of the texts."""
    axes = axes_of(network, data)
    for fold in range(sense_texts.FOLDS + 1):
        table, counts = table_of(network, data, fold)
        arrays = table_arrays(table @ axes, counts, data)
        if fold == sense_texts.FOLDS:
            save_arrays("synsets", **arrays)
        else:
            np.savez(folder / f"without-{fold}.npz", **arrays)


@torch.no_grad()
def axes_of(network, data):
    """Return axes of which the first tell the most about where rows and queries lie."""
    table, words = table_of(network, data, sense_texts.FOLDS)[0], data.parts["switched"]
    queries, _ = network(
        words.words[::5] - data.centre, words.sentences[words.texts[::5]] - data.sentence_centre
    )
    spread = table.T @ table / len(table) + queries.T @ queries / len(queries)
    return torch.linalg.eigh(spread)[1].flip(1)


@torch.no_grad()
def save_queries(network, data, axes):
    arrays = {"centre": data.centre, "sentence_centre": data.sentence_centre} | network.maps(axes)
    save_arrays("queries", **{name: own.half().numpy() for name, own in arrays.items()})


def table_of(network, data, fold):
    inputs, counts = data.inputs(fold)
    return torch.cat([network.table(part.float()) for part in inputs.split(10_000)]), counts


def table_arrays(table, counts, data):
    step = _STEP / DIMENSIONS**0.5
    is_proper = [s[-1] == "n" and data.wordnet[s].lemmas[0][:1].isupper() for s in data.synsets]
    trained = priors_of(counts, data.coverage)
    priors = [trained[:, 0], 1 - trained[:, 1], torch.tensor(is_proper), *trained[:, 2:].T]
    return {
        "numbers": synset_numbers(data.synsets),
        "values": (table / step).round().clamp(-127, 127).to(torch.int8).numpy(),
        "step": step,
        "priors": torch.stack(priors, 1).half().numpy(),
    }


def export_fingerprints():
    """Record the training sentences, so that `evaluate wsd` can tell when it is scored on them."""
    texts = [*sense_texts.semcor(), *sense_texts.examples(), *sense_texts.definitions()]
    seen = {fingerprint(words) for text in texts for words in (text.words, [text.id])}
    save_arrays("seen", fingerprints=np.array(sorted(seen), np.uint64))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=STEPS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    data = Data(options.folder)
    folds = [Fold(data, number) for number in range(sense_texts.FOLDS)]
    network = train(data, folds, options.steps, options.folder / f"steps-{options.steps}.pt")
    export(network, data, options.folder)
    export_fingerprints()


if __name__ == "__main__":
    main()
