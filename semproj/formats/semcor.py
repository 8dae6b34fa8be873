"""Read and write SemCor's format: the original SGML, and NLTK's XML edition of it."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import IO, Any

from semproj.errors import InputError
from semproj.formats.identifiers import checked_id
from semproj.formats.pos import coarse_pos
from semproj.records import POS_OF_LETTER, PUNCTUATION, Document, Sense, Sentence, Token
from semproj.system import limits
from semproj.system.reading import decode, open_bytes, uncompressed_name, xml_elements
from semproj.text.normal import clean
from semproj.wordnets.princeton import WordNet

_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_EMPTY_VALUE = re.compile(r"(?<=\w)=(?=[ \t]+\w+=)")
_MARKUP = re.compile(r"<(/?)[a-zA-Z][^<>]*>")
_PLAIN_VALUE = re.compile(r"""[^\s"'<>=&][^\s"<>=&]*""")


def read_semcor(file: Path, path: str, wordnet: WordNet, place: str) -> Iterator[Sentence]:
    """Read one file, whose translation is to be written at `path`."""
    read = _xml_sentences if uncompressed_name(file).suffix.lower() == ".xml" else _sgml_sentences
    first_name = None
    for number, (line, parents, attrs, words) in enumerate(read(file, place), 1):
        context = parents.get("context", {})
        name = checked_id(context.get("filename") or PurePosixPath(path).name)
        first_name = first_name or name
        where = f"{place}, line {line}"
        limits.check_sentence(" ".join([text for _, _, text in words]), where)
        document_path = path if name == first_name else f"{path}.{name}"
        attrs.setdefault("snum", str(number))
        yield Sentence(
            id=f"{name}.s{checked_id(attrs['snum'])}",
            document=Document(name, document_path, context, parents.get("contextfile", {})),
            tokens=[_token(*word, wordnet, where) for word in words],
            attrs=attrs,
            paragraph=parents.get("p", {}),
        )


_Word = tuple[str, dict[str, str], str]
_RawSentence = tuple[int | None, dict[str, dict[str, str]], dict[str, str], list[_Word]]


def _xml_sentences(file: Path, place: str) -> Iterator[_RawSentence]:
    for element in xml_elements(file, "s", place=place):
        parents = {parent.tag: dict(parent.attrib) for parent in element.iterancestors()}
        words = [(w.tag, dict(w.items()), w.text or "") for w in element.iter("wf", "punc")]
        yield element.sourceline, parents, dict(element.attrib), words


def _sgml_sentences(file: Path, place: str) -> Iterator[_RawSentence]:
    with open_bytes(file) as stream:
        content = stream.read(limits.SEMCOR_FILE_BYTES + 1)
    if len(content) > limits.SEMCOR_FILE_BYTES:
        raise InputError(
            f"{place}: over the limit of {limits.SEMCOR_FILE_BYTES >> 20} MiB for an SGML file. "
            "Split it into documents."
        )
    text = decode(content, place)
    _check_structure(text, place)
    from bs4 import BeautifulSoup
    from bs4.exceptions import ParserRejectedMarkup

    text = _BARE_AMPERSAND.sub("&amp;", _EMPTY_VALUE.sub('=""', text))
    try:
        soup: Any = BeautifulSoup(text, "html.parser", multi_valued_attributes=None)
    except ParserRejectedMarkup:
        raise InputError(
            f"{place}: a declaration that starts with <! is broken. Fix it, or write < as &lt;."
        ) from None
    for element in soup.find_all("s"):
        parents = {parent.name: dict(parent.attrs) for parent in element.parents}
        words = [(w.name, dict(w.attrs), w.text) for w in element.find_all(("wf", "punc"))]
        yield element.sourceline, parents, dict(element.attrs), words


def _check_structure(text: str, place: str) -> None:
    """Refuse a damaged or oversized file, which BeautifulSoup would slowly and silently repair."""

    def at(position: int) -> str:
        line = text.count("\n", 0, position) + 1
        return f"{place}, line {line}"

    stack: list[str] = []
    sentence_start = words = 0
    for match in _MARKUP.finditer(text):
        name = match[0].strip("</>").split()[0].lower()
        if not match[1]:
            stack.append(name)
            if name == "s":
                sentence_start, words = match.start(), 0
            elif "s" in stack and (words := words + 1) > limits.SENTENCE_WORDS:
                raise limits.sentence_too_long(at(sentence_start))
            if len(stack) > limits.NESTING:
                limits.check_nesting(len(stack), at(match.start()))
        elif not stack or stack.pop() != name:
            raise InputError(
                f"{at(match.start())}: </{name}> does not match the open tag. "
                "Look for a missing tag above it."
            )
    if stack:
        raise InputError(
            f"{at(len(text))}: the file ends inside <{stack[-1]}>, so it is cut short. "
            "Fetch it again."
        )


def _token(element: str, attrs: dict[str, str], text: str, wordnet: WordNet, place: str) -> Token:
    if element == "punc":
        return Token(clean(text), PUNCTUATION, attrs=attrs)
    lemma = attrs.get("lemma", "")
    senses = []
    if "lexsn" in attrs:
        parts = attrs["lexsn"].split(";")
        lemmas = lemma.split(";") if ";" in lemma else [lemma] * len(parts)
        if not lemma or len(lemmas) != len(parts):
            raise InputError(f"{place}: {text!r} has a lexsn but no lemma for it. Add the lemma.")
        looked_up = (wordnet.sense_of_key(f"{a}%{b}") for a, b in zip(lemmas, parts, strict=True))
        senses = [sense for sense in dict.fromkeys(looked_up) if sense]
    pos = POS_OF_LETTER[senses[0].synset[-1]] if senses else coarse_pos(attrs.get("pos", ""))
    return Token(clean(text), pos, attrs.get("tlemma", lemma), attrs, "lexsn" in attrs, senses)


def sense_attributes(senses: list[Sense], wordnet: WordNet) -> dict[str, str]:
    """Return the `lemma`, `wnsn` and `lexsn` attributes for one or more senses."""
    return dict(_sense_attributes(tuple(senses), wordnet))


@lru_cache(2**16)
def _sense_attributes(senses: tuple[Sense, ...], wordnet: WordNet) -> dict[str, str]:
    lemmas, parts = zip(*(sense.key.split("%") for sense in senses), strict=True)
    return {
        "lemma": lemmas[0] if len(set(lemmas)) == 1 else ";".join(lemmas),
        "wnsn": ";".join(str(wordnet.sense_number(sense.key)) for sense in senses),
        "lexsn": ";".join(parts),
    }


def write_semcor(sentences: Iterable[Sentence], folder: Path, *, xml: bool = False) -> int:
    """Write a file for each document, and return how many."""
    count = 0
    folder.mkdir(parents=True, exist_ok=True)
    for document, members in groupby(sentences, lambda sentence: sentence.document):
        path = folder / (document.path + ".xml" * xml)
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{document.path}: a document may not lie outside its corpus.")
        for parent in reversed(Path(document.path).parents[:-1]):
            # `folder` is not made again: if it was deleted meanwhile, the output is incomplete.
            (folder / parent).mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8", newline="") as file:
            _write_document(file, document, members, xml)
        count += 1
    return count


def _write_document(
    file: IO[str], document: Document, sentences: Iterable[Sentence], xml: bool
) -> None:
    def start(name: str, attrs: Mapping[str, str]) -> str:
        return "<" + name + "".join([_attribute(k, v, xml) for k, v in attrs.items()]) + ">"

    file.write(start("contextfile", document.file_attrs) + "\n")
    file.write(start("context", document.attrs or {"filename": document.name}) + "\n")
    for paragraph, members in groupby(sentences, lambda sentence: sentence.paragraph):
        lines = [start("p", paragraph)] if paragraph else []
        for sentence in members:
            lines.append(start("s", sentence.attrs))
            for token in sentence.tokens:
                text = html.escape(token.text, quote=False)
                if token.pos == PUNCTUATION:
                    lines.append(f"<punc>{text}</punc>")
                else:
                    lines.append(f"{start('wf', token.attrs)}{text}</wf>")
            file.write("\n".join([*lines, "</s>\n"]))
            lines = []
        file.write("</p>\n" if paragraph else "")
    file.write("</context>\n</contextfile>\n")


@lru_cache(2**16)
def _attribute(name: str, value: str, xml: bool) -> str:
    if _PLAIN_VALUE.fullmatch(value):
        return f' {name}="{value}"' if xml else f" {name}={value}"
    escaped = html.escape(value).replace("=", "&#61;")
    return f' {name}="{escaped}"'
