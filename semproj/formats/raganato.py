"""The format of Raganato et al.'s WSD framework: `X.data.xml` beside `X.gold.key.txt`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

from semproj import limits
from semproj.errors import InputError
from semproj.formats.identifiers import checked_id
from semproj.formats.pos import coarse_pos
from semproj.reading import read_lines, xml_elements
from semproj.records import OTHER, PUNCTUATION, Document, Sentence, Token
from semproj.text.languages import Language, find_language
from semproj.text.normal import clean, is_punctuation, lookup_key
from semproj.text.tokenise import SEGMENTERS
from semproj.wordnets.labels import Labels, kind_of

Inventory = dict[tuple[str, str], list[str]]
_ELIDED = re.compile(r"\w['’]")
_SEPARATOR = re.compile(r'[\s,;"]+')


def key_file(data: Path) -> Path:
    stem = re.sub(r"(?i)(\.data)?\.xml$", "", data.name)
    candidates = [data.with_name(stem + end) for end in (".gold.key.txt", ".key.txt", ".key")]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise InputError(f"{data}: it has no key file. Put {candidates[0].name} beside it.")


def key_lines(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Line number, instance id and labels."""
    for number, line in read_lines(path):
        fields = line.replace(",", " ").replace(";", " ").replace('"', " ").split()
        if len(fields) == 1:
            raise InputError(f"{path}, line {number}: expected an instance id, then its labels.")
        if fields:
            yield number, fields[0], fields[1:]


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
        return element.getroottree().getroot().get("lang", "")
    raise InputError(f"{path}: it has no <sentence>. Give a Raganato .data.xml file.")


def find_file_language(path: Path, given: str | None = None) -> Language:
    name = given or language_of(path)
    if not name:
        raise InputError(
            f'{path}: it does not name its language. Add one, as in <corpus lang="fr">.'
        )
    return find_language(name)


def running_text(texts: list[str], language: Language) -> tuple[str, list[int]]:
    """Tokens as they were written, and where each starts."""
    space = "" if language.script in SEGMENTERS else " "
    joined, starts = "", []
    for text in texts:
        attaches = not joined or _ELIDED.search(joined[-2:]) or text in ("’", "'", ",", ".")
        between_latin = joined[-1:].isascii() and text[:1].isascii()
        joined += "" if attaches or not text else " " if between_latin else space
        starts.append(len(joined))
        joined += text
    return joined, starts


def read_untagged(path: Path, place: object = None) -> Iterator[Sentence]:
    """The sentences alone. An instance has its id among its attributes."""
    for number, element in enumerate(xml_elements(path, "sentence", place=place), 1):
        parent = element.getparent()
        name = checked_id(("" if parent is None else parent.get("id")) or "d001")
        tokens = [_token(word) for word in element.iter("wf", "instance")]
        limits.check_sentence(
            " ".join(token.text for token in tokens), f"{place or path}, line {element.sourceline}"
        )
        sentence_id = checked_id(element.get("id") or f"{name}.s{number}")
        yield Sentence(sentence_id, Document(name, name), tokens)


def _token(element: Any) -> Token:
    text = clean(element.text or "")
    pos = coarse_pos(element.get("pos", ""))
    attrs = {"id": element.get("id", "")} if element.tag == "instance" else {}
    if not attrs:
        pos = PUNCTUATION if is_punctuation(text) else pos.replace(PUNCTUATION, OTHER)
    return Token(text, pos, clean(element.get("lemma") or text).replace(" ", "_"), attrs)


def read_raganato(
    path: Path, labels: Labels, keys_path: Path | None = None, place: object = None
) -> Iterator[Sentence]:
    """The sentences with their senses. An instance with no key stays untagged."""
    keys_path = keys_path or key_file(path)
    keys = read_keys(keys_path)
    for sentence in read_untagged(path, place):
        for token in sentence.tokens:
            if found := keys.pop(token.attrs.get("id", ""), None):
                senses = (s for key in found for s in labels.senses(key, token.lemma, keys_path))
                token.tagged, token.senses = True, list(dict.fromkeys(senses))
        yield sentence
    if keys:
        raise InputError(
            f"{keys_path}: {len(keys):,} ids, such as {next(iter(keys))}, are no instance of "
            f"{place or path}. Check that the two files belong together."
        )


def read_inventory(path: Path, labels: Labels) -> Inventory:
    """Lines of `lemma#POS`, then labels."""
    inventory: Inventory = {}
    for number, line in read_lines(path):
        match = re.fullmatch(r'\s*"?(.*)#(\w+)([\s,;"].*\w.*)', line)
        if match:
            place = f"{path}, line {number}"
            key = (lookup_key(clean(match[1])), coarse_pos(match[2]))
            known = inventory.setdefault(key, [])
            for label in filter(None, _SEPARATOR.split(match[3])):
                known.extend(s for s in labels.synsets(label, place) if s not in known)
        elif inventory and line.strip(' \t,;"'):
            raise InputError(f"{path}, line {number}: expected lemma#POS, then its labels.")
    if not inventory:
        raise InputError(f"{path}: no line is like `rive#NOUN wn:09213565n`. Check the file.")
    return inventory


def write_raganato(
    sentences: Iterable[Sentence],
    language: str,
    labels_of: Callable[[Token], list[str]],
    data: IO[str],
    keys: IO[str],
) -> None:
    """A token is an instance if it has an id."""
    data.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang={quoteattr(language)}>\n')
    for name, members in groupby(sentences, lambda sentence: sentence.document.name):
        data.write(f"<text id={quoteattr(name)}>\n")
        for sentence in members:
            lines = [f"<sentence id={quoteattr(sentence.id)}>"]
            for token in sentence.tokens:
                rest = f'lemma={quoteattr(token.lemma or token.text)} pos="{token.pos}">'
                rest += escape(token.text)
                if instance := token.attrs.get("id"):
                    lines.append(f"<instance id={quoteattr(instance)} {rest}</instance>")
                    if labels := labels_of(token):
                        keys.write(f"{instance} {' '.join(labels)}\n")
                else:
                    lines.append(f"<wf {rest}</wf>")
            data.write("\n".join([*lines, "</sentence>\n"]))
        data.write("</text>\n")
    data.write("</corpus>\n")
