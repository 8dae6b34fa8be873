"""The sense model that ships: open choice, its search, and languages that the encoder lacks."""

import codecs
import json
from pathlib import Path

import numpy as np
import pytest
from corpora import raganato, write
from hypothesis import given
from hypothesis import strategies as st

from semproj import api
from semproj.formats.corpus import open_corpus
from semproj.formats.raganato import write_raganato
from semproj.inference import weights
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.model import CLASSES, load_table
from semproj.tagging.search import nearest_rows
from semproj.tagging.tagger import Tagger
from semproj.text.languages import find_language
from semproj.wordnets.princeton import FULL, load_wordnet
from semproj.wordnets.target import Entry, TargetWordnet

DOG, GARDEN, VIOLIN, CAT = "02084071-n", "03417345-n", "04536866-n", "02121620-n"
LENDER, SHORE, BIRD, MACHINE = "08420278-n", "09213565-n", "02012849-n", "03126707-n"
ROWS = st.integers(0, 117_658)


def senses(tagger, text, **options):
    return {tag.form: tag.synset for tag in tagger.tag(text, **options)[0].tags}


def test_the_model_has_every_synset_and_fits_in_35_megabytes(shared):
    table = load_table()
    assert sorted(map(table.synset, range(len(table.values)))) == list(load_wordnet())
    assert sum(file.stat().st_size for file in weights.FOLDER.glob("*.npz")) < 35e6


@given(st.lists(ROWS, min_size=1, max_size=5))
def test_a_row_and_its_synset_name_each_other(rows):
    assert load_table().rows(map(load_table().synset, rows)).tolist() == rows


@given(st.lists(ROWS, min_size=2, max_size=4))
def test_the_search_keeps_to_the_part_of_speech_whatever_else_is_in_the_batch(rows):
    table, rows = load_table(), np.array(rows)
    queries, classes = table.vectors(rows), np.eye(len(CLASSES), dtype="f")[table.classes(rows)]
    found = nearest_rows(queries, classes)
    assert found[:1] == nearest_rows(queries[:1], classes[:1])
    for row, own in zip(rows, found, strict=True):
        assert set(table.classes(np.array(own))) == {table.classes(row)}


def test_the_search_finds_what_a_search_of_every_row_would():
    table, chance = load_table(), np.random.default_rng(0)
    rows = chance.choice(len(table.values), 200)
    queries = 0.6 * table.vectors(rows) + chance.normal(0, 0.03, (200, table.values.shape[1]))
    queries = queries.astype("f")
    best = (table.vectors(slice(None)) @ queries.T + table.odds[:, None]).argmax(axis=0)
    found = nearest_rows(queries, np.ones((200, len(CLASSES)), "f"))
    assert sum(row in own for row, own in zip(best, found, strict=True)) >= 180


@pytest.mark.parametrize(
    ("language", "text", "word", "synset"),
    [
        ("fr", "Le chien joue avec les enfants.", "chien", DOG),
        ("hu", "A kutya a kertben játszik.", "kutya", DOG),
        ("ur", "وہ وائلن بجاتا ہے۔", "وائلن", VIOLIN),
    ],
)
def test_a_word_gets_its_sense_with_no_wordnet(shared, language, text, word, synset):
    tagger = api.load_tagger(lang=language, wordnet=["none"])
    assert senses(tagger, text)[word] == synset
    assert senses(tagger, text, guess=False) == {}


def test_a_sense_that_the_wordnet_lacks_can_win_and_keeps_the_words_lemma(shared):
    wordnet = write("own.tab", f"{SHORE}\tfra:lemma\tbanque\n")
    tagger = api.load_tagger(lang="fr", wordnet=["none", wordnet])
    (tagged,) = tagger.tag("Les banques prêtent de l'argent à leurs clients.", min_confidence=0)
    assert ("banques", "banque", LENDER) in [(t.form, t.lemma, t.synset) for t in tagged.tags]
    text = tagged.text
    assert senses(tagger, text, min_confidence=0, guess=False) == {"banques": SHORE}
    assert senses(tagger, text, guess=False) == {}


def test_function_words_and_names_stay_untagged_with_no_list_of_them(shared):
    tagger = api.load_tagger(lang="cs", wordnet=["none"])
    found = senses(tagger, "Včera Petr Novák a jeho pes spali v zahradě.", min_confidence=0)
    assert {"pes", "spali", "zahradě"} <= set(found)
    assert not {"Petr", "Novák", "a", "jeho", "v"} & set(found)


def test_a_refused_pair_is_not_given_from_the_whole_table_either(shared):
    french = find_language("fr")
    lexicon = Lexicon(french, TargetWordnet(language=french), refused=[Entry(DOG, "chien")])
    tagger = Tagger(lexicon, FULL, SenseCounts(), api.Machine())
    assert senses(tagger, "Les chiens aboient.", min_confidence=0)["chiens"] != DOG


def test_the_first_use_encodes_nothing_but_the_text(shared, own_cache, semproj):
    out = semproj("tag", write("in.txt", "Le violon.\n"), "--lang", "fr", "--format", "jsonl").out
    assert [tag["synset"] for tag in json.loads(out)["tags"]] == [VIOLIN]
    assert not list(Path("cache").glob("entries/*vectors*"))


def test_an_unknown_language_with_no_wordnet_is_refused(shared, semproj):
    message = semproj.refuses("tag", write("in.txt", "Abc.\n"), "--lang", "qaa")
    assert "encoder does not know" in message and "semproj train" in message


@pytest.mark.parametrize("cipher", ["rot13", None])
def test_a_corpus_tags_a_language_whether_or_not_the_encoder_can_read_it(shared, semproj, cipher):
    def spelt(word):
        return codecs.encode(word, cipher) if cipher else word

    words = {"chien": DOG, "jardin": GARDEN, "violon": VIOLIN, "banque": LENDER}
    sentence = " ".join(f"{spelt(word)}={synset}" for word, synset in words.items())
    corpus = raganato("own", "qaa", [f"{sentence} {letter}" for letter in "aeiou"], 1)
    semproj("train", corpus, "--out", "own")
    result = semproj("tag", write("in.txt", spelt("un chat et un violon\n")), "--tagger", "own")
    assert VIOLIN in result.out
    assert (CAT in result.out, "context is not used" in result.err) == (not cipher, bool(cipher))


def test_a_score_on_the_models_own_training_text_says_so(shared, semproj):
    with open_corpus("semcor") as corpus:
        sentences = list(corpus.sentences(3))
    for number, token in enumerate(t for s in sentences for t in s.tokens if t.senses):
        token.attrs = {"id": f"t{number}"}
    with open("en.data.xml", "w") as data, open("en.gold.key.txt", "w") as keys:
        write_raganato(sentences, "en", lambda token: [s.key for s in token.senses], data, keys)
    result = semproj("evaluate", "wsd", "none", "--test", "en.data.xml", "--json")
    assert "trained on 3 of these sentences" in result.json["caveat"]
    assert "3 of its sentences are training data" in result.json["title"]
    fresh = raganato("fresh", "en", [f"My dog={DOG} ate the violin={VIOLIN}"])
    assert not semproj("evaluate", "wsd", "none", "--test", fresh, "--json").json["caveat"]


CRANES = ["La gru fa il nido nella palude, come gli aironi.", "Le gru del cantiere alzano travi."]
TUFS_LAYOUT = f"""# Basic Italian Wordnet\tita\thttp://example.org/\tCC BY 4.0
{BIRD}\tita:lemma\tgru
{BIRD}\tita:exe\t{CRANES[0]}
{BIRD}\tita:exe\tUna frase senza quella parola.
{MACHINE}\tita:lemma\tgru
{MACHINE}\tita:exe\t{CRANES[1]}
"""
OMW_LAYOUT = TUFS_LAYOUT.replace(":exe\t", ":exe\t0\t")
LMF_LAYOUT = f"""<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource><Lexicon id="x" label="X" language="it" license="CC BY" version="1">
<LexicalEntry id="e"><Lemma writtenForm="gru" partOfSpeech="n"/>
<Sense id="s1" synset="x-{BIRD}"><Example>{CRANES[0]}</Example></Sense>
<Sense id="s2" synset="x-{MACHINE}"/></LexicalEntry>
<Synset id="x-{BIRD}" ili="" partOfSpeech="n"/>
<Synset id="x-{MACHINE}" ili="" partOfSpeech="n"><Example>{CRANES[1]}</Example></Synset>
</Lexicon></LexicalResource>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("it.tsv", TUFS_LAYOUT), ("it.tab", OMW_LAYOUT.replace("\n", "\r\n")), ("it.xml", LMF_LAYOUT)],
)
def test_a_wordnets_examples_are_a_test_set(shared, semproj, name, content):
    write(name, content)
    command = ("evaluate", "wsd", "none", "--lang", "it", "--json", "--wordnet", name)
    for test in ("wordnet-examples", name):
        result = semproj(*command, "--test", test, "--predictions", "p.txt", "--overwrite")
        assert result.json["scores"]["fusion"]["instances"] == 2
        assert Path("p.txt").read_text().split()[1::2] == ["wn:02012849n", "wn:03126707n"]
        assert "leaves out" in result.err


def test_a_sentence_under_several_synsets_is_one_instance_with_each_as_gold(shared, semproj):
    rows = (f"{s}\tita:lemma\tgru\n{s}\tita:exe\t{CRANES[0]}\n" for s in (MACHINE, BIRD))
    test = write("it.tab", "".join(rows))
    result = semproj("evaluate", "wsd", "none", "--lang", "it", "--test", test, "--json").json
    assert (result["scores"]["fusion"]["instances"], result["scores"]["fusion"]["f1"]) == (1, 100)


def test_examples_that_cannot_give_a_score_are_refused(shared, semproj):
    command = ("evaluate", "wsd", "none", "--test", "wordnet-examples")
    assert "Add --lang" in semproj.refuses(*command)
    assert "no example sentence" in semproj.refuses(*command, "--lang", "sw")
    assert "was trained on" in semproj.refuses(*command, "--lang", "en")
    french = raganato("fr", "fr", [f"Le chien={DOG} dort"])
    assert "in French" in semproj.refuses(*command[:-1], french, "--lang", "it")
