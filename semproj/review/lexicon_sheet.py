"""Read the spreadsheet in which a speaker has reviewed wordnet entries."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from semproj.correction.judgements import PairVerdict
from semproj.errors import InputError
from semproj.system.tables import check_cell, read_records
from semproj.text.languages import Language
from semproj.text.normal import clean, has_letters, lookup_key, normalise
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.princeton import WordNet

_YES = {
    "yes", "y", "ok", "accept", "accepted", "right", "correct", "true", "1", "✓", "✔",
    "oui", "vrai", "ja", "wahr", "si", "sí", "sì", "sim", "da", "да",
}  # fmt: skip
_NO = {
    "no", "n", "refuse", "refused", "reject", "rejected", "wrong", "false", "0", "✗", "✘",
    "non", "faux", "nein", "falsch", "não", "нет",
}  # fmt: skip
_UNSURE = "?"
_ANSWERS = {*_YES, *_NO, _UNSURE}
_MANGLED = re.compile(r"(?i)true|false|.*\d.*")
"""Matches a lemma that a spreadsheet has turned into a truth value or a date."""


class ReviewedRow(NamedTuple):
    place: str
    synset: str
    lemma: str
    verdict: PairVerdict | None
    """None if the reviewer is unsure, which withdraws an earlier verdict."""


def read_sheet(path: Path, language: Language, english: WordNet) -> Iterator[ReviewedRow]:
    """Yield the rows in which the reviewer wrote something."""
    records = read_records(
        path,
        ("synset", "lemma", "verdict"),
        is_data=lambda cells: any(map(synset_of_offset, cells)),
    )
    for number, row in records:
        place = f"{path}, line {number}"
        answer = _answer(check_cell(row["verdict"], place))
        synset = synset_of_offset(row["synset"]) or ""
        if not answer:
            _refuse_stray_verdict(row, english[synset].lemmas if synset in english else (), place)
        lemma, corrected = _lemmas(row, language, place)
        if not (answer or corrected):
            continue
        if synset not in english or not lemma:
            raise InputError(
                f"{place}: expected a lemma and a synset of the run, such as 08420278-n, "
                f"not {row['synset']!r}. Restore the cells."
            )
        if "?" in lemma + corrected:
            raise InputError(
                f"{place}: letters of the lemma were saved as `?`. Save the sheet as .xlsx, or as "
                "CSV in UTF-8."
            )
        if answer and answer not in _ANSWERS:
            raise InputError(f"{place}: cannot read the verdict {answer!r}. Write yes, no or ?.")
        verdict = PairVerdict(synset, lemma, answer not in _NO, corrected)
        yield ReviewedRow(place, synset, lemma, None if answer == _UNSURE else verdict)


def _answer(cell: str) -> str:
    return clean(cell).lower().rstrip(".!")


def _refuse_stray_verdict(row: dict[str, str], english: Sequence[str], place: str) -> None:
    """Refuse a row that has a verdict in a column near the right one.

    A cell is no verdict if it may have been exported so: `non` is a lemma, and `Yes.` a sentence.
    """
    exported = row.get("pair", "").split(" ", 2)[2:] or [row["lemma"]]
    words = [*exported, *row.get("forms", "").split(", ")]
    as_exported = {
        "lemma": [*exported, "true", "false"],  # what a spreadsheet makes of `vrai` and `faux`
        "gloss": english,
        "english": english,
        "corrected lemma": [],
        "example": words,
        "english example": english,
    }
    for column, texts in as_exported.items():
        answer = _answer(row.get(column, ""))
        if answer in _ANSWERS and answer not in map(_answer, texts):
            raise InputError(
                f"{place}: a verdict seems to be in the wrong column, since `{column}` has "
                f"{row[column]!r} and `verdict` is empty. Move it there. If it is a lemma, write "
                "a verdict as well."
            )


def _lemmas(row: dict[str, str], language: Language, place: str) -> tuple[str, str]:
    """Return the lemma as it was exported, and its correction if it has one.

    The column `pair` repeats the exported lemma, which reveals an edit made in the `lemma` cell.
    """

    def as_lemma(cell: str) -> str:
        return normalise(check_cell(cell, place), language).replace(" ", "_")

    shown, corrected = as_lemma(row["lemma"]), as_lemma(row.get("corrected lemma", ""))
    tag, synset, exported = [*row.get("pair", "").split(" ", 2), "", ""][:3]
    if exported and tag.lower() != language.tag.lower():
        raise InputError(
            f"{place}: this sheet is from a run in {tag}, not {language.tag}. Give that run."
        )
    is_same_row = exported and synset.lower() == synset_of_offset(row["synset"])
    lemma = as_lemma(exported) if is_same_row else shown  # a row may be copied for another synset
    is_mangled = _MANGLED.fullmatch(shown) or (
        shown.isupper() and lookup_key(shown) == lookup_key(lemma)  # `vrai` comes back as `VRAI`
    )
    if not corrected and has_letters(shown) and not is_mangled:
        corrected = shown
    if corrected and not has_letters(corrected):
        raise InputError(f"{place}: {corrected!r} is not a lemma. Write one, or empty the cell.")
    return lemma, "" if corrected == lemma else corrected
