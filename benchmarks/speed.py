"""Time translate + project with t5-small, beside an earlier commit or the usual recipe.

    python benchmarks/speed.py --commit 55420b5 --languages fr de --sentences 3000 --recipe 300

Each side gets the same sentences from all over SemCor, and starts with no vectors in its cache.
Start-up is timed on eight sentences, and the ratios are given with it and without it. After the
first language, `project` is also timed with the English that the first one left in the cache.

The recipe is transformers' `generate` in batches of 32, then simalign's `SentenceAligner` with
itermax. It is slow, so it gets a random part of the sentences, and its time is scaled by their
characters.
"""

import argparse
import logging
import random
import shutil
import tempfile
import time
from pathlib import Path

from measure import machine
from versions import MODEL, Version

from data import french_references, gold
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import write_semcor
from semproj.runs.run import Run
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise

START_UP_SENTENCES = 8


def seconds_of(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def translate(version, language, corpus, out):
    options = ("--lang", language, "--corpus", corpus, "--model", MODEL, "--out", out)
    return version.semproj("translate", *options).seconds


def time_stages(version, language, scratch):
    """Return the seconds of both stages together: without start-up, and with it."""

    def stages(corpus, out):
        return translate(version, language, corpus, out), version.semproj("project", out).seconds

    stages(scratch / "few", f"warm-up-{language}")
    forget_vectors(version, "translations")
    start_up = stages(scratch / "few", f"few-{language}")
    translating = translate(version, language, scratch / "corpus", language)
    second = ""
    if version.name == "now" and any(version.folder.glob("??/projected")):
        shutil.copytree(version.folder / language, version.folder / f"second-{language}")
        seconds = version.semproj("project", f"second-{language}").seconds
        second = f"; project with the English in the cache {seconds:.1f} s"
    forget_vectors(version, "*")
    projecting = version.semproj("project", language).seconds
    print(
        f"{language}, {version.name}: translate {translating:.1f} s, project {projecting:.1f} s, "
        f"of which start-up is {start_up[0]:.1f} s and {start_up[1]:.1f} s{second}",
        flush=True,
    )
    return translating + projecting - sum(start_up), translating + projecting


def forget_vectors(version, pattern):
    for file in version.cache.glob(f"vectors-*/{pattern}-*.sqlite"):
        file.unlink()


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
        translate(version, "fr", gold("en", 2013), "chrf")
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
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--languages", nargs="+", default=["fr"], choices=["fr", "de", "ro"])
    parser.add_argument("--commit", help="also time this commit")
    parser.add_argument("--recipe", type=int, metavar="N", help="also time it on N sentences")
    parser.add_argument("--chrf", action="store_true", help="also score each side's French")
    options = parser.parse_args()
    print(machine(), flush=True)
    with open_corpus("semcor") as corpus:
        everything = list(corpus.sentences())
    draw = random.Random(0)
    drawn = draw.sample(range(len(everything)), options.sentences + START_UP_SENTENCES)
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
            net, total = time_stages(now, code, scratch)
            print(f"{code}: {options.sentences / net:.1f} sentences a second", flush=True)
            for version in earlier:
                their_net, their_total = time_stages(version, code, scratch)
                print(
                    f"{code}: {their_net / net:.2f} times {version.name}, "
                    f"and {their_total / total:.2f} with start-up"
                )
            if recipe:
                timed = sentences[START_UP_SENTENCES:]
                part = [timed[i] for i in sorted(draw.sample(range(len(timed)), options.recipe))]
                scale = sum(len(s.english) for s in timed) / sum(len(s.english) for s in part)
                seconds = scale * recipe.net_seconds(find_language(code), part)
                print(f"{code}: {seconds / net:.1f} times the recipe", flush=True)
        if options.chrf:
            print_chrf([now, *earlier], recipe)


if __name__ == "__main__":
    main()
