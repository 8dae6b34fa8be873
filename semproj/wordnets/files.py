"""Read a wordnet file in OMW's tab format or in WN-LMF, with its synset ids as they are."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from semproj.errors import InputError
from semproj.system.progress import warn
from semproj.system.reading import xml_elements
from semproj.system.tables import check_cell, read_table
from semproj.system.workbooks import is_workbook
from semproj.text.file_kinds import head_of, kind_of_file, root_element
from semproj.text.grammar import grammar_of
from semproj.text.lang import hooks_of
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.target import Entry, WordnetSource

_FORMATS = (
    "A wordnet is one file of WN-LMF XML, or of OMW tab rows such as "
    "`00001740-n<tab>fra:lemma<tab>entité`."
)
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
    examples: list[tuple[str, str]] = field(default_factory=list)
    """Example sentences, each after its synset."""


def is_filed_as(language: Language, code: str) -> bool:
    """Return whether a wordnet file's language code means this language."""
    if starred := _STARRED.fullmatch(code):
        code = starred[1]
    return code.lstrip("*").lower() in grammar_of(language).filed_under or (
        code[:1] != "*" and language.is_called(code)
    )


def read_file(path: Path, languages: list[Language]) -> dict[Language, WordnetFile]:
    """Return each language's part of the file. Rows with no language go to the last one."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. {_FORMATS}")
    if root_element(head_of(path)) == "LexicalResource":
        return _read_lmf(path, languages)
    if not is_workbook(path) and (kind := kind_of_file(path)):
        raise InputError(f"{path}: this is {kind}. {_FORMATS}")
    try:
        rows = list(read_table(path, _row_type))
    except InputError as error:  # a file in another layout is seldom valid as a table
        raise InputError(f"{error} {_FORMATS}") from None
    if not any(_row_type(row.cells) for row in rows):
        raise InputError(f"{path}: no row has a synset and its lemma. {_FORMATS}")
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
        elif synset_of_offset(cells[0]) or (has_begun and cells[0].lower() not in _COLUMN_NAMES):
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
        elif (kind := _row_type(cells)) and kind[2].lower() != "def" and not kind[3]:
            has_begun, code = True, kind[1] or declared
            if code not in languages_of_code:
                languages_of_code[code] = _languages_meant(code, declared, name, languages)
            for language in languages_of_code[code]:
                if kind[2].lower() == "lemma":
                    parts[language].entries += _entries(cells[0], cells[2], language)
                else:  # OMW numbers a synset's examples, and TUFS does not
                    text = cells[3] if cells[2].isdigit() and len(cells) > 3 else cells[2]
                    parts[language].examples.append((synset_of_offset(cells[0]) or cells[0], text))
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
    synset = synset_of_offset(synset) or synset
    if others := hooks_of(language).spellings:
        spellings += others(spellings[0], synset)
    return [Entry(synset, spelling) for spelling in dict.fromkeys(spellings) if spelling]


def _read_lmf(path: Path, languages: list[Language]) -> dict[Language, WordnetFile]:
    parts = {language: WordnetFile() for language in languages}
    names, ili, examples = _lmf_synsets(path)
    lemmas: dict[str, str] = {}
    unknown = 0
    for entry in xml_elements(path, "LexicalEntry", "ExternalLexicalEntry"):
        lexicon, senses = entry.getparent(), entry.findall("Sense")
        if entry.tag == "LexicalEntry":
            lemmas[entry.get("id", "")] = _written_form(entry, path)
        lemma = lemmas.get(entry.get("id", ""))
        for language, part in parts.items():
            if not is_filed_as(language, lexicon.get("language", "")):
                continue
            label, url, licence = (lexicon.get(name, "") for name in ("label", "url", "license"))
            part.source, part.ili = WordnetSource(label, url, licence), ili
            unknown += len(senses) if lemma is None else 0
            for sense in senses:
                synset = sense.get("synset", "")
                name = names.get(synset) or _offset_or_id(synset)
                part.entries += _entries(name, lemma or "", language)
                part.examples += [(name, t) for t in _examples(sense) + examples.pop(synset, [])]
    if unknown:
        warn(
            f"{path}: {unknown:,} senses are left out, because their lemmas are in the lexicon "
            "that it extends. Put that lexicon before it in the same file."
        )
    elif not lemmas:
        raise InputError(f"{path}: it has no <LexicalEntry>. {_FORMATS}")
    return parts


def _written_form(entry: Any, path: Path) -> str:
    lemma = entry.find("Lemma[@writtenForm]")
    if lemma is None:
        raise InputError(
            f"{path}, line {entry.sourceline}: the entry has no <Lemma writtenForm=…>. {_FORMATS}"
        )
    return lemma.get("writtenForm")


def _lmf_synsets(path: Path) -> tuple[dict[str, str], dict[str, str], dict[str, list[str]]]:
    """Return each synset's name by its id, its ILI id by that name, and its examples by its id."""
    names, ili, examples = {}, {}, {}
    for synset in xml_elements(path, "Synset"):
        given = synset.get("id", "")
        # An extension's own synset is new, so the digits in its id are no WordNet offset.
        is_new = synset.getparent().tag == "LexiconExtension"
        names[given] = given if is_new else _offset_or_id(given)
        if synset.get("ili", "")[1:].isdigit():
            ili[names[given]] = synset.get("ili")
        examples[given] = _examples(synset)
    return names, ili, examples


def _examples(element: Any) -> list[str]:
    return [example.text for example in element.findall("Example") if example.text]


def _offset_or_id(name: str) -> str:
    offset = _OFFSET_IN_ID.search(name)
    return (offset and synset_of_offset(offset[0])) or name
