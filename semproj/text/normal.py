"""Normalise spelling and letter case, so that words of the text match those of the wordnet."""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache

import regex

from semproj.records import Word
from semproj.text.grammar import Words, grammar_of, replacements
from semproj.text.lang import hooks_of
from semproj.text.languages import Language

_INVISIBLE = regex.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff\u00ad\u2060\ufffe\uffff]|[^\P{Cc}\s]")
_SPACE = regex.compile(r"[\s\x1c-\x1f]+")
_PILE_OF_MARKS = regex.compile(r"(\p{M}{100})")  # NFC sorts a run of marks in quadratic time
_ARABIC_VOWELS = [*range(0x64B, 0x653), 0x640, 0x670]
_HEBREW_POINTS = [*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7]
_JOINERS = [0x200C, 0x200D]
_DIRECTION_MARKS = dict.fromkeys(
    [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)
_STRESS_MARK = regex.compile(r"(?<=\p{Cyrillic})\u0301")
_POINTS = dict.fromkeys(_ARABIC_VOWELS + _HEBREW_POINTS)
KEY_FOLDING = str.maketrans(
    {"’": "'", "ʼ": "'", "׳": "'", "״": '"', "־": "-", " ": "_"}
    | {"œ": "oe", "ş": "ș", "ţ": "ț", "ي": "ی", "ك": "ک"}
    | dict.fromkeys(map(chr, [*_POINTS, *_JOINERS, *_DIRECTION_MARKS]))
)


def clean(text: str) -> str:
    """Return the text in NFC on one line, without control characters or soft hyphens.

    Joiners and direction marks stay, since they decide how the text is shown.
    """
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    parts = _PILE_OF_MARKS.split(_INVISIBLE.sub("", _SPACE.sub(" ", text)))
    return "".join(unicodedata.normalize("NFC", part) for part in parts).strip()


def has_invisible(text: str) -> bool:
    """Return whether `clean` deletes a character of the text."""
    return not text.isprintable() and bool(_INVISIBLE.search(text))


def normalise(text: str, language: Language) -> str:
    """Return the cleaned text as dictionaries spell it. A user's translation is never respelled."""
    # Khmer, Thai and their neighbours mark the ends of words with a zero-width space.
    plain = text if text.isprintable() else text.replace("\u200b", " ").translate(_DIRECTION_MARKS)
    return _replaced(clean(plain), grammar_of(language).respell)


def lower(text: str, language: Language) -> str:
    """Return the text in lower case, by the language's rules: Turkish `Işık` is `ışık`."""
    return _replaced(text, grammar_of(language).lower).lower()


@lru_cache(2**17)
def lookup_key(lemma: str) -> str:
    """Return a normalised word in lower case, without what no language tells words apart by.

    It is only the first step of `key_function`. To look a lemma up, use `Lexicon.key`.
    """
    if lemma.isascii():
        return lemma.lower().replace(" ", "_")
    return _unstressed(lemma.replace("İ", "i").lower()).translate(KEY_FOLDING)


def is_among(word: str, words: Collection[str]) -> bool:
    """Return whether a word is on one of the grammar's lists, such as its joiners."""
    return lookup_key(word) in words


def without_points(text: str) -> str:
    """Return the text without the vowel points and stress marks that only dictionaries write."""
    return text if text.isascii() else _unstressed(text).translate(_POINTS)


def _unstressed(text: str) -> str:
    return _STRESS_MARK.sub("", text) if "\u0301" in text else text


@cache
def key_function(language: Language | None) -> Callable[[str], str]:
    """Return `lookup_key`, extended to ignore the language's variant scripts and spellings."""
    if language is None:
        return lookup_key
    letters, fold = grammar_of(language).fold, hooks_of(language).fold
    if not letters and not fold:
        return lookup_key

    @lru_cache(2**17)
    def key(lemma: str) -> str:
        plain = _replaced(lookup_key(lemma), letters)
        return fold(plain) if fold else plain

    return key


def _replaced(text: str, rules: Words) -> str:
    return text.translate(_translation_map(rules)) if rules else text


@cache
def _translation_map(rules: Words) -> dict[int, str]:
    return {ord(letter): new for letter, new in replacements(rules)}


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def is_punctuation(text: str) -> bool:
    return not any(map(str.isalnum, text))


def has_inner_capital(words: Sequence[Word], position: int) -> bool:
    """Return whether the word is capitalised inside a sentence, and not in an all-caps heading."""
    if not position or not words[position].text[0].isupper():
        return False
    before = words[position - 1].text
    if is_punctuation(before) and before not in ",;":
        return False
    return not (words[position].text.isupper() and before.isupper())
