"""Write a wordnet's entries as an OMW tab file or WN-LMF. `wordnets` has their readers."""

from collections.abc import Sequence
from itertools import groupby
from typing import IO, NamedTuple

from lxml import etree

from semproj import __version__
from semproj.text.languages import Language
from semproj.wordnets.princeton import WordNet

_LICENCE = "https://wordnet.princeton.edu/license-and-commercial-use"
_LMF_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
)


class Entry(NamedTuple):
    synset: str
    lemma: str
    uses: int
    confidence: float


def write_omw(entries: Sequence[Entry], status: str, language: Language, file: IO[str]) -> None:
    file.write(f"# semproj {status} lexicon\t{language.iso3}\t{_LICENCE}\tsee the data card\n")
    for entry in sorted(entries, key=lambda entry: entry.synset):
        file.write(f"{entry.synset}\t{language.iso3}:lemma\t{entry.lemma}\n")


def write_lmf(
    entries: Sequence[Entry], status: str, language: Language, english: WordNet, file: IO[str]
) -> None:
    """Write WN-LMF. Synset ids end in their WordNet 3.0 offset, as the OMW's do."""
    name = f"semproj-{language.tag}"
    root = etree.Element(
        "LexicalResource", nsmap={"dc": "https://globalwordnet.github.io/schemas/dc/"}
    )
    wordnet = etree.SubElement(
        root, "Lexicon", id=name, label=f"{status.title()} {language.name} lexicon",
        language=language.tag, email="unknown", license=_LICENCE, version=__version__,
    )  # fmt: skip

    def word(entry: Entry) -> tuple[str, str]:
        return entry.lemma, entry.synset[-1]

    for number, ((lemma, pos), senses) in enumerate(groupby(sorted(entries, key=word), word)):
        element = etree.SubElement(wordnet, "LexicalEntry", id=f"{name}-w{number}")
        etree.SubElement(element, "Lemma", writtenForm=lemma, partOfSpeech=pos)
        for entry in sorted(senses, key=lambda entry: -entry.uses):
            sense = etree.SubElement(
                element, "Sense", id=f"{name}-w{number}-{entry.synset}",
                synset=f"{name}-{entry.synset}", confidenceScore=str(entry.confidence),
            )  # fmt: skip
            etree.SubElement(sense, "Count").text = str(entry.uses)
    for synset in sorted({entry.synset for entry in entries}):
        etree.SubElement(
            wordnet, "Synset", id=f"{name}-{synset}", ili=english.ili(synset),
            partOfSpeech=synset[-1],
        )  # fmt: skip
    file.write(_LMF_HEAD + etree.tostring(root, encoding="unicode", pretty_print=True))
