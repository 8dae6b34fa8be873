"""The synset and lemma pairs that one run or several found, for wordnet builders."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from lxml import etree

from semproj import __version__, files
from semproj.exports.selection import Selection
from semproj.tables import TableWriter
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lookup_key
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import TargetWordnet

LICENCE = "https://wordnet.princeton.edu/license-and-commercial-use"
_REVIEW_COLUMNS = [
    "synset", "lemma", "gloss", "english", "forms", "count", "confidence", "example", "new",
]  # fmt: skip
_LMF_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
)


@dataclass
class Pair:
    synset: str
    spellings: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)
    best: float = -1.0
    example: str = ""
    documents: int = 0
    last_document: str = ""
    share: float = 0.0
    """Of the synset's tags."""

    @property
    def lemma(self) -> str:
        return self.spellings.most_common(1)[0][0].replace("_", " ")

    @property
    def confidence(self) -> float:
        """Its best tag's, lowered for a pair that is seen once or is a rare word for its synset."""
        repeated = 1 - 0.25**self.documents
        return round(self.best * repeated * self.share**0.1, 3)


def collect_pairs(selections: Sequence[Selection], min_confidence: float) -> list[Pair]:
    """Names are left out, and so are filled-in tags, which only repeat the wordnet."""
    pairs: dict[tuple[str, str], Pair] = {}
    totals: Counter[str] = Counter()
    for sentence in (sentence for selection in selections for sentence in selection.sentences()):
        for tag in sentence.word_tags():
            for sense in tag.current if tag.origin != "filled" and has_letters(tag.lemma) else ():
                pair = pairs.setdefault((sense.synset, lookup_key(tag.lemma)), Pair(sense.synset))
                pair.spellings[tag.lemma] += 1
                pair.forms[sentence.surface(tag)] += 1
                pair.documents += pair.last_document != sentence.document.name
                pair.last_document = sentence.document.name
                totals[sense.synset] += 1
                if tag.confidence > pair.best:
                    pair.best, pair.example = tag.confidence, sentence.translation
    for pair in pairs.values():
        pair.share = pair.forms.total() / totals[pair.synset]
    return [pair for _, pair in sorted(pairs.items()) if pair.confidence >= min_confidence]


def write_omw(pairs: list[Pair], language: Language, path: Path) -> None:
    with files.writing(path) as file:
        file.write(f"# semproj automatic lexicon\t{language.iso3}\t{LICENCE}\tsee the data card\n")
        file.writelines(f"{pair.synset}\t{language.iso3}:lemma\t{pair.lemma}\n" for pair in pairs)


def write_lmf(pairs: list[Pair], language: Language, path: Path) -> None:
    """Synset ids end in their WordNet 3.0 offset, as the OMW's do."""
    name = f"semproj-{language.tag}"
    root = etree.Element(
        "LexicalResource", nsmap={"dc": "https://globalwordnet.github.io/schemas/dc/"}
    )
    lexicon = etree.SubElement(
        root, "Lexicon", id=name, label=f"Automatic {language.name} lexicon",
        language=language.tag, email="unknown", license=LICENCE, version=__version__,
    )  # fmt: skip

    def word(pair: Pair) -> tuple[str, str]:
        return pair.lemma, pair.synset[-1]

    for number, ((lemma, pos), senses) in enumerate(groupby(sorted(pairs, key=word), word)):
        entry = etree.SubElement(lexicon, "LexicalEntry", id=f"{name}-w{number}")
        etree.SubElement(entry, "Lemma", writtenForm=lemma, partOfSpeech=pos)
        for pair in sorted(senses, key=lambda pair: -pair.forms.total()):
            sense = etree.SubElement(
                entry, "Sense", id=f"{name}-w{number}-{pair.synset}",
                synset=f"{name}-{pair.synset}", confidenceScore=str(pair.confidence),
            )  # fmt: skip
            etree.SubElement(sense, "Count").text = str(pair.forms.total())
    for synset in sorted({pair.synset for pair in pairs}):
        etree.SubElement(lexicon, "Synset", id=f"{name}-{synset}", ili="", partOfSpeech=synset[-1])
    with files.writing(path) as file:
        file.write(_LMF_HEAD + etree.tostring(root, encoding="unicode", pretty_print=True))


def write_review(pairs: list[Pair], english: WordNet, known: TargetWordnet, path: Path) -> None:
    with files.writing(path, "utf-8-sig") as file:  # Excel needs the mark to see UTF-8
        table = TableWriter(file, _REVIEW_COLUMNS)
        for pair in pairs:
            entry = english[pair.synset]
            table.write(
                pair.synset, pair.lemma, entry.gloss, ", ".join(entry.lemmas).replace("_", " "),
                ", ".join(form for form, _ in pair.forms.most_common()), pair.forms.total(),
                pair.confidence, pair.example,
                "no" if known.attests(pair.lemma, [pair.synset]) else "yes",
            )  # fmt: skip
