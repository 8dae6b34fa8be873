"""The tagger in other people's pipelines: their words, one word, tables and pipes."""

import gzip
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import conllu
import pytest
from corpora import write
from hypothesis import given
from hypothesis import strategies as st

from semproj import api
from semproj.text.wrapping import paragraphs

LENDER, SHORE = "08420278-n", "09213565-n"
RIVER = "We sat on the bank of the river and watched the boats."


@pytest.fixture(scope="module")
def english(shared):
    return api.load_tagger(lang="en")


def senses(tagged):
    return [(tag.form, tag.synset, tag.confidence) for tag in tagged.tags]


def rows_of(words):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) + "\n"


def test_every_way_in_gives_the_same_senses(semproj, english):
    import spacy

    text = "She picked the book up near the post office."
    words = [*text[:-1].split(), "."]
    (plain,), (tokens,) = english.tag(text), english.tag([words])
    assert senses(tokens) == senses(plain)
    assert [tag.tokens for tag in tokens.tags] == [(1, 4), (3,), (7, 8)]
    by_word = {index: tag.synset for tag in tokens.tags for index in tag.tokens}
    nlp = spacy.blank("en")
    nlp.add_pipe("semproj", config={"wordnet": ["none"], "top": 2})
    doc = nlp(text)
    assert {token.i: token._.sense for token in doc if token._.sense} == by_word
    assert [span.text for span in doc.spans["senses"]] == ["picked", "book", "post office"]
    assert len(doc.spans["senses"][1]._.sense_tag["alternatives"]) == 2
    (tree,) = conllu.parse(semproj("tag", write("a.conllu", rows_of(words)), "--lang", "en").out)
    misc = {n: row["misc"] for n, row in enumerate(tree) if row["misc"]}
    assert {n: f"{own['Sense'][3:-1]}-{own['Sense'][-1]}" for n, own in misc.items()} == by_word
    assert misc[4]["SenseWords"] == "2,5"


@pytest.mark.parametrize("language", ["ar", "tr"])
def test_conllu_comes_back_with_only_its_misc_changed(semproj, shared, language):
    trees = gzip.decompress((shared / f"data/pud/{language}.conllu.gz").read_bytes()).decode()
    text = "\n\n".join(trees.split("\n\n")[:20]) + "\n\n"
    tagged = semproj("tag", write("in.conllu", text.replace("\n", "\r\n")), "--lang", language).out
    for before, after in zip(text.split("\n"), tagged.split("\n"), strict=True):
        assert after.startswith(before.removesuffix("_"))
        assert after.split("\t")[:9] == before.split("\t")[:9]
    assert tagged.count("|Sense=wn:") > 50
    assert semproj("tag", write("again.conllu", tagged), "--lang", language).out == tagged


def test_a_broken_row_is_refused_with_its_line(semproj, shared):
    file = write("in.conllu", rows_of(["Dogs", "bark"]) + "1\tCats\tcat\n")
    assert "in.conllu, line 4" in semproj.refuses("tag", file, "--lang", "en")


@pytest.mark.parametrize(
    "token", [("saw", "NN"), ("saw", None, "NOUN"), {"form": "saw", "upos": "n"}]
)
def test_the_users_part_of_speech_decides(english, token):
    assert [tag.lemma for tag in english.tag([["I", "saw", "it"]])[0].tags] == ["see"]
    (tagged,) = english.tag([["I", token, "it"]], min_confidence=0)
    assert [(tag.lemma, tag.pos) for tag in tagged.tags] == [("saw", "NOUN")]


@pytest.mark.parametrize("texts", [[[("dogs", "dog")]], [b"dogs"], {"text": ["dogs"]}, [[3]]])
def test_what_is_no_text_is_refused(english, texts):
    with pytest.raises(api.InputError):
        english.tag(texts)


def test_one_word_gets_its_senses_ranked(english):
    ranked = english.senses(RIVER, "bank")
    assert (ranked[0].synset, ranked[0].supersense) == (SHORE, "noun.object")
    shares = [sense.probability for sense in ranked]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=0.01)
    assert english.senses(RIVER, (14, 18), top=1) == ranked[:1]
    assert english.senses(RIVER.split(), (4, 5))[0].synset == SHORE
    among = english.senses(RIVER, "bank", [LENDER, "bank%1:17:01::"])
    assert [sense.synset for sense in among] == [SHORE, LENDER]
    assert {sense.synset[-1] for sense in english.senses(RIVER, "bank", pos="v")} == {"v"}
    assert english.senses(RIVER, "boat")[0].lemma == "boat"
    assert english.senses("He went to the post office.", "post office")[0].lemma == "post_office"
    assert english.senses(RIVER, "the") == english.senses(RIVER, "bank", []) == []


@pytest.mark.parametrize("asked", [["money"], [(5, 500)], ["bank", ["12345678-n"]], [""]])
def test_a_word_or_candidate_that_is_not_there_is_refused(english, asked):
    with pytest.raises(api.InputError):
        english.senses(RIVER, *asked)


def test_a_tag_can_say_more_and_a_word_why_it_has_none(semproj, shared):
    file = write("in.txt", "Marie vend sa voiture à www.autos.com pour 500 euros.\n")
    options = ["--lang", "fr", "--top", 3, "--details", "--explain"]
    line = json.loads(semproj("tag", file, *options, "--format", "jsonl").out)
    (car,) = (tag for tag in line["tags"] if tag["form"] == "voiture")
    assert (car["supersense"], car["ili"]) == ("noun.artifact", "i51496")
    assert car["supersense_confidence"] > car["confidence"]
    assert "automobile" in car["synonyms"] and "motor vehicle" in car["gloss"]
    assert len(car["alternatives"]) == 3 and car["alternatives"][0]["synset"] == car["synset"]
    reasons = {word["form"]: word["reason"] for word in line["untagged"]}
    assert [reasons[form] for form in ("Marie", "sa", "www.autos.com", "500")] == [
        "name", "function word", "address, code or markup", "number",
    ]  # fmt: skip
    assert "no tag: name" in semproj("tag", file, *options).out
    assert "Use jsonl" in semproj.refuses("tag", file, *options, "--format", "raganato")


@pytest.mark.parametrize(
    "other",
    [
        "https://example.org/doctor/cat?fish=1", "doctor.bird@cat.fish", "<br>", "&amp;",
        '<a href="cat" class="big bird">', "`cat file`", "read_table(file)", "/usr/share/cat",
        "the United Nations", "New York", "#music",
    ],
)  # fmt: skip
def test_addresses_code_markup_and_names_get_no_sense(english, other):
    (tagged,) = english.tag(f"The dog likes {other} and the garden.")
    assert {tag.form for tag in tagged.tags} - {"likes"} == {"dog", "garden"}


def test_a_wrapped_paragraph_is_read_as_one(semproj, english):
    flat = "We sat on the bank of the river, near the post office, and watched the boats."
    wrapped = flat.replace("bank ", "bank\n").replace("post ", "post\n")
    (whole,), (broken,) = english.tag(flat), english.tag(wrapped)
    assert [(t.spans, t.synset) for t in broken.tags] == [(t.spans, t.synset) for t in whole.tags]
    out = semproj("tag", write("in.txt", wrapped + "\n"), "--lang", "en", "--format", "jsonl").out
    lines = list(map(json.loads, out.splitlines()))
    assert [line["text"] for line in lines] == wrapped.split("\n")
    tags = [(line["text"], tag) for line in lines for tag in line["tags"]]
    assert all(text[tag["start"] : tag["end"]] == tag["form"] for text, tag in tags)
    assert [tag["form"] for _, tag in tags if tag["lemma"] == "post_office"] == ["post", "office"]


@given(st.lists(st.sampled_from(["a line", "It ends.", "", "```", "- item", "Long " * 12])))
def test_paragraphs_hold_every_line_once(lines):
    assert [line for group in paragraphs(lines) for line in group] == lines


def test_a_list_without_punctuation_is_not_a_paragraph():
    assert list(paragraphs(["red wine", "white wine"])) == [["red wine"], ["white wine"]]


def test_the_rows_of_a_table_stand_alone_and_may_be_empty(english):
    import pandas

    cave = "The bat hung there."
    rows = ["The pitcher threw the baseball to the batter.", cave, None, float("nan"), pandas.NA]
    tagged = english.tag(pandas.Series(rows))
    assert senses(tagged[1]) == senses(english.tag(cave)[0])
    assert [text.tags for text in tagged[2:]] == [[], [], []]
    table = pandas.DataFrame(english.records(rows))
    assert list(table[table.row == 1].synset) == [tag.synset for tag in tagged[1].tags]


def test_each_line_of_an_open_pipe_is_answered_before_the_next(semproj, run):
    semproj("train", run)
    options = ["--tagger", run, "--context", "line", "--format", "jsonl"]
    command, pipe = [sys.executable, "-m", "semproj", "tag", "-", *options], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as process,
        ThreadPoolExecutor() as pool,
    ):
        try:
            for line in ("Le chien dort.", "", "La banque est fermée"):
                process.stdin.write(line.encode() + b"\n")
                process.stdin.flush()
                assert json.loads(pool.submit(process.stdout.readline).result(120))["text"] == line
        finally:
            process.kill()


def test_each_example_in_the_manual_prints_a_sense(shared, capsys):
    page = (Path(__file__).parents[1] / "docs/pipelines.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 4
    for example in examples:
        exec(example, {})
        assert re.search(r"\d{8}-n", capsys.readouterr().out)
