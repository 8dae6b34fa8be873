"""The UFSAC format of Vial et al.: documents, paragraphs, sentences and words."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import quoteattr

from semproj.formats.identifiers import checked_id
from semproj.formats.pos import PENN, coarse_pos
from semproj.formats.raganato import MARKS
from semproj.records import POS_OF_LETTER, PUNCTUATION, Document, Sentence, Token
from semproj.system import limits
from semproj.system.reading import xml_elements
from semproj.text.normal import clean, is_punctuation
from semproj.wordnets.princeton import WordNet


def read_ufsac(path: Path, wordnet: WordNet, place: object = None) -> Iterator[Sentence]:
    documents = paragraphs = sentences = 0
    last_document = last_paragraph = None
    for element in xml_elements(path, "sentence", place=place):
        document = next(element.iterancestors("document"), None)
        paragraph = next(element.iterancestors("paragraph"), None)
        if document is not last_document:
            documents, paragraphs, sentences = documents + 1, 0, 0
        paragraphs += paragraph is not last_paragraph
        sentences += 1
        last_document, last_paragraph = document, paragraph
        name = checked_id(("" if document is None else document.get("id")) or f"d{documents:03}")
        words = list(element.iter("word"))
        text = " ".join(word.get("surface_form", "") for word in words)
        limits.check_sentence(text, f"{place or path}, line {element.sourceline}")
        yield Sentence(
            id=checked_id(element.get("id") or f"{name}.s{sentences}"),
            document=Document(name, name),
            tokens=[_token(word, wordnet) for word in words],
            paragraph={"pnum": str(paragraphs)} if paragraphs else {},
        )


def _token(element: Any, wordnet: WordNet) -> Token:
    text = clean(element.get("surface_form", ""))
    keys = [key.strip() for key in element.get("wn30_key", "").split(";") if key.strip()]
    senses = [sense for sense in dict.fromkeys(map(wordnet.sense_of_key, keys)) if sense]
    if senses:
        pos = POS_OF_LETTER[senses[0].synset[-1]]
    else:
        pos = PUNCTUATION if is_punctuation(text) else coarse_pos(element.get("pos", ""))
    lemma = clean(element.get("lemma", "")).replace(" ", "_")
    return Token(text, pos, lemma, tagged=bool(keys), senses=senses)


def write_ufsac(sentences: Iterable[Sentence], file: IO[str]) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<corpus>\n')
    for name, members in groupby(sentences, lambda sentence: sentence.document.name):
        file.write(f"<document id={quoteattr(name)}>\n")
        for _, paragraph in groupby(members, lambda sentence: sentence.paragraph):
            file.write("<paragraph>\n")
            for sentence in paragraph:
                words = "".join(map(_word, sentence.tokens))
                file.write(f"<sentence id={quoteattr(sentence.id)}>\n{words}</sentence>\n")
            file.write("</paragraph>\n")
        file.write("</document>\n")
    file.write("</corpus>\n")


def _word(token: Token) -> str:
    attrs = f"surface_form={quoteattr(token.text)} lemma={quoteattr(token.lemma or token.text)}"
    attrs += f' pos="{PENN.get(token.pos, token.pos)}"'
    if keys := ";".join(sense.key.replace("%5", "%3") for sense in token.meanings):
        attrs += f" wn30_key={quoteattr(keys)}"
    attrs += "".join(f' {mark}="yes"' for mark in MARKS if mark in token.attrs)
    return f"<word {attrs}/>\n"
