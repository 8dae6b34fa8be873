"""Blind audits, from drawing to overrides."""

import csv
from pathlib import Path

import pytest
from corpora import french_lines, sentences_of, write
from spreadsheets import save_xlsx

from semproj.review.audit.items import load_keys
from semproj.review.audit.scoring import alpha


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


def test_a_judgement_outlasts_a_new_translation_if_its_word_does(semproj, run, sheet):
    header, rows, items = sheet
    kept = items[rows[0][0]]
    lost = next(items[row[0]] for row in rows if items[row[0]].text != kept.text)
    for row in rows:
        row[-1] = "neither" if items[row[0]] in (kept, lost) else ""
    semproj("audit", "--score", save(header, rows), "--apply")
    changed = {
        kept.text: f"— {kept.text}",
        lost.text: f"{lost.text[: lost.span[0]]}machin{lost.text[lost.span[1] :]}",
    }
    lines = write("fr.txt", "\n".join(changed.get(line, line) for line in french_lines(run)))
    source = ("--corpus", "sample", "--translations", lines)
    result = semproj("run", "--lang", "fr", *source, "--out", run, "--overwrite")
    judged = [t.id for s in sentences_of(run).values() for t in s.tags if t.origin == "override"]
    assert judged == [kept.tag]
    assert "1 of your judgements no longer apply" in result.out


def test_several_judges(semproj, run, sheet):
    header, rows, items = sheet
    # On four items Ann says right, right, wrong, wrong, and Bob right, wrong, wrong, wrong.
    ann, bob = (
        [
            [*row[:-1], ours(items[row[0]]) if n < right else "neither"]
            for n, row in enumerate(rows[:4])
        ]
        for right in (2, 1)
    )
    sheets = ("--score", save(header, ann), "--score", save_xlsx("bob.xlsx", [header, *bob]))
    found = semproj("audit", *sheets, "--json").json
    assert found["agreement"]["alpha"] == round(1 - (2 / 8) / (2 * 3 * 5 / (8 * 7)), 3)
    (difference,) = found["agreement"]["differences"]
    assert (difference["item"], difference["answers"]["bob.xlsx"]) == (rows[1][0], "neither")
    assert [own["right"] for own in (*found["by_judge"].values(), found["precision"]["all"])] == [
        2,
        1,
        1,
    ]
    printed = semproj("audit", *sheets, "--apply").out
    assert rows[1][1] in printed and "3 judgements now override" in printed
    assert "given twice" in semproj.refuses("audit", *sheets[:2] * 2)


def test_alpha_on_krippendorffs_own_example():
    """Four observers, twelve units and missing data, for which he gives 0.743."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = {
        str(unit): {str(n): own[unit] for n, own in enumerate(observers) if own[unit] != "."}
        for unit in range(12)
    }
    assert alpha(units) == 0.743
    assert alpha({"a": {"x": True, "y": True}}) is None


def answering(name, items, right, wrong=()):
    """Write a sheet that finds the items at the positions `right` right, and `wrong` wrong."""
    ids = list(items)
    rows = [f"{ids[n]},{ours(items[ids[n]])}" for n in right] + [f"{ids[n]},n" for n in wrong]
    return write(name, "\n".join(["item,answer", *rows]))


def test_a_second_judges_partial_sheet_adds_to_the_audit(semproj, run, sheet):
    *_, items = sheet
    semproj("audit", "--score", answering("ann.csv", items, range(20)), "--judge", "Ann")
    assert "of 20 random tags" in (run / "report.html").read_text()
    found = semproj("audit", "--score", answering("bob.csv", items, [0], [1]), "--json").json
    assert (found["judged"], found["precision"]["all"]["right"]) == (20, 19)
    assert {name: own["judged"] for name, own in found["by_judge"].items()} == {
        "Ann": 20,
        "bob.csv": 2,
    }
    page = (run / "report.html").read_text()
    assert "<strong>95.0%</strong> of 20 random tags" in page and "by 2 judges" in page
    assert page.count("<figcaption>Audit") == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.csv", []), ("a (1).csv", []), ("moved/a.csv", []), ("a.csv", ["--judge", "Ann"])],
)
def test_a_sheet_that_goes_on_is_no_second_judge(semproj, sheet, name, options):
    *_, items = sheet
    semproj("audit", "--score", answering("a.csv", items, range(5)))
    found = semproj("audit", "--score", answering(name, items, range(8)), *options, "--json").json
    assert (found["judged"], found["agreement"]) == (8, None)


def test_another_sheet_under_the_same_name_replaces_nothing_unasked(semproj, run, sheet):
    *_, items = sheet
    semproj("audit", "--score", answering("a.csv", items, range(1, 20), [0]), "--apply")
    partial = ("audit", "--score", answering("a.csv", items, [1, 2]), "--json")
    assert "add --judge 'a.csv'" in semproj.refuses(*partial)
    assert semproj(*partial, "--judge", "a.csv", "--apply").json["judged"] == 2
    judged = [t for s in sentences_of(run).values() for t in s.tags if t.origin == "override"]
    assert len(judged) == 2 and all(tag.current for tag in judged)


def test_judges_give_the_same_tags_one_by_one_as_together(semproj, run, sheet):
    *_, items = sheet
    semproj("audit", "--score", answering("ann.csv", items, [], [0, 1]), "--apply")
    semproj("audit", "--score", answering("bob.csv", items, [0], [1]), "--apply")
    judged = [t.id for s in sentences_of(run).values() for t in s.tags if t.origin == "override"]
    assert judged == [list(items.values())[1].tag]


def test_a_corrected_copy_is_not_taken_for_a_second_judge(semproj, sheet):
    *_, items = sheet
    semproj("audit", "--score", answering("a.csv", items, range(5)))
    again = ("audit", "--score", answering("a (1).csv", items, range(4), [4]), "--json")
    assert "changes answers" in semproj.refuses(*again)
    found = semproj(*again, "--judge", "a.csv").json
    assert (found["precision"]["all"]["right"], found["agreement"]) == (4, None)


def test_applying_keeps_each_judges_sheets_apart(semproj, sheet):
    *_, items = sheet
    semproj("audit", "--score", answering("a.csv", items, [0]), "--judge", "Ann")
    semproj(
        "audit", "--score", answering("a (1).csv", items, range(9)), "--judge", "Bob", "--apply"
    )
    second = ("audit", "--score", answering("part2.csv", items, [10]), "--apply", "--json")
    semproj(*second, "--judge", "Ann")
    judged = {name: own["judged"] for name, own in semproj(*second).json["by_judge"].items()}
    assert judged == {"Ann": 2, "Bob": 9}
