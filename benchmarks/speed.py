"""translate + project against the usual recipe: same model, same sentences, loading left out.

The recipe is transformers' `generate` in batches of 32, then simalign's stock `SentenceAligner`
with itermax. Takes about ten minutes on two cores, nearly all of it the recipe's.
"""

import argparse
import gc
import logging
import random
import tempfile
import time
import timeit
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import sacrebleu
import simalign
import torch
import transformers
from measure import machine

from data import french_references, gold
from semproj.cli.main import GC_THRESHOLDS
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import write_semcor
from semproj.inference.catalogue import ENCODER
from semproj.inference.encoder import load_encoder, prepare_encoder
from semproj.inference.machine import Machine, tuned_ctranslate2
from semproj.pipeline.job import Job
from semproj.pipeline.project import project
from semproj.pipeline.translate import translate
from semproj.store.run import Run
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise

MODEL = "google-t5/t5-small"
PROMPT = "translate English to French: "
SHORTLIST = 15_000
FRENCH = find_language("fr")
CPU = Machine("cpu")
seconds = {}


@contextmanager
def timed(name):
    start = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - start
    print(f"{name}: {seconds[name]:.1f} s", flush=True)


def ours(corpus, out, **options):
    translate(Job("fr", str(corpus), MODEL, out=out, **options), CPU)
    return [sentence.translation for sentence in Run.open(out).sentences("translated")]


class Recipe:
    def __init__(self):
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(MODEL)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL).eval()
        self.aligner = simalign.SentenceAligner(model="bert", matching_methods="i")

    def translate(self, texts, by_length=False):
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]) * by_length)
        found = {}
        for start in range(0, len(texts), 32):
            batch = order[start : start + 32]
            inputs = self.tokeniser(
                [PROMPT + texts[i] for i in batch], return_tensors="pt", padding=True
            )
            with torch.inference_mode():
                output = self.model.generate(**inputs, max_new_tokens=256, num_beams=1)
            decoded = self.tokeniser.batch_decode(output, skip_special_tokens=True)
            found.update(zip(batch, decoded, strict=True))
        return [found[index] for index in range(len(texts))]

    def align(self, sources, translations):
        for source, translation in zip(sources, translations, strict=True):
            words = [word.text for word in tokenise(translation, FRENCH)]
            if any(source) and words:
                self.aligner.get_word_aligns([word for word in source if word], words)


def encoder_operations(tokens):
    return 2 * tokens * ENCODER.layers * 12 * 768**2


def int8_peak():
    """Operations a second: the better of torch's bare product and the encoder on full batches."""
    encoder = tuned_ctranslate2().Encoder(str(prepare_encoder()), intra_threads=CPU.cores)
    batch = np.random.default_rng(0).integers(1000, 2000, (64, 16)).tolist()
    square = torch.ones((1024, 1024), dtype=torch.int8)
    trials = {
        encoder_operations(64 * 16): lambda: encoder.forward_batch(batch),
        2 * 1024**3: lambda: torch._int_mm(square, square.T),
    }
    return max(size / min(timeit.repeat(run, number=1, repeat=20)) for size, run in trials.items())


def operations(run, recipe):
    """Those of the weight matrices, for the tokens that were really read and written."""
    total = 0
    for sentence in run.sentences("translated"):
        read, written = (
            len(recipe.tokeniser(t).input_ids)
            for t in (PROMPT + sentence.english, sentence.translation)
        )
        total += 2 * 6 * 14 * 512**2 * (read + written) + 2 * 512 * SHORTLIST * written
    texts = [[s.english, s.translation] for s in run.sentences("translated")]
    return total + encoder_operations(
        sum(len(found.words) + 4 for found in load_encoder(CPU).encode(texts))
    )


def chrf(recipe, scratch):
    with open_corpus(str(gold("en", 2013))) as corpus:
        english = [sentence.english for sentence in corpus.sentences()]
    systems = {
        "float32": recipe.translate(english, by_length=True),
        "semproj": ours(gold("en", 2013), scratch / "chrf"),
    }
    for name, found in systems.items():
        print(f"chrF, {name}: {sacrebleu.corpus_chrf(found, [french_references()]).score:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=1000)
    size = parser.parse_args().sentences
    print(machine(), flush=True)
    gc.set_threshold(*GC_THRESHOLDS)  # as the command does; the recipe gets it too
    with open_corpus("semcor") as corpus:
        everything = list(corpus.sentences())
    sentences = [
        everything[i] for i in sorted(random.Random(0).sample(range(len(everything)), size))
    ]
    del everything
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_semcor(sentences, scratch / "corpus", xml=True)
        ours(scratch / "corpus", scratch / "warm", limit=8)
        project([scratch / "warm"], machine=CPU)
        with timed("semproj translate"):
            ours(scratch / "corpus", scratch / "run")
        with timed("semproj project"):
            (run,) = project([scratch / "run"], machine=CPU)
        recipe = Recipe()
        logging.disable(logging.INFO)
        own = seconds["semproj translate"] + seconds["semproj project"]
        peak = int8_peak()
        print(f"int8 peak {peak / 1e9:.0f} G/s, share {operations(run, recipe) / own / peak:.0%}")
        english = [sentence.english for sentence in sentences]
        with timed("recipe translate"):
            translations = recipe.translate(english)
        with timed("recipe translate, sorted"):
            recipe.translate(english, by_length=True)
        with timed("recipe align"):
            recipe.align([english_words(sentence) for sentence in sentences], translations)
        print(f"semproj: {size / own:.1f} sentences/s")
        for name in ("recipe translate", "recipe translate, sorted"):
            theirs = seconds[name] + seconds["recipe align"]
            print(f"{name} + align: {size / theirs:.2f} a second; semproj is {theirs / own:.1f}x")
        chrf(recipe, scratch)


if __name__ == "__main__":
    main()
