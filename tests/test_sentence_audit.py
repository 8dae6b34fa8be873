"""A speaker corrects whole sentences, and people work in rounds."""
# ruff: noqa: F811

import csv
import json
from pathlib import Path

import pytest
from corpora import raganato, sentences_of, tags_of, write
from playwright.sync_api import expect
from test_browser import browser, open_page  # noqa: F401  (fixtures)
from test_review import commands_in

from semproj.review.audit.items import load_keys

DOG, CAT, GARDEN, HOUSE = "02084071-n", "02121620-n", "03417345-n", "03544360-n"
SLEEP, BIG, OLD = "00014742-v", "01382086-a", "01638438-a"
TEXTS = {
    "fr": ["Le grand chien dort dans le vieux jardin.", "Le chat dort dans la maison."],
    "ar": ["ينام الكلب الكبير في الحديقة القديمة.", "تنام القطة في المنزل."],
}
WORDS = {"fr": "chien grand dort jardin vieux", "ar": "الكلب الكبير ينام الحديقة القديمة"}


def load_csv(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def make_run(semproj, language):
    english = [
        f"The big={BIG} dog={DOG} sleeps={SLEEP} in the old garden={GARDEN} .",
        f"The cat={CAT} sleeps={SLEEP} in the house={HOUSE} .",
    ]
    lines = write("lines.txt", "\n".join(TEXTS[language]))
    options = ["--corpus", raganato("en", "en", english), "--translations", lines, "--out", "run"]
    semproj("run", "--lang", language, *options)
    return ["run", "--lang", language, *options]


def saved(page, name="answers.csv"):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(name)
    return name


def settle(page):
    expect(page.locator("[aria-disabled]")).to_have_count(0)


@pytest.mark.parametrize(
    ("language", "width"), [("fr", 360), ("fr", 1280), ("ar", 360), ("ar", 1280)]
)
def test_every_kind_of_edit_reaches_the_exports_and_stays(
    semproj,
    shared,
    open_page,
    language,
    width,
):
    again = make_run(semproj, language)
    semproj("audit", "run", "--sample", "sentences", "--to", "page")
    page, (dog, big, sleeps, garden, old) = open_page("page.html"), WORDS[language].split()
    page.set_viewport_size({"width": width, "height": 740})
    use = page.tap if width == 360 else page.click

    def press(selector):
        settle(page)
        use(selector)

    def find(english, synset):
        page.fill("#find", english)
        press(f'#options [value="{synset}"]')

    expect(page.locator("#status")).to_contain_text("Sentence 1 of 2")
    if "cat" in page.inner_text("#pair"):
        press("#next")
    press(f'.target .word:text-is("{dog}")')
    find("cat", CAT)
    page.fill("#lemma", "é, à|b")
    press(f'.target .word:text-is("{big}")')
    press("#remove")
    press(f'.target .word:text-is("{sleeps}")')
    press("#confirm")
    press(f'.target .word:text-is("{garden}")')
    press("#words")
    press(f'#extent :text-is("{old}")')
    press(f'.target .word:text-is("{big}")')
    find("old", OLD)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.reload()
    expect(page.locator("#status")).to_contain_text("0 done")
    if "cat" in page.inner_text("#pair"):
        press("#next")
    assert "none is confirmed" in semproj.refuses("audit", "run", "--score", saved(page))
    press("#ok")
    press("#bad")
    score = semproj("audit", "run", "--score", saved(page), "--apply", "--json").json
    counts = {name: (own["right"], own["judged"]) for name, own in score["precision"].items()}
    assert (counts["sense"], counts["extent"], counts["lemma"]) == ((2, 4), (3, 4), (2, 4))
    assert list(score["faults"].values()) == [1]
    whole = " ".join(word for word in TEXTS[language][0][:-1].split() if word in (garden, old))
    for command in ([], [*again, "--overwrite"]):
        if command:
            write("lines.txt", "\n".join(TEXTS[language]) + "\n")
            semproj(*command)
        semproj("export", "run", "--format", "jsonl", "--to", "out.jsonl")
        (row,) = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
        senses = {tag["form"]: tag["synset"] for tag in row["tags"] if tag["verified"]}
        assert senses == {dog: CAT, big: OLD, sleeps: SLEEP, whole: GARDEN}
        assert "é,_à|b" in row["lemmas"]
    assert "not blind" in Path("out.jsonl.card.md").read_text("utf-8")
    assert "not blind" in Path("run/report.html").read_text("utf-8")


def test_a_right_sentence_takes_one_key_and_a_slip_records_nothing(semproj, run, open_page):
    semproj("audit", run, "--sample", "sentences", "--size", 3, "--to", "page")
    page = open_page("page.html")
    expect(page.locator("#status")).to_contain_text("Sentence 1 of 3")
    for key in ("1", "x", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("Sentence 2 of 3 · 1 done")
    for key in ("c", "x"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text("not yet confirmed")
    for key in ("z", "ArrowRight", "f", "b"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("Sentence 2 of 3 · 1 done")
    score = semproj("audit", run, "--score", saved(page), "--json").json
    assert score["judged"] == 1 and score["precision"]["all three"]["precision"] == 100
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#status")).to_contain_text("0 done")
    page.set_input_files("#load", "answers.csv")
    expect(page.locator("#status")).to_contain_text("1 done")


def answers(run, name, change=list):
    (key,) = load_keys(run)
    rows = (f"{item},{'|'.join(['ok', *change(own.ours)])}\n" for item, own in key.items.items())
    return write(name, "item,answer\n" + "".join(rows))


def test_verified_sentences_are_a_test_set_that_is_not_trained_on(semproj, shared, run):
    export = ["export", run, "--format", "raganato", "--to", "test", "--verified-only"]
    assert "no sentence is verified" in semproj.refuses(*export)
    semproj("audit", run, "--sample", "sentences", "--size", 10, "--to", "page")
    sheets = answers(run, "ann.csv"), answers(run, "bob.csv", lambda tags: tags[1:])
    score = semproj("audit", run, "--score", sheets[0], "--score", sheets[1], "--apply", "--json")
    assert 0.3 < score.json["agreement"]["alpha"] < 0.9
    semproj(*export)
    assert Path("test.data.xml").read_text("utf-8").count("<sentence ") == 10
    result = semproj("evaluate", "wsd", run, "--test", "test.data.xml", "--raw")
    assert "10 training sentences are in the test set" in result.err and "fusion" in result.out


def test_the_page_on_making_a_test_set_works_when_pasted(semproj, shared, run):
    """The run of its first command is the fixture."""
    _, draw, *others = commands_in("test-set.md")
    semproj(*draw)
    answers(run, "sentences-answers.csv")
    assert "fusion" in [semproj(*command) for command in others][-1].out


@pytest.mark.parametrize("tag", ["99 02084071-n x", "0 12345678-n x", "0 02084071-n %20", "junk"])
def test_a_damaged_answer_is_refused(semproj, run, tag):
    semproj("audit", run, "--sample", "sentences", "--size", 1, "--to", "page")
    sheet = answers(run, "a.csv", lambda _: [tag])
    assert "a.csv, line 2" in semproj.refuses("audit", run, "--score", sheet, "--apply")


def test_a_speaker_can_split_a_vietnamese_word(semproj, shared):
    corpus = raganato("en", "en", [f"The dog={DOG} sleeps={SLEEP} in the garden={GARDEN} ."])
    lines = write("vi.txt", "Con chó bắt đầu ngủ trong vườn.")
    semproj("run", "--lang", "vi", "--corpus", corpus, "--translations", lines, "--out", "run")
    semproj("audit", "run", "--sample", "sentences", "--to", "page")
    sheet = answers(Path("run"), "a.csv", lambda _: [f"3 {CAT} x", f"4.7 {SLEEP} y"])
    semproj("audit", "run", "--score", sheet, "--apply")
    (sentence,) = sentences_of("run").values()
    assert tags_of(sentence) == {"đầu": ("x", [CAT]), "ngủ": ("y", [SLEEP])}


def test_the_blind_audit_counts_a_wrong_extent_or_lemma(semproj, run):
    semproj("audit", run, "--sample", "tags", "--size", 2, "--to", "sheet")
    rows = load_csv("sheet.csv")
    assert all(row["dictionary form"] for row in rows)
    sheet = write("a.csv", f"item,answer\n{rows[0]['item']},Part\n{rows[1]['item']},lemma\n")
    score = semproj("audit", run, "--score", sheet, "--apply", "--json").json
    assert (score["precision"]["all"]["right"], list(score["faults"].values())) == (0, [1, 1])


def test_a_reviewer_can_rescue_a_rejected_pair(semproj, run):
    def rejected():
        semproj("export", run, "--format", "lexicon", "--to", "sheet.csv", "--keep-rejected")
        return [row for row in load_csv("sheet.csv") if row["rejected"] == "yes"]

    first, *others = rejected()
    semproj(
        "review",
        run,
        write("r.csv", f"synset,lemma,verdict\n{first['synset']},{first['lemma']},yes"),
    )
    assert [row["pair"] for row in rejected()] == [row["pair"] for row in others]


def test_rounds_add_new_sentences_and_are_exported_as_one_corpus(semproj, sample_run):
    french, seen = {s.id: s.translation for s in sentences_of(sample_run).values()}, []
    for number, after in enumerate(([], ["--after", "r0"], ["--after", "r1"])):
        part = ["--corpus", "sample", "--sample", 8, *after]
        semproj("export", *part, "--format", "tsv", "--to", "en.tsv")
        ids = [name for name in Path("en.tsv").read_text("utf-8").split() if name in french]
        lines = write(f"{number}.tsv", "".join(f"{name}\t{french[name]}\n" for name in ids))
        semproj("run", "--lang", "fr", *part, "--translations", lines, "--out", f"r{number}")
        seen += ids
    assert len(set(seen)) == 24
    semproj("run", "--lang", "fr", "--out", "r2")
    semproj("export", "r0", "r1", "r2", "r1", "--format", "raganato", "--to", "all")
    text = Path("all.data.xml").read_text("utf-8")
    assert text.count("<sentence ") == 24
    assert text.count("<text ") == len({name.partition(".")[0] for name in seen})
    counts = semproj("export", "r0", "r1", "--format", "dataset", "--to", "data", "--json").json
    assert "16" in json.dumps(counts) and "runs/r1" in Path("data/README.md").read_text("utf-8")


def test_a_few_translations_of_semcor_are_counted_alone_and_take_little_room(semproj, shared):
    text = "br-a01.s2\tLe jury a ajouté dans son rapport final que le comité mérite des éloges.\n"
    out = semproj("run", "--lang", "fr", "--translations", write("fr.tsv", text), "--out", "r").out
    assert "Translated 1 of" in out and "37,175" not in out and "234,136" not in out
    assert sum(file.stat().st_size for file in Path("r").rglob("*")) < 20e6
    assert len(sentences_of("r")) == 37_176
