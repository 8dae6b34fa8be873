"""translate, project and correct, through the commands and on the real models."""

import csv
import inspect
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from corpora import raganato, sentences_of, snapshot, tags_of, write

from semproj import api
from semproj.alignment.aligner import pair_of
from semproj.alignment.baseline import simalign_links
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import read_semcor
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.translation import translator
from semproj.wordnets.princeton import load_wordnet

T5_ALONE = ("--model", "t5-small", "--wordnet", "none")
TRUSTED_T5 = (*T5_ALONE, "--trust-translations", "--out", "r")


def test_ambiguous_words_multiwords_and_names(sample_run):
    found = sentences_of(sample_run)
    assert tags_of(found["river.s2"])["banque"] == ("banque", ["08420278-n"])
    assert tags_of(found["river.s3"])["pommes de terre"] == ("pomme_de_terre", ["07710616-n"])
    assert tags_of(found["river.s19"])["eu lieu"] == ("avoir_lieu", ["00339934-v"])
    name = found["river.s4"].tags[0]
    assert (found["river.s4"].surface(name), name.name) == ("Mary Dupont", "person")


def test_no_sense_lands_on_an_article_or_auxiliary(sample_run):
    for sentence in sentences_of(sample_run).values():
        for tag in sentence.word_tags():
            assert sentence.surface(tag).lower() not in {"le", "la", "les", "l'", "un", "une", "de"}
            if tag.lemma == "avoir":
                assert tag.senses[0].key.startswith("have%")


def test_every_source_tag_is_accounted_for(sample_run):
    run = Run.open(sample_run)
    counts = run.stage("projected").counts
    left_out = sum(n for name, n in counts.items() if name.startswith("left out"))
    assert counts["senses"] + counts["names"] + left_out == run.stage("source").counts["tags"]
    for sentence in run.sentences("corrected"):
        placed = {tag.source for tag in sentence.tags if tag.senses} - {None}
        tagged = {index for index, token in enumerate(sentence.tokens) if token.tagged}
        assert placed | sentence.left_out.keys() == tagged


def test_a_mistranslation_is_corrected_and_listed(semproj, run):
    counts = semproj("correct", run, "--no-mend", "--json").json["corrected"]
    with (run / "corrections.tsv").open(encoding="utf-8", newline="") as file:
        rows = {row["tag"]: row for row in csv.DictReader(file, delimiter="\t")}
    water = rows["river.s7.t007"]  # the model takes a spring of water for the season
    assert (water["word"], water["old_sense"]) == ("printemps", "09443453-n")
    assert water["new_sense"] in ("", "15237044-n")
    assert len(rows) == counts["moved"] + counts["rejected"]


def test_its_own_sgml_reads_back_to_the_same_tags(sample_run):
    wordnet, stored = load_wordnet("sample"), sentences_of(sample_run)
    files = sorted((sample_run / "semcor/tagfiles").iterdir())
    assert [file.name for file in files] == ["river", "school", "town"]
    back = [s for file in files for s in read_semcor(file, file.name, wordnet, "")]
    assert len(back) == len(stored) == 60
    for sentence in back:
        own = stored[sentence.id]
        assert sentence.paragraph == own.paragraph
        assert [(t.text, t.lemma, t.senses, t.name) for t in sentence.tokens if t.senses] == [
            (own.surface(t).replace(" ", "_"), t.lemma, t.current, t.name)
            for t in own.tags
            if t.current
        ]


def test_the_three_commands_equal_run(semproj, sample_run):
    translate = ("translate", "--lang", "French", "--corpus", "sample", "--model", "t5-small")
    assert "Next: semproj project" in semproj(*translate, "--threads", 1).out
    assert "Using runs/fr-sample" in semproj("project").err
    assert Path("runs/fr-sample/semcor/tagfiles/town").exists()
    semproj("correct")
    semproj("report")
    assert snapshot("runs/fr-sample") == snapshot(sample_run)


def test_one_rule_alone_moves_and_never_rejects(semproj, run):
    counts = semproj("correct", run, "--method", "MWN", "--json").json["corrected"]
    assert counts["moved"] == counts["moved: mwn"] > 0
    assert counts["rejected"] == counts["filled"] == 0
    assert tags_of(sentences_of(run)["river.s7"])["printemps"][1] == ["15237044-n"]


def test_without_a_wordnet_the_summary_says_so(semproj, run):
    semproj("project", run, "--wordnet", "none")
    assert "corpus evidence alone" in semproj("correct", run).out
    assert not any(t.evidence.attested for s in sentences_of(run).values() for t in s.tags)


def test_fill_marks_what_it_adds(semproj, shared):
    sgml = "".join(
        f"<s snum={number}><wf pos=DT>The</wf><wf {attrs}>river</wf><wf pos=VB>flows</wf></s>"
        for number, attrs in enumerate(["pos=NN lemma=river lexsn=1:17:00::", "pos=NN"], 1)
    )
    write("c.sgml", f"<contextfile><context filename=c>{sgml}</context></contextfile>")
    write("fr.txt", "La rivière coule\nLa rivière coule\n")
    semproj("run", "--lang", "fr", "--corpus", "c.sgml", "--translations", "fr.txt", "--fill")
    (tag,) = sentences_of("runs/fr-c")["c.s2"].tags
    assert (tag.origin, tag.current[0].synset) == ("filled", "09411430-n")
    assert "origin=filled" in Path("runs/fr-c/semcor/c").read_text()


def test_several_languages_give_what_each_gives_alone(semproj, sample_run):
    semproj("run", "--lang", "de,fr", "--corpus", "sample", "--model", "t5-small")
    assert snapshot("runs/fr-sample") == snapshot(sample_run)
    assert tags_of(sentences_of("runs/de-sample")["river.s3"])["Kartoffeln"][0] == "Kartoffel"


def test_awkward_input(semproj, shared):
    semproj("run", "--lang", "fr", "--corpus", shared / "cases/awkward.sgml", "--model", "t5-small")
    first, second, third, fourth = sentences_of("runs/fr-awkward").values()
    assert first.english == "Hart & Lowe can't establish 12 factories."
    assert first.surface(first.tags[0]) == "Hart & Lowe"
    assert len(tags_of(first)["établir"][1]) == 2
    assert first.left_out == {2: "dead key"}
    assert second.translation == second.english == '"."'
    assert tags_of(third)["Plusieurs"][1] == ["02268268-a"]
    assert tags_of(third)["eu lieu"] == ("avoir_lieu", ["00339934-v"])
    assert tags_of(third)["rivière"][1] == ["09411430-n"]
    assert {"œuf", "Noël"} <= tags_of(fourth).keys()


def test_a_sentence_beyond_the_models_window_keeps_its_tags(semproj, shared):
    clause = (
        "<wf pos=DT>the</wf><wf pos=NN lemma=dog lexsn=1:05:00::>"
        "dog</wf><wf>sleeps</wf><wf>in</wf><wf>room</wf>"
    )
    body = "".join(f"{clause}<wf>{number}</wf><punc>;</punc>" for number in range(100, 190))
    body += "<wf>the</wf><wf pos=NN lemma=river lexsn=1:17:00::>river</wf><wf>is</wf><wf>cold</wf>"
    write("long.sgml", f"<contextfile><context><s snum=1>{body}</s></context></contextfile>")
    write(
        "fr.txt",
        "".join(f"le chien dort dans la chambre {n} ; " for n in range(100, 190))
        + "la rivière est froide",
    )
    semproj(
        "translate", "--lang", "fr", "--corpus", "long.sgml", "--model", "t5-small", "--out", "mt"
    )
    (translated,) = sentences_of("mt", "translated").values()
    assert all(str(number) in translated.translation for number in (100, 145, 189))
    assert "rivière" in translated.translation
    semproj("translate", "--lang", "fr", "--corpus", "long.sgml", "--translations", "fr.txt")
    semproj("project", "runs/fr-long")
    (sentence,) = sentences_of("runs/fr-long").values()
    assert tags_of(sentence) == {
        "chien": ("chien", ["02084071-n"]),
        "rivière": ("rivière", ["09411430-n"]),
    }
    assert len(sentence.tags) + len(sentence.left_out) == 91


def test_a_long_pair_keeps_each_link_in_its_place(sample_run):
    clauses = [
        ("the dog sleeps", "le chien dort"), ("a woman sings", "une femme chante"),
        ("my father eats", "mon père mange"), ("this river flows", "cette rivière coule"),
        ("the sun shines", "le soleil brille"), ("our king speaks", "notre roi parle"),
    ]  # fmt: skip
    chosen = random.Random(0).choices(clauses, k=200)
    source, target = (
        " ".join(f"{pair[side]} {number} ;" for number, pair in enumerate(chosen))
        for side in (0, 1)
    )
    (links,) = api.align_file(write("long.txt", f"{source} ||| {target}"))
    nouns = [link for link in links if link.source % 5 == 1]
    assert sum(link.source == link.target for link in nouns) > 180
    assert sum(link.source != link.target for link in nouns) < 4


def test_a_bad_piece_costs_only_its_own_tags(semproj, shared, monkeypatch):
    def flags_of(english, *_):
        return ["loop"] if "dog" in english else []

    monkeypatch.setattr(translator, "flags_of", flags_of)
    text = "The dog=wn:02084071n sleeps . The river=wn:09411430n is cold ."
    corpus = raganato("two", "en", [text])
    semproj("run", "--lang", "fr", "--corpus", corpus, *TRUSTED_T5)
    (sentence,) = sentences_of("r", "projected").values()
    assert sentence.left_out == {1: "bad translation"}
    assert [tag.english_lemma for tag in sentence.tags] == ["river"]


def test_a_sound_piece_puts_no_tag_in_a_bad_one(semproj, shared, monkeypatch):
    written = {
        "The dog sleeps.": "La rivière rivière rivière.",
        "The river is cold.": "Il fait froid.",
    }

    def checked(_, english, reply):
        return translator.Attempt(written[english], ["loop"] if "dog" in english else [], [])

    monkeypatch.setattr(translator.Translator, "checked", checked)
    corpus = raganato("two", "en", ["The dog sleeps . The river=wn:09411430n is cold ."])
    semproj("run", "--lang", "fr", "--corpus", corpus, *TRUSTED_T5)
    (sentence,) = sentences_of("r", "projected").values()
    assert any(link.source == 5 and link.target < 4 for link in sentence.links)
    assert "rivière" not in tags_of(sentence)


def test_run_refuses_another_languages_wordnet_before_it_translates(semproj):
    wordnet = write("de.tab", "02084071-n\tdeu:lemma\tHund\n")
    refusal = semproj.refuses("run", "--lang", "fr", "--corpus", "sample", "--wordnet", wordnet)
    assert "no lemma in French" in refusal and not Path("runs").exists()


def test_another_wordnet_for_correct_keeps_the_lemma_table(semproj, run):
    semproj("project", run, "--lemmas", write("forms.tsv", "enfants\tgamin\n"))
    semproj("correct", run, "--wordnet", "none")
    assert lexicon_of(Run.open(run), "corrected").lemmatiser.lemma("enfants") == "gamin"


def test_a_damaged_score_does_not_stop_the_report(semproj, run):
    write(run / "scores/a.json", '{"title": ')
    assert "a.json: this score is damaged" in " ".join(semproj("report", run).err.split())


def test_semcor_reads_the_same_from_sgml_and_xml(shared):
    def first(corpus):
        with open_corpus(corpus) as opened:
            return list(opened.sentences(400))

    assert first("semcor") == first(str(shared / "data/semcor3.0.tar.gz"))


def test_align(semproj):
    write(
        "pairs.txt",
        "\ufeffthe black cat ||| le chat noir\r\n ||| rien\r\n\u200b dog ||| chien\r\n\r\n",
    )
    assert semproj("align", "pairs.txt").out == "0-0 1-2 2-1\n\n1-0\n"
    write("pairs.txt", "a ||| b\nno separator\n")
    assert "pairs.txt, line 2" in semproj.refuses("align", "pairs.txt")


def test_help_loads_nothing_heavy():
    code = (
        "import sys, semproj.cli.main as m; m.run_command(['run', '--help']); print(*sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "semproj run --lang fr --corpus sample" in printed
    assert not {"numpy", "torch", "nltk", "lxml", "langcodes"} & set(printed.split())


STORED_RUNS = sorted(Path(__file__).parent.glob("runs/*"))


@pytest.mark.parametrize("stored", STORED_RUNS, ids=lambda path: path.name)
def test_a_stored_run_opens_whole(semproj, stored):
    shutil.copytree(stored, "old")
    run = Run.open("old")
    assert [len(list(run.sentences(stage))) for stage in run.manifest.stages] == [3] * 5
    semproj("export", "old", "--format", "raganato", "--to", "fr")
    assert "river.s2.t001 wn:08420278n" in Path("fr.gold.key.txt").read_text()
    assert semproj("correct", "old", "--method", "mwn", "--json").json["corrected"]["moved"] == 0


@pytest.mark.parametrize("stored", STORED_RUNS, ids=lambda path: path.name)
def test_a_stored_run_resumes(semproj, stored):
    shutil.copytree(stored, "old")
    Path("old/translated/00000.done").unlink()
    semproj("run", "--lang", "fr", "--out", "old")
    assert tags_of(sentences_of("old")["river.s2"])["banque"][1] == ["08420278-n"]


def test_a_corpus_with_nothing_to_tag(semproj, shared):
    write("c.sgml", "<contextfile><context><s><punc>.</punc></s><s></s></context></contextfile>")
    out = semproj("run", "--lang", "fr", "--corpus", "c.sgml", *T5_ALONE).out
    assert "Projected 0 word senses" in out and Path("runs/fr-c/report.html").exists()


def test_simalign_makes_a_runs_links_until_it_is_reset(semproj, run, sample_run):
    def links(folder):
        aligned = sentences_of(folder, "aligned").values()
        return [{(link.source, link.target) for link in sentence.links} for sentence in aligned]

    semproj("run", "--lang", "fr", "--out", run, "--aligner", "simalign")
    semproj("project", run)
    pairs = map(pair_of, sentences_of(run, "aligned").values())
    stock = list(simalign_links(pairs, load_encoder(Machine())))
    same = sum(ours == theirs for ours, theirs in zip(links(run), stock, strict=True))
    assert same >= 57  # a run's vectors are rounded to 8 bits
    assert sum(a != b for a, b in zip(links(run), links(sample_run), strict=True)) > 10
    semproj("export", run, "--format", "jsonl", "--to", "fr.jsonl")
    assert "--aligner simalign" in Path("fr.jsonl.card.md").read_text()
    assert "pomme_de_terre" in Path("fr.jsonl").read_text()
    semproj("project", run, "--aligner", "default")
    assert links(run) == links(sample_run)
    assert "Give one of semproj, simalign" in semproj.refuses("project", "--aligner", "giza")


def test_the_api_takes_a_commands_options_and_no_others(run):
    assert api.correct(run, method="MWN", mend=False).correction.method == "mwn"
    assert {"path", "mend", "machine"} <= inspect.signature(api.correct).parameters.keys()
    with pytest.raises(TypeError, match="mends"):
        api.correct(run, mends=False)
