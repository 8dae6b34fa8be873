"""The report and the audit page in headless Chromium."""

import csv
import os
import shutil
from pathlib import Path

import pytest
from corpora import french_lines, sentences_of, write
from playwright.sync_api import expect, sync_playwright

from semproj.audit.items import load_keys

HOSTILE = '=1+1 </script><img src=x onerror="document.title=1"> La banque a prêté de l\'argent.'


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on PATH, or in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    context = browser.new_context()
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url),
    )

    def go(path):
        page.goto(Path(path).resolve().as_uri())
        return page

    yield go
    context.close()
    assert not faults


def test_search_filter_and_hover(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    expect(page.locator("#status")).to_have_text("60 sentences")
    page.fill("#query", "Pomme de terre")
    expect(page.locator("#status")).to_have_text("2 sentences")
    expect(page.locator("#senses")).to_contain_text("starchy root")
    page.locator(".tag.match").first.hover()
    expect(page.locator("#tip")).to_contain_text("07710616-n")
    assert page.locator("article path.attested").first.get_attribute("d").startswith("M")
    page.fill("#query", "constructor")
    expect(page.locator("#status")).to_have_text("0 sentences")
    page.fill("#query", "")
    page.check("[value=corrected]")
    corrected = [
        s for s in sentences_of(sample_run).values() if any(t.outcome != "kept" for t in s.tags)
    ]
    expect(page.locator("#status")).to_have_text(f"{len(corrected)} sentences")
    page.locator("article .tag.rejected, article .tag.moved").first.focus()
    expect(page.locator("#tip")).to_contain_text("was ")
    page.click("#show-overview")
    expect(page.locator("figure").first).to_contain_text("Kept, in the wordnet")


def test_a_narrow_window_does_not_scroll_sideways(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("article")).to_have_count(20)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_whole_audit_by_keyboard(semproj, open_page, run):
    semproj("audit", "--sample", "tags", "--size", 6, "--to", "sheet")
    page = open_page("sheet.html")
    for number, item in enumerate(load_keys(run)[0].items.values()):
        if number == 3:
            page.reload()
            expect(page.locator("#status")).to_contain_text("Item 4 of 6 · 3 answered")
        page.keyboard.press(str(list(item.options).index(item.ours[0]) + 1) if number else "n")
    with page.expect_download() as download:
        page.keyboard.press("s")
    found = semproj("audit", "--score", download.value.path(), "--json").json["precision"]["all"]
    assert (found["judged"], found["right"]) == (6, 5)
    semproj("report")
    assert "Audit: precision of tags" in (run / "report.html").read_text()


def test_corpus_text_stays_text(semproj, open_page, sample_run):
    write("fr.txt", f"{french_lines(sample_run)[0]}\n{HOSTILE}")
    semproj(
        "run",
        "--lang",
        "fr",
        "--corpus",
        "sample",
        "--limit",
        2,
        "--translations",
        "fr.txt",
        "--out",
        "r",
    )
    semproj("audit", "r", "--sample", "tags", "--to", "sheet")
    page = open_page("r/report.html")
    expect(page.locator("article").nth(1)).to_contain_text("onerror")
    assert page.locator("img").count() == 0
    page = open_page("sheet.html")
    while "onerror" not in page.inner_text("#sentence") and "All done" not in page.inner_text(
        "#status"
    ):
        page.keyboard.press("n")
    assert "</script><img" in page.inner_text("#sentence") and page.locator("img").count() == 0
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        assert {
            row["sentence"][:4] for row in csv.DictReader(file) if "img" in row["sentence"]
        } == {"'=1+"}
