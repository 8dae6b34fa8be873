"""Time each stage on all of SemCor in French, then open the result in NLTK and in a browser.

Usage: python benchmarks/whole_run.py RUN     (a folder that does not exist yet)
"""

import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import machine, semproj

import data  # noqa: F401  (sets NLTK_DATA)


def read_with_nltk(folder):
    import nltk
    from nltk.corpus.reader import Lemma, SemcorCorpusReader, WordNetCorpusReader

    nltk.data.path.append(str(folder))
    wordnet = WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)
    reader = SemcorCorpusReader(str(folder), r".*\.xml", wordnet)
    trees = (chunk for chunk in reader.tagged_chunks(tag="sem") if isinstance(chunk, nltk.Tree))
    found = Counter(isinstance(tree.label(), Lemma) for tree in trees if tree.label() != "NE")
    print(
        f"NLTK: {len(reader.fileids())} files, {found[True]:,} senses resolved, {found[False]} not"
    )


def time_report(path):
    from playwright.sync_api import sync_playwright

    search = """async (query) => {
        const start = performance.now();
        history.pushState(null, "", "#q=" + encodeURIComponent(query));
        await show();
        await new Promise(requestAnimationFrame);
        return performance.now() - start;
    }"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("article")
        usable = time.perf_counter() - start
        slowest = max(
            page.evaluate(search, query) for query in ("de", "banque", "faire", "02604760-v")
        )
    print(
        f"report: {path.stat().st_size / 1e6:.1f} MB, usable in {usable:.1f} s, "
        f"slowest search {slowest:.0f} ms"
    )


def main():
    run = Path(sys.argv[1])
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        commands = {
            "translate": ("translate", "--lang", "fr", "--model", "t5-small", "--out", run),
            **{name: (name, run) for name in ("project", "correct", "report")},
            "export": ("export", run, "--format", "nltk", "--to", Path(scratch, "nltk")),
        }
        for name, arguments in commands.items():
            seconds, memory = semproj(*arguments)
            print(f"{name}: {seconds:.0f} s, {memory:.0f} MB", flush=True)
        time_report(run / "report.html")
        read_with_nltk(Path(scratch, "nltk"))


if __name__ == "__main__":
    main()
