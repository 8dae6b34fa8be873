"""The one reader of delimited files."""

import csv
import gzip
from pathlib import Path

import pytest
from corpora import write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spreadsheets import load_csv, save_csv, save_xlsx

from semproj.errors import InputError
from semproj.system import limits
from semproj.system.reading import read_lines
from semproj.system.tables import check_cell, read_records, read_table, write_table

ROWS = [
    ["id", "text"],
    ["a.1", 'Il a dit : "non", puis; rien.'],
    ["a.2", '"Oui."'],
    ["a.3", "- Deux\nlignes"],
    ["a.4", "Été, 1,5 €"],
]


def cells(path, *arguments, **options):
    return [row.cells for row in read_table(Path(path), *arguments, **options)]


def compressed(path):
    Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes()))
    return f"{path}.gz"


SAVED = {
    "CSV UTF-8": lambda rows: save_csv("t.csv", rows),
    "semicolons": lambda rows: save_csv("t.csv", rows, ";"),
    "Unicode text": lambda rows: save_csv("t.txt", rows, "\t", "utf-16"),
    "all quoted": lambda rows: save_csv("t.tsv", rows, "\t", quoting=csv.QUOTE_ALL),
    "gzip": lambda rows: compressed(save_csv("t.tsv", rows, "\t")),
    "workbook": lambda rows: save_xlsx("t.xlsx", rows),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows_and_lines(way):
    path = Path(SAVED[way]([["My title"], [], ["", ""], *([*row, ""] for row in ROWS)]))
    title, *rows = read_table(path)
    assert title == (1, ["My title"]) and [row.cells for row in rows] == ROWS
    assert [row.line for row in rows[:4]] == [4, 5, 6, 7]


def test_unquoted_tsv_keeps_its_quotation_marks():
    lines = ['a\t"Go', 'b\thome."', 'c\t"Yes."', 'd\t"Why', "title", "e\tend"]
    assert cells(write("t", "\n".join(lines))) == [line.split("\t") for line in lines]


def test_the_separator_follows_what_the_caller_recognises():
    path = write("t", "a.1,Oui; non; oui\na.2,Non; oui; non\n")
    assert cells(path, lambda row: row[0] in ("a.1", "a.2"))[0] == ["a.1", "Oui; non; oui"]
    assert cells(write("t", "sep=|\na|b,c\n")) == [["a", "b,c"]]
    assert cells(write("t", "a,b\rc,d\r")) == [["a", "b"], ["c", "d"]]


def test_a_workbooks_sheets_and_typed_cells():
    path = save_xlsx("t.xlsx", [["Read me"]], [["a.1", 2.0, True]], [["a.2", 0.5]])
    assert cells(path) == [["Read me"]]
    assert cells(path, lambda row: "." in row[0]) == [["a.1", "2", "True"], ["a.2", "0.5"]]


_TEXT = st.text("ab1.() é\"',;=+-@#", min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize("suffix", [".tsv", ".csv"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(_TEXT, min_size=1, max_size=4), way=st.sampled_from(list(SAVED)))
def test_an_export_comes_back_whole_from_a_spreadsheet(suffix, texts, way):
    rows = [[f"d.s{number}", text] for number, text in enumerate(texts)]
    Path("out").unlink(missing_ok=True)
    write_table(Path("out"), suffix, ["id", "english"], rows, "\t")
    opened = load_csv("out", "\t" if suffix == ".tsv" else ",")
    assert not any(text[0] in "=+-@" or text in ("1.", "(1)") for _, text in opened)
    for path in ("out", SAVED[way](opened)):
        assert cells(path, lambda row: row[0] == "id")[1:] == rows


def test_a_written_workbook_has_no_formula():
    import openpyxl

    write_table(Path("t.xlsx"), ".xlsx", ["a", "b"], [["=1+1", 2], ["#N/A", ""]], ",")
    assert [cell.data_type for cell in openpyxl.load_workbook("t.xlsx").active["A"]] == ["s"] * 3
    assert cells("t.xlsx") == [["a", "b"], ["=1+1", "2"], ["#N/A"]]


def test_records_follow_each_header():
    path = write("t", "Title\nq1,1\nItem,Answer (1 or 2)\nq2,2\n\nanswer,item\n3,q3\n")
    records = read_records(path, ("item", "answer"), is_data=lambda row: row[0] == "q1")
    assert [(line, r["item"], r["answer"]) for line, r in records] == [
        (2, "q1", "1"), (4, "q2", "2"), (7, "q3", "3")
    ]  # fmt: skip


def test_bad_files_are_named(monkeypatch):
    whole = Path(compressed(write("t", "a\tb\n" * 1000))).read_bytes()
    Path("cut.gz").write_bytes(whole[:-9])
    Path("cut.xlsx").write_bytes(save_xlsx("t.xlsx", ROWS).read_bytes()[:-30])
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100)
    faults = {
        "cut.gz": "cut short",
        "cut.xlsx": "not an .xlsx workbook",
        "t.xlsx": "over the limit",
        write("latin", "a\tb\nc\té\n", "cp1252"): "line 2: the text is not UTF-8",
        write("open", 'a,b\nc,"d\ne,f\n'): "line 2: this is not valid CSV",
    }
    for path, message in faults.items():
        with pytest.raises(InputError, match=message):
            cells(path)
    with pytest.raises(InputError, match="formula"):
        check_cell("#NAME?", "here")


def test_plain_lines_may_be_compressed_and_only_line_feeds_end_them():
    path = Path(compressed(write("t", "a\u2028b\r\nc\rd\n")))
    assert list(read_lines(path)) == [(1, "a\u2028b"), (2, "c\rd")]
