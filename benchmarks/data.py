"""Where the benchmarks find their data, and which part of it may be tuned on."""

import os
import sys
from pathlib import Path

from semproj.formats import raganato
from semproj.text.languages import find_language

if "SEMPROJ_DATA" not in os.environ:
    sys.exit("Set SEMPROJ_DATA to the folder of gold data that docs/results.md describes.")
DATA = Path(os.environ["SEMPROJ_DATA"]).resolve()
os.environ.setdefault("NLTK_DATA", str(DATA / "nltk_data"))
BABELNET_MAP = DATA / "wsd/babelnet2wordnet.tsv"
TUNING, HELD_OUT = "d001-d005", "d006-d013"
YEAR_OF = {"fr": 2013, "es": 2013, "bn": 2015, "zh": 2015}


def gold(language, year=None):
    return DATA / f"wsd/semeval{year or YEAR_OF[language]}-{language}.data.xml"


def gold_pair(language):
    return gold("en", YEAR_OF[language]), gold(language)


def french_references():
    sentences = raganato.read_untagged(gold("fr"))
    texts = ([token.text.replace("_", " ") for token in s.tokens] for s in sentences)
    return [raganato.running_text(words, find_language("fr"))[0] for words in texts]
