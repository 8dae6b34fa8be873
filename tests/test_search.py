"""`show`, its index, and the report and exports of a run that has several shards."""

import json
import re
import shutil
from pathlib import Path

import pytest
from corpora import french_lines, sentences_of, write
from hypothesis import given
from hypothesis import strategies as st

from semproj.commands.report import search
from semproj.review.report.index import as_postings, extend_postings, unpack
from semproj.runs.run import Run
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import load_wordnet


@given(st.lists(st.lists(st.integers(0, 10**6), min_size=1).map(sorted), min_size=1))
def test_positions_survive_packing_shard_by_shard(shards):
    postings = {}
    for positions in shards:
        extend_postings(postings, as_postings({"word": positions}))
    assert list(unpack(postings["word"])) == [at for positions in shards for at in positions]


def test_show(semproj, sample_run):
    def shown(query):
        return semproj("show", sample_run, query).out

    assert "08420278-n  a business that keeps and lends money" in shown("Banque")
    assert "(was 09443453-n a place where water" in shown("river.s7")
    assert "(was 0" in shown("river.s10")
    totals = {
        query: semproj("show", sample_run, query, "--json").json["total"]
        for query in ("école", "ecole", "l’eau", "potato%1:13:00::", "wn:07710616n", "river")
    }
    assert totals["ecole"] == totals["école"] > 0
    assert totals["potato%1:13:00::"] == totals["wn:07710616n"] == 2
    assert totals["l’eau"] == sum("l'eau" in line.lower() for line in french_lines(sample_run))
    assert totals["river"] >= 20
    assert "nothing matches" in semproj.refuses("show", sample_run, "zzz")


@pytest.mark.parametrize("query", ["banque", "pomme de terre", "potato%1:13:00::", "river.s7"])
@pytest.mark.parametrize("written", ['"{}"', "{},", "« {} »", "({}).", "`{}`", "<{}>"])
def test_punctuation_around_a_query_is_ignored(sample_run, query, written):
    run = Run.open(sample_run)
    assert search(run, written.format(query)) == search(run, query)


def test_every_word_copied_from_a_sentence_finds_it(sample_run):
    run = Run.open(sample_run)
    for sentence in list(sentences_of(sample_run).values())[::4]:
        for word in re.findall(r"\S*\w\S*", f"{sentence.english} {sentence.translation}"):
            assert sentence.id in [s.id for s in search(run, word, limit=60).sentences], word


def test_an_english_lemma_lists_its_translations(semproj, sample_run):
    shown = semproj("show", sample_run, "potato").out
    assert shown.split()[:4] == ["2", "×", "pomme_de_terre", "07710616-n"]


def left_out_synset(folder):
    """A sense of the English that no word of the translation has, or had."""
    sentences = sentences_of(folder).values()
    left_out = {m.synset for s in sentences for n in s.left_out for m in s.tokens[n].meanings}
    tagged = {m.synset for s in sentences for tag in s.tags for m in tag.senses + tag.current}
    name = min(left_out - tagged)
    return name, load_wordnet(Run.open(folder).manifest.wordnet)[name].gloss


def test_a_sense_that_no_tag_has_shows_its_gloss(semproj, sample_run):
    synset, gloss = left_out_synset(sample_run)
    assert f"0 ×   {synset}  {gloss}" in semproj("show", sample_run, synset).out


@pytest.fixture(scope="module")
def sharded_run(semproj, sample_run, tmp_path_factory):
    """A shard for each of the sample's documents. Every third sentence has no translation."""
    folder = tmp_path_factory.mktemp("sharded")
    sentences = list(sentences_of(sample_run).values())
    rows = (f"{s.id}\t{s.translation}\n" for number, s in enumerate(sentences) if number % 3)
    source = ("--corpus", "sample", "--translations", write(folder / "fr.tsv", "".join(rows)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("semproj.formats.shards.SHARD_SENTENCES", 15)
        semproj("run", "--lang", "fr", *source, "--out", folder / "run")
    assert len(Run.open(folder / "run").shards) == 3
    return folder / "run"


@pytest.mark.parametrize("only", [None, "rejected"])
def test_the_index_counts_the_tags_that_the_shards_hold(sharded_run, only):
    run, expected = Run.open(sharded_run), {}
    for sentence in run.sentences("corrected"):
        if not only or any(tag.outcome == only for tag in sentence.word_tags()):
            for tag in sentence.word_tags():
                for sense in tag.current:
                    senses = expected.setdefault(lookup_key(tag.lemma), {})
                    senses.setdefault(sense.synset, []).append(sentence.id)
    assert expected
    for lemma, senses in expected.items():
        result = search(run, lemma, only=only, limit=60)
        counts = {s: n for name, s, n in result.senses if lookup_key(name) == lemma}
        assert counts == {synset: len(ids) for synset, ids in senses.items()}
        assert set().union(*senses.values()) <= {sentence.id for sentence in result.sentences}


def test_only_translated_sentences_are_found(semproj, sharded_run):
    assert "translated sentences" in semproj.refuses("show", sharded_run, "river.s1")
    for name in ("river.s2", "town.s20", "school.s1"):
        found = semproj("show", sharded_run, name, "--json").json
        assert [sentence["id"] for sentence in found["sentences"]] == [name]


@pytest.mark.parametrize("content", [b'{"terms": {}, "senses": {}, "filters": {}}', b"{"])
def test_an_old_or_damaged_index_is_built_again(run, content):
    (index,) = run.glob("corrected/search-*.json")
    intact = index.read_bytes()
    index.write_bytes(content)
    assert search(Run.open(run), "pomme de terre").total == 2
    assert index.read_bytes() == intact


def test_the_report_is_written_again_only_when_it_would_change(semproj, run):
    assert "Reporting" not in semproj("report").err
    assert "Reporting" in semproj("report", "--stage", "projected").err
    assert "Reporting" in semproj("report").err
    (run / "report.html").unlink()
    assert "Reporting" in semproj("report").err


def test_worker_processes_write_the_same_files(semproj, sharded_run, monkeypatch):
    monkeypatch.setattr("semproj.runs.workers.SENTENCES_PER_PROCESS", 1)
    commands = [("report",), ("export", "--format", "jsonl"), ("export", "--format", "lexicon")]
    for command in commands:
        for threads in (1, 2):
            semproj(*command, sharded_run, "--threads", threads, "--to", f"{threads}/{command[-1]}")
        assert Path("1", command[-1]).read_bytes() == Path("2", command[-1]).read_bytes()
    translated = [s.id for s in sentences_of(sharded_run).values() if s.is_translated]
    assert [
        json.loads(row)["id"] for row in Path("2/jsonl").read_bytes().splitlines()
    ] == translated


def test_show_searches_the_shards_that_the_page_has_no_room_for(semproj, sharded_run, monkeypatch):
    monkeypatch.setattr("semproj.review.report.page.MOST_SENTENCES", 5)
    run = Path(shutil.copytree(sharded_run, "run", ignore=shutil.ignore_patterns("search-*")))
    semproj("report", run, "--to", "page.html")
    first = Run.open(run).translated_sizes()[0]
    assert f"This page holds the first {first} sentences" in Path("page.html").read_text("utf-8")
    assert "Indexing" not in semproj("show", run, "town.s20").err
