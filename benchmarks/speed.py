"""Time translate + project with t5-small, beside an earlier commit or the usual recipe.

    python -m benchmarks.speed --languages fr de --sentences 1000 --recipe 128 [--commit COMMIT]

Each side gets the same sentences from all over SemCor, and starts with no vectors in its cache.
Start-up is timed on eight sentences, and the ratios are given with it and without it. After the
first language, the stages are also timed with the English that it left in the cache.

The recipe is transformers' `generate` in batches of 32, then simalign's `SentenceAligner` with
itermax. It is slow, so it gets a random part of the sentences, and its time is scaled by their
characters.
"""

import logging
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import MODEL, machine, parser_of, versions
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import write_semcor
from semproj.runs.run import Run
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise
from training.gold import french_references, gold

START_UP_SENTENCES = 8
ON_CPU = ("--device", "cpu")


def seconds_of(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def translate(version, language, corpus, out):
    options = ("--lang", language, "--corpus", corpus, "--model", MODEL, "--out", out)
    return version.semproj("translate", *options, *ON_CPU).seconds


def time_stages(version, language, scratch, note=""):
    """Return the seconds of both stages together: without start-up, and with it."""

    def stages(corpus):
        out = f"{corpus}-{language}"
        translating = translate(version, language, scratch / corpus, out)
        return translating, version.semproj("project", out, *ON_CPU).seconds

    stages("warm-up")
    start_up, whole = stages("start-up"), stages("corpus")
    print(
        f"{language}, {version.name}{note}: translate {whole[0]:.1f} s, project {whole[1]:.1f} s, "
        f"of which start-up is {start_up[0]:.1f} s and {start_up[1]:.1f} s",
        flush=True,
    )
    return sum(whole) - sum(start_up), sum(whole)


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


def print_chrf(sides, recipe):
    """Score each side's French for SemEval-2013 against the human translation."""
    import sacrebleu

    systems = {}
    for version in sides:
        translate(version, "fr", gold("en", 2013), "chrf")
        sentences = list(Run.open(version.folder / "chrf").sentences("translated"))
        systems[version.name] = [sentence.translation for sentence in sentences]
    if recipe:
        english = [sentence.english for sentence in sentences]
        systems["recipe"] = recipe.translate(english, find_language("fr"), by_length=True)
    for name, found in systems.items():
        print(f"chrF, {name}: {sacrebleu.corpus_chrf(found, [french_references()]).score:.2f}")


def main():
    parser = parser_of(__doc__)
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
    drawn = draw.sample(range(len(everything)), options.sentences + 3 * START_UP_SENTENCES)
    # No two corpora share a sentence, so none finds its vectors in the cache.
    warm_up, start_up, sentences = (
        [everything[index] for index in sorted(part)]
        for part in np.split(drawn, [START_UP_SENTENCES, 2 * START_UP_SENTENCES])
    )
    del everything
    recipe = Recipe() if options.recipe else None
    with tempfile.TemporaryDirectory() as folder:
        scratch, first = Path(folder), None
        for name, part in {"warm-up": warm_up, "start-up": start_up, "corpus": sentences}.items():
            write_semcor(part, scratch / name, xml=True)
        for code in options.languages:
            now, *earlier = versions(scratch, options.commit, empty_cache=True)
            net, total = time_stages(now, code, scratch)
            if first:
                time_stages(first, code, scratch, ", with the English in the cache")
            first = first or now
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
