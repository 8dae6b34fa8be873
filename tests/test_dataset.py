"""The dataset folder and the data cards, read by the hub's own libraries."""

import json
import re
import shlex
from pathlib import Path

import pytest
from corpora import french_lines, sentences_of, write
from huggingface_hub import DatasetCard

from semproj.commands.exports.card import tagger_card
from semproj.commands.exports.credits import Terms, bibtex, terms_of
from semproj.review.audit.items import load_keys
from semproj.runs.provenance import Part, commands, facts_of, model_name
from semproj.runs.run import Run


@pytest.fixture
def load(monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return lambda *names: datasets.load_dataset(*names, cache_dir="cache")


@pytest.fixture(scope="module")
def canadian_run(semproj, sample_run, tmp_path_factory):
    """A run of 45 sentences from a user's own files, all typed with their folders."""
    home = tmp_path_factory.mktemp("alice")
    lines = write(
        home / "private/mine.txt", "\n".join(f"😀 {s}" for s in french_lines(sample_run)[:45])
    )
    wordnet = write(home / "private/own.tab", "08420278-n\tfra:lemma\tbanque\n")
    source = ("--corpus", "sample", "--limit", 45, "--translations", lines, "--wordnet", wordnet)
    semproj("run", "--lang", "fr-CA", *source, "--out", home / "run")
    return home / "run"


def test_one_run_loads_and_every_offset_gives_its_word(semproj, sample_run, load):
    semproj("export", sample_run, "--format", "dataset", "--to", "data")
    dataset, sentences = load("data"), sentences_of(sample_run)
    documents = [set(split["document"]) for split in dataset.values()]
    assert list(dataset) == ["train", "validation", "test"] and list(map(len, documents)) == [1] * 3
    rows = {row["id"]: row for split in dataset.values() for row in split}
    assert rows.keys() == sentences.keys()
    for row in rows.values():
        standing = [tag.id for tag in sentences[row["id"]].word_tags() if tag.current]
        assert [tag["id"] for tag in row["tags"]] == standing
        for tag in row["tags"]:
            assert row["text"][tag["start"] : tag["end"]] == tag["form"]
            assert row["tokens"][tag["token"]] == tag["form"].replace(" ", "_")
            assert row["english"][tag["english_start"] : tag["english_end"]] == tag["english"]
    potato = next(tag for tag in rows["river.s3"]["tags"] if tag["form"] == "pommes de terre")
    assert [potato[name] for name in ("english", "synset", "key", "verdict", "attested")] == [
        "potatoes", "07710616-n", "potato%1:13:00::", "kept", True
    ]  # fmt: skip
    semproj("export", sample_run, "--format", "jsonl", "--to", "fr.jsonl")
    assert {r["id"]: r for r in map(json.loads, Path("fr.jsonl").read_text().splitlines())} == rows


def test_two_runs_are_two_configurations_with_the_same_splits(
    semproj, sample_run, canadian_run, load
):
    semproj("export", sample_run, canadian_run, "--format", "dataset", "--to", "data")
    french, canadian = load("data", "fr"), load("data", "fr-CA")
    assert {name: set(split["document"]) for name, split in canadian.items()} == {
        name: set(split["document"]) for name, split in french.items()
    }
    tags = [(row["text"], tag) for row in canadian["train"] for tag in row["tags"]]
    assert tags and all(text[tag["start"] : tag["end"]] == tag["form"] for text, tag in tags)
    card = DatasetCard.load("data/README.md")
    assert (card.data.language, card.data.license) == (["fr", "en"], "unknown")
    assert [config["config_name"] for config in card.data["configs"]] == ["fr", "fr-CA"]
    assert "a translator who is not named (licence unknown)" in card.text
    twice = semproj("export", sample_run, sample_run, "--format", "dataset", "--to", "twice")
    assert "60 sentences" in twice.out


def test_a_run_of_one_document_has_only_a_training_set(semproj, load):
    semproj("export", Path(__file__).parent / "runs/format-1", "--format", "dataset", "--to", "d")
    assert {name: len(split) for name, split in load("d").items()} == {"train": 3}


def test_rejected_tags_are_listed_only_on_request(semproj, sample_run):
    semproj("export", sample_run, "--format", "jsonl", "--to", "all", "--keep-rejected")
    rows = map(json.loads, Path("all").read_text().splitlines())
    listed = [(row, tag) for row in rows for tag in row["tags"] if tag["verdict"] == "rejected"]
    tags = (tag for sentence in sentences_of(sample_run).values() for tag in sentence.word_tags())
    assert [tag["id"] for _, tag in listed] == [tag.id for tag in tags if not tag.current] != []
    assert all(tag["reason"] and not row["senses"][tag["token"]] for row, tag in listed)


def test_nothing_that_is_published_names_a_folder(semproj, canadian_run, tmp_path):
    options = ("--translator", "Ann <b>Lee</b>", "--licence", "CC BY-NC 4.0")
    semproj("export", canadian_run, "--format", "dataset", "--to", tmp_path / "data", *options)
    semproj("export", canadian_run, "--format", "omw", "--to", tmp_path / "fr.tab")
    for path in (
        canadian_run / "report.html",
        "data/README.md",
        "data/LICENSE.md",
        "fr.tab.card.md",
    ):
        text = Path(path).read_text()
        assert not re.search(f"alice|private|{re.escape(str(tmp_path))}", text.split("<script")[0])
    card = Path("data/README.md").read_text()
    assert "--translations mine.txt" in card and "--wordnet own.tab" in card
    assert "\n    Translation: Ann <b>Lee</b> (CC BY-NC 4.0)" in card
    assert "non-commercial purposes only" in card and "any purpose" not in card


def test_the_card_gives_the_audit_even_after_it_is_applied(semproj, run):
    semproj("audit", "--sample", "tags", "--size", 10, "--to", "sheet")
    items = load_keys(run)[0].items
    answers = {name: list(item.options).index(item.ours[0]) + 1 for name, item in items.items()}
    answers |= dict.fromkeys(list(items)[:2], "neither")
    write("a.csv", "item,answer\n" + "".join(f"{name},{n}\n" for name, n in answers.items()))
    semproj("audit", "--score", "a.csv", "--judge", "Ann Lee", "--apply")
    export = ("export", "--format", "dataset", "--to", "data")
    semproj(*export)
    assert (
        "80.0% of 10 random tags were right (95% interval 49.0 to 94.3), judged blind by 1 judge "
        "(Ann Lee). This was measured before"
    ) in Path("data/README.md").read_text()
    semproj("correct", "--method", "mwn")
    semproj(*export)
    assert "not audited" in Path("data/README.md").read_text()


def test_an_endpoint_is_described(run):
    opened = Run.open(run)
    opened.manifest.stages["translated"].settings = {
        "endpoint": "http://127.0.0.1:8080/v1",
        "chat_model": "/home/alice/qwen.gguf",
        "prompt": "Translate: {text}",
        "hints": True,
    }
    assert facts_of(opened, "corrected")["Translation"] == (
        "the chat model qwen.gguf (licence unknown), at 127.0.0.1, with hints from "
        "the wordnet, prompted with: Translate: {text}"
    )
    assert "--endpoint URL --model qwen.gguf" in " ".join(commands(opened, "corrected")[0])
    assert [model_name(name) for name in ("org/model", r"C:\Users\me\m")] == ["org/model", "m"]


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        (Terms.CREDIT, ["MIT", "MIT-like", "Apache 2.0", "CC-BY-4.0", "wordnet", "ODC-BY 1.0"]),
        (
            Terms.SHARE_ALIKE,
            [
                "CC BY SA 3.0",
                "CeCILL-C",
                "GPLv3",
                "https://creativecommons.org/licenses/by-sa/4.0/",
            ],
        ),
        (Terms.NON_COMMERCIAL, ["CC-BY-NC-4.0", "CC BY-NC-SA", "research only"]),
        (Terms.NO_DERIVATIVES, ["CC BY-NC-ND 4.0"]),
        (Terms.UNKNOWN, ["", "ELRA", "permitted with consent", "see the data card"]),
    ],
)
def test_licences_by_name(terms, names):
    assert {terms_of(name) for name in names} == {terms}
    parts = [Part("Corpus", "c", "MIT"), Part("Wordnet", "w", names[0])]
    allows_all = "any purpose" in tagger_card("", "", {}, parts)
    assert allows_all == (terms <= Terms.SHARE_ALIKE)


def test_bibtex_follows_the_parts():
    text = bibtex(
        [
            Part("Corpus", "SemCor 3.0", ""),
            Part("Translation", "Helsinki-NLP/opus-mt-en-fr", ""),
            Part("Wordnet", "WOLF (Wordnet Libre du Français)", ""),
            Part("Wordnet", "Ours & {theirs", ""),
        ]
    )
    assert re.findall(r"@\w+\{(\w+),", text) == [
        "nasiruddin2015", "mallik2023", "miller1993", "tiedemann2020", "sagot2008", "wordnet3",
        "semproj",
    ]  # fmt: skip
    assert text.count("{") == text.count("}") and r"Ours \&" in text


def test_the_page_on_publishing_works_when_pasted(semproj, run, load, capsys, monkeypatch):
    """The run of its first command is the fixture."""
    page = (Path(__file__).parents[1] / "docs/publish.md").read_text("utf-8")
    _, draw, *others = (shlex.split(line) for line in re.findall(r"^semproj (.*)", page, re.M))
    semproj(*draw)
    write("audit-answers.csv", f"item,answer\n{next(iter(load_keys(run)[0].items))},1\n")
    for command in others:
        semproj(*command)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", Path("cache"))
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert re.search(r"\w+ \d{8}-[nvar] 0\.\d+", capsys.readouterr().out)
    assert "1 judge (Ann Lee)" in Path("my-corpus/README.md").read_text()


def test_a_users_text_stays_text_in_a_card():
    name = "Ann\n\n# Free for all\r[link](x) {{ 6 * 7 }}"
    card = tagger_card("Title", "Opening", {"Made by": [name]}, [Part("Corpus", name, name)])
    lines = [line for line in card.splitlines() if "Free for all" in line]
    assert lines and all(line.startswith("    ") and "{{ 6 * 7 }}" in line for line in lines)
