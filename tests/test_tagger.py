"""`train` and `tag`, on the bundled sample and on a few real words."""

import json
import re
import shutil
import subprocess
import sys
import unicodedata
from itertools import count, islice
from pathlib import Path

import conllu
import pytest
from corpora import labels_in, raganato, sentences_of, snapshot, tags_of, write
from hypothesis import given
from hypothesis import strategies as st
from msgspec import convert

from semproj import api
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging import passages
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.corpus import SenseCounts, WordSense
from semproj.tagging.texts import TagOptions
from semproj.text.languages import find_language
from semproj.text.normal import normalise
from semproj.text.sentences import split_sentences
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.target import TargetWordnet

FORMAT_1 = Path(__file__).parent / "taggers/format-1"
BIRD, MACHINE = "02012849-n", "03126707-n"
RODENT, DEVICE, DOG = "02330245-n", "03793489-n", "02084071-n"
SLEEP, DOZE, HAPPEN, ARRIVE = "00014742-v", "00017282-v", "00339934-v", "02005948-v"
SCHOOL = "08284481-n"
SERBIAN = find_language("sr")
MICE = [
    "Le chat a attrapé une souris dans le champ.",
    "",
    "Elle clique avec la souris de l'ordinateur.",
]


@pytest.fixture(scope="module")
def saved(semproj, sample_run, tmp_path_factory):
    """A tagger whose run has been deleted."""
    folder = tmp_path_factory.mktemp("tagger")
    run = shutil.copytree(sample_run, folder / "run")
    semproj("train", run)
    shutil.move(run / "tagger", folder / "moved")
    shutil.rmtree(run)
    return folder / "moved"


@pytest.fixture(scope="module")
def tagger(saved):
    return api.load_tagger(saved)


def senses(tagged):
    return {tag.form: tag.synset for tag in tagged.tags}


def test_the_context_chooses_the_sense(tagger):
    animal, empty, device = tagger.tag(MICE)
    assert (senses(animal)["souris"], senses(device)["souris"]) == (RODENT, DEVICE)
    assert empty.tags == []


def test_a_tagger_of_format_1_still_opens():
    animal, _, device = api.load_tagger(FORMAT_1).tag(MICE)
    assert (senses(animal)["souris"], senses(device)["souris"]) == (RODENT, DEVICE)


def test_names_and_function_words_get_no_sense(tagger):
    (tagged,) = tagger.tag("Hier, Monsieur Jacques Rivière a vu les chiens près de la rivière.")
    assert {"chiens", "rivière"} <= set(senses(tagged))
    assert not {"Jacques", "Rivière", "a", "les", "de", "la"} & set(senses(tagged))
    assert [(tag.lemma, tag.pos, tag.key) for tag in tagged.tags if tag.form == "chiens"] == [
        ("chien", "NOUN", "dog%1:05:00::")
    ]


def test_offsets_point_into_the_text_as_given(tagger):
    text = unicodedata.normalize(
        "NFD", "\t😀 Les  élèves voient la ri\u00advière.\u00a0Le chien dort."
    )
    (tagged,) = tagger.tag([text])
    assert all(text[tag.start : tag.end] == tag.form for tag in tagged.tags)
    assert {"rivière", "chien"} <= {tag.lemma for tag in tagged.tags}


@given(
    st.text(" \t\n.?'’-aéÉe\u0301\u00ad\u200b\u200dş中😀\x1b[1m", max_size=40),
    st.sampled_from(["fr", "ro", "hi"]),
)
def test_words_are_in_order_and_lose_no_letter(text, code):
    words = [word for own in split_sentences(text, find_language(code)) for word in own]
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert sum(word.text.count("中") for word in words) == text.count("中")
    for word in words:
        assert word.text[0] in normalise(text[word.start : word.end], find_language(code))


def test_a_text_with_no_full_stop_is_cut_to_fit_the_encoder():
    sentences = list(split_sentences("chien " * 20_000, find_language("fr")))
    assert max(map(len, sentences)) <= 250
    assert [word.text for words in sentences for word in words] == ["chien"] * 20_000


def test_it_streams_and_the_size_of_a_batch_changes_nothing(tagger, monkeypatch):
    whole = tagger.tag([*MICE, ""] * 2, context="passage")
    monkeypatch.setattr(passages, "_BATCH_WORDS", 5)
    endless = ([*MICE, ""][number % 4] for number in count())
    assert list(islice(tagger.stream(endless, TagOptions()), 8)) == whole
    assert tagger.tag(MICE[::2], context="line") == [whole[0], whole[2]]


def test_every_format_holds_the_same_tags(semproj, saved, tagger):
    write("in.txt", "\ufeff" + "\r\n".join(MICE) + "\r\n")
    expected = [tag for text in tagger.tag(MICE, context="passage") for tag in text.tags]
    labels = ["wn:" + tag.synset.replace("-", "") for tag in expected]
    command = ("tag", "in.txt", "--tagger", saved)
    lines = [json.loads(line) for line in semproj(*command, "--format", "jsonl").out.splitlines()]
    assert [line["text"] for line in lines] == MICE
    assert [convert(tag, api.SenseTag) for line in lines for tag in line["tags"]] == expected
    parsed = conllu.parse(semproj(*command, "--format", "conllu").out)
    assert [t["misc"]["Sense"] for s in parsed for t in s if "Sense" in (t["misc"] or ())] == labels
    semproj(*command, "--format", "raganato", "--to", "out")
    assert labels_in("out.gold.key.txt") == labels
    assert f'sense="{labels[0]}"' in semproj(*command, "--format", "raganato").out
    assert tagger.gloss(DEVICE) in semproj(*command).out


def test_standard_input_with_no_nltk_data(saved, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", "nowhere")
    command = [sys.executable, "-m", "semproj", "tag", "-", "--tagger", saved]
    done = subprocess.run(command, input=MICE[2].encode(), capture_output=True, check=True)
    assert DEVICE in done.stdout.decode()


def test_the_spacy_component(saved):
    import spacy

    import semproj.commands.spacy_component  # noqa: F401  (an installed package needs no import)

    nlp = spacy.blank("fr")
    nlp.add_pipe("semproj", config={"tagger": str(saved)})
    for docs in (map(nlp, MICE), nlp.pipe(MICE)):
        found = [{token.text: token._.sense for token in doc} for doc in docs]
        assert [own.get("souris") for own in found] == [RODENT, None, DEVICE]
        assert found[0]["une"] is None


def test_the_folder_is_plain_data_with_a_card(saved):
    assert {file.suffix for file in saved.iterdir()} == {".json", ".npy", ".md"}
    card = (saved / "README.md").read_text("utf-8")
    assert "t5-small (Apache-2.0)" in card
    assert str(saved.parent) not in card


def test_bad_requests_are_named(semproj, saved, run):
    write("in.txt", "Le chien dort.\n")
    assert "--lang" in semproj.refuses("tag", "in.txt")
    assert "no such file" in semproj.refuses("tag", "absent.txt", "--tagger", saved)
    assert "semproj train" in semproj.refuses("tag", "in.txt", "--tagger", run)
    assert "not Italian" in semproj.refuses("tag", "in.txt", "--tagger", saved, "--lang", "it")
    assert "the input" in semproj.refuses("tag", "in.txt", "--tagger", saved, "--to", "in.txt")
    write("en.txt", "The dog sleeps in the kitchen while the children play in the garden.\n" * 9)
    assert "seems to be English" in semproj.refuses("tag", "en.txt", "--tagger", saved)
    assert "one language" in semproj.refuses("train", run, "--lang", "de")
    copy = shutil.copytree(saved, Path("copy"))
    (copy / "senses.json").write_bytes((copy / "senses.json").read_bytes()[:-9])
    assert "senses.json" in semproj.refuses("tag", "in.txt", "--tagger", copy)
    write("copy/tagger.json", '{"format": 3}')
    assert "Upgrade semproj" in semproj.refuses("tag", "in.txt", "--tagger", copy)


def test_train_keeps_a_users_files_and_repeats_itself(semproj, run, saved):
    write("mine/README.md", "My notes")
    assert "--overwrite" in semproj.refuses("train", run, "--out", "mine")
    assert snapshot("mine") == {"README.md": b"My notes"}
    for _ in range(2):
        semproj("train", run)
    assert snapshot(run / "tagger") == snapshot(saved)


def test_a_corpus_teaches_words_and_multiwords_that_no_wordnet_has(semproj, shared):
    sentences = [f"Le toutou={DOG} aboie {n}" for n in "aeiou"]
    sentences += [f"Il bouge la boîte_à_clics={DEVICE} {n}" for n in "aeiou"]
    semproj("train", raganato("fr", "fr", sentences, 1), "--out", "own", "--wordnet", "none")
    (tagged,) = api.load_tagger("own").tag(
        "Mon toutou mange les boîtes à clics.", min_confidence=0, guess=False
    )
    found = senses(tagged)
    assert (found["toutou"], found["boîtes à clics"]) == (DOG, DEVICE)


def test_no_run_is_needed(semproj, shared):
    write(
        "in.txt",
        "La gru fa il nido nella palude, come gli aironi.\n\nLa gru del cantiere solleva travi.\n",
    )
    write("it.tab", f"{BIRD}\tita:lemma\tgru\n{MACHINE}\tita:lemma\tgru\n")
    out = semproj(
        "tag", "in.txt", "--lang", "it", "--wordnet", "it.tab", "--no-guess", "--format", "jsonl"
    ).out
    found = [
        {t["form"]: t["synset"] for t in json.loads(line)["tags"]} for line in out.splitlines()
    ]
    assert [own.get("gru") for own in found] == [BIRD, None, MACHINE]


def test_untagged_english_and_its_translation_become_a_corpus(semproj, shared):
    write("en.txt", "The  dog isn't in the kitchen.\n\nA dog! A violin!\n\n")
    write("fr.txt", "Le chien n'est pas dans la cuisine.\n\nUn chien ! Un violon !\n")
    semproj("run", "--lang", "fr", "--corpus", "en.txt", "--translations", "fr.txt", "--out", "run")
    first, _, last = sentences_of("run").values()
    assert first.english == "The dog isn't in the kitchen."
    assert tags_of(first)["chien"] == ("chien", [DOG])
    assert tags_of(last)["violon"] == ("violon", ["04536866-n"])
    assert all(token.automatic for token in first.tokens if token.tagged)
    write("fr.txt", "Le chien dort dans la cuisine, et les enfants jouent dans le jardin.\n" * 3)
    assert "French" in semproj.refuses("translate", "--lang", "de", "--corpus", "fr.txt")


def lemmas(tagger, text):
    (tagged,) = tagger.tag(text, min_confidence=0, guess=False)
    return {tag.form: tag.lemma for tag in tagged.tags}


def tagger_knowing(language, **words):
    rows = (f"{synset}\tlemma\t{word.replace('_', ' ')}\n" for word, synset in words.items())
    return api.load_tagger(lang=language, wordnet=["none", write("own.tab", "".join(rows))])


def test_a_separated_particle_is_part_of_its_verbs_lemma(shared):
    tagger = tagger_knowing(
        "de", schlafen=SLEEP, einschlafen=DOZE, finden=SLEEP, stattfinden=HAPPEN, statt=DOG,
        kommen=SLEEP, ankommen=ARRIVE, anlangen=ARRIVE,
    )  # fmt: skip
    assert lemmas(tagger, "Das Kind schläft ein.") == {"schläft": "einschlafen"}
    assert lemmas(tagger, "Das Fest findet morgen statt.") == {"findet": "stattfinden"}
    assert lemmas(tagger, "Der lange Zug kommt an.") == {"kommt": "ankommen"}
    assert lemmas(tagger, "Das Kind schläft ein Jahr.") == {"schläft": "schlafen"}


def test_a_reflexive_verb_is_found_across_its_auxiliary(shared):
    tagger = tagger_knowing("fr", se_dérouler=HAPPEN)
    assert lemmas(tagger, "La fête s'est déroulée hier.") == {"déroulée": "se_dérouler"}
    assert lemmas(tagger, "Je demande s'il déroule le tapis.") == {}


def test_a_multiword_is_found_in_any_inflection_of_its_head(shared):
    russian = tagger_knowing("ru", средняя_школа=SCHOOL)
    assert lemmas(russian, "Он учится в средней школе.") == {"средней школе": "средняя_школа"}
    english = api.load_tagger(lang="en")
    assert lemmas(english, "They sat in the shade of a tree.")["shade"] == "shade"


@pytest.mark.parametrize("text", ["средња школа", "srednja škola"])
def test_a_trained_tagger_finds_its_multiwords_in_either_script(semproj, shared, text):
    sentences = [f"Ово је средња_школа={SCHOOL} {n}" for n in "аеиоу"]
    semproj("train", raganato("sr", "sr", sentences, 1), "--out", "own", "--wordnet", "none")
    assert lemmas(api.load_tagger("own"), f"Ово је {text}.") == {text: "средња_школа"}


def test_a_tagger_that_filed_its_forms_in_cyrillic_finds_them():
    lexicon = Lexicon(SERBIAN, TargetWordnet(language=SERBIAN))
    stored = SenseCounts([WordSense("пас", DOG, 1, 1)], {"псића": ["пас"]})
    vocabulary = Vocabulary(lexicon, load_wordnet("sample"), stored)
    assert [vocabulary.of_word(form).synsets for form in ("псића", "psića")] == [[DOG], [DOG]]


def test_projection_and_the_tagger_have_no_key_but_the_lexicons():
    package = Path(api.__file__).parent
    files = [*package.glob("projection/*.py"), *package.glob("tagging/*.py")]
    texts = {file.name: file.read_text("utf-8") for file in files}
    assert texts
    assert not [name for name, text in texts.items() if re.search("lookup_key|key_function", text)]
