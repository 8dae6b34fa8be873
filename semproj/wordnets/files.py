"""Read a wordnet file in OMW's tab format or in WN-LMF, with its synset ids as they are."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from semproj.errors import InputError
from semproj.reading import first_bytes, xml_elements
from semproj.tables import check_cell, read_table
from semproj.text.grammar import grammar_of
from semproj.text.lang import hooks_of
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.target import Entry, WordnetSource

# Extended OMW puts a star before those of Wiktionary's codes that are not ISO 639-3's.
PACKAGED_NAME = re.compile(r"wn-(?:data|wikt|cldr)-(\*?[a-z-]+)\.tab")
_STARRED = re.compile(r"\*([a-z]{2,3})(?:-[a-z]{2})?")
_TYPE = re.compile(r"(?i)(?:([\w*-]+):)?(lemma|def|exe)(:.*)?")
_GAPS = {"gap!", "pseudogap!"}
_OFFSET_IN_ID = re.compile(r"(?<!\d)\d{8}-[nvasr]$")
_COLUMN_NAMES = {"synset", "offset", "id", "type"}
# An optional part of a lemma: `注意+する`, `[se] ocupa`, `|se| ivi` or `držať (dych)`.
_OPTIONAL = re.compile(r"(?<=.)\+([^\x00-\x7f].*)|\[([^]]+)\]|\|([^|]+)\||(?<= )\(([^)]+)\)$")


@dataclass
class WordnetFile:
    """The entries that a wordnet file has for one language."""

    entries: list[Entry] = field(default_factory=list)
    source: WordnetSource = field(default_factory=lambda: WordnetSource(""))
    ili: dict[str, str] = field(default_factory=dict)
    """The id in the Interlingual Index of each synset that has one."""


def is_filed_as(language: Language, code: str) -> bool:
    """Return whether a wordnet file's language code means this language."""
    if starred := _STARRED.fullmatch(code):
        code = starred[1]
    return code.lstrip("*").lower() in grammar_of(language).filed_under or (
        code[:1] != "*" and language.is_called(code)
    )


def read_file(path: Path, languages: list[Language]) -> dict[Language, WordnetFile]:
    """Return each language's part of the file. Rows with no language go to the last one."""
    if first_bytes(path).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _read_lmf(path, languages)
    rows = list(read_table(path, _row_type))
    if not any(_row_type(row.cells) for row in rows):
        raise InputError(
            f"{path}: no row is like `00001740-n<tab>fra:lemma<tab>entité`. "
            "Give an OMW tab or WN-LMF file."
        )
    return from_rows(_checked(rows, path), languages, path.name)


def _row_type(cells: list[str]) -> re.Match[str] | None:
    is_row = len(cells) > 2 and cells[0] and cells[0].lower() not in _COLUMN_NAMES
    return _TYPE.fullmatch(cells[1]) if is_row else None


def _checked(rows: Iterable[tuple[int, list[str]]], path: Path) -> Iterator[list[str]]:
    """Yield the rows, and refuse a broken one. Extra cells, such as a pronunciation, may stay."""
    has_begun = False
    for number, cells in rows:
        if cells[0].startswith("#"):
            yield cells
        elif kind := _row_type(cells):
            has_begun = True
            is_lemma = kind[2].lower() == "lemma"
            if is_lemma and (not cells[2] or any(map(_OFFSET_IN_ID.search, cells[2:]))):
                raise InputError(
                    f"{path}, line {number}: expected a synset, `lemma` and one word on each row."
                )
            check_cell(cells[2], f"{path}, line {number}")
            yield cells
        elif has_begun and cells[0].lower() not in _COLUMN_NAMES:
            raise InputError(f"{path}, line {number}: expected a synset, `lemma` and the word.")


def from_rows(
    rows: Iterable[list[str]], languages: list[Language], name: str
) -> dict[Language, WordnetFile]:
    """Return each language's lemmas in the rows of the tab file that has this name."""
    parts = {language: WordnetFile() for language in languages}
    source, declared, has_begun = WordnetSource(name), "", False
    languages_of_code: dict[str, list[Language]] = {}
    for cells in rows:
        if cells[0].startswith("#"):
            if not has_begun and not declared and len(cells) > 1:
                declared, url, licence = [*cells, "", ""][1:4]
                source = WordnetSource(cells[0].lstrip("# "), url.strip(), licence.strip())
        elif (kind := _row_type(cells)) and kind[2].lower() == "lemma" and not kind[3]:
            has_begun, code = True, kind[1] or declared
            if code not in languages_of_code:
                languages_of_code[code] = _languages_meant(code, declared, name, languages)
            for language in languages_of_code[code]:
                parts[language].entries += _entries(cells[0], cells[2], language)
    for part in parts.values():
        part.source = source
    return parts


def _languages_meant(
    code: str, declared: str, name: str, languages: list[Language]
) -> list[Language]:
    """Return those of the languages that a row's code means.

    A packaged file's name counts for more than its header: `wn-wikt-arb.tab` declares `arn`.
    """
    if code == declared and (packaged := PACKAGED_NAME.fullmatch(name)):
        code = packaged[1]
    return [each for each in languages if is_filed_as(each, code)] if code else languages[-1:]


def _entries(synset: str, lemma: str, language: Language) -> list[Entry]:
    """Return one entry for each way in which running text may spell the lemma."""
    # The Hebrew wordnet puts `!` before a lemma that it is unsure of.
    lemma = normalise(lemma, language).lstrip("!")
    if not lemma or lemma.lower() in _GAPS:
        return []
    spellings = [lemma]
    if not lemma.isalpha() and _OPTIONAL.search(lemma):
        spellings = [_OPTIONAL.sub(kept, lemma) for kept in ("", r"\1\2\3\4")]
        spellings = [" ".join(spelling.split()) for spelling in spellings]
    if others := hooks_of(language).spellings:
        spellings += others(spellings[0])
    synset = synset_of_offset(synset) or synset
    return [Entry(synset, spelling) for spelling in dict.fromkeys(spellings) if spelling]


def _read_lmf(path: Path, languages: list[Language]) -> dict[Language, WordnetFile]:
    parts = {language: WordnetFile() for language in languages}
    for element in xml_elements(path, "LexicalEntry"):
        parent, lemma = element.getparent(), element.find("Lemma")
        if parent is None or lemma is None:
            raise InputError(
                f"{path}, line {element.sourceline}: an entry needs a <Lemma>. Add it."
            )
        for language, part in parts.items():
            if is_filed_as(language, parent.get("language", "")):
                label, url, licence = (parent.get(name, "") for name in ("label", "url", "license"))
                part.source = WordnetSource(label, url, licence)
                for sense in element.iter("Sense"):
                    synset = _offset_or_id(sense.get("synset", ""))
                    part.entries += _entries(synset, lemma.get("writtenForm", ""), language)
    synsets = xml_elements(path, "Synset")
    ili = {_offset_or_id(synset.get("id", "")): synset.get("ili", "") for synset in synsets}
    for part in parts.values():
        part.ili = {synset: name for synset, name in ili.items() if name[1:].isdigit()}
    return parts


def _offset_or_id(name: str) -> str:
    offset = _OFFSET_IN_ID.search(name)
    return (offset and synset_of_offset(offset[0])) or name
