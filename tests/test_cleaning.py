"""What is taken off a translation, and how its faults and its language are told."""

import pytest
from corpora import write
from hypothesis import given
from hypothesis import strategies as st

from semproj.errors import InputError
from semproj.text.language_check import TextPair, is_other_language, seeming_language
from semproj.text.languages import find_language
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.protocol import Reply
from semproj.translation.checks import flags_of
from semproj.translation.given.entries import Source
from semproj.translation.given.pairing import read_translations
from semproj.translation.translator import Translator

FRENCH = find_language("fr")
DOG = "Le chien dort."


def checked(text, english="The dog sleeps.", code="fr", *, chat=False):
    translator = Translator(FileBackend({}), find_language(code))
    return translator.checked(english, Reply(text, is_batch=chat))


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
        'Here is the translation of "The dog sleeps." into French:\n\n"Le chien dort."',
        "Here is your sentence: Le chien dort.",
        'The French translation of "The dog sleeps." is "Le chien dort."',
        "Voici la traduction : Le chien dort.",
        "**French:** Le chien dort.",
        "Français : Le chien dort.",
        "English: The dog sleeps.\nFrench: Le chien dort.",
        "The dog sleeps. → Le chien dort.",
        "Le chien dort. (The dog sleeps.)",
        "Le chien dort. (Note: chien is masculine.)",
        "Le chien dort.\n\n**Note:** chien is masculine.",
        "<think>\nThe user wants: French.\n</think>\n\nLe chien dort.",
        "The opening tag was in the template.</think>Le chien dort.<|im_end|>",
    ],
)
def test_chatter_is_taken_off_a_chat_reply(reply):
    assert checked(reply, chat=True)[:3] == (DOG, [], ["chatter"])


def test_reasoning_that_never_ends_is_no_translation():
    assert checked("<think>I am still thinking", chat=True)[:2] == ("", ["empty"])


@pytest.mark.parametrize(
    ("given", "text", "repair"),
    [
        ("Le **chien** dort.", DOG, "markup"),
        ("<p>Le <b>chien</b></p><p>dort.</p>", DOG, "markup"),
        ("Les **ami*es** dorment.", "Les ami*es dorment.", "markup"),
        ("Sure! Here is the French: Le chien dort.", DOG, "announcement"),
        ("The dog sleeps. ||| Le chien dort.", DOG, "English"),
        ("Le chi\u00aden dort.\x07", DOG, "invisible characters"),
        ("Le chien s&#39;est endormi.", "Le chien s'est endormi.", "entities"),
        ("Le chien s&amp;#39;est endormi.", "Le chien s'est endormi.", "entities"),
        ("L&apos; as &#124; &quot; dort &quot;", 'L\' as | " dort "', "entities"),
    ],
)
def test_each_change_to_a_users_text_is_recorded(given, text, repair):
    attempt = checked(given)
    assert (attempt.text, attempt.repairs, attempt.given) == (text, [repair], given)


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize(
    ("code", "english", "text"),
    [
        ("uz", "Pupils often work at night.", "O`quvchilar ko`pincha kechasi ishlaydi."),
        ("uz", "A mountain and a garden.", "Tog` va bog`."),
        ("de", "The teachers help the pupils.", "Die Lehrer*innen helfen den Schüler*innen."),
        ("de", "The teachers help the pupils.", "Die Lehrer_innen helfen den Schüler_innen."),
        ("de", "The teachers help.", "Lehrer:innen helfen."),
        ("fr", "He did well. Grade: A.", "Il a bien réussi. Note : A."),
        ("de", "He did well. Grade: A.", "Er war gut. Note: A."),
        ("af", "A photo of mothers", "'n Foto van ma'"),
        ("ro", "The country of Sahin.", "Ţara lui Şahin."),
        ("fa", "I want it.", "\u200fمن می\u200cخواهم\u200e."),
        ("fr", '"The dog sleeps".', '"Le chien dort."'),
        ("fr", "Yes and no", "« Oui » et « non »"),
        ("fr", "He said no.", "Il a dit : non."),
        ("fr", "Translation: a hard job.", "Traduction : un dur métier."),
        ("fr", "Take *a* of R&D.", "Prenez *a* de R&D; &notaire;"),
        ("fr", "The letter b.", "La lettre <b>."),
        ("fr", "OK, the dog sleeps.", "OK, le chien dort."),
        ("ru", 'The interpreter said, "No".', "Переводчик сказал: «Нет»."),
    ],
)
def test_a_faithful_translation_stays_whole(code, english, text, chat):
    assert checked(text, english, code, chat=chat)[:3] == (text, [], [])


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("« Le chien dort. »", []),
        ("> Le chien dort.", []),
        ("Traduction : Le chien dort.", []),
        ("Le chien dort. (Note: chien is masculine.)", ["remark"]),
        ("Le chien dort. Let me know!", ["remark"]),
        ("Le chien a Ã©tÃ© lavÃ©.", ["garbled"]),
    ],
)
def test_a_users_text_is_kept_where_in_doubt(text, flags):
    assert checked(text)[:3] == (text, flags, [])


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize(
    "text", ["Z*t, m**de et p**ain.", "Here is dit: liefde.", "Sure! Il dort."]
)
def test_what_only_looks_like_chatter_is_flagged(text, chat):
    assert checked(text, chat=chat)[:3] == (text, ["remark"], [])


def test_a_pile_of_accents_loses_none():
    text = checked("x" + "\u0301\u0316" * 120).text
    assert (text.count("\u0301"), text.count("\u0316")) == (120, 120)


def test_a_second_line_is_never_lost():
    text = "Der Ausschuss wird morgen zu einer Sitzung zusammentreten.\nNiemand weiß, warum."
    english, whole = "The committee meets tomorrow. Nobody knows why.", text.replace("\n", " ")
    assert checked(text, english, "de")[:2] == (whole, [])
    assert checked(text, english, "de", chat=True)[:2] == (whole, ["joined"])


def read(name, content, english, code="fr"):
    source = Source([f"a.s{n}" for n in range(1, len(english) + 1)], english, is_part=False)
    return list(read_translations(write(name, content), source, find_language(code)).values())


@pytest.mark.parametrize(
    ("code", "name", "content"),
    [
        ("id", "a.jsonl", '{"id": "a.s1", "translation": "OK, tidur"}'),
        ("id", "a.jsonl", '{"id": "0", "en": "OK, sleep", "Indonesian": "OK, tidur"}'),
        ("no", "a.tsv", "no\tid\ttranslation\n1\ta.s1\tOK, tidur"),
        ("id", "a.txt", "a.s1\nOK, tidur"),
        ("id", "a.txt", "Here is the translation:\nOK, tidur"),
        ("id", "a.txt", "1. OK,\ntidur"),
    ],
)
def test_a_text_is_not_mistaken_for_an_id_or_a_remark(code, name, content):
    (reply,) = read(name, content, ["OK, sleep"], code)
    assert reply.text.split() == ["OK,", "tidur"]


@pytest.mark.parametrize(
    ("english", "lines"),
    [
        (['"Yes."', '"No."'], ["- Oui.", "- Non."]),
        (["Yes.", "No."], ["– Oui.", "– Non."]),
        (["Yes.", "No."], ["- Oui.", "Non."]),
        (["May 1 came.", "May 2 came."], ["1. Mai kam.", "2. Mai kam."]),
        (["Labour Day."], ["3. Mai."]),
    ],
)
def test_a_dash_or_an_ordinal_of_the_text_is_no_list(english, lines):
    assert [reply.text for reply in read("a.txt", "\n".join(lines), english)] == lines


def test_a_line_that_may_continue_the_one_above_is_kept_and_flagged():
    first, second = read("a.txt", "a.s1: Il en a\n3.5 kilos.\na.s2: Non.", ["He has some.", "No."])
    assert (first.text, first.flag, second.flag) == ("Il en a\n3.5 kilos.", "joined", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "1. Un\n3. Trois\n2. Deux", "line 2: the numbers go from 1 to 3"),
        ("a.txt", "1. Un\n2. Deux\nTrois\n4. Quatre", "line 4: the numbers go from 2 to 4"),
        ("a.txt", "", "holds no translation"),
        ("a.json", '{"id": "a.s1", "translation": ["Un", "Une"]}', "item 1: expected"),
    ],
)
def test_what_could_be_misread_is_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, ["One", "Two", "Three"])


def test_a_column_of_notes_is_not_the_translation():
    sheet = write("a.tsv", "id\tenglish\tmine\tnotes\na.s1\tThe dog sleeps.\t\tto do\n")
    with pytest.raises(InputError, match="more than one column"):
        read_translations(sheet, Source(["a.s1"], ["The dog sleeps."], is_part=False), FRENCH)


PARTS = st.sampled_from([*'ab *_`:\n"«»<>&;#{}', "Sure! ", "think", "French"])


@given(st.lists(PARTS).map("".join), st.text())
def test_any_reply_becomes_one_line(reply, english):
    text = checked(reply, english, chat=True).text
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


@pytest.mark.parametrize(
    ("english", "row", "text"),
    [
        ('"Yes, thanks."', 'a.s1\t"Oui, merci."', '"Oui, merci."'),
        ('"Yes."', 'a.s1\t"Yes."\t"Oui."', '"Oui."'),
        ('"Yes, thanks."', 'a.s1\t"""Oui, merci."""', '"Oui, merci."'),
        ('"Yes, thanks."', '"a.s1"\t"Oui, merci."', "Oui, merci."),
        ("Yes, thanks.", 'a.s1\t"Oui, merci."', "Oui, merci."),
    ],
)
def test_typed_quotation_marks_are_told_from_a_spreadsheets(english, row, text):
    assert [reply.text for reply in read("a.tsv", row, [english])] == [text]
