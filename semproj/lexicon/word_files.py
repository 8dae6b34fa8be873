"""Read a user's table of lemmas, and a user's list of function words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from semproj.errors import InputError
from semproj.lexicon.dictionary import is_dictionary_lemma
from semproj.system.tables import SEPARATORS, Row, check_cell, column_name, read_table
from semproj.system.workbooks import is_workbook
from semproj.text.file_kinds import CONLLU, kind_of_file
from semproj.text.languages import Language
from semproj.text.normal import lookup_key, lower, normalise

GivenLemmas = dict[str, str]
"""The user's lemmas by form, and also by `form_key(form, pos)` if the file has parts of speech."""

_FORM_NAMES = {"form", "forms", "word", "words", "word form", "wordform", "token", "inflected form"}
_LEMMA_NAMES = {"lemma", "lemmas", "base form", "headword", "lexeme"}
_POS_NAMES = {"pos", "upos", "part of speech", "tag", "features"}
_LIST_HEADERS = _FORM_NAMES | {"function word", "function words", "stopword", "stopwords"}
_POS = {
    "NOUN": re.compile(r"(?i)(n|nn[ps]*|noun|propn)\b"),
    "VERB": re.compile(r"(?i)(v|vb[dgnpz]?|verb|aux)\b"),
    "ADJ": re.compile(r"(?i)(a|jj[rs]?|adj|adjective)\b"),
    "ADV": re.compile(r"(?i)(r|rb[rs]?|adv|adverb)\b"),
}
_TAG_OR_NUMBER = re.compile(r"[A-Z\d$_.,;:|+-]+")
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_COMMENTS = ("#", "```")


class _Columns(NamedTuple):
    form: int
    lemma: int
    pos: int | None = None


def form_key(form: str, pos: str) -> str:
    return f"{form}\t{pos}"


def read_lemma_table(
    path: Path, language: Language, in_wordnet: Callable[[str], object] = lambda _: False
) -> GivenLemmas:
    """Return the lemmas of a CoNLL-U file, or of a table whose header or data show its columns."""

    def is_lemma(word: str) -> bool:
        return bool(in_wordnet(word)) or is_dictionary_lemma(word, language)

    if (kind := _other_kind(path)) not in (None, CONLLU):
        raise InputError(f"{path}: this is {kind}. Give a table of forms and lemmas, or CoNLL-U.")
    counts: Counter[tuple[str, str, str]] = Counter()
    rows = read_table(path, _is_table_row, separators=SEPARATORS + " ")
    for columns, section in _sections(
        row for row in rows if not row.cells[0].startswith(_COMMENTS)
    ):
        columns = columns or _guess_columns(section, is_lemma, path)
        for row in section:
            form, lemma = (row.cell(column) for column in columns[:2])
            if not form or not lemma:
                raise InputError(f"{path}, line {row.line}: expected a form, a tab and its lemma.")
            if lemma != "_":
                check_cell(form, place := f"{path}, line {row.line}")
                counts[form, row.cell(columns.pos), check_cell(lemma, place)] += 1
    if not counts:
        raise InputError(f"{path}: no row has a form, a tab and its lemma. Check the file.")
    lemmas: GivenLemmas = {}
    for (form, tag, lemma), _ in counts.most_common():
        form, lemma = (normalise(text, language).replace("’", "'") for text in (form, lemma))
        form = lower(form, language) if lemma.islower() else form
        keys = [form, *(form_key(form, pos) for pos, name in _POS.items() if name.match(tag))]
        for key in keys:
            lemmas.setdefault(key, lemma.replace(" ", "_"))
    return lemmas


def _other_kind(path: Path) -> str | None:
    """Return what a file holds if it is no table. A pipe cannot be looked into beforehand."""
    return None if is_workbook(path) or not path.is_file() else kind_of_file(path)


def _is_table_row(cells: list[str]) -> bool:
    return len(cells) > 1 and not any("\t" in cell or cell[-1:] in (",", ";") for cell in cells)


def _header(cells: list[str]) -> _Columns | None:
    names = [column_name(cell) for cell in cells]
    form, lemma, pos = (
        next((index for index, name in enumerate(names) if name in known), None)
        for known in (_FORM_NAMES, _LEMMA_NAMES, _POS_NAMES)
    )
    return None if form is None or lemma is None else _Columns(form, lemma, pos)


def _sections(rows: Iterable[Row]) -> Iterator[tuple[_Columns | None, list[Row]]]:
    """Yield the rows under each header, and those above the first unless they are a title."""
    columns: _Columns | None = None
    section: list[Row] = []
    for row in rows:
        if header := _header(row.cells):
            while section and len(section[-1].cells) == 1:
                section.pop()
            if len(section) > (columns is None):
                yield columns, section
            columns, section = header, []
        elif section or columns or len(row.cells) > 1:
            section.append(row)
    if section:
        yield columns, section


def _guess_columns(rows: list[Row], is_lemma: Callable[[str], bool], path: Path) -> _Columns:
    """Return the columns of forms, lemmas and perhaps parts of speech, or ask for a header."""
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if width == 10 and all(_CONLLU_ID.fullmatch(row.cells[0]) for row in rows):
        return _Columns(1, 2, 3)

    def is_mostly(column: int, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(row.cell(column))) for row in rows) > len(rows)

    def is_pos(cell: str) -> bool:
        return any(name.fullmatch(re.split("[;:|]", cell)[0]) for name in _POS.values())

    pos = next((column for column in range(width) if is_mostly(column, is_pos)), None)
    words = [column for column in range(width) if column != pos]
    if len(words) == 2 and not any(is_mostly(column, _TAG_OR_NUMBER.fullmatch) for column in words):
        pairs = {(row.cell(words[0]), row.cell(words[1])) for row in rows}
        sides = _sides_of_lemmas({(a, b) for a, b in pairs if a != b}, is_lemma)
        # Forms usually come first, but not in UniMorph, which has its tags last.
        is_first_longer = sum((len(a) > len(b)) - (len(a) < len(b)) for a, b in pairs) >= 0
        if not sides and pos != 2 and is_first_longer:
            sides = {1}
        if len(sides) == 1:
            lemma = sides.pop()
            return _Columns(words[1 - lemma], words[lemma], pos)
    raise InputError(
        f"{path}, line {rows[0].line}: the rows do not show which column has the forms and which "
        "the lemmas. Add a header that names the columns, such as `form<tab>lemma` or "
        "`lemma<tab>form`."
    )


def _sides_of_lemmas(pairs: set[tuple[str, str]], is_lemma: Callable[[str], bool]) -> set[int]:
    """Return which of two columns look like lemmas: those repeat, or are known words."""
    sample = sorted(pairs)[:: len(pairs) // 2000 + 1]
    distinct = [len({pair[side] for pair in pairs}) for side in (0, 1)]
    known = [sum(is_lemma(pair[side]) for pair in sample) for side in (0, 1)]
    return {
        side
        for side in (0, 1)
        if distinct[side] < 0.8 * distinct[1 - side]
        or known[side] > max(2 * known[1 - side], 0.05 * len(sample))
    }


def read_function_words(path: Path, language: Language) -> list[str]:
    """Return the words of a list, which may have one or many on each line."""
    if kind := _other_kind(path):
        raise InputError(f"{path}: this is {kind}. Put one function word on each line.")
    rows = [row for row in read_table(path) if not row.cells[0].startswith(_COMMENTS)]
    is_header = [column_name(row.cells[0]) in _LIST_HEADERS for row in rows[:5]]
    if any(is_header):
        cells = [row.cells[0] for row in rows[is_header.index(True) + 1 :]]
    else:
        cells = [cell for row in rows for cell in row.cells]
    text = normalise(" ".join(cells).replace(",", " ").replace(";", " "), language)
    words = {lookup_key(lower(word, language)) for word in text.split() if not word.isdigit()}
    if not words:
        raise InputError(f"{path}: it lists no word. Put one function word on each line.")
    return sorted(words)
