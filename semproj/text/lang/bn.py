"""Bengali: lemmas by rule, since simplemma has no Bengali."""

import unicodedata
from collections.abc import Iterator

import regex


def _nfc(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


_YA = _nfc("য়")[0]
_VOWEL = "[ািীুূেোৈৌঅ-ঔ]"
_CONSONANT = "[ক-হ়]"
_CASE = regex.compile(
    rf"(?:দের|(?<={_VOWEL})(?:{_YA}ের|কে|তে|র)|(?<=া){_YA}|(?<={_CONSONANT})(?:ের|কে|ে)|-এর|-এ)$"
)
_NUMBER = regex.compile(rf"(?:গুলো|গুলি|গুলা|সমূহ|টি|টা|খানা|(?<={_VOWEL})রা|(?<={_CONSONANT})েরা)$")
_EMPHASIS = regex.compile(rf"(?<={_VOWEL}|{_YA})[ইও]$")
_LETTER = regex.compile(r"[অ-হ](?!়?্)")
# Nouns whose last letters look like an ending. Bengali has many in -ār and -ir.
_NOUN_ENDING = regex.compile(
    rf"(?:কার|হার|চার|সার|ধার|তার(?<=(?:ক্|স্)তার)|টার|ডার|বার|জার|পার|দার|গার|শরীর|ন্দির|{_YA}ার|"
    rf"কুর|পুর|পা{_YA}|ধ্যা{_YA}|দা{_YA}|ষ্টি|ষ্টা|ণ্টা|ন্টা|র্টি|সিটি|মিটি)$"
)
_VERB_ENDING = "|".join(
    _nfc(
        "া ার ে ি েন তে লে ল লো লেন লাম ত তো তেন তাম ব বো বে বেন ছে ছি ছেন ছিল ছিলেন ছিলাম "
        "েছে েছি েছেন েছিল েছিলেন েছিলাম ুন ুক ো"
    )
)
# Only a stem of one syllable: a longer word is mostly the noun of a light verb, such as ব্যবহার.
_REGULAR_VERB = regex.compile(rf"(?!আছ)(.[া-ৌ]?ঁ?[ক-হ]়?)(?!ি$)(?:{_VERB_ENDING})")
_IRREGULAR_VERBS = {
    _nfc(lemma)[0]: regex.compile(_nfc(pattern)[0])
    for lemma, pattern in {
        "করা": f"কর(?:{_VERB_ENDING})",
        "আছে": "আছ(?:ে|েন|ি|ো)|ছিল(?:ে|েন|াম|ো)?",
        "হওয়া": "হ(?:ওয়ার?|য়|ন|ই|য়ে(?:ছ.*)?|চ্ছ.*|বে?ন?|তে?|লে?ন?|লো|োক)",
        "দেওয়া": "দে(?:ওয়ার?|য়া?|ন|বে?ন?)|দি(?:য়ে(?:ছ.*)?|চ্ছ.*|তে?|লে?ন?)",
        "নেওয়া": "নে(?:ওয়ার?|য়া?|ন|বে?ন?)|নি(?:য়ে(?:ছ.*)?|চ্ছ.*|তে?|লে?ন?)",
        "পাওয়া": "পা(?:ওয়ার?|য়|ন|ই|বে?ন?|চ্ছ.*)|পে(?:য়ে(?:ছ.*)?|তে?|লে?ন?)",
        "যাওয়া": "যা(?:ওয়ার?|য়|ন|ই|বে?ন?|চ্ছ.*)|যেতে?|গে(?:ছ.*|লে?ন?)|গিয়ে(?:ছ.*)?",
    }.items()
}


def lemmas(word: str, pos: str, _listed: list[str]) -> list[str]:
    """Return the likeliest lemma, then others for a wordnet to choose among."""
    for lemma, forms in _IRREGULAR_VERBS.items():
        if pos != "NOUN" and forms.fullmatch(word):
            return [lemma]
    stems = [word, *_stripped(word)]
    if pos == "VERB" and (verb := _REGULAR_VERB.fullmatch(word)):
        return [verb[1] + "া", *stems]
    whole = next((stem for stem in stems if _NOUN_ENDING.search(stem)), stems[-1])
    return [word if pos in ("ADJ", "ADV") else whole, *stems]


def _stripped(word: str) -> Iterator[str]:
    for ending in (_EMPHASIS, _CASE, _NUMBER):
        stem = ending.sub("", word)
        if stem != word and len(_LETTER.findall(stem)) >= 2 and not stem.endswith("্"):
            word = stem
            yield stem
