"""From a run's wordnet entries to a reviewed wordnet."""

import re
import shlex
from pathlib import Path

import msgspec
import openpyxl
import pytest
from corpora import french_lines, sentences_of, write
from spreadsheets import load_csv, save_csv, save_xlsx

from semproj.commands.exports.entries import collect_entries
from semproj.commands.exports.occurrences import find_occurrences
from semproj.commands.exports.ranking import Ranking
from semproj.commands.exports.writers import SHEET_COLUMNS as COLUMNS
from semproj.correction.judgements import PairVerdict, Review, apply_review
from semproj.formats.shards import encode_shard
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Document, Evidence, Link, Sense, Sentence, Tag, Token, Verdict, Word
from semproj.runs.run import Run
from semproj.tagging.loading import open_lexicon
from semproj.text.languages import find_language
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.target import TargetWordnet

POTATO, LENDER = "07710616-n", "08420278-n"
A, B = Sense("00000001-n", "a%1"), Sense("00000002-n", "b%1")


def exported(semproj, name, *options):
    semproj("export", "--format", "lexicon", "--to", name, *options)
    if name.endswith(".xlsx"):
        rows = [
            ["" if v is None else v for v in r] for r in openpyxl.load_workbook(name).active.values
        ]
    else:
        rows = load_csv(name)
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def filled(rows, **cells_by_lemma):
    """The sheet under a title, sorted by lemma, with these cells written in."""
    rows = [row | cells_by_lemma.get(row["lemma"].replace(" ", "_"), {}) for row in rows]
    rows.sort(key=lambda row: str(row["lemma"]))
    return [["Reviewed in May"], [], COLUMNS, *(list(row.values()) for row in rows)]


def tags_with(run, lemma):
    return [t for s in sentences_of(run).values() for t in s.word_tags() if t.lemma == lemma]


@pytest.fixture
def thin_run(semproj, run):
    """A run whose wordnet has one pair."""
    semproj(
        "project",
        "--wordnet",
        "none",
        "--wordnet",
        write("thin.tab", f"{POTATO}\tfra:lemma\tpomme de terre\n"),
    )
    semproj("correct")
    return run


def test_new_only_lists_what_the_wordnet_lacks_best_first(semproj, thin_run):
    rows = exported(semproj, "new.csv", "--new-only")
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(confidences, reverse=True) and confidences[0] > confidences[-1]
    assert "pomme de terre" not in {row["lemma"] for row in rows}
    bank = next(row for row in rows if (row["synset"], row["lemma"]) == (LENDER, "banque"))
    assert (bank["english"], bank["new"], bank["ili"]) == ("bank", "yes", "i81364")
    assert "banque" in bank["example"] and "bank" in bank["english_example"]
    assert bank["gloss"] == "a business that keeps and lends money"


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("r.csv", lambda rows: save_csv("r.csv", rows, ";")),
        ("r.xlsx", lambda rows: save_xlsx("r.xlsx", rows)),
    ],
)
def test_every_verdict_is_applied_and_outlasts_a_new_translation(semproj, thin_run, name, save):
    rows = [
        row
        for row in exported(semproj, name)
        if row["lemma"] != "banque" or row["synset"] == LENDER
    ]
    sheet = filled(
        rows,
        banque={"verdict": " Yes"},
        pomme_de_terre={"verdict": "NO", "corrected_lemma": "patate"},
        enfant={"corrected_lemma": "petit enfant"},
        chien={"lemma": "chienne"},
        rivière={"verdict": "?"},
    )
    result = semproj("review", save(sheet), "--json").json
    assert (result["refused"], result["tags"]["refused"], result["without_tags"]) == (1, 2, 0)

    def check():
        banks = [tag for tag in tags_with(thin_run, "banque") if tag.senses[0].synset == LENDER]
        assert banks and all(tag.evidence.attested and tag.current for tag in banks)
        assert {tag.outcome for tag in tags_with(thin_run, "pomme_de_terre")} == {"rejected"}
        assert not tags_with(thin_run, "enfant") and tags_with(thin_run, "petit_enfant")
        semproj("export", "--format", "omw", "--accepted-only", "--to", "fr.tab")
        lemmas = {line.split("\t")[2] for line in Path("fr.tab").read_text().splitlines()[1:]}
        assert lemmas == {"banque", "patate", "petit enfant", "chienne"}

    check()
    assert not {"patate", "chienne"} & {
        r["lemma"] for r in exported(semproj, "n.csv", "--new-only")
    }
    lines = write("fr.txt", "\n".join(line.replace(".", " !") for line in french_lines(thin_run)))
    semproj(
        "run",
        "--lang",
        "fr",
        "--corpus",
        "sample",
        "--translations",
        lines,
        "--out",
        thin_run,
        "--overwrite",
    )
    assert french_lines(thin_run)[0].endswith("!")
    check()


def test_a_sheet_that_cannot_be_trusted_changes_nothing(semproj, run):
    rows = exported(semproj, "r.csv")
    twice = [*filled(rows, chien={"verdict": "yes"}), *filled(rows, chien={"verdict": "no"})[2:]]
    faults = {
        "no row has a verdict": filled(rows),
        "cannot read the verdict 'x'": filled(rows, chien={"verdict": "x"}),
        "Restore the cells": filled(rows, chien={"verdict": "yes", "synset": "2084071"}),
        "saved as `?`": filled(rows, chien={"pair": "fr 02084071-n ch?en", "verdict": "no"}),
        "a run in de": filled(rows, chien={"pair": "de 02084071-n Hund"}),
        "has another verdict at bad.csv, line": twice,
    }
    for message, sheet in faults.items():
        assert message in semproj.refuses("review", save_csv("bad.csv", sheet))
    assert not (run / "review.json").exists()
    assert "no pair has been accepted" in semproj.refuses(
        "export", "--format", "lmf", "--accepted-only", "--to", "x"
    )


def test_a_lemma_that_a_spreadsheet_retyped_is_no_correction(semproj, run):
    sheet = filled(
        exported(semproj, "r.csv"),
        chien={"lemma": True, "verdict": True},
        enfant={"lemma": "ENFANT", "verdict": 1},
    )
    result = semproj("review", save_xlsx("r.xlsx", sheet), "--json").json
    assert result["accepted"] >= 2 and result["corrected"] == 0


def test_a_hinted_tag_is_marked_and_is_no_evidence(semproj, run):
    def hint(sentence, tag):
        tag.evidence.hinted = tag.lemma == "pomme_de_terre"
        sentence.tokens[tag.source].automatic = tag.lemma == "chien"

    retag(run, hint)
    assert "pomme de terre" not in {row["lemma"] for row in exported(semproj, "r.csv")}
    marks = {"jsonl": '"hinted":true', "conllu": "Hinted=Yes", "ufsac": 'hinted="yes"'}
    for kind, mark in marks.items():
        semproj("export", "--format", kind, "--to", kind)
        assert Path(kind).read_text().count(mark) == 2
        card = Path(f"{kind}.card.md").read_text()
        assert "2 tags are hinted" in card and "English senses that are automatic" in card
    semproj("export", "--format", "raganato", "--to", "fr")
    assert 'automatic="yes">chien' in Path("fr.data.xml").read_text()


def retag(folder, change):
    run = Run.open(folder)
    sentences = run.read("corrected", 0)
    for sentence in sentences:
        for tag in (tag for tag in sentence.word_tags() if tag.source is not None):
            change(sentence, tag)
    run.write("corrected", 0, encode_shard(sentences), run.stage("corrected").counts)


@pytest.mark.parametrize(
    ("senses", "verdict", "verdicts", "standing"),
    [
        ([A], Verdict("rejected", "stray link"), {A: True}, [A]),
        ([A], Verdict("rejected", "stray link"), {B: True}, []),
        ([A], Verdict("moved", "mwn", [B]), {A: True}, [A]),
        ([A], Verdict("moved", "mwn", [B]), {A: True, B: True}, [B]),
        ([A], Verdict("moved", "mwn", [B]), {B: False}, []),
        ([A, B], Verdict("kept"), {A: False}, [B]),
    ],
)
def test_a_verdict_takes_the_place_of_a_rule(senses, verdict, verdicts, standing):
    tag = Tag("d.s1.t0", "projected", 0, senses, 0, 1, "Mot", Evidence(), verdict=verdict)
    sentence = Sentence("d.s1", Document("d", "d"), [], words=[Word("Mot", 0, 3)], tags=[tag])
    review = Review(PairVerdict(s.synset, "mot", v) for s, v in verdicts.items())
    apply_review([sentence], review, open_lexicon(find_language("fr"), ["none"]))
    assert tag.current == standing


def test_a_later_sheet_builds_on_an_earlier():
    review = Review([PairVerdict("s", "a", True, "b"), PairVerdict("s", "haus", True, "Haus")])
    assert review.updated([PairVerdict("s", "b", True, "c")]).judge("s", "a") == (True, "c")
    assert review.updated([PairVerdict("s", "b", False)]).judge("s", "a")[0] is False
    assert review.updated([PairVerdict("s", "b", True, "a")]).judge("s", "a") == (True, "a")
    assert review.updated([PairVerdict("s", "Haus", True)]).judge("s", "haus") == (True, "Haus")
    assert review.updated([], [("s", "a")]).judge("s", "a") == (None, "a")


def sentence_of(english, french, lemma, **options):
    token = Token(english, "NOUN", span=(0, len(english)), **options)
    word = Word(french, 0, len(french), lemma, "NOUN")
    own = {
        "english": english,
        "translation": french,
        "words": [word],
        "links": [Link(0, 0, 0.8, 1)],
    }
    return Sentence("d.s1", Document("d", "d"), [token], **own)


def test_an_untagged_word_gives_a_pair_only_if_it_has_one_sense(shared):
    (found,) = find_occurrences(sentence_of("deadlines", "délais", "délai"), load_wordnet())
    assert (found.synset, found.lemma, found.confidence) == ("15180082-n", "délai", None)
    for sentence in (
        sentence_of("bank", "banque", "banque"),
        sentence_of("deadline", "deadline", "deadline"),
        sentence_of("deadline", "délai", "délai", attrs={"ot": "idiom"}),
        msgspec.structs.replace(sentence_of("deadline", "délai", "délai"), hints={0: ["délai"]}),
    ):
        assert not list(find_occurrences(sentence, load_wordnet()))


def test_the_usual_real_word_ranks_above_a_stray_and_an_invented_one():
    sentences = []
    for lemma in ["chien"] * 8 + ["maison", "chiendog"]:
        sentences.append(sentence_of("dog", lemma, lemma, tagged=True))
        sense = Sense("02084071-n", "dog%1:05:00::")
        sentences[-1].tags = [Tag("t", "projected", 0, [sense], 0, 1, lemma, Evidence(0.8), 0.8)]
    english = load_wordnet("sample")
    ranking = Ranking(Lexicon(find_language("fr"), TargetWordnet()), english)
    pairs = collect_entries(sentences, english, ranking, Review()).values()
    ranking.rank(pairs)
    usual, stray, invented = (pair.confidence for pair in pairs)
    assert usual > 0.5 > stray > invented


def commands_in(page):
    """Return the page's semproj commands as lists of words."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return [shlex.split(line)[1:] for line in re.findall(r"^semproj .*", text, re.MULTILINE)]


def test_the_page_on_extending_a_wordnet_works_when_pasted(semproj, thin_run):
    """A French run of the sample stands in for the page's first command."""
    thin_run.rename("runs/de")
    _, export, *others = commands_in("extend-wordnet.md")
    semproj(*export)
    workbook = openpyxl.load_workbook("review.xlsx")
    workbook.active.cell(2, 1 + COLUMNS.index("verdict"), "yes")
    workbook.save("review.xlsx")
    for command in others:
        semproj(*command)
    assert Path("new-words.tab").read_text().splitlines()[1].endswith(workbook.active["B2"].value)
    assert Path("new-words.xml").read_text().count("<Sense ") == 1
