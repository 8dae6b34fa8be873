"""Blind audits, from drawing to overrides."""

import csv
from pathlib import Path

import pytest
from corpora import sentences_of, write

from semproj.audit.items import load_keys


@pytest.fixture
def sheet(semproj, run):
    """Twenty tags, with each one's right and wrong answer."""
    semproj("audit", "--sample", "tags", "--size", 20, "--seed", 3, "--to", "sheet")
    (key,) = load_keys(run)
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return header, rows, key.items


def ours(item):
    return list(item.options).index(item.ours[0]) + 1


def save(header, rows, separator=",", encoding="utf-8"):
    with open("answers.csv", "w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["My audit"], header, *rows, []])
    return "answers.csv"


def test_the_sheets_give_nothing_away(semproj, sheet):
    _, _, items = sheet
    assert len({ours(item) for item in items.values()}) > 1
    for name in ("sheet.csv", "sheet.html"):
        text = Path(name).read_text()
        assert not any(item.tag in text or item.ours[0] in text for item in items.values())
    semproj("audit", "--sample", "tags", "--size", 20, "--seed", 3, "--to", "again")
    assert Path("again.csv").read_bytes() == Path("sheet.csv").read_bytes()
    assert "may hold answers" in semproj.refuses("audit", "--to", "sheet")


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_part_filled_and_re_sorted_sheet(semproj, sheet, separator, encoding):
    header, rows, items = sheet
    for number, row in enumerate(rows[:10]):
        row[-1] = f"{ours(items[row[0]])}.0" if number < 8 else " Neither"
    found = semproj(
        "audit", "--score", save(header, rows[::-1], separator, encoding), "--json"
    ).json
    assert found["precision"]["all"] == {
        "judged": 10,
        "right": 8,
        "precision": 80,
        "interval": [49.02, 94.33],
    }


def test_an_unreadable_answer_is_named(semproj, sheet):
    header, rows, _ = sheet
    rows[1][-1] = "maybe"
    assert "answers.csv, line 4: cannot read" in semproj.refuses(
        "audit", "--score", save(header, rows)
    )


def test_the_papers_table(semproj, run):
    semproj("correct", "--method", "mwn")
    semproj("audit", "--size", 2, "--to", "sheet")
    (first, a), (second, b) = load_keys(run)[0].items.items()
    write("answers.csv", f"item,answer\n{first},{ours(a)}\n{second},{3 - ours(b)}\n")
    table = semproj("audit", "--score", "answers.csv", "--json").json["by_rule"]
    assert table["moved: mwn"] == {
        "original_right": 1,
        "correction_right": 1,
        "both": 0,
        "neither": 0,
        "p_value": 1,
    }


def test_overrides_survive_a_new_correct(semproj, run, sheet):
    header, rows, items = sheet
    rejected, moved = items[rows[0][0]], items[rows[1][0]]
    other = 1 + (ours(moved) == 1)
    rows[0][-1], rows[1][-1] = "neither", other
    semproj("audit", "--score", save(header, rows), "--apply")
    semproj("correct", "--method", "bp")
    tags = {tag.id: tag for sentence in sentences_of(run).values() for tag in sentence.tags}
    assert (tags[rejected.tag].origin, tags[rejected.tag].current) == ("override", [])
    assert [sense.synset for sense in tags[moved.tag].current] == [list(moved.options)[other - 1]]
    assert "made again" in semproj("audit", "--score", "answers.csv").out


def test_show(semproj, sample_run):
    assert (
        "08420278-n  a business that keeps and lends money"
        in semproj("show", sample_run, "Banque").out
    )
    assert "was 09443453-n" in semproj("show", sample_run, "river.s7").out
    assert semproj("show", sample_run, "wn:07710616n", "--json").json["total"] == 2
    assert "nothing matches" in semproj.refuses("show", sample_run, "zzz")
