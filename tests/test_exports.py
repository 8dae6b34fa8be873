"""Exports, read by the tools that they are for."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import conllu
import pytest
from corpora import labels_in, sentences_of, write
from lxml import etree
from spreadsheets import load_csv

from semproj.commands.exports.registry import FORMATS
from semproj.formats.ufsac import read_ufsac
from semproj.wordnets.princeton import load_wordnet

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def tags(sample_run):
    """Those that a WSD export must hold: no names and none rejected."""
    return [tag for s in sentences_of(sample_run).values() for tag in s.word_tags() if tag.current]


def offsets(tags):
    return ["wn:" + tag.current[0].synset.replace("-", "") for tag in tags]


def test_raganato(semproj, sample_run, tags):
    semproj("export", sample_run, "--format", "raganato", "--to", "out/fr")
    assert labels_in("out/fr.gold.key.txt") == offsets(tags)
    instances = etree.parse("out/fr.data.xml").iter("instance")
    assert [node.get("lemma") for node in instances] == [tag.lemma for tag in tags]
    assert "pomme_de_terre#NOUN\twn:07710616n\n" in Path("out/fr.inventory.txt").read_text()


def test_labels_and_confidence(semproj, sample_run, tags):
    export = ("export", sample_run, "--format", "raganato", "--to", "fr")
    cut = sorted(tag.confidence for tag in tags)[50]
    semproj(*export, "--labels", "keys", "--min-confidence", cut)
    assert labels_in("fr.gold.key.txt") == [t.current[0].key for t in tags if t.confidence >= cut]
    write("map.tsv", "bn:00000007n\twn:07710616n\n")
    counts = semproj(*export, "--labels", "babelnet", "--babelnet-map", "map.tsv", "--json").json[
        "fr"
    ]
    assert set(labels_in("fr.gold.key.txt")) == {"bn:00000007n"}
    assert counts["tags"] + counts["tags that the BabelNet map lacks"] == len(tags)


@pytest.fixture(scope="module")
def nltk_wordnet(shared):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    with pytest.warns(UserWarning, match="multilingual"):
        return WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)


def test_nltk_resolves_every_sense(semproj, sample_run, tags, nltk_wordnet, monkeypatch):
    import nltk
    from nltk.corpus.reader import SemcorCorpusReader

    semproj("export", sample_run, "--format", "nltk", "--to", "out")
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(Path.cwd())])
    reader = SemcorCorpusReader(str(Path("out").resolve()), r".*\.xml", nltk_wordnet)
    trees = [chunk for chunk in reader.tagged_chunks(tag="sem") if isinstance(chunk, nltk.Tree)]
    words = [tree for tree in trees if not isinstance(tree[0], nltk.Tree)]
    assert [tree.label().key() for tree in words] == [tag.current[0].key for tag in tags]


def test_conllu(semproj, sample_run, tags):
    semproj("export", sample_run, "--format", "conllu", "--to", "fr.conllu")
    parsed = conllu.parse(Path("fr.conllu").read_text())
    miscs = [[token["misc"] or {} for token in sentence] for sentence in parsed]
    assert [misc["Sense"] for own in miscs for misc in own if "Sense" in misc] == offsets(tags)
    for sentence, own in zip(parsed, miscs, strict=True):
        text = "".join(
            t["form"] + " " * ("SpaceAfter" not in m) for t, m in zip(sentence, own, strict=True)
        )
        assert text.strip() == sentence.metadata["text"]


def test_datasets_opens_jsonl(semproj, sample_run, tags, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    semproj("export", sample_run, "--format", "jsonl", "--to", "fr.jsonl")
    rows = datasets.load_dataset("json", data_files="fr.jsonl", cache_dir="cache")["train"]
    assert [label for row in rows for label in row["senses"] if label] == offsets(tags)


def test_ufsac_and_bitext(semproj, sample_run, tags):
    semproj("export", sample_run, "--format", "ufsac", "--to", "fr.xml")
    back = read_ufsac(Path("fr.xml"), load_wordnet("sample"))
    assert [t.senses for s in back for t in s.tokens if t.senses] == [tag.current for tag in tags]
    semproj("export", sample_run, "--format", "bitext", "--to", "fr")
    pair, links = (Path(f"fr.{end}").read_text().splitlines()[1] for end in ("src-tgt", "links"))
    source, target = (side.split() for side in pair.split("|||"))
    assert f"{source.index('bank')}-{target.index('banque')}" in links.split()


def test_wn_validates_and_loads_the_lexicon(semproj, sample_run, monkeypatch):
    import wn
    from wn import lmf, validate

    semproj("export", sample_run, "--format", "lmf", "--to", "fr.xml")
    report = validate.validate(
        lmf.load("fr.xml", progress_handler=None)["lexicons"][0], progress_handler=None
    )
    assert not [code for code, check in report.items() if check["items"]]
    wn.config.data_directory = Path("wn").resolve()
    wn.add("fr.xml", progress_handler=None)
    assert [synset.id for synset in wn.synsets("pomme de terre")] == ["semproj-fr-07710616-n"]
    assert [synset.id for synset in wn.synsets(ili="i46360")] == ["semproj-fr-02084071-n"]
    assert not wn.words("Mary Dupont")


def test_nltk_loads_the_omw_tab(semproj, sample_run, nltk_wordnet):
    semproj("export", sample_run, "--format", "omw", "--to", "fr.tab")
    with open("fr.tab", encoding="utf-8") as file:
        nltk_wordnet.custom_lemmas(file, "fra")
    (synset,) = nltk_wordnet.synsets("pomme_de_terre", lang="fra")
    assert synset.offset() == 7710616


def test_the_review_table_from_several_runs(semproj, sample_run, run):
    semproj("export", sample_run, run, "--format", "lexicon", "--to", "fr.csv")
    with open("fr.csv", encoding="utf-8-sig", newline="") as file:
        row = next(row for row in csv.DictReader(file) if row["lemma"] == "pomme de terre")
    assert (row["english"], row["forms"], row["count"], row["new"]) == (
        "potato",
        "pommes de terre",
        "4",
        "no",
    )


def test_dev_splits_by_document(semproj, sample_run):
    semproj("export", sample_run, "--format", "raganato", "--to", "fr", "--dev", 0.3)
    train, dev = (
        {t.get("id") for t in etree.parse(f"fr.{part}.data.xml").iter("text")}
        for part in ("train", "dev")
    )
    assert len(dev) == 1 and train == {"river", "school", "town"} - dev


def test_the_cards_commands_repeat_the_export(semproj, run):
    semproj("export", "--format", "jsonl", "--to", "out/fr.jsonl", "--min-confidence", 0.8)
    first, card = Path("out/fr.jsonl").read_bytes(), Path("out/fr.jsonl.card.md").read_text()
    assert "automatic" in card and "Apache-2.0" in card
    shutil.rmtree("out")
    shutil.rmtree("runs")
    for line in card.splitlines():
        if line.startswith("    semproj "):
            semproj(*shlex.split(line)[1:])
    assert (Path("fr.jsonl").read_bytes(), Path("fr.jsonl.card.md").read_text()) == (first, card)


def test_a_sample_has_the_sentences_that_translate_takes(semproj):
    sample = ("--corpus", "sample", "--sample", 7, "--seed", 2)
    printed = semproj("export", *sample, "--format", "tsv", "--to", "en.tsv").out
    semproj("export", *sample, "--format", "prompts", "--lang", "fr", "--model", "m", "--to", "p")
    semproj("translate", *sample, "--lang", "fr", "--model", "t5-small", "--out", "run")
    taken = [[s.id, s.english] for s in sentences_of("run", "translated").values()]
    assert load_csv("en.tsv", "\t")[1:] == taken and len(taken) == 7
    requests = [json.loads(line)["custom_id"] for line in Path("p").read_text().splitlines()]
    assert requests == [name for name, _ in taken]
    assert "--corpus sample --sample 7 --seed 2 --translations" in printed


def test_a_missing_extra_is_named_with_its_install_command(semproj, sample_run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    refused = semproj.refuses("export", sample_run, "--format", "dataset", "--to", "data")
    assert refused.endswith('pip install "semproj[dataset]"\n') and not Path("data").exists()


def test_the_help_and_the_docs_list_every_format(semproj):
    shown, docs = semproj("export", "--help").out, (ROOT / "docs/formats.md").read_text()
    for name, entry in FORMATS.items():
        assert f"{name:9} {entry.summary}" in shown and f"`{name}`" in docs


def test_an_option_of_another_format_is_refused(semproj, sample_run):
    refused = semproj.refuses("export", sample_run, "--format", "ufsac", "--to", "x", "--new-only")
    assert "--new-only is for --format lexicon, omw, lmf" in refused


def test_the_nltk_cards_lines_open_the_export(semproj, sample_run, shared):
    semproj("export", sample_run, "--format", "nltk", "--to", "it's out")
    section = Path("it's out.card.md").read_text().split("## How to open it")[1].split("\n## ")[0]
    program = [sys.executable, "-c", textwrap.dedent(section)]
    printed = subprocess.run(program, capture_output=True, text=True, check=True).stdout
    assert "Lemma('farmer.n.01.farmer')" in printed
