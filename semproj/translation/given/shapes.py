"""Read the entries of a user's file of translations: lines, a table, JSON, CoNLL-U or XML."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import langcodes
import msgspec

from semproj.errors import InputError
from semproj.formats import raganato, tmx
from semproj.formats.conllu import read_trees
from semproj.system import limits, workbooks
from semproj.system.reading import read_lines
from semproj.system.tables import SEPARATORS, Row, check_cell, column_name, read_table
from semproj.text.file_kinds import CONLLU, head_of, kind_of_file, root_element
from semproj.text.languages import Language, find_language
from semproj.translation.backends.chat_format import batch_reply
from semproj.translation.cleaning import is_remark, starts_with_tag
from semproj.translation.given.entries import ASIDE, FileEntry, Source

_ID_FIELDS = ("id", "sentence id", "sent id", "custom id")
_ENGLISH_FIELDS = ("english", "en", "eng", "source", "src", "original")
_TEXT_FIELDS = ("translation", "translated text", "translatedtext", "target", "translated", "text")
_JSON_START = re.compile(r'(?:```\w*\s*)?(?:\[\s*(?:\{\s*)?|\{\s*)"')
_ID = re.compile(
    r"(?i)[\s*•`\[(-]*+(?:id\s*[:=]\s*)?(?P<id>[\w.-]{0,200}\w)[*`\])]*+"
    r"(?:\s*+[:：|=](?:[*`]++(?!\S))?\s*|[.,;]?\s+(?:[-–—]\s)?|$)"
)
_NUMBER = re.compile(
    r"[\s\u200e\u200f]*+\**+[\[(]?(\d{1,7})(?:[.):\]．、]\**+(?!\d)\s*|\t|\s[-–]\s)"
)
_BULLET = re.compile(r"\s*+[-*•]\s+")


def read_entries(path: Path, source: Source, language: Language) -> list[FileEntry]:
    """Return what a file holds, in whichever of the shapes it has."""
    head = head_of(path)
    if tmx.is_tmx(path):  # a translation memory may hold other texts too
        return [
            FileEntry(
                f"line {line}", text, "", english, "" if source.with_english(english) else ASIDE
            )
            for _, english, text, line in tmx.read_translations(path, language)
        ]
    if root_element(head) == "corpus":
        return _raganato_entries(path, language)
    if _has_suffix(path, ".json", ".jsonl", ".ndjson") or _JSON_START.match(head):
        return list(_json_entries(path, source, language))
    if (kind := kind_of_file(path)) == CONLLU:
        return _conllu_entries(path, source)
    if kind and not (workbooks.is_workbook(path) or starts_with_tag(head)):
        raise InputError(
            f"{path}: this is {kind}. Give lines, a table, JSON, CoNLL-U, TMX or Raganato XML."
        )
    entries = _table_entries(path, source, language)
    return _line_entries(path, source) if entries is None else entries


def _has_suffix(path: Path, *suffixes: str) -> bool:
    return any(suffix.lower() in suffixes for suffix in path.suffixes)


def _conllu_entries(path: Path, source: Source) -> list[FileEntry]:
    """An analyser numbers its sentences itself, and then they are paired by their order."""
    trees = [t for t in read_trees((line for _, line in read_lines(path)), path) if t.words]
    has_ids = any(source.has(tree.comments.get("sent_id", "")) for tree in trees)
    return [
        FileEntry(
            f"line {tree.line}",
            tree.text,
            tree.comments.get("sent_id", "?") if has_ids else "",
            words=tuple((word.text, word.lemma, word.pos) for word in tree.words),
        )
        for tree in trees
    ]


def _raganato_entries(path: Path, language: Language) -> list[FileEntry]:
    declared = raganato.language_of(path)
    if declared and find_language(declared).code != language.code:
        raise InputError(f"{path}: its language is {declared}, not {language.tag}. Check --lang.")
    entries = []
    for sentence in raganato.read_untagged(path):
        words = [token.text.replace("_", " ") for token in sentence.tokens]
        name = sentence.document.name
        sentence_id = sentence.id if sentence.id.startswith(f"{name}.") else f"{name}.{sentence.id}"
        text, _ = raganato.running_text(words, language)
        entries.append(FileEntry(f"sentence {sentence.id}", text, sentence_id))
    return entries


@cache
def _text_fields(language: Language) -> list[str]:
    """Return the names that a column or field of translations goes by, the surest first."""
    plain = langcodes.get(language.code)
    every = (language.name, plain.display_name(), plain.autonym(), language.tag, language.iso3)
    names = [name.lower() for name in every if len(name) > 3]
    # A code comes last, and never as `id` or `no`, which head a column of ids or row numbers.
    codes = [name for name in map(str.lower, every) if name not in (*names, "id", "no")]
    return [*names, *_TEXT_FIELDS, *codes]


def _json_entries(path: Path, source: Source, language: Language) -> Iterator[FileEntry]:
    """Yield the translations in JSON Lines, a JSON list or the results of a batch service."""
    for place, value in _json_values(path):
        record = value if isinstance(value, dict) else {"translation": value}
        if "custom_id" in record and ("response" in record or "error" in record):
            if reply := batch_reply(record):
                name = str(record["custom_id"])
                yield FileEntry(place, reply.text, name, flag=reply.flag, is_batch=True)
            continue
        if "custom_id" in record and "body" in record:
            raise InputError(f"{path}: it holds a batch's requests. Give the file of its results.")
        fields = {column_name(name): text or "" for name, text in record.items()}
        text, sentence_id, english = (
            next((fields[name] for name in names if name in fields), None)
            for names in (_text_fields(language), _ID_FIELDS, _ENGLISH_FIELDS)
        )
        if not isinstance(text, str):
            raise InputError(
                f'{path}, {place}: expected {{"id": "{source.ids[0]}", "translation": "…"}}. '
                "Write one such record on each line."
            )
        # A row's number is no sentence id, and an `en` field may name the language.
        yield FileEntry(
            place,
            text,
            sentence_id if isinstance(sentence_id, str) and not sentence_id.isdigit() else "",
            english if isinstance(english, str) and english != "en" else "",
        )


def _json_values(path: Path) -> Iterator[tuple[str, Any]]:
    lines = [(n, line) for n, line in read_lines(path) if line.strip() and line[:3] != "```"]
    try:
        whole = msgspec.json.decode("\n".join(line for _, line in lines))
    except (msgspec.DecodeError, RecursionError):
        for number, line in lines:
            try:
                yield f"line {number}", msgspec.json.decode(line.rstrip(", "))
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number}: this is not valid JSON ({error}). Mend or delete "
                    "the line."
                ) from None
    else:
        values = whole if isinstance(whole, list) else [whole]
        yield from ((f"item {number}", value) for number, value in enumerate(values, 1))


def _table_entries(path: Path, source: Source, language: Language) -> list[FileEntry] | None:
    """Return a table's translations, or None if the file holds plain lines."""

    def has_english(cells: list[str]) -> bool:
        return any(map(source.with_english, cells))

    def is_data(cells: list[str]) -> bool:
        return len(cells) > 1 and (any(map(source.has, cells)) or has_english(cells))

    is_named_table = workbooks.is_workbook(path) or _has_suffix(path, ".tsv", ".csv")
    try:
        rows = list(read_table(path, is_data, separators=SEPARATORS + "|"))
    except InputError:
        if is_named_table:
            raise
        return None  # prose is seldom valid CSV, and its own faults show when it is read as lines
    data = [row for row in rows if is_data(row.cells)]
    id_column = _column_of(data, source.has)
    by_english = 2 * sum(has_english(row.cells) for row in rows) >= min(len(rows) - 2, len(source))
    if id_column is not None or (data and by_english):
        entries = _row_entries(path, rows, source, language, id_column)
        return entries if workbooks.is_workbook(path) else _with_own_quotes(path, entries, source)
    if is_named_table:
        raise InputError(
            f"{path}: no row starts with a sentence id such as {source.ids[0]}. Put the ids of "
            "`semproj export --format tsv` first, or save plain lines as a .txt file."
        )
    return None


def _with_own_quotes(path: Path, entries: list[FileEntry], source: Source) -> list[FileEntry]:
    """Restore the marks around a TSV cell such as `"Oui, merci."`, if its English is a quotation.

    A spreadsheet would quote that cell too, but it would double the marks of a quotation.
    """
    lines = {
        f"line {n}": line for n, line in read_lines(path) if '\t"' in line and '""' not in line
    }

    def is_quotation(entry: FileEntry) -> bool:
        index, line = source.index_of(entry.id), lines.get(entry.place, "")
        rows = source.with_english(entry.english) if index is None else [index]
        is_typed = f'"{entry.text}"' in line.split("\t") and not line.startswith(f'"{entry.id}"')
        return is_typed and any(source.english[row].startswith('"') for row in rows)

    return [e._replace(text=f'"{e.text}"') if is_quotation(e) else e for e in entries]


def _row_entries(
    path: Path, rows: list[Row], source: Source, language: Language, id_column: int | None
) -> list[FileEntry]:
    by_id = id_column is not None

    def is_data(row: Row) -> bool:
        if by_id:
            return source.may_have(row.cell(id_column))
        return any(map(source.with_english, row.cells))

    rows = [row for row in rows if "".join(row.cells).strip("-: ")]  # markdown's rule is layout
    first = next(position for position, row in enumerate(rows) if is_data(row))
    header = rows[first - 1].cells if first and len(rows[first - 1].cells) > 1 else []
    body = [row for row in rows[first:] if is_data(row) or not is_remark(row.cells[0])]
    body = [row for row in body if row.cells != header]
    known = [row for row in body if source.has(row.cell(id_column))] or body
    english_column = _column_of(known, lambda cell: bool(source.with_english(cell)), by_id)
    names = [column_name(cell) for cell in header]
    text_column = _text_column(path, body, names, {id_column, english_column}, language)
    is_header = not {"id", *_ENGLISH_FIELDS, *_text_fields(language)}.isdisjoint(names)
    used = {row.line for row in body}
    asides = [
        row for row in rows if row.line not in used and not (is_header and row.cells == header)
    ]
    return [FileEntry(f"line {row.line}", " ".join(row.cells), flag=ASIDE) for row in asides] + [
        FileEntry(
            f"line {row.line}",
            check_cell(row.cell(text_column), f"{path}, line {row.line}"),
            row.cell(id_column) or "?" * by_id,
            row.cell(english_column) or "?" * (not by_id),
        )
        for row in body
    ]


def _column_of(rows: list[Row], fits: Callable[[str], bool], mostly: bool = False) -> int | None:
    """Return the column with the most cells that fit. With `mostly`, most of its cells must."""
    hits = Counter(i for row in rows for i, cell in enumerate(row.cells) if fits(cell))
    column = min(hits, key=lambda column: (-hits[column], column), default=None)
    if column is None or not mostly:
        return column
    is_last = all(len(row.cells) <= column + 1 for row in rows)
    # A last column that is partly English was being translated in place.
    return column if hits[column] > (0.9 if is_last else 0.5) * len(rows) else None


def _text_column(
    path: Path, rows: list[Row], names: list[str], taken: set[int | None], language: Language
) -> int:
    filled = {i for row in rows for i, cell in enumerate(row.cells) if cell}
    free = sorted((filled | {i for i, name in enumerate(names) if name}) - taken)
    named = [names.index(name) for name in _text_fields(language) if name in names]
    if all(len(row.cells) <= len(names) for row in rows):
        for column in (column for column in named if column not in taken):
            return column
    if len(free) > 1:  # row numbers, and English that was edited, are no translations
        free = [
            column
            for column in free
            if not all(row.cell(column).isdigit() for row in rows)
            and not set(names[column : column + 1]) & set(_ENGLISH_FIELDS)
        ]
    if not free:
        raise InputError(f"{path}: its text is still the English. Give the translated file.")
    if len(free) > 1:
        row = next((row for row in rows if row.cell(free[-1])), rows[0])
        raise InputError(
            f"{path}, line {row.line}: more than one column could be the translation. Head the "
            "right one `translation`, or put a text that holds the separator in quotation marks."
        )
    return free[0]


def _line_entries(path: Path, source: Source) -> list[FileEntry]:
    """Return plain lines, which may be numbered, have ids, or be pasted from a chat window."""
    lines = [FileEntry(f"line {number}", line) for number, line in read_lines(path)]
    while len(lines) > len(source) and not lines[-1].text.strip():
        lines.pop()
    filled = [line for line in lines if line.text.strip()]
    for line in filled:
        limits.check_sentence(line.text, f"{path}, {line.place}")
    ids = [_ID.match(line.text) for line in lines]
    if any(match and source.has(match[1]) for match in ids):
        return _items(lines, [m if m and source.may_have(m[1]) else None for m in ids], "id")
    for mark in (_NUMBER, _BULLET):
        if _is_list(path, filled, mark, source):
            return _items(lines, [mark.match(line.text) for line in lines], "numbering")
    plain = [line for line in filled if not is_remark(line.text)]
    alternates = all(i in source.with_english(line.text) for i, line in enumerate(plain[::2]))
    readings = (lines, filled, plain, plain[1::2] if alternates else [])
    used = next((reading for reading in readings if len(reading) == len(source)), lines)
    places = {line.place for line in used}
    return used + [line._replace(flag=ASIDE) for line in filled if line.place not in places]


def _is_list(path: Path, lines: list[FileEntry], mark: re.Pattern[str], source: Source) -> bool:
    """Return whether every translation has the mark, and the English does not explain it."""
    marked = [(line, match) for line in lines if (match := mark.match(line.text))]
    unmarked = sum(not mark.match(line.text) and not is_remark(line.text) for line in lines)
    # A dash may stand for a quotation mark, and `1.` is an ordinal in many languages.
    like_mark = r"[-–—*•\"“']" if mark is _BULLET else r"(?i).{0,20}(\d|first|second|third)"
    in_english = sum(bool(re.match(like_mark, text)) for text in source.english)
    is_whole = len(marked) == len(source) and unmarked <= len(marked) / 10 + 2
    # Where one number is missing, the others must not pass for a part of the text.
    is_mostly_numbered = mark is _NUMBER and len(marked) > 2 * unmarked
    if in_english >= len(marked) or not (is_whole or is_mostly_numbered):
        return False
    if mark is _BULLET:
        return True
    numbers = [(line, int(match[1])) for line, match in marked]
    # A list that was pasted in parts starts again at 1.
    jumps = [(line, a, b) for (_, a), (line, b) in pairwise(numbers) if b not in (a + 1, 1)]
    if jumps and len(numbers) > 2:
        line, before, after = jumps[0]
        raise InputError(
            f"{path}, {line.place}: the numbers go from {before} to {after}. Put the lines in "
            "order with none missing, or give each its id."
        )
    return not jumps and (len(numbers) > 1 or numbers[0][1] == 1)


def _items(lines: list[FileEntry], marks: list[re.Match[str] | None], name: str) -> list[FileEntry]:
    """Return an entry for each marked line. An unmarked one is added to it, with a flag."""
    items: list[tuple[FileEntry, list[str]]] = []
    asides, follows_text = [], False
    for line, mark in zip(lines, marks, strict=True):
        if mark:
            entry = line._replace(id=mark.groupdict().get("id", ""), label=(name, mark[0]))
            items.append((entry, [line.text[mark.end() :]]))
        elif not items or (is_remark(line.text) and (not follows_text or "```" in line.text)):
            asides.append(line._replace(flag=ASIDE))
        elif line.text.strip():
            items[-1][1].append(line.text)
        follows_text = bool(line.text.strip())
    return asides + [
        entry._replace(text="\n".join(parts), flag="joined" * (sum(map(bool, parts)) > 1))
        for entry, parts in items
    ]
