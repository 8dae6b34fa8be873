"""Feed the readers damaged files. Anything but a result or a `SemprojError` is a fault.

Usage: python -m benchmarks.fuzz [SECONDS]
"""

import gzip
import itertools
import random
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from semproj.errors import SemprojError
from semproj.formats import bitext, raganato
from semproj.formats.corpus import open_corpus
from semproj.formats.eurosense import EuroSenseBitext
from semproj.lexicon.word_files import read_lemma_table
from semproj.review.audit.sheets import read_answers
from semproj.review.lexicon_sheet import read_sheet
from semproj.system.tables import write_table
from semproj.text.languages import find_language
from semproj.translation.given.entries import Source
from semproj.translation.given.pairing import read_translations
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import read_wordnet_file
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.resources import SAMPLE

FRENCH = find_language("fr")
SPLINTERS = [
    b"<", b">", b"&", b'"', b"\t", b"\r", b"\n", b";", b"%", b"\0", b"\xff", b"=",
    b"<![", b"<!--", b"</s>", b"&#0;", b"#",
]  # fmt: skip
SGML = (
    b"\n".join((SAMPLE / "tagfiles/town").read_bytes().split(b"</s>")[:1])
    + b"</s></p></context></contextfile>"
)
RAGANATO = (
    b'<corpus lang="fr"><text id="d"><sentence id="d.s1"><wf>La</wf><instance id="t" '
    b'lemma="rive" pos="NOUN">rive</instance></sentence></text></corpus>'
)


def corpus(path):
    with open_corpus(str(path)) as opened:
        list(opened.sentences())


def translations(path):
    read_translations(path, Source(["d.s1", "d.s2"], ["The bank", "A dog"], is_part=False), FRENCH)


def cases(folder):
    labels = Labels(load_wordnet())
    (folder / "c.gold.key.txt").write_text("t bank%1:17:01::\n")
    (folder / "k.data.xml").write_bytes(RAGANATO)
    (folder / "packed").mkdir()
    (folder / "packed/town").write_bytes(SGML)
    write_table(folder / "seed.xlsx", ".xlsx", ["item", "answer"], [["q123abc-001", 1]], ",")
    zipped, tarred = (
        Path(shutil.make_archive(folder / "seed", kind, folder / "packed")).read_bytes()
        for kind in ("zip", "gztar")
    )
    return [
        ("c.sgml", SGML, corpus),
        ("c.zip", zipped, corpus),
        ("c.tar.gz", tarred, corpus),
        ("c.data.xml", RAGANATO, corpus),
        (
            "k.gold.key.txt",
            b"t bank%1:17:01:: wn:09213565n\n",
            lambda _: corpus(folder / "k.data.xml"),
        ),
        (
            "u.xml",
            b'<corpus><document id="d"><paragraph><sentence><word surface_form="dog" '
            b'wn30_key="dog%1:05:00::"/></sentence></paragraph></document></corpus>',
            corpus,
        ),
        ("t.csv", b'id,english,text\nd.s1,The bank,"La rive"\nd.s2,A dog,Un chien\n', translations),
        ("t.txt", b"La rive\nUn chien\n", translations),
        ("t.xml", RAGANATO, translations),
        (
            "w.tab",
            b"# W\tfra\turl\tMIT\n00001740-n\tfra:lemma\tchose\n",
            lambda p: read_wordnet_file(p, [FRENCH]),
        ),
        (
            "w.xml",
            b'<LexicalResource><Lexicon language="fr"><LexicalEntry><Lemma writtenForm="a"/>'
            b'<Sense synset="x-00001740-n"/></LexicalEntry></Lexicon></LexicalResource>',
            lambda p: read_wordnet_file(p, [FRENCH]),
        ),
        ("l.tsv", b"form\tlemma\nchiens\tchien\n", lambda p: read_lemma_table(p, FRENCH)),
        ("i.txt", b"rive#NOUN\twn:09213565n\n", lambda p: raganato.read_inventory(p, labels)),
        ("m.tsv", b"bn:00000001n\twn:08641944n\n", lambda p: Labels(load_wordnet(), p)),
        ("a.csv", b"item,answer\nq123abc-001,1\n", read_answers),
        ("a.csv.gz", gzip.compress(b"item,answer\nq123abc-001,1\n"), read_answers),
        ("a.xlsx", (folder / "seed.xlsx").read_bytes(), read_answers),
        (
            "r.csv",
            b"synset,lemma,verdict,pair\n09213565-n,rive,yes,fr 09213565-n rive\n",
            lambda p: list(read_sheet(p, FRENCH, load_wordnet())),
        ),
        ("p.txt", b"a b ||| c d\n", lambda p: list(bitext.read_pairs(p))),
        (
            "e.xml",
            b'<corpus><sentence id="0"><text lang="en">a</text><text lang="fr">b</text>'
            b'<annotation lang="en" anchor="a">bn:00000001n</annotation></sentence></corpus>',
            lambda p: list(EuroSenseBitext(p, ("en", "fr")).pairs()),
        ),
    ]


def damaged(seed, chance):
    found = bytearray(seed)
    for _ in range(chance.randint(1, 4)):
        start, other = (chance.randrange(len(found) + 1) for _ in "ab")
        piece = chance.choice(
            [b"", chance.choice(SPLINTERS), found[other : other + 20], chance.randbytes(1)]
        )
        found[start : start + chance.choice([0, 1, 1, 8])] = piece
    return bytes(found)


def main():
    chance, faults = random.Random(0), {}
    with tempfile.TemporaryDirectory() as scratch:
        rounds = enumerate(itertools.cycle(cases(Path(scratch))))
        end = time.monotonic() + float(sys.argv[1] if sys.argv[1:] else 60)
        while time.monotonic() < end:
            count, (name, seed, read) = next(rounds)
            path = Path(scratch, name)
            path.write_bytes(damaged(seed, chance))
            try:
                read(path)
            except SemprojError:
                continue
            except Exception as error:
                faults.setdefault(
                    (name, type(error)), (path.read_bytes()[:300], traceback.format_exc(-2))
                )
    for (name, _), (content, trace) in faults.items():
        print(name, content, trace, sep="\n")
    print(f"{count:,} inputs, {len(faults)} kinds of fault")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
