"""Read the user's own translations, and pair them with the corpus's sentences."""

import re
from collections.abc import Sequence
from pathlib import Path

from semproj import limits
from semproj.errors import InputError
from semproj.formats import raganato
from semproj.reading import read_lines, require_file
from semproj.tables import as_written, read_rows
from semproj.text.languages import Language, find_language
from semproj.text.normal import clean, normalise
from semproj.translation.slips import first_slip

_ID = re.compile(r"\S+\.\S*\d")
_TEXT_COLUMNS = ("translation", "target", "translated", "text")


def read_translations(
    path: Path, ids: Sequence[str], english: Sequence[str], language: Language, *, limited: bool
) -> list[str | None]:
    """One for each sentence, or None where a file with ids has none.

    With `limited`, the corpus was cut short by `--limit`, so the file may have ids beyond it.
    """
    with require_file(path).open("rb") as file:
        is_xml = re.match(rb"\W*<(\?xml|corpus[\s>]|!DOCTYPE)", file.read(200))
    rows = _from_xml(path, language) if is_xml else _from_table(path, ids, english, language)
    numbered = _from_lines(path, english) if rows is None else _by_id(path, rows, ids, limited)
    for place, text in numbered:
        limits.check_sentence(text or "", f"{path}, {place}")
    texts = [normalise(text or "", language) or None for _, text in numbered]
    _check_pairing(path, [place for place, _ in numbered], texts, english, ids)
    return texts


_Placed = tuple[str, str | None]


def _from_xml(path: Path, language: Language) -> list[tuple[str, str, str]]:
    declared = raganato.language_of(path)
    if declared and find_language(declared).code != language.code:
        raise InputError(f"{path}: its language is {declared}, not {language.tag}. Check --lang.")
    rows = []
    for sentence in raganato.read_untagged(path):
        text, _ = raganato.running_text(
            [t.text.replace("_", " ") for t in sentence.tokens], language
        )
        name = sentence.document.name
        own_id = sentence.id if sentence.id.startswith(f"{name}.") else f"{name}.{sentence.id}"
        rows.append((f"sentence {sentence.id}", own_id, text))
    return rows


def _from_table(
    path: Path, ids: Sequence[str], english: Sequence[str], language: Language
) -> list[tuple[str, str, str]] | None:
    """None if the lines do not start with sentence ids."""
    source = dict(zip(map(str.lower, ids), english, strict=True))
    starts = (re.match(r'\s*"?([\w.-]+)"?\s*([\t,;])', line) for _, line in read_lines(path))
    separator = next((m[2] for m in starts if m and m[1].lower() in source), None)
    if separator is None:
        if path.suffix.lower() in (".tsv", ".csv"):
            raise InputError(
                f"{path}: no row starts with a sentence id such as {ids[0]}. Put the ids of "
                "`semproj export --format tsv` first, or name a file of plain lines .txt."
            )
        return None
    rows: list[tuple[str, str, str]] = []
    header: list[str] = []
    for number, cells in read_rows(read_lines(path), separator, path):
        if not rows and cells[0].lower() not in source and not _ID.fullmatch(cells[0]):
            header = [cell.lower() for cell in cells]
            continue
        place, texts = f"line {number}", cells[1:]
        wanted = (language.name.lower(), language.tag.lower(), language.iso3, *_TEXT_COLUMNS)
        column = next((header.index(name) for name in wanted if name in header[1:]), None)
        if column and len(header) > 2 and len(cells) <= len(header):
            texts = cells[column : column + 1]
        elif len(texts) == 2 and clean(texts[0]).lstrip("'") == source.get(cells[0].lower()):
            texts = texts[1:]
        if len(texts) > 1:
            raise InputError(
                f"{path}, {place}: it has {len(cells)} cells. Put a text that holds {separator!r} "
                "in quotation marks, or head the right column `translation`."
            )
        rows.append((place, cells[0], as_written("".join(texts))))
    return rows


def _by_id(
    path: Path, rows: list[tuple[str, str, str]], ids: Sequence[str], limited: bool
) -> list[_Placed]:
    known = set(map(str.lower, ids))
    found: dict[str, _Placed] = {}
    for place, sentence_id, text in rows:
        key = sentence_id.lower()
        if key not in known and not (limited and _ID.fullmatch(key)):
            raise InputError(
                f"{path}, {place}: the corpus has no sentence {sentence_id[:60]!r}. "
                "Check the id and --corpus."
            )
        if key in found:
            raise InputError(
                f"{path}, {place}: {sentence_id} is also at {found[key][0]}. Keep one."
            )
        found[key] = (place, text)
    return [found.get(sentence_id.lower(), ("", None)) for sentence_id in ids]


def _from_lines(path: Path, english: Sequence[str]) -> list[_Placed]:
    lines = list(read_lines(path))
    while len(lines) > len(english) and not lines[-1][1].strip():
        lines.pop()
    filled = [(number, line) for number, line in lines if line.strip()]
    if len(lines) != len(english) == len(filled):
        lines = filled
    if len(lines) != len(english):
        slip = first_slip(english, [clean(line) for _, line in lines])
        index = min(len(lines), len(english)) if slip is None else slip
        raise InputError(
            f"{path}, near line {index + 1}: the lines stop pairing up here. The file has "
            f"{len(lines):,} lines and the corpus {len(english):,} sentences. Look for a title, "
            "or a line that is missing, split or joined; a partial translation needs ids."
        )
    return [(f"line {number}", line) for number, line in lines]


def _check_pairing(
    path: Path,
    places: list[str],
    texts: list[str | None],
    english: Sequence[str],
    ids: Sequence[str],
) -> None:
    given = [index for index, text in enumerate(texts) if text]
    if not given:
        raise InputError(f"{path}: it holds no translation. Check the file.")
    if sum(texts[index] == english[index] for index in given) > 0.9 * len(given):
        raise InputError(f"{path}: its text is still the English. Give the translated file.")
    slip = first_slip([english[index] for index in given], [texts[index] or "" for index in given])
    if slip is not None:
        index = given[slip]
        raise InputError(
            f"{path}, near {places[index]}: from here the lines have slipped against the English "
            f"({ids[index]}: {english[index][:50]!r}). Look for one that is missing, "
            "split or joined."
        )
