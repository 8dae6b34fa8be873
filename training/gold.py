"""The gold data of the training scripts and benchmarks, and which part of it may be tuned on."""

import gzip
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import conllu

from semproj.evaluation.wsd_benchmark import WsdBenchmark
from semproj.formats import raganato
from semproj.records import POS_OF_LETTER, Document, Sense, Sentence, Token
from semproj.text.languages import find_language
from semproj.text.normal import normalise

if "SEMPROJ_DATA" not in os.environ:
    sys.exit("Set SEMPROJ_DATA to the folder of gold data that docs/results.md describes.")
DATA = Path(os.environ["SEMPROJ_DATA"]).resolve()
os.environ.setdefault("NLTK_DATA", str(DATA / "nltk_data"))
BABELNET_MAP = DATA / "wsd/babelnet2wordnet.tsv"
TUNING, HELD_OUT = "d001-d005", "d006-d013"
YEAR_OF = {"fr": 2013, "es": 2013, "bn": 2015, "zh": 2015}
PUD_PARTS = {"tuning": slice(500), "test": slice(500, None)}
PLAIN_PARTS = {"tuning": slice(100), "test": slice(100, None), "whole": slice(None)}
TUFS = [f"tufs-{code}" for code in ("id", "km", "ko", "ru", "tr", "ur", "vi", "zh")]
PLAIN_SETS = [*TUFS, "pmb-en", "pmb-de", "pmb-it", "examples-bg", "examples-ja"]
CHECKED_LEMMAS = {"id", "pl", "ru"}
"""The PUD treebanks whose lemmas people have checked."""


def gold(language, year=None):
    return DATA / f"wsd/semeval{year or YEAR_OF[language]}-{language}.data.xml"


def gold_pair(language):
    return gold("en", YEAR_OF[language]), gold(language)


def plain_set(name, part):
    """Return the `tuning` or `test` part of a set in `plain/`. Each sentence stands alone."""
    lines = (DATA / f"plain/{name}.jsonl").read_text("utf-8").rstrip("\n").split("\n")
    sentences = []
    for number, row in list(enumerate(map(json.loads, lines)))[PLAIN_PARTS[part]]:
        tokens = [
            Token(
                row["text"][word["start"] : word["end"]],
                POS_OF_LETTER[word["synsets"][0][-1]],
                attrs={"id": f"s{number}.t{index}"},
                tagged=True,
                senses=[Sense(synset, "") for synset in word["synsets"]],
                span=(word["start"], word["end"]),
            )
            for index, word in enumerate(row["gold"])
        ]
        document, text = Document(f"s{number}", ""), row["text"]
        sentences.append(Sentence(document.name, document, tokens, english=text, translation=text))
    return WsdBenchmark(Path(name), examples=(find_language(name[-2:]), sentences))


def french_references():
    sentences = raganato.read_untagged(gold("fr"))
    texts = ([token.text.replace("_", " ") for token in s.tokens] for s in sentences)
    return [raganato.running_text(words, find_language("fr"))[0] for words in texts]


class GoldWord(NamedTuple):
    start: int
    end: int
    lemma: str
    pos: str


def treebank(code):
    with gzip.open(DATA / f"pud/{code}.conllu.gz", "rt", encoding="utf-8") as file:
        return list(conllu.parse_incr(file))


def gold_words(tree, text, language):
    """The parts of a multiword token all get the whole token's place."""
    found, position, last_part, span = [], 0, 0, None
    for word in tree:
        number = word["id"]
        if isinstance(number, tuple) and number[1] == ".":
            continue
        if isinstance(number, tuple) or number > last_part:
            form = normalise(word["form"], language)
            start = text.find(form, position, position + len(form) + 3)
            span = (start, start + len(form)) if start >= 0 else None
            position = span[1] if span else position + len(form)
        if isinstance(number, tuple):
            last_part = number[2]
        elif span:
            found.append(GoldWord(*span, word["lemma"], word["upos"]))
    return found
