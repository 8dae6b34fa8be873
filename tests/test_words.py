"""Languages, words and lemmas."""

import pytest
from corpora import write

from semproj.errors import InputError, ResourceError
from semproj.inference.catalogue import entries_for
from semproj.text import tokenise as tokenising
from semproj.text.languages import find_language
from semproj.text.lemmas import Lemmatiser, read_lemma_table
from semproj.text.normal import lookup_key, normalise
from semproj.translation.checks import flags_of
from semproj.translation.repair import repair
from semproj.wordnets.omw import read_wordnet_file

FRENCH = find_language("fr")


@pytest.mark.parametrize(
    ("given", "tag"),
    [
        ("FR", "fr"),
        ("fra", "fr"),
        ("french", "fr"),
        ("BENGALI", "bn"),
        ("cmn", "zh"),
        ("pt_br", "pt-BR"),
        ("Thai", "th"),
        ("zh-Hant", "zh-Hant"),
        ("Swahili", "sw"),
    ],
)
def test_language_names(given, tag):
    assert find_language(given).tag == tag


@pytest.mark.parametrize("given", ["Frenchh", "xx", "", "und", "Klingonese"])
def test_unknown_languages(given):
    with pytest.raises(InputError, match="Unknown language"):
        find_language(given)


def test_the_catalogue_in_order_of_merit(semproj):
    def names(language):
        return [
            e.name.split("/")[1] for e in entries_for(find_language(language)) if not e.on_request
        ]

    assert names("fr") == ["opus-mt-en-fr", "m2m100_418M", "t5-small"]
    assert names("bn") == ["opus-mt-en-inc", "m2m100_418M"]
    assert names("sr-Latn") == []
    assert "CC-BY-NC" in semproj("languages", "Bengali").out
    assert len(semproj("languages", "--json").json) > 200


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "fr",
            "Aujourd’hui, l’eau & qu'a-t-il dit ?",
            "Aujourd’hui , l’ eau & qu' a - t - il dit ?",
        ),
        ("fr", "Le c\ufffdur peut-être.", "Le c\ufffdur peut-être ."),
        ("sw", "Ng'ombe wawili.", "Ng'ombe wawili ."),
        ("yo", "Ọ̀rọ̀ dára.", "Ọ̀rọ̀ dára ."),
        ("bn", "স্বাস্থ্যের যত্ন নিন।", "স্বাস্থ্যের যত্ন নিন ।"),
        ("hi", "वह क्षेत्र है।", "वह क्षेत्र है ।"),
        ("fa", "من می\u200cخواهم، بله", "من می\u200cخواهم ، بله"),
        ("zh", "我们喜欢音乐。", "我们 喜欢 音乐 。"),
        ("ja", "猫が魚を食べる。", "猫 が 魚 を 食べる 。"),
        ("th", "ฉันชอบแมว", "ฉัน ชอบ แมว"),
    ],
)
def test_words(language, text, words):
    language = find_language(language)
    found = tokenising.tokenise(normalise(text, language), language)
    assert [word.text for word in found] == normalise(words, language).split()


def test_a_missing_segmenter_names_its_install_command(monkeypatch):
    monkeypatch.setitem(tokenising.SEGMENTERS, "Thai", ("th", ["not_installed"]))
    with pytest.raises(ResourceError, match="pip install not-installed"):
        tokenising.require_tokeniser(find_language("th"))


@pytest.mark.parametrize(
    ("language", "word", "pos", "lemma"),
    [
        ("fr", "été", "NOUN", "été"),
        ("fr", "été", "VERB", "être"),
        ("fr", "falsifiées", "ADJ", "falsifié"),
        ("de", "Häuser", "NOUN", "Haus"),
        ("de", "Leben", "NOUN", "Leben"),
        ("de", "bestimmten", "ADJ", "bestimmt"),
        ("de", "Gärten", "NOUN", "Garten"),
        ("fr", "conçus", "VERB", "concevoir"),
        ("fr", "offre", "VERB", "offrir"),
        ("fr", "éteintes", "VERB", "éteindre"),
        ("fr", "vendre", "VERB", "vendre"),
        ("fr", "surpris", "ADJ", "surpris"),
        ("bn", "ছিলেন", "VERB", "আছে"),
        ("bn", "বইগুলোর", "NOUN", "বই"),
        ("bn", "ছাত্রদের", "NOUN", "ছাত্র"),
        ("bn", "সরকার", "NOUN", "সরকার"),
        ("bn", "ব্যবহার", "VERB", "ব্যবহার"),
        ("bn", "দেখবেন", "VERB", "দেখা"),
        ("bn", "করেছেন", "VERB", "করা"),
    ],
)
def test_lemmas(language, word, pos, lemma):
    assert Lemmatiser(find_language(language)).lemma(word, pos) == lemma


def test_text_and_wordnet_share_one_spelling():
    romanian = find_language("ro")
    assert normalise("ţara\u0306", romanian) == "țară"
    assert lookup_key("كِتَاب") == lookup_key("کتاب")


@pytest.mark.parametrize(
    "text",
    [
        "vitabu\tkitabu\n",
        "\ufeffMy words\r\nLemma;Form\r\nkitabu;vitabu\r\n\r\n",
        '"vitabu","kitabu"',
    ],
)
def test_lemma_tables(text):
    assert read_lemma_table(write("t.csv", text), find_language("sw")) == {"vitabu": "kitabu"}


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\tfra\turl\tMIT\n00001740-s\tfra:lemma\tà "
        "l'aise\n00001740-s\tlemma\tGAP!\n00001740-s\tsqi:lemma\tujë\n",
        '\ufeffMy wordnet\r\nsynset;type;lemma\r\n00001740-a;FRA:Lemma;"à l’aise"\r\n;;\r\n\r\n',
        '<LexicalResource><Lexicon language="fr"><LexicalEntry><Lemma '
        'writtenForm="a\u0300 l\'aise"/>'
        '<Sense synset="omw-fr-00001740-a"/></LexicalEntry></Lexicon></LexicalResource>',
    ],
)
def test_wordnet_files(text):
    wordnet = read_wordnet_file(write("w.tab", text), [FRENCH])[FRENCH]
    assert len(wordnet) == 1 and wordnet.synsets("à_l'aise") == {"00001740-a"}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Le fermier vend des œufs et du lait au marché du village.", []),
        (" .", ["empty"]),
        ("Le fermier vend te te te te te te te te te te te", ["loop"]),
        ("The farmer sells eggs and milk at the village market.", ["copied"]),
        ("Le fermier.", ["short"]),
        ("Le fermier vend des \ufffdufs et du lait au marché du village.", ["unk"]),
    ],
)
def test_flags(text, flags):
    assert flags_of("The farmer sells eggs and milk at the village market.", text, FRENCH) == flags


def test_only_a_certain_letter_is_restored():
    letters = list("œëïÀÂÊŒ")
    assert repair("\ufffd No\ufffdl, un \ufffduf", FRENCH, letters) == "À Noël, un œuf"
    assert repair("\ufffdtre", FRENCH, letters) == "\ufffdtre"  # Être or Âtre
    for beyond_repair in ("le probl\ufffd \ufffdme", "une dose de 5 \ufffd g"):
        assert repair(beyond_repair, FRENCH, letters) == beyond_repair


def test_a_plus_marks_an_ending_only_where_it_stands_before_one():
    japanese = find_language("ja")
    rows = "00001740-v\tlemma\t注意+する\n06901764-n\tlemma\tC++\n"
    wordnet = read_wordnet_file(write("w.tab", rows), [japanese])[japanese]
    assert [entry.lemma for entry in wordnet.entries()] == ["注意", "注意する", "C++"]
