"""What is taken off a translation, and how its faults and its language are told."""

import pytest
from corpora import write
from hypothesis import given
from hypothesis import strategies as st

from semproj.errors import InputError
from semproj.text.language_check import TextPair, is_other_language, seeming_language
from semproj.text.languages import find_language
from semproj.translation.checks import flags_of
from semproj.translation.cleaning import clean_translation
from semproj.translation.given.entries import Source
from semproj.translation.given.pairing import read_translations

FRENCH = find_language("fr")
DOG = "Le chien dort."


@pytest.mark.parametrize(
    "reply",
    [
        "Le **chien** dort.",
        "Le *chien* `dort`.",
        "> _Le chien dort._",
        '"Le chien dort."',
        "« Le chien dort. »",
        "<p>Le <b>chien</b> dort.</p>",
        "```french\nLe chien dort.\n```",
        '```json\n{"Translation": "Le chien dort."}\n```',
        "Sure! Here is the French: Le chien dort.",
        "Certainly! Here's the translation:\n\nLe chien dort.\n\nLet me know if you need more!",
        "Voici la traduction : Le chien dort.",
        "Bien sûr, voici :\nLe chien dort.",
        "**French:** Le chien dort.",
        "Français : Le chien dort.",
        'The French translation of "The dog sleeps." is "Le chien dort."',
        "English: The dog sleeps.\nFrench: Le chien dort.",
        "The dog sleeps. ||| Le chien dort.",
        "The dog sleeps. → Le chien dort.",
        "Le chien dort. (The dog sleeps.)",
        "Le chien dort. (Note: chien is masculine.)",
        "Le chien dort.\n\nThis uses the word that you asked for.",
        "Le chien dort.\nLe chien sommeille.",
        "Le chien\ndort.",
        "Bien sûr, voici la phrase en français.\nLe chien dort.",
        "<think>\nThe user wants: French.\n</think>\n\nLe chien dort.",
        "The opening tag was in the template.</think>Le chien dort.<|im_end|>",
    ],
)
def test_only_the_translation_is_left(reply):
    assert clean_translation(reply, "The dog sleeps.", FRENCH) == DOG


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Le chien s&#39;est endormi.", "Le chien s'est endormi."),
        ("Le chien s&amp;#39;est endormi.", "Le chien s'est endormi."),
        ("Le chien a Ã©tÃ© lavÃ©.", "Le chien a été lavé."),
        ("<think>I am still thinking", ""),
    ],
)
def test_escapes_are_undone(reply, text):
    assert clean_translation(reply, "The dog sleeps.", FRENCH) == text


@pytest.mark.parametrize(
    ("english", "text"),
    [
        ('"The dog sleeps".', '"Le chien dort."'),
        ("Yes and no", "« Oui » et « non »"),
        ("He said this: no.", "Il a dit ceci : non."),
        ("He said no.", "Il a dit : non."),
        ("Note: the dog sleeps.", "Note : le chien dort."),
        ("Translation: a hard job.", "Traduction : un dur métier."),
        ("Take a*b*c of R&D.", "Prenez a*b*c de R&D."),
        ("OK, the dog sleeps.", "OK, le chien dort."),
        ("12 dogs sleep.", "12 chiens dorment."),
        ("Smith and Jones", "Smith and Jones"),
        ("x < y", "x < y"),
        (
            "It means two things, costs and delays.",
            "Esto se traduce en dos cosas: costes y plazos.",
        ),
        ('The interpreter said, "No".', "Переводчик сказал: «Нет»."),
    ],
)
def test_a_faithful_translation_stays_whole(english, text):
    assert clean_translation(text, english, FRENCH) == text


@pytest.mark.parametrize(
    ("code", "english", "reply", "text"),
    [
        (
            "de",
            "All right, I am coming.",
            "Okay, ich komme.\n\nNote: informal.",
            "Okay, ich komme.",
        ),
        (
            "zh",
            "The old dog sleeps in the garden.",
            "老狗睡在花园里。\n(Lǎo gǒu shuì)",
            "老狗睡在花园里。",
        ),
        (
            "fr",
            "It is clear (p < 1).",
            "<think>Hm.</think>C'est net (p < 1).",
            "C'est net (p < 1).",
        ),
        (
            "fr",
            "He left early for the station, and slept.",
            "Il est parti tôt pour la gare.\nPuis il a dormi.",
            "Il est parti tôt pour la gare. Puis il a dormi.",
        ),
    ],
)
def test_the_right_lines_of_a_reply_are_kept(code, english, reply, text):
    assert clean_translation(reply, english, find_language(code)) == text


@pytest.mark.parametrize(
    ("code", "name", "content"),
    [
        ("id", "a.jsonl", '{"id": "a.s1", "translation": "OK, tidur"}'),
        ("id", "a.jsonl", '{"id": "0", "translation": {"en": "OK, sleep", "id": "OK, tidur"}}'),
        ("no", "a.tsv", "no\tid\ttranslation\n1\ta.s1\tOK, tidur"),
        ("id", "a.txt", "a.s1\nOK, tidur"),
        ("id", "a.txt", "Here is the translation:\nOK, tidur"),
        ("id", "a.txt", "1. OK,\ntidur"),
    ],
)
def test_a_text_is_not_mistaken_for_an_id_or_a_remark(code, name, content):
    source, language = Source(["a.s1"], ["OK, sleep"], is_part=False), find_language(code)
    reply = read_translations(write(name, content), source, language)["a.s1"]
    assert clean_translation(reply.text, "OK, sleep", language) == "OK, tidur"


def test_a_column_of_notes_is_not_the_translation():
    sheet = write("a.tsv", "id\tenglish\tmine\tnotes\na.s1\tThe dog sleeps.\t\tto do\n")
    with pytest.raises(InputError, match="more than one column"):
        read_translations(sheet, Source(["a.s1"], ["The dog sleeps."], is_part=False), FRENCH)


PARTS = st.sampled_from([*'ab *_`:\n"«»<>&;#{}', "Sure! ", "think", "French"])


@given(st.lists(PARTS).map("".join), st.text())
def test_any_reply_becomes_one_line(reply, english):
    text = clean_translation(reply, english, FRENCH)
    assert "\n" not in text and text == text.strip()


@pytest.mark.parametrize(
    "reply", ["I cannot translate this.", "I'm sorry, but I can't help.", "As an AI, I must not."]
)
def test_a_refusal_is_flagged(reply):
    assert flags_of("The dog sleeps.", reply, FRENCH) == ["refusal"]


TEXTS = {
    "es": "El perro duerme en la casa mientras los niños juegan junto al río todos los días.",
    "sr": "Пас спава у кући док се деца сваког дана играју поред реке која тече кроз село.",
    "sr-Latn": "Pas spava u kući dok se deca svakog dana igraju pored reke koja teče kroz selo.",
    "zh": "孩子们每天在河边玩的时候，这只狗在家里睡觉，他们的母亲在读书，父亲在园里种树。",
    "zh-Hant": "孩子們每天在河邊玩的時候，這隻狗在家裡睡覺，他們的母親在讀書，父親在園裡種樹。",
}


@pytest.mark.parametrize(
    ("text", "asked", "seeming"),
    [
        *((code, code, None) for code in TEXTS),
        ("es", "it", "Spanish"),
        ("es", "hi", "Spanish in Latin script"),
        ("sr", "sr-Latn", "Serbian in Cyrillic script"),
        ("zh", "zh-Hant", "Simplified Chinese"),
        ("zh-Hant", "zh", "Traditional Chinese"),
        ("sr-Latn", "bs", None),
        ("es", "Sango", None),
        ("sr", "evn", None),
    ],
)
def test_language_and_script(text, asked, seeming):
    pairs = [TextPair("The dog sleeps.", TEXTS[text])] * 4
    assert seeming_language(pairs, find_language(asked)) == seeming


def test_one_sentence_in_another_language_and_names_in_english():
    assert is_other_language(TextPair("The dog sleeps.", TEXTS["es"]), FRENCH)
    names = "Fulton County Grand Jury, Atlanta Bar Association, New York Times"
    assert not is_other_language(TextPair(names, names), FRENCH)
