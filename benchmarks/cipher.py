"""Encipher the letters of a finished run, so that the encoder is blind, and project it again.

    python -m benchmarks.cipher RUN --out FOLDER [--limit 4000]

Both the plain and the enciphered text are projected with no wordnet. The enciphered run's tags are
scored against the plain run's: a tag is right if the same English token has it on the same word.
Then its tagger is scored on SemEval-2013 French as plain text, enciphered in the same way.
"""

import argparse
import string
from itertools import islice
from pathlib import Path

from benchmarks.tagging import TUNED, f1, guesses_of
from semproj import api
from semproj.evaluation.wsd_benchmark import WsdBenchmark
from semproj.tagging.texts import TagOptions
from training.gold import gold

PRIVATE_USE = "qaa"
SHIFTED = string.ascii_lowercase[7:] + string.ascii_lowercase[:7]
CIPHER = str.maketrans(string.ascii_letters, SHIFTED + SHIFTED.upper())


def projected(source, language, table, folder, limit):
    sentences = islice(source.sentences("translated"), limit)
    rows = (f"{s.id}\t{s.translation.translate(table)}\n" for s in sentences if not s.flags)
    path = folder / f"{language}.tsv"
    path.write_text("".join(rows), "utf-8")
    corpus = source.source.corpus
    api.translate(api.Job(language, corpus, translations=path, limit=limit, out=folder / language))
    return api.project([folder / language], wordnet=["none"])[0]


def places(run):
    """Return the characters of each tag, which the cipher does not move."""
    return {
        tag.id: range(sentence.words[tag.start].start, sentence.words[tag.end - 1].end)
        for sentence in run.sentences("projected")
        for tag in sentence.word_tags()
    }


def score_tagger(run):
    bench = WsdBenchmark(gold("fr"))
    bench.lines = [line._replace(text=line.text.translate(CIPHER)) for line in bench.lines]
    bench.language = run.language
    guesses = guesses_of(bench, run.name, TagOptions(), ())
    held_out = {key: own for key, own in bench.gold.items() if not key.startswith(TUNED[2013])}
    print(f"Its tagger: F1 {f1(guesses, held_out):.1f}, or {f1(guesses, bench.gold):.1f} on all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--limit", type=int)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    source = api.Run.open(options.run)
    plain = projected(source, source.language.tag, {}, options.out, options.limit)
    blind = projected(source, PRIVATE_USE, CIPHER, options.out, options.limit)
    wanted, found = places(plain), places(blind)
    right = sum(not set(span).isdisjoint(wanted.get(name, ())) for name, span in found.items())
    for name, run in (("plain", plain), ("enciphered", blind)):
        counts = run.stage("aligned").counts
        flagged = counts["mismatched"] + counts["slipped"]
        print(
            f"{name}: likeness {run.manifest.likeness}, {flagged} of {run.size} sentences flagged"
        )
    print(
        f"Precision {100 * right / len(found):.1f}, recall {100 * right / len(wanted):.1f}, "
        f"F1 {200 * right / (len(found) + len(wanted)):.1f}"
    )
    score_tagger(blind)


if __name__ == "__main__":
    main()
