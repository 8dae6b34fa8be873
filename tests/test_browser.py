"""The report and the audit page in headless Chromium."""

import csv
import gzip
import os
import re
import shutil
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote_plus

import pytest
from chat_server import chat_server, completion
from corpora import french_lines, raganato, sentences_of, write
from playwright.sync_api import expect, sync_playwright
from spreadsheets import load_csv
from test_search import left_out_synset, sharded_run  # noqa: F401  (a fixture)

from semproj.commands.report import search
from semproj.errors import InputError
from semproj.review.audit.items import load_keys
from semproj.review.report.wording import name_of
from semproj.runs.run import Run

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
    context = browser.new_context(has_touch=True)
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url),
    )

    def go(path, *, new_tab=False):
        tab = context.new_page() if new_tab else page
        tab.goto(Path(path).resolve().as_uri())
        return tab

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
        s
        for s in sentences_of(sample_run).values()
        if s.unmended or any(t.outcome != "kept" for t in s.tags)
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


def expect_count(page, count):
    expect(page.locator("#status")).to_have_text(f"{count} sentence{'s' * (count != 1)}")


def test_the_overview_leads_with_what_was_carried_over_and_opens_its_sentences(
    open_page, sample_run
):
    sentences = sentences_of(sample_run).values()
    english = sum(bool(token.meanings) for s in sentences for token in s.tokens)
    carried = sum(
        bool(t.current) and t.source is not None for s in sentences for t in s.word_tags()
    )
    page = open_page(sample_run / "report.html")
    page.click("#show-overview")
    share, model, audit = page.locator("#headline p").all_inner_texts()
    assert f"{carried / english:.1%}" in share and "t5-small" in model and "Not audited" in audit
    fates = page.locator("figure").first
    assert sum(map(int, fates.locator("b").all_inner_texts())) == english
    assert not re.search(r"unattested sense|no link\b|: mwn", page.inner_text("#charts"))
    titles = [title.split(",")[0] for title in page.locator("figcaption").all_inner_texts()]
    assert len(set(titles)) == len(titles)
    bar = fates.locator("a.rejected").first
    rule = unquote_plus(bar.get_attribute("href")).partition(":")[2]
    own = [
        [t for t in s.tags if t.outcome == "rejected" and t.verdict.rule == rule] for s in sentences
    ]
    assert bar.locator("b").inner_text() == str(sum(map(len, own)))
    bar.click()
    expect_count(page, sum(map(bool, own)))
    expect(page.locator("article .tag.rejected.match")).to_have_count(sum(map(len, own)))
    page.click("#topic")
    expect_count(page, 60)


def test_a_name_is_said_in_words(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    page.fill("#query", "Dupont")
    page.locator("article .tag.name", has_text="Dupont").first.hover()
    expect(page.locator("#tip")).to_contain_text("Name of a person")
    assert name_of("other") == "proper name"


FOUND = """async (text) => {
  const query = new Query(text), hits = await query.sentences();
  return [hits.length, query.senses(hits).map((s) => [s.lemma, s.synset, s.numbers.length])];
}"""


def test_the_page_finds_what_show_finds(open_page, sample_run):
    page, run = open_page(sample_run / "report.html"), Run.open(sample_run)
    expect_count(page, 60)
    queries = {"ecole", "L’ÉCOLE", "the bank", "I46360", "river.s7", "ban\u00adque", ",", "zzz"}
    queries |= {"depository_financial_institution%1:14:00::", "can't", "I can't"}
    for sentence in list(sentences_of(sample_run).values())[::6]:
        queries.update(sentence.english.split(), sentence.translation.split())
        for token in sentence.tokens:
            queries.update([token.lemma or token.text, *(sense.key for sense in token.meanings)])
    for query in sorted(queries) + [f"« {query} »," for query in sorted(queries)[::5]]:
        try:
            result = search(run, query, limit=0)
            total, senses = result.total, result.senses
        except InputError:
            total, senses = 0, []
        on_page = page.evaluate(FOUND, query)
        assert (on_page[0], sorted(map(tuple, on_page[1]))) == (total, sorted(senses)), query
    page.fill("#query", "l'eau")
    expect(page.locator("article").first.locator(".target .match")).to_have_text(
        ["l'", "eau"], ignore_case=True
    )


@pytest.mark.parametrize("query", ['"banque"', "banque,", "Bank", "bank%1:14:00::", "08420278-n"])
def test_a_search_shows_the_gloss_and_marks_the_word(open_page, sample_run, query):
    page = open_page(sample_run / "report.html")
    page.fill("#query", query)
    expect(page.locator("#senses")).to_contain_text("banque 08420278-n a business that keeps")
    expect(page.locator("article .match").first).to_have_text(re.compile("ban(que|k)"))


def test_an_english_lemma_marks_its_forms(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    page.fill("#query", "child")
    expect(page.locator(".english .match", has_text="children").first).to_be_visible()


def test_a_sense_that_no_tag_has_shows_its_gloss(open_page, sample_run):
    synset, gloss = left_out_synset(sample_run)
    page = open_page(sample_run / "report.html")
    page.fill("#query", synset)
    expect(page.locator("#senses")).to_contain_text(f"0 × {synset} {gloss}")
    expect(page.locator(".left-out.match").first).to_be_visible()


@pytest.mark.parametrize("width, height", [(360, 640), (1280, 720), (360, 140)])
def test_details_stay_inside_the_window(open_page, sample_run, width, height):
    page = open_page(sample_run / "report.html")
    page.set_viewport_size({"width": width, "height": height})
    page.reload()
    expect_count(page, 60)
    for tag in page.locator("article .tag").all()[5:20]:
        for edge in ("start", "end"):
            tag.evaluate("(tag, block) => { tag.scrollIntoView({ block }); tag.click(); }", edge)
            box = page.locator("#tip").bounding_box()
            assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"]


def test_details_can_be_selected_and_copied(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    page.fill("#query", "pomme de terre")
    expect_count(page, 2)
    page.clock.install()
    page.locator(".tag.match").first.hover()
    gloss = page.locator("#tip div").last
    box = gloss.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 5, steps=5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 40, box["y"] + box["height"] - 5, steps=5)
    page.mouse.up()
    page.clock.run_for(2000)
    expect(gloss).to_be_visible()
    page.keyboard.press("ControlOrMeta+c")
    page.click("#query", click_count=3)
    page.clock.run_for(2000)
    expect(gloss).to_be_hidden()
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#query")).to_have_value(re.compile("^07710616-n .*starchy root"))


def test_the_page_finds_sentences_in_every_shard(open_page, sharded_run):  # noqa: F811
    page, run = open_page(sharded_run / "report.html"), Run.open(sharded_run)
    expect_count(page, 40)
    for query in ("the", "de la", "school.s1", "town.s20"):
        page.fill("#query", query)
        expect_count(page, search(run, query).total)
    expect(page.locator("article .heading").first).to_have_text("town.s20")


def test_back_and_reload_keep_the_search_and_the_place(open_page, sample_run):
    page = open_page(sample_run / "report.html")
    page.fill("#query", "the")
    page.click("#more")
    page.wait_for_function("() => document.querySelectorAll('article').length > 30")
    page.evaluate("new Promise((done) => { addEventListener('scroll', done); scrollTo(0, 4000); })")
    page.reload()
    page.wait_for_function("() => scrollY === 4000")
    expect(page.locator("#query")).to_have_value("the")
    page.locator("#show-overview").dispatch_event("click")
    expect(page.locator("#overview")).to_be_visible()
    page.go_back()
    page.wait_for_function("() => scrollY === 4000")
    page.fill("#query", "pomme de terre")
    expect_count(page, 2)
    page.go_back()
    expect(page.locator("#query")).to_have_value("the")


# For each linked English word: whether its first link runs from under it to over its word.
FOLLOWABLE = """async () => {
  const pair = new SentencePair(await sentenceAt(0), new Query(""));
  byId("results").replaceChildren(pair.node);
  for (const step of ["measureWords", "cut", "measureLinks", "draw"]) pair[step]();
  const touches = (path, length, { node }) => {
    const point = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
    const box = node.getBoundingClientRect();
    return box.left < point.x && point.x < box.right && Math.abs(point.y - box.top - 10) < 25;
  };
  return pair.sources.flatMap(({ links }) => links.slice(0, 1)).map(({ from, to, path }) =>
    Boolean(path) && touches(path, 0, from) && touches(path, path.getTotalLength(), to));
}"""


@pytest.fixture(scope="module")
def arabic_run(semproj, shared, tmp_path_factory):
    """Two sentences of PUD: a long one, and one to which a name in Latin letters is added."""

    def texts(code):
        lines = gzip.decompress(next(shared.glob(f"data/pud/{code}*.gz")).read_bytes()).decode()
        return re.findall(r"^# text = (.*)", lines, re.MULTILINE)

    pairs = list(zip(texts("en"), texts("ar"), strict=True))
    pairs = [pairs[0], tuple(f"{text} New York Times" for text in pairs[1])]
    tagged = {"power": "power%1:07:00::", "assistant": "assistant%1:18:00::"}
    english = [
        " ".join(f"{w}={tagged[w]}" if w in tagged else w for w in re.findall(r"\w+|\S", text))
        for text, _ in pairs
    ]
    folder = tmp_path_factory.mktemp("arabic")
    lines = write(folder / "ar.txt", "\n".join(text for _, text in pairs))
    source = ("--corpus", raganato(folder / "en", "en", english), "--translations", lines)
    semproj("run", "--lang", "ar", *source, "--wordnet", "none", "--out", folder / "run")
    return folder / "run"


def test_a_long_sentence_is_cut_so_that_every_link_can_be_followed(open_page, arabic_run):
    page = open_page(arabic_run / "report.html")
    page.set_viewport_size({"width": 600, "height": 900})
    expect(page.locator("article")).to_have_count(2)
    links = page.evaluate(FOLLOWABLE)
    assert all(links) and len(links) > 20
    expect(page.locator(".whole")).to_contain_text("While much of the digital transition is unp")
    lines = page.locator(".line")
    assert lines.count() > 1
    assert lines.evaluate_all("lines => lines.every((l) => l.scrollWidth <= l.clientWidth)")


def test_both_pages_read_from_right_to_left(semproj, open_page, arabic_run):
    page = open_page(arabic_run / "report.html")
    page.set_viewport_size({"width": 1200, "height": 900})
    expect(page.locator("article")).to_have_count(2)
    places = "words => words.map((word) => [word.textContent, word.getBoundingClientRect().left])"
    for row in page.locator(".row.target").all():
        words = row.locator(".word").evaluate_all(places)
        for (first, a), (second, b) in pairwise(words):
            if first.isalpha() and second.isalpha():
                assert (a < b) == (first.isascii() and second.isascii())
    semproj("audit", arabic_run, "--sample", "tags", "--to", "sheet")
    page, item = open_page("sheet.html"), next(iter(load_keys(arabic_run)[0].items.values()))
    expect(page.locator("#sentence")).to_have_text(item.text)
    expect(page.locator("#sentence")).to_have_css("direction", "rtl")
    expect(page.locator("mark")).to_have_text(item.text[slice(*item.span)])
    expect(page.locator("#options button").first).to_have_css("direction", "ltr")


@pytest.fixture
def audit_page(semproj, open_page, run):
    semproj("audit", "--sample", "tags", "--size", 4, "--to", "sheet")
    page = open_page("sheet.html")
    expect(page.locator("#status")).to_contain_text("Item 1 of 4")
    return page


def saved_answers(page):
    with page.expect_download() as download:
        page.click("#save")
    return [line.split(",")[1] for line in Path(download.value.path()).read_text().splitlines()[1:]]


def test_two_tabs_lose_no_answer(audit_page, open_page):
    other = open_page("sheet.html", new_tab=True)
    other.click("#items button:nth-child(3)")
    audit_page.keyboard.press("1")
    other.keyboard.press("n")
    audit_page.keyboard.press("2")
    for page in (audit_page, other):
        expect(page.locator("#status")).to_contain_text("3 answered")
        assert saved_answers(page) == ["1", "2", "neither", ""]


STORED = "() => items.map((_, position) => answerOf(position))"
IS_NAVIGATION = "([x, y]) => Boolean(document.elementFromPoint(x, y).closest('nav'))"


def middle_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_clock(page):
    """Let time pass only through `page.clock.run_for`."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.reload()
    page.clock.run_for(1000)


@pytest.mark.parametrize("kind", ["corrections", "tags"])
@pytest.mark.parametrize("width", [360, 1280])
def test_repeated_clicks_on_navigation_change_no_answer(semproj, open_page, run, kind, width):
    semproj("audit", "--sample", kind, "--size", 6, "--to", "sheet")
    page = open_page("sheet.html")
    page.set_viewport_size({"width": width, "height": 640})
    stop_clock(page)
    for key in ("1", "ArrowRight", "n", "ArrowRight", "2"):
        page.keyboard.press(key)
    answers = ["1", "", "neither", "", "2", ""]
    for position in range(6):
        for control in ("#back", "#next", "#unanswered", f"#items :nth-child({6 - position})"):
            page.evaluate("(at) => { moveTo(at); scrollTo(0, at % 2 * 9999); }", position)
            place = middle_of(page.locator(control))
            for count in (1, 2, 3):
                page.mouse.click(*place)
                page.clock.run_for(1000)  # too slow to be taken for a double click
                assert page.evaluate(STORED) == answers, (position, control, count)
                assert page.evaluate(IS_NAVIGATION, place), (position, control, count)
            page.evaluate("(at) => moveTo(at)", position)
            page.mouse.click(*middle_of(page.locator(control)), click_count=3)
            assert page.evaluate(STORED) == answers, (position, control)
    assert saved_answers(page) == answers


@pytest.mark.parametrize("device", ["mouse", "touchscreen"])
def test_repeated_clicks_on_an_answer_answer_one_item(audit_page, device):
    press = audit_page.mouse.click if device == "mouse" else audit_page.touchscreen.tap
    stop_clock(audit_page)
    for _ in range(3):  # each press is aimed at an answer, wherever the next item has it
        press(*middle_of(audit_page.locator("#options button").first))
        audit_page.clock.run_for(300)
    audit_page.clock.run_for(1000)
    audit_page.keyboard.press("m")
    for option in (0, 0, 1):
        press(*middle_of(audit_page.locator("#options button").nth(option)))
    assert saved_answers(audit_page) == ["1", "1 2", "", ""]


def test_a_double_click_answers_one_item(audit_page):
    audit_page.locator("#options button").first.dblclick(delay=300)
    expect(audit_page.locator("#status")).to_have_text("Item 2 of 4 · 1 answered")


def test_a_key_that_is_held_answers_once(audit_page):
    stop_clock(audit_page)
    for _ in range(3):
        audit_page.keyboard.down("2")
    audit_page.keyboard.press("m")
    audit_page.locator("#options button").first.focus()
    for _ in range(4):
        audit_page.clock.run_for(1000)
        audit_page.keyboard.down("Enter")
    assert saved_answers(audit_page) == ["2", "1", "", ""]


def test_an_answer_can_be_taken_back(audit_page):
    for key in ("1", "2", "n", "ArrowLeft", "c", "c", "ArrowLeft"):
        audit_page.keyboard.press(key)
    audit_page.click("#clear")
    audit_page.reload()
    expect(audit_page.locator("#status")).to_have_text("Item 2 of 4 · 1 answered")
    assert saved_answers(audit_page) == ["1", "", "", ""]


def test_a_new_item_comes_into_view_on_a_phone(audit_page):
    audit_page.set_viewport_size({"width": 360, "height": 400})
    for number in (2, 3, 4):
        audit_page.locator("#options button").last.tap()
        expect(audit_page.locator("#status")).to_contain_text(f"Item {number} of 4")
        bar, sentence = (
            audit_page.locator(name).bounding_box() for name in ("header", "#sentence")
        )
        assert bar["y"] == 0 and bar["height"] <= sentence["y"]
        expect(audit_page.locator("mark")).to_be_in_viewport(ratio=1)
    assert audit_page.evaluate("document.documentElement.scrollWidth") <= 360


def test_azerty_and_arabic_keyboards(audit_page):
    keyboard = audit_page.context.new_cdp_session(audit_page)

    def press(key, code, shift=False):
        event = {"type": "keyDown", "key": key, "code": code, "modifiers": 8 * shift}
        keyboard.send("Input.dispatchKeyEvent", event)

    press("2", "Digit2", shift=True)
    press("&", "Digit1")
    press("ى", "KeyN")
    press("m", "Semicolon")
    press("1", "Digit1", shift=True)
    press("é", "Digit2")
    assert saved_answers(audit_page) == ["2", "1", "neither", "1 2"]


def test_a_judge_finds_what_was_skipped_and_can_start_again(audit_page):
    for key in ("1", "ArrowRight", "1"):
        audit_page.keyboard.press(key)
    expect(audit_page.locator("#status")).to_have_text("Item 4 of 4 · 2 answered · 1 skipped")
    expect(audit_page.locator("#items button:not(.answered)")).to_have_text(["2", "4"])
    audit_page.keyboard.press("u")
    expect(audit_page.locator("#status")).to_contain_text("Item 2 of 4")
    audit_page.once("dialog", lambda dialog: dialog.dismiss())
    audit_page.click("#restart")
    expect(audit_page.locator("#status")).to_contain_text("2 answered")
    audit_page.once("dialog", lambda dialog: dialog.accept())
    audit_page.click("#restart")
    audit_page.reload()
    expect(audit_page.locator("#status")).to_have_text("Item 1 of 4 · 0 answered")


def test_a_mended_tag_is_shown_with_what_it_replaced(semproj, open_page, sample_run):
    french = {s.english: s.translation for s in sentences_of(sample_run, "translated").values()}

    def answer(request):
        is_told = "does not seem to mean" in request.prompt
        return completion(french[request.english].replace("du printemps", words[is_told]))

    words, options = ("de la fourchette", "de la source"), ("--corpus", "sample", "--out", "r")
    with chat_server(answer) as server:
        semproj("run", "--lang", "fr", *options, "--model", "m", "--endpoint", server.url)
    before = sentences_of("r", "projected")["river.s7"].translation
    row = next(row for row in load_csv("r/corrections.tsv", "\t") if row[-1] == before)
    assert (row[1], row[4], row[-2]) == ("mended", "source", "fourchette")
    page = open_page("r/report.html")
    page.locator("article", has_text=before).locator(".mended.tag").hover()
    expect(page.locator("#tip")).to_contain_text("The earlier word: fourchette")
