"""One spelling for the text and the wordnet, so that the two can be compared."""

import unicodedata
from functools import lru_cache

import regex

from semproj.text.languages import Language

_INVISIBLE = regex.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff\u00ad\u2060\ufffe\uffff]|[^\P{Cc}\s]")
_SPACE = regex.compile(r"[\s\x1c-\x1f]+")
_ROMANIAN_COMMAS = str.maketrans("şţŞŢ", "șțȘȚ")
_ARABIC_VOWELS = [*range(0x64B, 0x653), 0x640, 0x670]
KEY_FOLDING = str.maketrans(
    {
        "’": "'",
        " ": "_",
        "œ": "oe",
        "ş": "ș",
        "ţ": "ț",
        "ي": "ی",
        "ك": "ک",
        "\u200c": None,
        "\u200d": None,
    }
    | dict.fromkeys(map(chr, _ARABIC_VOWELS))
)


def clean(text: str) -> str:
    """NFC on one line, without control characters. The joiners that spelling needs stay."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", text))).strip()


def normalise(text: str, language: Language) -> str:
    # Khmer, Thai and their neighbours mark the ends of words with a zero-width space.
    text = clean(text.replace("\u200b", " "))
    return text.translate(_ROMANIAN_COMMAS) if language.code == "ro" else text


@lru_cache(2**17)
def lookup_key(lemma: str) -> str:
    """The form in which a normalised lemma is looked up and counted."""
    return lemma.lower().translate(KEY_FOLDING)


def has_letters(text: str) -> bool:
    return any(character.isalpha() for character in text)


def is_punctuation(text: str) -> bool:
    return not any(character.isalnum() for character in text)
