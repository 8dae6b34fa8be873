"""Translations made by other means."""

import csv
import gzip
import html
import io
import json
from pathlib import Path

import openpyxl
import pytest
from corpora import french_lines, raganato, sentences_of, snapshot, tags_of, write
from spreadsheets import save_xlsx

from semproj.formats import shards
from semproj.runs.run import Run

SAMPLE = ("--lang", "fr", "--corpus", "sample")


@pytest.fixture(scope="module")
def rows(sample_run):
    return [
        (s.id, s.english, s.translation) for s in sentences_of(sample_run, "translated").values()
    ]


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
    "numbered.txt": lambda rows: "\n".join(f"{n}. {row[2]}" for n, row in enumerate(rows, 1)),
    "parts.txt": lambda rows: (
        "Sure! Here they are:\n\n"
        + "".join(f"{n % 25 + 1}) {row[2]}\n" for n, row in enumerate(rows))
        + "\nLet me know if you need more."
    ),
    "bullets.txt": lambda rows: "".join(f"- {text}\n" for *_, text in rows),
    "fenced.txt": lambda rows: "```\n" + "".join(f"{text}\n" for *_, text in rows) + "```\n",
    "ids.txt": lambda rows: "".join(f"{key}: {text}\n" for key, _, text in reversed(rows)),
    "bold-ids.txt": lambda rows: "".join(f"**{key}:** {text}\n" for key, _, text in rows),
    "alternate.txt": lambda rows: "".join(f"{english}\n{text}\n\n" for _, english, text in rows),
    "beside.txt": lambda rows: "".join(f"{english}\t{text}\n" for _, english, text in rows[::-1]),
    "bars.txt": lambda rows: "".join(f"{english} ||| {text}\n" for _, english, text in rows),
    "markdown.md": lambda rows: (
        "| id | French |\n|---|---|\n" + "".join(f"| {key} | {text} |\n" for key, _, text in rows)
    ),
    "in-place.tsv": lambda rows: table(
        [["id", "english"], *((key, text) for key, _, text in rows)], delimiter="\t"
    ),
    "pandas.csv": lambda rows: table(
        [["", "id", "english", "mine"], *((n, *row) for n, row in enumerate(rows))]
    ),
    "lines.jsonl": lambda rows: "\n".join(
        json.dumps({"id": key, "translation": text}) for key, _, text in reversed(rows)
    ),
    "list.json": lambda rows: json.dumps([{"en": a, "fr": b} for _, a, b in rows], indent=2),
    "strings.txt": lambda rows: f"```json\n{json.dumps([text for *_, text in rows])}\n```",
    "paragraphs.txt": lambda rows: "\n".join(f"<p>{text}</p>" for *_, text in rows),
    "moses.txt": lambda rows: "".join(
        f"{english}\t{text}\n".replace("'", "&apos;") for _, english, text in rows
    ),
    "memory.tmx": lambda rows: (
        '<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="en-US"/><body>\n'
        + "".join(
            f'<tu tuid="{n}"><tuv xml:lang="en-US"><seg>{html.escape(english)}</seg></tuv>'
            f'<tuv xml:lang="fr-FR"><seg>{html.escape(text)}</seg></tuv></tu>\n'
            for n, (_, english, text) in enumerate([("", "Save as", "Enregistrer"), *rows[::-1]])
        )
        + "</body></tmx>"
    ),
    "entities.txt": lambda rows: "\n".join(html.escape(text) for *_, text in rows),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(semproj, rows, name):
    semproj("translate", *SAMPLE, "--translations", write(name, FILES[name](rows)))
    found = sentences_of("runs/fr-sample", "translated").values()
    assert [sentence.translation for sentence in found] == [text for *_, text in rows]


def test_peoples_own_text_reaches_the_corpus_and_its_export(semproj, rows):
    texts = {
        "river.s1": rows[0][2].replace(" ", "*e ", 2) + "\nNote : A.",
        "river.s2": rows[1][2].replace(" ", " o`q ", 2),
    }
    path = write("fr.csv", table(({key: text for key, _, text in rows} | texts).items()))
    semproj("run", *SAMPLE, "--translations", path)
    semproj("export", "runs/fr-sample", "--format", "conllu", "--to", "out.conllu")
    for text in texts.values():
        assert f"# text = {' '.join(text.split())}\n" in Path("out.conllu").read_text("utf-8")


def test_every_change_and_every_unused_line_is_counted(semproj, rows):
    lines = [f"{n}. {text}" for n, (*_, text) in enumerate(rows, 1)]
    lines[0] = f"1. **{rows[0][2]}**"
    path = write("fr.txt", "\n".join(["Mon travail", *lines, "", "Let me know if you need more."]))
    result = semproj("translate", *SAMPLE, "--translations", path, "--json")
    counts = result.json["translated"]
    assert (counts["repair: numbering"], counts["repair: markup"]) == (60, 1)
    assert "passed over 2 of its lines" in result.err and "line 1: 'Mon travail'" in result.err
    assert sentences_of("runs/fr-sample", "translated")["river.s1"].given == lines[0]
    out = semproj("run", *SAMPLE, "--translations", path).out
    assert "In 60, a list's number" in out and "In 1, markup around words" in out
    assert f"As it was given: {lines[0]!r}" in semproj("show", "river.s1").out


def test_quotation_marks_typed_in_a_tsv_stay(semproj, rows):
    text = '"Le fermier était assis au bord de la rivière."'
    assert translations(semproj, write("fr.tsv", f"river.s1\t{text}"))[0] == text


def test_the_guard_against_formulas_is_no_part_of_a_translation(semproj):
    text = "- Le fermier était assis au bord de la rivière."
    semproj("translate", *SAMPLE, "--translations", write("fr.tsv", f"river.s1\t'{text}"))
    assert sentences_of("runs/fr-sample", "translated")["river.s1"].translation == text


def test_the_way_out_and_back_equals_the_model(semproj, sample_run, rows):
    semproj("export", "--corpus", "sample", "--format", "text", "--to", "en.txt")
    assert Path("en.txt").read_text().splitlines() == [english for _, english, _ in rows]
    assert "still the English" in semproj.refuses("translate", *SAMPLE, "--translations", "en.txt")
    semproj("run", *SAMPLE, "--translations", write("fr.txt", FILES["lines.txt"](rows)))
    assert sentences_of("runs/fr-sample", "projected") == sentences_of(sample_run, "projected")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tsv", "river.s1\tUn\nriver.s1\tDeux\n", "a.tsv, line 2: river.s1 is also at line 1"),
        ("a.tsv", "river.s1\tUn\nriver.s99\tDeux\n", "a.tsv, line 2: the corpus has no sentence"),
        ("a.csv", "river.s1,Un, deux\n", "quotation marks"),
        ("a.csv", "1,Un\n", "no row starts with a sentence id"),
        ("a.xlf", '<xliff version="1.2">\n<file/>\n</xliff>', "the root element <xliff>"),
        ("a.txt", '{"river.s1": "Un", "river.s2": "Deux"}', "one such record on each line"),
        ("a.jsonl", '{"translation": {"en": "One", "fr": "Un"}}', "one such record on each line"),
        ("a.txt", "Un\n", "The file has 1 lines and the corpus 60"),
    ],
)
def test_refusals_name_the_place(semproj, name, text, cause):
    assert cause in semproj.refuses("translate", *SAMPLE, "--translations", write(name, text))
    assert not Path("runs").exists()


def test_a_workbook_needs_ids_or_the_english(semproj, rows):
    path = save_xlsx("fr.xlsx", [[text] for *_, text in rows])
    assert "Put the ids" in semproj.refuses("translate", *SAMPLE, "--translations", path)


def translations(semproj, path, *options):
    semproj("translate", *SAMPLE, "--translations", path, *options)
    return [s.translation for s in sentences_of("runs/fr-sample", "translated").values()]


@pytest.mark.parametrize("header", [[], [["id", "english", "français"]]])
@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz", "a.xlsx"])
def test_a_partly_filled_sheet_gives_no_english(semproj, rows, name, header):
    filled = header + [row if n % 3 == 0 else row[:2] for n, row in enumerate(rows)]
    data = table(filled, delimiter="\t").encode()
    Path(name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in filled:
            book.active.append(row)
        book.save(name)
    assert translations(semproj, name) == [row[2] * (n % 3 == 0) for n, row in enumerate(rows)]


def test_text_that_was_decoded_twice_is_refused(semproj, rows):
    path = write("fr.txt", FILES["lines.txt"](rows).encode().decode("cp1252", "replace"))
    first = next(n for n, row in enumerate(rows, 1) if not row[2].isascii())
    message = semproj.refuses("translate", *SAMPLE, "--translations", path)
    assert f"line {first}: the text was decoded twice" in message


def test_a_refusal_takes_no_tags_and_is_not_exported(semproj, rows):
    lines = ["I cannot translate this.", *(text for *_, text in rows[1:])]
    semproj("run", *SAMPLE, "--translations", write("fr.txt", "\n".join(lines)))
    first = sentences_of("runs/fr-sample")["river.s1"]
    assert (first.flags, first.tags, first.is_translated) == (["refusal"], [], False)


def test_another_language_is_refused_unless_trusted(semproj, rows):
    path = write("fr.txt", FILES["lines.txt"](rows))
    italian = ("translate", "--lang", "it", "--corpus", "sample", "--translations", path)
    assert "seems to be French, not Italian" in semproj.refuses(*italian)
    assert not Path("runs").exists()
    assert semproj(*italian, "--trust-translations", "--json").json["translated"]["flagged"] == 0


def test_trust_lifts_the_flags_of_a_finished_run(semproj, rows):
    spanish = "El granjero estaba sentado en la orilla del río durante toda la mañana."
    path = write("fr.txt", "\n".join([spanish, *(text for *_, text in rows[1:])]))
    translate = ("translate", *SAMPLE, "--translations", path, "--json")
    assert semproj(*translate).json["translated"]["flag: wrong language"] == 1
    assert semproj(*translate, "--trust-translations").json["translated"]["flagged"] == 0


def test_sentences_under_the_wrong_ids_are_refused(semproj, rows):
    by_length = sorted(rows, key=lambda row: len(row[1]))
    swapped = [(by_length[n ^ 1][0], "", row[2]) for n, row in enumerate(by_length)]
    path = write("fr.tsv", FILES["plain.tsv"](swapped))
    assert "do not say what their English says" in semproj.refuses(
        "translate", *SAMPLE, "--translations", path
    )


def test_a_run_remembers_its_translations_and_options(semproj, rows):
    path = write("fr.txt", FILES["lines.txt"](rows))
    semproj("translate", *SAMPLE, "--translations", path, "--translator", "Us", "--out", "r")
    semproj("project", "r", "--wordnet", "none", "--lemmas", write("l.tsv", "enfants\tgamin\n"))
    semproj("correct", "r", "--method", "mwn")
    before = snapshot("r/semcor")
    Path("l.tsv").unlink()
    semproj("run", "--lang", "fr", "--out", "r")
    assert snapshot("r/semcor") == before
    write(path, path.read_text("utf-8").replace("fermier", "paysan").replace("Les ", "Des "))
    semproj("run", "--lang", "fr", "--out", "r", "--overwrite")
    run = Run.open("r")
    assert run.settings("corrected")["method"] == "mwn"
    assert run.settings("corrected")["lexicon"]["size"] == 0
    assert "Des enfants" in sentences_of("r")["river.s7"].translation
    assert tags_of(sentences_of("r")["river.s7"])["enfants"][0] == "gamin"
    resets = ("--wordnet", "default", "--lemmas", "none", "--method", "default")
    semproj("run", "--lang", "fr", "--out", "r", *resets)
    assert Run.open("r").settings("corrected")["method"] == "both"
    assert tags_of(sentences_of("r")["river.s7"])["enfants"][0] == "enfant"


def test_a_sample_covers_more_senses_than_the_first_sentences(semproj, rows):
    def senses(*part):
        semproj("translate", *SAMPLE, "--translations", path, *part, "--out", part[0][2:])
        found = sentences_of(part[0][2:], "translated").values()
        assert len(found) == 10 and all(s.translation for s in found)
        return {sense for s in found for token in s.tokens for sense in token.meanings}

    path = write("fr.tsv", FILES["plain.tsv"](rows))
    assert len(senses("--sample", 10)) > len(senses("--limit", 10))


def test_a_partial_translation_with_ids(semproj, rows, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SENTENCES", 7)
    given = [*rows[:2], *rows[11:14]]  # one document, in two shards
    counts = semproj(
        "run", *SAMPLE, "--translations", write("a.tsv", FILES["plain.tsv"](given)), "--json"
    ).json
    assert counts["translated"]["flag: missing"] == 55
    assert counts["projected"]["left out: no translation"] > 150
    assert Path("runs/fr-sample/semcor/tagfiles/river").read_text().count("<s ") == 5
    assert counts["source"]["tags"] == sum(
        n for name, n in counts["projected"].items() if name.startswith(("senses", "names", "left"))
    )

    # The others are stored only once, but every stage gives them to a reader.
    run, texts = Run.open("runs/fr-sample"), {key: text for key, _, text in given}
    for stage in ("translated", "aligned", "projected", "corrected"):
        assert (
            sum(file.read_bytes().count(b"\n") for file in run.path.glob(f"{stage}/*.jsonl")) == 5
        )
        assert [s.id for s in run.translated_sentences(stage)] == list(texts)
        assert [(s.id, "missing" in s.flags) for s in run.sentences(stage)] == [
            (key, key not in texts) for key, *_ in rows
        ]
    third, second = run.read("corrected", 0, [2, 1])
    assert (second.id, bool(second.tags)) == ("river.s2", True)
    assert (third.id, set(third.left_out.values())) == ("river.s3", {"no translation"})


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
    french = ("--translations", gold / "semeval2013-fr.data.xml", "--trust-translations")
    semproj("translate", *english, *french, "--out", "xml")
    lines = [sentence.translation for sentence in sentences_of("xml", "translated").values()]
    path = write("fr.txt", "\n".join(lines[:100] + lines[101:] + padding))
    message = semproj.refuses("translate", *english, "--translations", path)
    assert abs(int(message.split("near line ")[1].split(":")[0]) - 101) <= 2


def test_a_language_with_no_model_lemmatiser_or_wordnet(semproj, shared):
    corpus = raganato("c", "en", ["The dogs=dog%1:05:00::=dog drink water=water%1:27:00:: ."])
    options = ("--lang", "Sango", "--corpus", corpus, "--wordnet", "none")
    out = semproj("run", *options, "--translations", write("sg.txt", "Ambo ayeke nyon ngu.")).out
    assert "does not know Sango" in out and "corpus evidence alone" in out
    assert "2 left out (2 no link)" in out  # one sentence is no ground for a guess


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
    translate = ("translate", "--lang", language, "--corpus", english, "--translations")
    semproj(*translate, target, "--out", "xml")
    lines = "\n".join(s.translation for s in sentences_of("xml", "translated").values())
    semproj(*translate, write("lines.txt", lines), "--out", "r")
    counts = semproj("project", "r", "--json").json
    assert counts["projected"]["senses"] >= 0.75 * counts["source"]["tags"]
