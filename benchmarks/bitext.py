"""`correct-bitext` on a generated bitext of the paper's size, with real words and given links.

Beside it, the time that lxml takes only to read the two XML files once.
Usage: python -m benchmarks.bitext [SENSE_PAIRS [METHOD]]
"""

import random
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from xml.sax.saxutils import quoteattr

from lxml import etree

from benchmarks.measure import Version, machine
from semproj.text.languages import find_language
from semproj.wordnets.labels import offset_label
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet

PAIRS_IN_SENTENCE = 10
NOISE = 0.2


def generate(folder, size):
    """Every second word is an instance, and a fifth of the labels are drawn at random."""
    english, french = load_wordnet(), load_target_wordnet(find_language("fr"))
    chance = random.Random(0)
    words = []
    for synset, lemma in chance.sample(french.entries(), 50_000):
        sides = ((english[synset].lemmas[0], english), (lemma, french))
        words.append(
            [
                (
                    quoteattr(w),
                    offset_label(synset),
                    [offset_label(s) for s in sorted(net.synsets(w))],
                )
                for w, net in sides
            ]
        )
    with ExitStack() as stack:
        names = ("en.data.xml", "fr.data.xml", "en.gold.key.txt", "fr.gold.key.txt", "links.txt")
        *files, links = (
            stack.enter_context(open(folder / name, "w", encoding="utf-8")) for name in names
        )
        for side, code in enumerate(("en", "fr")):
            files[side].write(f'<corpus lang="{code}"><text id="d">\n')
        for number in range(size // PAIRS_IN_SENTENCE):
            chosen = chance.choices(words, k=PAIRS_IN_SENTENCE)
            for side in (0, 1):
                files[side].write(f'<sentence id="d.s{number}">\n')
                for position, (lemma, label, others) in enumerate(word[side] for word in chosen):
                    instance = f"d.s{number}.t{position}"
                    files[side].write(
                        f'<wf lemma="a" pos="X">a</wf>\n<instance id="{instance}" '
                        f'lemma={lemma} pos="NOUN">word</instance>\n'
                    )
                    given = chance.choice(others) if chance.random() < NOISE else label
                    files[side + 2].write(f"{instance} {given}\n")
                files[side].write("</sentence>\n")
            links.write(" ".join(f"{i}-{i}" for i in range(2 * PAIRS_IN_SENTENCE)) + "\n")
        for side in (0, 1):
            files[side].write("</text></corpus>\n")


def main():
    size = int(sys.argv[1]) if sys.argv[1:] else 5_000_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generate(folder, size)
        start = time.perf_counter()
        for code in ("en", "fr"):
            for _, element in etree.iterparse(folder / f"{code}.data.xml", tag="sentence"):
                element.clear()
        reading = time.perf_counter() - start
        print(f"{machine()}; {size:,} sense pairs; lxml reads them in {reading:.0f} s", flush=True)
        for method in sys.argv[2:] or ("mwn", "bp"):
            seconds, memory = Version(scratch).semproj(
                "correct-bitext", "--source", folder / "en.data.xml",
                "--target", folder / "fr.data.xml",
                "--alignments", folder / "links.txt", "--method", method, "--out", folder / "out",
            )  # fmt: skip
            print(
                f"{method}: {seconds:.0f} s ({seconds / reading:.1f}x), {memory:.0f} MB", flush=True
            )


if __name__ == "__main__":
    main()
