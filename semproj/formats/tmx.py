"""TMX translation memories. Each unit that has English is a sentence of the corpus."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import langcodes

from semproj.errors import InputError
from semproj.formats.identifiers import numbered_id
from semproj.system import limits
from semproj.system.reading import xml_elements
from semproj.text.file_kinds import head_of, root_element
from semproj.text.languages import Language, find_language
from semproj.text.normal import clean

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"  # TMX 1.1 and 1.2 have `lang`
_CODES = {"bpt": "", "ept": "", "it": "", "ut": "", "ph": "\0"}
"""Inline elements that hold the original file's formatting, and what stands in for each."""
_BETWEEN_WORDS = re.compile(r"(?<=[\w.,;:!?])\0+(?=\w)")  # a line break or a tab, as a rule
_Variants = list[tuple[str, Any]]


def is_tmx(path: Path) -> bool:
    return path.is_file() and root_element(head_of(path)) == "tmx"


def read_english(path: Path) -> Iterator[str]:
    """Yield the English of each unit that has some."""
    return (english for _, english, _ in _units(path))


def read_translations(path: Path, language: Language) -> Iterator[tuple[str, str, str, int]]:
    """Yield the sentence id, English, translation and line of each unit that has both sides.

    The ids are those that the sentences have when this file is the corpus.
    """
    tags: set[str] = set()
    is_found = False
    for number, (line, english, variants) in enumerate(_units(path), 1):
        tags.update(tag for tag, _ in variants)
        if translation := _translation(variants, language, f"{path}, line {line}"):
            is_found = True
            yield numbered_id(number), english, translation, line
    if not is_found:
        raise InputError(
            f"{path}: no unit has both English and {language.name}. Its languages are "
            f"{', '.join(sorted(tags))}. Check --lang."
        )


def _units(path: Path) -> Iterator[tuple[int, str, _Variants]]:
    english, is_found = find_language("en"), False
    for unit in xml_elements(path, "{*}tu"):
        variants = [(v.get(_XML_LANG) or v.get("lang", ""), v) for v in unit.iterfind("{*}tuv")]
        texts = (clean(_text(v)) for tag, v in variants if _fit(tag, english))
        if text := next(filter(None, texts), ""):
            limits.check_sentence(text, f"{path}, line {unit.sourceline}")
            is_found = True
            yield unit.sourceline, text, variants
    if not is_found:
        raise InputError(f"{path}: no unit has English. Give a TMX file with an English side.")


def _translation(variants: _Variants, language: Language, place: str) -> str:
    best = max(_fit(tag, language) for tag, _ in variants)
    texts = {tag: _text(v) for tag, v in reversed(variants) if best and _fit(tag, language) == best}
    if len(set(texts.values()) - {""}) > 1:
        raise InputError(
            f"{place}: the unit has {' and '.join(sorted(texts))}. Give one of them as --lang."
        )
    return max(texts.values(), default="")


@cache
def _fit(tag: str, language: Language) -> int:
    """Return 2 if the tag is the language's own, 1 if it may stand for it, and otherwise 0."""
    tag = tag if langcodes.tag_is_valid(tag) else tag.partition("-")[0]
    if not language.is_called(tag):
        return 0
    named = find_language(tag)
    if named.tag == language.tag:
        return 2
    regions = {langcodes.get(each.tag).territory for each in (named, language)} - {None}
    return int(named.tag == named.code or (named.script == language.script and len(regions) < 2))


def _text(variant: Any) -> str:
    text = " ".join(map(_without_codes, variant.iterfind("{*}seg")))
    return _BETWEEN_WORDS.sub(" ", text).replace("\0", "").strip()


def _without_codes(element: Any) -> str:
    parts = [element.text or ""]
    for child in element:
        code = _CODES.get(child.tag.rpartition("}")[2]) if isinstance(child.tag, str) else ""
        parts += [_without_codes(child) if code is None else code, child.tail or ""]
    return "".join(parts)
