"""Languages, words and lemmas."""

from importlib.resources import files

import pytest

from semproj.errors import InputError, ResourceError
from semproj.lexicon.lemmas import Lemmatiser
from semproj.text import tokenise as tokenising
from semproj.text.grammar import Grammar, grammar_of
from semproj.text.lang import EXTRAS, Extra
from semproj.text.languages import find_language
from semproj.text.normal import has_inner_capital, lookup_key, normalise
from semproj.translation.checks import flags_of
from semproj.translation.repair import repair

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


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "fr",
            "Aujourd’hui, l’eau & qu'a-t-il dit ?",
            "Aujourd’hui , l’ eau & qu' a - t - il dit ?",
        ),
        ("fr", "Le c\ufffdur peut-être.", "Le c\ufffdur peut-être ."),
        ("fr", "M. Dupont dort. Il rêve.", "M. Dupont dort . Il rêve ."),
        ("sw", "Ng'ombe wawili.", "Ng'ombe wawili ."),
        ("yo", "Ọ̀rọ̀ dára.", "Ọ̀rọ̀ dára ."),
        ("bn", "স্বাস্থ্যের যত্ন নিন।", "স্বাস্থ্যের যত্ন নিন ।"),
        ("hi", "वह क्षेत्र है।", "वह क्षेत्र है ।"),
        ("fa", "من می\u200cخواهم، بله", "من می\u200cخواهم ، بله"),
        ("zh", "我们喜欢音乐。", "我们 喜欢 音乐 。"),
        ("ja", "猫が魚を食べる。", "猫 が 魚 を 食べる 。"),
        ("ca", "una pel·lícula d'acció...", "una pel·lícula d' acció ..."),
        ("he", 'דו"ח חדש', 'דו"ח חדש'),
        ("fr", "l'« eau » 3,5 % -- 😀 oui", "l' « eau » 3,5 % -- 😀 oui"),
        ("en", "John's well-known dog didn't", "John 's well-known dog did n't"),
        ("km", "ខ្ញុំចូលចិត្តសាលារៀន", "ខ្ញុំ ចូលចិត្ត សាលារៀន"),
        ("lo", "ຂ້ອຍມັກໂຮງຮຽນ", "ຂ້ອຍ ມັກ ໂຮງຮຽນ"),
        ("my", "ကျွန်တော်ကျောင်းသွားတယ်", "ကျွန်တော် ကျောင်း သွား တယ်"),
        ("zh-Hant", "我們喜歡音樂。", "我們 喜歡 音樂 。"),
        ("th", "ฉันชอบแมว", "ฉัน ชอบ แมว"),
    ],
)
def test_words(language, text, words):
    language = find_language(language)
    found = tokenising.tokenise(normalise(text, language), language)
    assert [word.text for word in found] == normalise(words, language).split()


def test_a_missing_segmenter_names_its_install_command(monkeypatch):
    monkeypatch.setitem(EXTRAS, "Thai", Extra("th", ("not_installed",)))
    with pytest.raises(ResourceError, match=r"pip install .semproj\[th\]"):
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
        ("fr", "nouvelle", "ADJ", "nouveau"),
        ("fr", "accrue", "ADJ", "accru"),
        ("fr", "vague", "ADJ", "vague"),
        ("fr", "ONU", "NOUN", "ONU"),
        ("de", "HÄUSER", "NOUN", "Haus"),
        ("tr", "Işık", "NOUN", "ışık"),
        ("tr", "İNSANLAR", "NOUN", "insan"),
        ("tr", "geldi", "VERB", "gelmek"),
        ("tr", "okuyor", "VERB", "okumak"),
        ("tr", "sonsuz", "ADJ", "sonsuz"),
        ("tr", "gözlükleri", "NOUN", "gözlük"),
        ("tr", "kitabı", "NOUN", "kitap"),
        ("az", "İŞIQLAR", "NOUN", "işıqlar"),
        ("ko", "학교에서", "NOUN", "학교"),
        ("ko", "학생들은", "NOUN", "학생"),
        ("ko", "먹었다", "VERB", "먹다"),
        ("ko", "공부했다", "VERB", "공부하다"),
        ("ar", "والكتاب", "NOUN", "كتاب"),
        ("he", "ובבית", "NOUN", "בית"),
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
    assert Lemmatiser(romanian).lemma("ţările\u200e", "NOUN") == "țară"
    assert lookup_key("كِتَاب") == lookup_key("کتاب")
    assert lookup_key('דו"ח') == lookup_key("דו״ח")
    assert lookup_key("шко́ла") == "школа"


def test_every_language_file_is_read():
    names = [file.name for file in files("semproj.text.lang").iterdir()]
    codes = [name.removesuffix(".toml") for name in names if name.endswith(".toml")]
    assert len(codes) > 20
    assert all(grammar_of(find_language(code)) != Grammar() for code in codes)


def test_tibetan_words_come_from_botok(monkeypatch, tmp_path):
    import botok

    words = tmp_path / "general/dictionary/words"  # with this folder there, it downloads nothing
    words.mkdir(parents=True)
    (tmp_path / "general/adjustments").mkdir()
    (words / "words.tsv").write_text("སློབ་གྲྭ\tNOUN\t\t\t9\nའགྲོ\tVERB\t\t\t9\n", "utf-8")
    monkeypatch.setattr(botok.config, "DEFAULT_BASE_PATH", tmp_path)
    found = tokenising.tokenise("ང་སློབ་གྲྭ་ལ་འགྲོ།", find_language("bo"))
    assert " ".join(word.text for word in found) == "ང ་ སློབ་གྲྭ ་ ལ ་ འགྲོ །"


def test_a_capital_counts_only_inside_a_sentence():
    text = 'Er sah Ärzte, Bauern. "Sie" kamen: DIE HÄUSER'
    words = tokenising.tokenise(text, find_language("de"))
    found = [word.text for i, word in enumerate(words) if has_inner_capital(words, i)]
    assert found == ["Ärzte", "Bauern"]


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
