"""Read the words of CoNLL-U, and write tagged sentences in it with their senses in MISC."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from semproj.errors import InputError
from semproj.formats.raganato import MARKS
from semproj.formats.units import Unit
from semproj.records import LETTER_OF_POS, PROPER, PUNCTUATION, Word
from semproj.system.limits import check_sentence
from semproj.text.tokenise import given_word, placed
from semproj.wordnets.labels import offset_label

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_OURS = re.compile("(Confidence|NoSense|Supersense|Sense(Alternatives|ILI|Lemma|Words)?)=")
_FORM, _LEMMA, _POS, _MISC = 1, 2, 3, 9


class Tree(NamedTuple):
    """A sentence of a CoNLL-U file."""

    line: int
    lines: list[str]
    comments: dict[str, str]
    text: str
    words: list[Word]
    """As they are written. A token of several words has the analysis of its first content word."""
    rows: list[int]
    """For each word, which of the lines has its analysis."""


def read_trees(lines: Iterable[str], place: object) -> Iterator[Tree]:
    for is_empty, block in groupby(enumerate(lines, 1), lambda pair: not pair[1].strip()):
        if not is_empty:
            yield _tree(list(block), place)


def _tree(block: list[tuple[int, str]], place: object) -> Tree:
    comments, words, rows = {}, list[Word](), list[int]()
    written, last_part, last = "", 0, 0
    for row, (number, line) in enumerate(block):
        if line.startswith("#"):
            name, _, value = line[1:].partition("=")
            comments[name.strip().lower()] = value.strip()
            continue
        cells = line.split("\t")
        if len(cells) != 10 or not (match := _ID.fullmatch(cells[0])) or int(match[1]) < last:
            raise InputError(
                f"{place}, line {number}: expected a CoNLL-U row: the next word's number and nine "
                "more cells, with tabs between them. An empty line ends each sentence."
            )
        last, word = int(match[1]), given_word(*cells[_FORM : _POS + 1])
        if match[2] != "." and last > last_part:
            written += word.text + " " * ("SpaceAfter=No" not in cells[_MISC])
            words.append(word)
            rows.append(row)
            last_part = int(match[3] or 0)
        elif not match[2] and words[-1:] and words[-1].pos not in (*LETTER_OF_POS, PROPER):
            words[-1].lemma, words[-1].pos, rows[-1] = word.lemma, word.pos, row
    check_sentence(written, f"{place}, line {block[0][0]}")
    text = comments.get("text", "")
    if not (located := placed(words, text)):
        text, located = written.rstrip(), placed(words, written)
    return Tree(block[0][0], [line for _, line in block], comments, text, located, rows)


def with_misc(tree: Tree, added: Mapping[int, Mapping[str, str]]) -> str:
    """Return the sentence with more in MISC, by line. What an earlier `tag` wrote is replaced."""
    lines = list(tree.lines)
    for row, line in enumerate(lines):
        if not line.startswith("#") and (row in added or "Sense=" in line):
            front, _, misc = line.rpartition("\t")
            kept = [part for part in misc.split("|") if part != "_" and not _OURS.match(part)]
            new = (f"{name}={value}" for name, value in added.get(row, {}).items() if value)
            lines[row] = f"{front}\t{'|'.join([*filter(None, kept), *new]) or '_'}"
    return "\n".join(lines) + "\n\n"


def conllu_sentence(comments: Mapping[str, str], units: Iterable[Unit]) -> str:
    """Return a sentence's comments and rows, with the empty line that ends it."""
    lines = [f"# {name} = {value}" for name, value in comments.items()]
    lines += (_row(number, unit) for number, unit in enumerate(units, 1))
    return "\n".join(lines) + "\n\n"


def _row(number: int, unit: Unit) -> str:
    token, misc = unit.token, []
    if token.meanings:
        misc.append(f"Confidence={unit.confidence}")
        if unit.tag:
            misc.append(f"Origin={unit.tag.origin}")
        misc.append("Sense=" + ",".join(offset_label(sense.synset) for sense in token.meanings))
        misc += (f"{mark.title().replace('_', '')}=Yes" for mark in MARKS if mark in token.attrs)
    if not unit.space_after:
        misc.append("SpaceAfter=No")
    pos = token.pos if token.lemma else ""  # `tag` analyses only the words that it gives a sense
    pos = "PROPN" if token.name else "PUNCT" if token.pos == PUNCTUATION else pos
    no_syntax = [""] * 5
    cells = [str(number), unit.form, token.lemma, pos, *no_syntax, "|".join(misc)]
    return "\t".join(cell or "_" for cell in cells)
