"""The format of Raganato et al.'s WSD framework: `X.data.xml` beside `X.gold.key.txt`."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from semproj.errors import InputError
from semproj.formats.identifiers import checked_id
from semproj.formats.pos import coarse_pos
from semproj.records import OTHER, PUNCTUATION, Document, Sentence, Token
from semproj.system import limits
from semproj.system.reading import key_files, xml_elements
from semproj.system.tables import SEPARATORS, read_table
from semproj.text.languages import Language, find_language
from semproj.text.normal import clean, is_punctuation, lookup_key
from semproj.wordnets.labels import Labels, kind_of

Inventory = dict[tuple[str, str], list[str]]
MARKS = ("hinted", "automatic", "guessed_lemma", "verified")
"""The attributes that an exported instance has only if they hold. See `docs/formats.md`."""
_ELIDED = re.compile(r"\w['’]")
_MAX_TITLE_ROWS = 5
_CHECKED_FIRST = 1000
_INVENTORY_ROW = re.compile(r"(.*)#(\w+)\s(.*)")


class ParsedSentence(NamedTuple):
    """A sentence as it is in the file, before any cleaning."""

    document: str
    id: str
    words: list[str]
    elements: list[Any]
    """The `wf` or `instance` element of each word, valid until the next sentence is read."""


def parse(path: Path, place: object = None) -> Iterator[ParsedSentence]:
    """Stream the sentences of a Raganato XML file. Every reader of the format starts here."""
    languages = set()
    for element in xml_elements(path, "sentence", place=place):
        languages.add(_declared_language(element))
        if len(languages - {""}) > 1:
            raise InputError(
                f"{place or path}, line {element.sourceline}: a <corpus> in another language "
                "starts here. Give each language a file of its own."
            )
        elements = list(element.iter("wf", "instance"))
        words = [word.text or "" for word in elements]
        limits.check_sentence(" ".join(words), f"{place or path}, line {element.sourceline}")
        parent = element.getparent()
        document = "" if parent is None else parent.get("id", "")
        yield ParsedSentence(document, element.get("id", ""), words, elements)


def _declared_language(sentence: Any) -> str:
    return next((corpus.get("lang", "") for corpus in sentence.iterancestors("corpus")), "")


def key_file(data: Path) -> Path:
    candidates = key_files(data)
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise InputError(f"{data}: it has no key file. Put {candidates[0].name} beside it.")


def _fields(cells: list[str]) -> list[str]:
    """Split cells further, since one cell may hold several labels."""
    return " ".join(cells).replace(",", " ").replace(";", " ").replace('"', " ").split()


def key_lines(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the line number, instance id and labels of each row of a key file."""
    in_titles = True
    for position, (number, cells) in enumerate(read_table(path, separators=" " + SEPARATORS)):
        instance, *labels = _fields(cells) or [""]
        in_titles = in_titles and position < _MAX_TITLE_ROWS and _is_title(instance, labels)
        if instance and not in_titles:
            if not labels:
                raise InputError(
                    f"{path}, line {number}: expected an instance id, then its labels."
                )
            yield number, instance, labels


def _is_title(first: str, rest: list[str]) -> bool:
    """Return whether a row is a title or header: it has no digit in its id, and no label."""
    return not any(map(str.isdigit, first)) and not any(map(kind_of, rest))


def read_keys(path: Path) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for number, instance, labels in key_lines(path):
        for label in labels:
            if not kind_of(label):
                raise InputError(
                    f"{path}, line {number}: {label!r} is no sense label. Each line is an "
                    "instance id, then sense keys, wn:08913434n or bn:00002362n."
                )
        keys.setdefault(instance, []).extend(labels)
    if not keys:
        raise InputError(f"{path}: it is empty. Give each instance's id and labels.")
    return keys


def language_of(path: Path) -> str:
    for element in xml_elements(path, "sentence"):
        return _declared_language(element)
    raise InputError(f"{path}: it has no <sentence>. Give a Raganato .data.xml file.")


def find_file_language(path: Path, given: str | None = None) -> Language:
    name = given or language_of(path)
    if not name:
        raise InputError(
            f'{path}: it does not name its language. Add one, as in <corpus lang="fr">.'
        )
    return find_language(name)


def running_text(texts: list[str], language: Language) -> tuple[str, list[int]]:
    """Return the tokens joined into running text, and the offset at which each starts."""
    space = "" if language.is_unspaced else " "
    joined, starts = "", []
    for text in texts:
        attaches = not joined or _ELIDED.search(joined[-2:]) or text in ("’", "'", ",", ".")
        between_latin = joined[-1:].isascii() and text[:1].isascii()
        joined += "" if attaches or not text else " " if between_latin else space
        starts.append(len(joined))
        joined += text
    return joined, starts


def read_untagged(path: Path, place: object = None) -> Iterator[Sentence]:
    """Yield the sentences without senses. An instance has its id among its attributes."""
    for number, parsed in enumerate(parse(path, place), 1):
        name = checked_id(parsed.document or "d001")
        sentence_id = checked_id(parsed.id or f"{name}.s{number}")
        yield Sentence(sentence_id, Document(name, name), list(map(_token, parsed.elements)))


def _token(element: Any) -> Token:
    text = clean(element.text or "")
    pos = coarse_pos(element.get("pos", ""))
    attrs = {"id": element.get("id", "")} if element.tag == "instance" else {}
    if not attrs:
        pos = PUNCTUATION if is_punctuation(text) else pos.replace(PUNCTUATION, OTHER)
    return Token(text, pos, clean(element.get("lemma") or text).replace(" ", "_"), attrs)


def read_raganato(path: Path, labels: Labels, place: object = None) -> Iterator[Sentence]:
    """Yield the sentences with their senses. An instance with no key stays untagged."""
    keys_path = key_file(path)
    # A file that was never split into sentences is refused before its keys are read.
    deque(islice(parse(path, place), _CHECKED_FIRST), maxlen=0)
    keys = read_keys(keys_path)
    labels = labels.for_file([label for row in keys.values() for label in row], keys_path)
    for sentence in read_untagged(path, place):
        for token in sentence.tokens:
            if given := keys.pop(token.attrs.get("id", ""), None):
                senses = (s for key in given for s in labels.senses(key, token.lemma, keys_path))
                token.tagged, token.senses = True, list(dict.fromkeys(senses))
        yield sentence
    if keys:
        raise InputError(
            f"{keys_path}: {len(keys):,} ids, such as {next(iter(keys))}, are no instance of "
            f"{place or path}. Check that the two files belong together."
        )


def read_inventory(path: Path, labels: Labels) -> Inventory:
    """Read rows of `lemma#POS`, then labels. A lemma may hold spaces and commas."""

    def has_labels(cells: list[str]) -> bool:
        return len(cells) > 1 and any(re.search(r"#\w+$", cell) for cell in cells)

    inventory: Inventory = {}
    rows = list(read_table(path, has_labels, separators=SEPARATORS + " "))
    labels = labels.for_file((field for row in rows for field in _fields(row.cells)), path)
    for number, cells in rows:
        place, match = f"{path}, line {number}", _INVENTORY_ROW.fullmatch(" ".join(cells))
        if match and (given := _fields([match[3]])):
            known = inventory.setdefault((lookup_key(clean(match[1])), coarse_pos(match[2])), [])
            for label in given:
                known.extend(s for s in labels.synsets(label, place) if s not in known)
        elif inventory or any(map(kind_of, _fields(cells))):
            raise InputError(f"{place}: expected lemma#POS, then its labels.")
    if not inventory:
        raise InputError(f"{path}: no line is like `rive#NOUN wn:09213565n`. Check the file.")
    return inventory


def write_raganato(
    sentences: Iterable[Sentence],
    language: str,
    labels_of: Callable[[Token], list[str]],
    data: IO[str],
    keys: IO[str] | None,
) -> None:
    """Write the XML and its key file. A token is an instance if it has an id.

    With no key file, an instance has its labels in the attribute `sense`.
    """
    data.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang={quoteattr(language)}>\n')
    for name, members in groupby(sentences, lambda sentence: sentence.document.name):
        data.write(f"<text id={quoteattr(name)}>\n")
        for sentence in members:
            lines = [f"<sentence id={quoteattr(sentence.id)}>"]
            for token in sentence.tokens:
                rest = f'lemma={quoteattr(token.lemma or token.text)} pos="{token.pos}"'
                rest += "".join(f' {mark}="yes"' for mark in MARKS if mark in token.attrs)
                rest += f">{escape(token.text)}"
                if instance := token.attrs.get("id"):
                    labels = " ".join(labels_of(token))
                    if labels and keys:
                        keys.write(f"{instance} {labels}\n")
                    elif labels:
                        rest = f"sense={quoteattr(labels)} {rest}"
                    lines.append(f"<instance id={quoteattr(instance)} {rest}</instance>")
                else:
                    lines.append(f"<wf {rest}</wf>")
            data.write("\n".join([*lines, "</sentence>\n"]))
        data.write("</text>\n")
    data.write("</corpus>\n")
