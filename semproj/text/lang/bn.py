"""Bengali: lemmas by rule, since simplemma has no Bengali."""

import unicodedata
from itertools import chain

import regex


def _nfc(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


_YA = _nfc("য়")[0]
_VOWEL = "[ািীুূেোৈৌঅ-ঔ]"
_CONSONANT = "[ক-হ়]"
_CASES = [
    regex.compile(f"(?:{endings})$")
    for endings in (
        rf"দের|(?<={_VOWEL})(?:{_YA}ের|কে|তে|(?<!ে)র)|(?<=[াো]){_YA}|(?<={_CONSONANT})কে|-এর|-এ",
        rf"(?<={_CONSONANT})(?:ের|ে)",
        "(?<=ে)র",
    )
]
_NUMBER = regex.compile(rf"(?:গুলো|গুলি|গুলা|সমূহ|টি|টা|খানা|(?<={_VOWEL})রা|(?<={_CONSONANT})েরা)$")
_EMPHASIS = regex.compile(rf"(?<={_VOWEL}|{_YA})[ইও]$")
_ASIDE = regex.compile(rf"(?<=..)(?:(?<=[েো]|{_YA})[ইও]|(?<=[েন]|{_YA})নি)$")  # "even", "not"
_LETTER = regex.compile(r"[অ-হ](?!়?্)")
# Nouns whose last letters look like an ending. Bengali has many in -ār and -ir.
_NOUN_ENDING = regex.compile(
    rf"(?:কার|হার|চার|সার|ধার|তার(?<=(?:ক্|স্)তার)|টার|ডার|বার|জার|পার|দার|গার|শরীর|ন্দির|{_YA}ার|"
    rf"কুর|পুর|পা{_YA}|ধ্যা{_YA}|দা{_YA}|ষ্টি|ষ্টা|ণ্টা|ন্টা|র্টি|সিটি|মিটি)$"
)
_VERB_ENDING = "|".join(
    _nfc(
        "া ার ায় ে িনি ি েন তে লে ল লো লেন লাম ত তো তেন তাম ব বো বে বেন ছে ছি ছেন ছিল ছিলেন ছিলাম "
        "েছে েছি েছেন েছিল েছিলেন েছিলাম ুন ুক ো"
    )
)
# Only a stem of one syllable: a longer word is mostly the noun of a light verb, such as ব্যবহার.
_STEM = r"(?!আছ)(.[া-ৌ]?ঁ?[ক-হ]়?)"
_SHORT_VERB = regex.compile(rf"{_STEM}(?!ি$)(?:{_VERB_ENDING})")
_LONG_VERB = regex.compile(
    rf"(.[া-ৌ]?ঁ?(?:[ক-হ]়?){{1,2}})"
    rf"(?:ি{_YA}ে(?:ছ.*)?|া(?:নোর?|{_YA}(?:নি)?|চ্ছ.*|[তলব](?:ে|েন|ো)|[লত]াম|ল))"
)
_LOWERED = str.maketrans("িুউ", "েোও")
# Stems whose `ে` stands for `া`, unlike that of `দেখে` and `ফেলে`.
_RAISED_A = _nfc(
    "রেখ জেন ভেব থেক কেট বেড় মের হের পের লেগ ডেক হেস বেঁচ ছেড় নেম থেম এন মেন "
    "টেন ভেঙ বেঁধ কেঁদ হেঁট চেপ ঢেক ঢেল জেগ বেছ বেজ ভেস ফেট কেঁপ"
)
_IRREGULAR_VERBS = {
    _nfc(lemma)[0]: regex.compile(_nfc(pattern)[0])
    for lemma, pattern in {
        "করা": f"কর(?:{_VERB_ENDING})",
        "আছে": "আছ(?:ে|েন|ি|ো)|ছিল(?:ে|েন|াম|ো)?",
        "হওয়া": "হ(?:ওয়ার?|য়|ন|ই|য়ে(?:ছ.*)?|চ্ছ.*|বে?ন?|ত[েো]?|তেন|লে?ন?|লো|োক)",
        "দেওয়া": "দে(?:ওয়ার?|য়া?|ন|বে?ন?)|দি(?:য়ে(?:ছ.*)?|চ্ছ.*|তে?|লে?ন?)",
        "নেওয়া": "নে(?:ওয়ার?|য়া?|ন|বে?ন?)|নি(?:য়ে(?:ছ.*)?|চ্ছ.*|তে?|লে?ন?)",
        "পাওয়া": "পা(?:ওয়ার?|য়|ন|ই|বে?ন?|চ্ছ.*)|পে(?:য়ে(?:ছ.*)?|তে?|লে?ন?)",
        "আসা": "আস(?:ার?|েন?|ি|ছ.*|বে?ন?|তে?ন?)|এ(?:সে(?:ছ.*)?|ল(?:ো|েন?|াম)?)",
        "চাওয়া": "চা(?:ওয়ার?|য়|ন|ই(?:ছ.*|[বতল]ে?ন?|লাম)?)|চেয়েছ.*",
        "খাওয়া": "খা(?:ওয়ার?|য়|ন|ই|বে?ন?|চ্ছ.*)|খে(?:য়ে(?:ছ.*)?|তে?|লে?ন?)",
        "যাওয়া": "যা(?:ওয়ার?|য়|ন|ই|বে?ন?|চ্ছ.*)|যেতে?|গে(?:ছ.*|লে?ন?|লাম)|গিয়ে(?:ছ.*)?",
    }.items()
}


def lemmas(word: str, pos: str, _look_up: object) -> list[str]:
    """Return the likeliest lemma, then others for a wordnet to choose among."""
    for lemma, forms in _IRREGULAR_VERBS.items():
        if pos != "NOUN" and any(map(forms.fullmatch, [word, _ASIDE.sub("", word)])):
            return [lemma]
    # `হাতে` may be `হা` with `তে`, or `হাত` with `ে`.
    readings = sorted((_stripped(word, case) for case in _CASES), key=len, reverse=True)
    whole = next((stem for stem in readings[0] if _NOUN_ENDING.search(stem)), readings[0][-1])
    bare = _EMPHASIS.sub("", word) if word.endswith("েই") and len(word) > 3 else word
    nouns = [bare if pos in ("ADJ", "ADV") else whole, *chain(*readings)]
    return [*_verbs(_ASIDE.sub("", word)), *nouns] if pos == "VERB" else nouns


def _verbs(word: str) -> list[str]:
    """Return the verbal noun. Many endings raise the stem's vowel: `লিখে` is from `লেখা`."""
    if verb := _LONG_VERB.fullmatch(word):
        return [verb[1] + "ানো", verb[1].translate(_LOWERED) + "ানো"]
    if not (verb := _SHORT_VERB.fullmatch(word)):
        return []
    stem = verb[1]
    was_a = stem in _RAISED_A and word[len(stem) :].startswith("ে")
    return [(stem.replace("ে", "া") if was_a else stem.translate(_LOWERED)) + "া", stem + "া"]


def _stripped(word: str, case: regex.Pattern[str]) -> list[str]:
    """Return the word after each ending is taken off it, the word itself first."""
    stems = [word]
    for ending in (_EMPHASIS, case, _NUMBER):
        stem = ending.sub("", stems[-1])
        if stem != stems[-1] and len(_LETTER.findall(stem)) >= 2 and not stem.endswith("্"):
            stems.append(stem)
            if ending is case and stem.endswith("রা"):  # no plural, for that would take no case
                break
    return stems
