"""Time translate + project with t5-small, beside an earlier commit or the usual recipe.

    python benchmarks/speed.py --commit 55420b5 --languages fr de
    python benchmarks/speed.py --recipe --sentences 1000

Each side gets the same sentences from all over SemCor. Start-up is left out: it is timed on eight
sentences and subtracted. The recipe is transformers' `generate` in batches of 32, then simalign's
`SentenceAligner` with itermax. It needs simalign, and takes about ten minutes on two cores.
"""

import argparse
import io
import logging
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from measure import machine

from data import french_references, gold
from semproj.files import cache_folder
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import write_semcor
from semproj.store.run import Run
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise

MODEL = "google-t5/t5-small"
START_UP_SENTENCES = 8


def seconds_of(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


class Version:
    """The command line of this checkout, or of a commit, with no cache but the models."""

    def __init__(self, scratch, commit=None):
        self.name = commit or "now"
        self.folder = scratch / self.name
        cache = self.folder / "cache"
        cache.mkdir(parents=True)
        for weights in cache_folder().glob("*/model.bin"):
            (cache / weights.parent.name).symlink_to(weights.parent)
        self.environment = os.environ | {"SEMPROJ_CACHE": str(cache)}
        if commit:
            code = self.folder / "code"
            root = Path(__file__).parents[1]
            archive = subprocess.check_output(["git", "-C", root, "archive", commit])
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(code, filter="data")
            for name in ("data", "models"):
                (code / name).rename(code / "semproj" / name)
            self.environment["PYTHONPATH"] = str(code)

    def call(self, *arguments):
        command = [sys.executable, "-m", "semproj", *map(str, arguments), "--device", "cpu"]
        options = {"env": self.environment, "cwd": self.folder, "capture_output": True}
        seconds, done = seconds_of(subprocess.run, command, text=True, **options)
        if done.returncode:
            sys.exit(done.stderr)
        return seconds

    def translate(self, language, corpus, out):
        options = ("--lang", language, "--corpus", corpus, "--model", MODEL, "--out", out)
        return self.call("translate", *options)

    def stages(self, language, corpus, out):
        return self.translate(language, corpus, out), self.call("project", out)

    def net_seconds(self, language, scratch):
        self.stages(language, scratch / "few", f"warm-{language}")
        start_up = self.stages(language, scratch / "few", f"few-{language}")
        whole = self.stages(language, scratch / "corpus", language)
        translate, project = (all_ - part for all_, part in zip(whole, start_up, strict=True))
        print(
            f"{language}, {self.name}: translate {translate:.1f} s, project {project:.1f} s "
            f"(and {start_up[0]:.1f} s and {start_up[1]:.1f} s of start-up)",
            flush=True,
        )
        return translate + project


class Recipe:
    def __init__(self):
        import transformers

        self.tokeniser = transformers.AutoTokenizer.from_pretrained(MODEL)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL).eval()

    def translate(self, texts, language, by_length=False):
        prompt = f"translate English to {language.name}: "
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]) * by_length)
        found = {}
        for start in range(0, len(texts), 32):
            batch = order[start : start + 32]
            inputs = self.tokeniser(
                [prompt + texts[i] for i in batch], return_tensors="pt", padding=True
            )
            output = self.model.generate(**inputs, max_new_tokens=256, num_beams=1)
            decoded = self.tokeniser.batch_decode(output, skip_special_tokens=True)
            found.update(zip(batch, decoded, strict=True))
        return [found[index] for index in range(len(texts))]

    def net_seconds(self, language, sentences):
        import simalign

        aligner = simalign.SentenceAligner(model="bert", matching_methods="i")
        logging.disable(logging.INFO)

        def align(translations):
            for sentence, translation in zip(sentences, translations, strict=True):
                source = [word for word in english_words(sentence) if word]
                target = [word.text for word in tokenise(translation, language)]
                if source and target:
                    aligner.get_word_aligns(source, target)

        english = [sentence.english for sentence in sentences]
        translating, translations = seconds_of(self.translate, english, language)
        aligning, _ = seconds_of(align, translations)
        print(f"{language.tag}, recipe: translate {translating:.1f} s, align {aligning:.1f} s")
        return translating + aligning


def print_chrf(versions, recipe):
    """Score each side's French for SemEval-2013 against the human translation."""
    import sacrebleu

    systems = {}
    for version in versions:
        version.translate("fr", gold("en", 2013), "chrf")
        sentences = list(Run.open(version.folder / "chrf").sentences("translated"))
        systems[version.name] = [sentence.translation for sentence in sentences]
    if recipe:
        english = [sentence.english for sentence in sentences]
        systems["recipe"] = recipe.translate(english, find_language("fr"), by_length=True)
    for name, found in systems.items():
        print(f"chrF, {name}: {sacrebleu.corpus_chrf(found, [french_references()]).score:.2f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--languages", nargs="+", default=["fr"], choices=["fr", "de", "ro"])
    parser.add_argument("--commit", help="also time this commit")
    parser.add_argument("--recipe", action="store_true", help="also time the usual recipe")
    parser.add_argument("--chrf", action="store_true", help="also score each side's French")
    options = parser.parse_args()
    print(machine(), flush=True)
    with open_corpus("semcor") as corpus:
        everything = list(corpus.sentences())
    drawn = random.Random(0).sample(range(len(everything)), options.sentences + START_UP_SENTENCES)
    sentences = [everything[index] for index in sorted(drawn)]
    del everything
    recipe = Recipe() if options.recipe else None
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_semcor(sentences, scratch / "corpus", xml=True)
        write_semcor(sentences[:START_UP_SENTENCES], scratch / "few", xml=True)
        now = Version(scratch)
        earlier = [Version(scratch, options.commit)] if options.commit else []
        for code in options.languages:
            own = now.net_seconds(code, scratch)
            others = {version.name: version.net_seconds(code, scratch) for version in earlier}
            if recipe:
                timed = sentences[START_UP_SENTENCES:]
                others["the recipe"] = recipe.net_seconds(find_language(code), timed)
            ratios = "".join(
                f", {theirs / own:.2f} times {name}" for name, theirs in others.items()
            )
            print(f"{code}: {options.sentences / own:.1f} sentences a second{ratios}", flush=True)
        if options.chrf:
            print_chrf([now, *earlier], recipe)


if __name__ == "__main__":
    main()
