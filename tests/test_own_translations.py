"""Translations made by other means."""

import csv
import io
from pathlib import Path

import pytest
from corpora import french_lines, raganato, sentences_of, snapshot, tags_of, write

SAMPLE = ("--lang", "fr", "--corpus", "sample")


@pytest.fixture(scope="module")
def rows(sample_run):
    return [(s.id, s.english, s.translation) for s in sentences_of(sample_run).values()]


def table(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


FILES = {
    "lines.txt": lambda rows: "\n".join(text for *_, text in rows),
    "windows.txt": lambda rows: "\ufeff" + "".join(text + "\r\n" for *_, text in rows) + "\r\n\r\n",
    "separator.txt": lambda rows: "\n".join(text.replace(" ", "\u2028", 1) for *_, text in rows),
    "spaced.txt": lambda rows: "\n\n".join(text for *_, text in rows),
    "plain.tsv": lambda rows: "".join(f"{key}\t{text}\n" for key, _, text in reversed(rows)),
    "excel.csv": lambda rows: (
        "\ufeff"
        + table(
            [["My work"], ["ID", "Text"], *((k.upper(), t) for k, _, t in rows), ["", ""]],
            delimiter=";",
        )
    ),
    "three.csv": lambda rows: table([["id", "english", "French"], *rows], quoting=csv.QUOTE_ALL),
    "three.tsv": lambda rows: table(rows, delimiter="\t"),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(semproj, rows, name):
    semproj("translate", *SAMPLE, "--translations", write(name, FILES[name](rows)))
    found = sentences_of("runs/fr-sample", "translated").values()
    assert [sentence.translation for sentence in found] == [text for *_, text in rows]


def test_the_guard_against_formulas_is_no_part_of_a_translation(semproj):
    semproj(
        "translate", *SAMPLE, "--translations", write("fr.tsv", "river.s1\t'- Oui, le pêcheur.")
    )
    assert sentences_of("runs/fr-sample", "translated")["river.s1"].translation.startswith("- Oui")


def test_the_way_out_and_back_equals_the_model(semproj, sample_run, rows):
    semproj("export", "--corpus", "sample", "--format", "text", "--to", "en.txt")
    assert Path("en.txt").read_text().splitlines() == [english for _, english, _ in rows]
    assert "still the English" in semproj.refuses("translate", *SAMPLE, "--translations", "en.txt")
    semproj("run", *SAMPLE, "--translations", write("fr.txt", FILES["lines.txt"](rows)))
    assert snapshot("runs/fr-sample/semcor") == snapshot(sample_run / "semcor")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tsv", "river.s1\tUn\nriver.s1\tDeux\n", "a.tsv, line 2: river.s1 is also at line 1"),
        ("a.tsv", "river.s1\tUn\nriver.s99\tDeux\n", "a.tsv, line 2: the corpus has no sentence"),
        ("a.csv", "river.s1,Un, deux\n", "quotation marks"),
        ("a.csv", "1,Un\n", "no row starts with a sentence id"),
        ("a.txt", "Un\n", "The file has 1 lines and the corpus 60"),
    ],
)
def test_refusals_name_the_place(semproj, name, text, cause):
    assert cause in semproj.refuses("translate", *SAMPLE, "--translations", write(name, text))
    assert not Path("runs").exists()


def test_another_encoding_is_named(semproj, rows):
    path = write("fr.txt", FILES["lines.txt"](rows), "utf-16")
    assert "UTF-8" in semproj.refuses("translate", *SAMPLE, "--translations", path)


def test_a_partial_translation_with_ids(semproj, rows):
    counts = semproj(
        "run", *SAMPLE, "--translations", write("a.tsv", FILES["plain.tsv"](rows[:5])), "--json"
    ).json
    assert counts["translated"]["flag: missing"] == 55
    assert counts["projected"]["left out: no translation"] > 150
    assert Path("runs/fr-sample/semcor/tagfiles/river").read_text().count("<s ") == 5


def test_slipped_lines_get_no_tags(semproj, sample_run):
    lines = french_lines(sample_run)
    lines[10:14] = [*lines[11:14], lines[10]]
    assert (
        "4 translations fit a neighbouring"
        in semproj("run", *SAMPLE, "--translations", write("fr.txt", "\n".join(lines))).out
    )
    untagged = [i for i, s in enumerate(sentences_of("runs/fr-sample").values()) if not s.tags]
    assert untagged == [10, 11, 12, 13]


@pytest.mark.parametrize("padding", [[], ["Fin du texte."]])
def test_a_missing_line_is_located(semproj, shared, padding):
    gold = shared / "data/wsd"
    english = ("--lang", "fr", "--corpus", gold / "semeval2013-en.data.xml")
    semproj(
        "translate", *english, "--translations", gold / "semeval2013-fr.data.xml", "--out", "xml"
    )
    lines = [sentence.translation for sentence in sentences_of("xml", "translated").values()]
    path = write("fr.txt", "\n".join(lines[:100] + lines[101:] + padding))
    message = semproj.refuses("translate", *english, "--translations", path)
    assert abs(int(message.split("near line ")[1].split(":")[0]) - 101) <= 2


def test_a_language_with_no_model_lemmatiser_or_wordnet(semproj, shared):
    corpus = raganato("c", "en", ["The dogs=dog%1:05:00::=dog drink water=water%1:27:00:: ."])
    options = ("--lang", "Sango", "--corpus", corpus, "--wordnet", "none")
    out = semproj("run", *options, "--translations", write("sg.txt", "Ambo ayeke nyon ngu.")).out
    assert "no lemmatiser" in out and "corpus evidence alone" in out


def test_a_lemma_table_and_a_wordnet_of_the_users(semproj, shared):
    corpus = raganato("c", "en", ["I read books=book%1:10:00::=book ."])
    write("a.tab", "06410904-n\tswa:lemma\tkitabu\n")
    write("b.tab", "02084071-n\tswa:lemma\tmbwa\n")
    write("forms.tsv", "vitabu\tkitabu\n")
    options = ("--translations", write("sw.txt", "Ninasoma vitabu."), "--lemmas", "forms.tsv")
    semproj("run", "--lang", "sw", "--corpus", corpus, *options, "--wordnet", "b.tab", "a.tab")
    (sentence,) = sentences_of("runs/sw-c").values()
    assert tags_of(sentence) == {"vitabu": ("kitabu", ["06410904-n"])}
    assert sentence.tags[0].evidence.attested


@pytest.mark.parametrize("language", ["bn", "zh"])
def test_bengali_and_chinese_from_plain_lines(semproj, shared, language):
    english, target = (
        shared / f"data/wsd/semeval2015-{code}.data.xml" for code in ("en", language)
    )
    semproj(
        "translate",
        "--lang",
        language,
        "--corpus",
        english,
        "--translations",
        target,
        "--out",
        "xml",
    )
    lines = write(
        "lines.txt", "\n".join(s.translation for s in sentences_of("xml", "translated").values())
    )
    counts = semproj(
        "run", "--lang", language, "--corpus", english, "--translations", lines, "--json"
    ).json
    assert counts["projected"]["senses"] >= 0.75 * counts["source"]["tags"]
