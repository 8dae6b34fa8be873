"""The tagger in other people's pipelines: its rankings, its single answers and its speed.

python -m benchmarks.pipelines ranking [--part test]
python -m benchmarks.pipelines offered [--part test]
python -m benchmarks.pipelines one_word
python -m benchmarks.pipelines speed
"""

import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path
from statistics import mean, median

from benchmarks.measure import header, machine, parser_of, row
from semproj import api
from semproj.evaluation import scoring
from semproj.evaluation.wsd_benchmark import WsdBenchmark
from semproj.review.audit.sentence_page import offers
from semproj.tagging.evidence import Answer
from semproj.text.sentences import split_sentences
from semproj.wordnets.princeton import load_wordnet
from training.gold import DATA, PLAIN_PARTS, plain_set, treebank


def ranking(options):
    """Every gold word counts, and takes the tag that covers most of it, if there is one."""
    header("Set", "In the top 3, %", "Right supersense, %", "Its calibration error")
    for name in ("pmb-en", "pmb-de", "pmb-it"):
        bench, supersense = plain_set(name, options.part), load_wordnet().supersense
        texts = api.load_tagger(lang=name[-2:]).tag(
            [line.text for line in bench.lines], min_confidence=0, top=3
        )
        in_top, kinds = 0, {}
        for line, text in zip(bench.lines, texts, strict=True):
            for key, span in line.instances.items():
                shared = {t: min(t.end, span.stop) - max(t.start, span.start) for t in text.tags}
                if (tag := max(shared, key=shared.get, default=None)) and shared[tag] > 0:
                    in_top += any(each.synset in bench.gold[key] for each in tag.alternatives)
                    kinds[key] = Answer(tag.supersense, tag.supersense_confidence)
        gold = {key: list(map(supersense, own)) for key, own in bench.gold.items()}
        right = sum(answer.synset in gold[key] for key, answer in kinds.items())
        error = scoring.calibration(kinds, gold).error
        row(name, 100 * in_top / len(gold), 100 * right / len(gold), f"{error:.3f}")


def offered(options):
    """Find the gold sense among those that the page of whole sentences offers for a word."""
    bench, tagger, places = plain_set("pmb-de", options.part), api.load_tagger(lang="de"), []
    for line in filter(lambda line: line.instances, bench.lines):
        words = [word for own in split_sentences(line.text, tagger.language) for word in own]
        ranked = offers(tagger, line.text, words)
        for key, span in line.instances.items():
            at = next(at for at, word in enumerate(words) if word.end > span.start)
            is_right = [synset in bench.gold[key] for synset in ranked[at]]
            places.append(is_right.index(True) if any(is_right) else 99)
    header("PMB German", "Words", "Among the first five, %")
    row("All words", len(places), 100 * mean(place < 5 for place in places))
    wrong = [place for place in places if place]
    row("Tagged wrongly by the tagger itself", len(wrong), 100 * mean(p < 6 for p in wrong))


def one_word(_options):
    """Ask `senses` about each instance of all-en, with its sentence or its whole document."""
    bench, tagger = WsdBenchmark(DATA / "wsd/all-en.data.xml"), api.load_tagger(lang="en")
    candidates = {each.id: each.candidates for each in bench.instances(tagger.vocabulary)}
    answers = bench.from_given_words(tagger, tagger.weights_among_given)
    documents = [list(lines) for has, lines in groupby(bench.lines, lambda s: bool(s.text)) if has]
    header("", "F1")
    row("`evaluate wsd`", 100 * mean(a.synset in bench.gold[key] for key, a in answers.items()))
    sentences = [[line] for line in bench.lines]
    for name, texts in (("its sentence", sentences), ("its document", documents)):
        right = []
        for lines in texts:
            text, at = "\n\n".join(line.text for line in lines), 0
            for line in lines:
                for key, span in line.instances.items():
                    place = at + span.start, at + span.stop
                    (best,) = tagger.senses(text, place, candidates[key], top=1)
                    right.append(best.synset in bench.gold[key])
                at += len(line.text) + 2
        row(f"`senses`, given {name}", 100 * mean(right))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def speed(_options):
    import spacy

    lines = [tree.metadata["text"] for tree in treebank("en")]
    command = [sys.executable, "-m", "semproj", "tag", "--lang", "en", "--format", "jsonl"]
    print(machine())
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "-", "--context", "line"], stdin=pipe, stdout=pipe) as tag:

        def ask(line):
            tag.stdin.write(line.encode() + b"\n")
            tag.stdin.flush()
            tag.stdout.readline()

        piped = [seconds(ask, line) for line in lines[:201]][1:]
    tagger = api.load_tagger(lang="en")
    asked = [seconds(tagger.senses, line, (0, 1)) for line in lines[:201]][1:]
    header("One sentence of PUD", "Median, ms", "95th percentile, ms")
    for name, times in (("Through an open pipe", piped), ("`senses`", asked)):
        row(name, 1000 * median(times), 1000 * sorted(times)[189])
    lines *= 3
    size, nlp = sum(len(line.split()) for line in lines), spacy.blank("en")
    nlp.add_pipe("semproj")
    with tempfile.TemporaryDirectory() as folder:

        def run(some):
            Path(folder, "in.txt").write_text("\n".join(some), "utf-8")
            options = [Path(folder, "in.txt"), "--context", "line"]
            subprocess.run([*command, *options], stdout=subprocess.DEVNULL, check=True)

        times = {"The command": seconds(run, lines) - seconds(run, lines[:1])}
    times["The API"] = seconds(api.load_tagger(lang="en").tag, lines)
    times["`nlp.pipe`"] = seconds(lambda: list(nlp.pipe(lines)))
    header(f"{size:,} words", "Words a second")
    for name, taken in times.items():
        row(name, f"{size / taken:,.0f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ranking, offered, one_word, speed)}
    parser = parser_of(__doc__)
    parser.add_argument("table", choices=parts)
    parser.add_argument("--part", choices=PLAIN_PARTS, default="test")
    arguments = parser.parse_args()
    parts[arguments.table](arguments)
