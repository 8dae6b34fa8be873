"""Detect the faults of a translation from its text alone."""

import re

import ftfy
from ftfy.badness import is_bad

from semproj.records import DAMAGE
from semproj.text.languages import Language

_WORD = re.compile(r"[^\W\d_]+")
_REPEATED = re.compile(r"(.{2,80}?)\1{2,}")
_REFUSAL = re.compile(
    r"(?i)\W*(?:(?:I['’]m |I am )?(?:very |so )?sorry[,.!] (?:but )?(?:I|as|this|there)\b"
    r"|I apologi[sz]e|as an AI\b|unfortunately,? I\b|I['’]m (?:unable|not able|afraid)\b"
    r"|I (?:cannot|can['’]t|can not|won['’]t|must decline|am (?:unable|not able)|do not|don['’]t)\b"
    r"|(?:please|could you(?: please)?) provide\b|unable to translate"
    r"|translation (?:error|failed|not available))"
)
_DENSE_SCRIPTS = {"Hans": 0.3, "Hant": 0.3, "Jpan": 0.45, "Kore": 0.5, "Ethi": 0.65}


def flags_of(english: str, text: str, language: Language) -> list[str]:
    """Return the flags for a translation that is empty, looping, copied or of an odd length."""
    if not any(map(str.isalnum, text)):
        return ["empty"] if any(map(str.isalnum, english)) else []
    if (refusal := _REFUSAL.match(text)) and refusal[0].lower() not in english.lower():
        return ["refusal"]
    expected = len(english) * _DENSE_SCRIPTS.get(language.script, 1.0)
    repeated = _repetition(text) - 10
    faults = {
        "loop": repeated > 0 and repeated > 2 * _repetition(english),
        "copied": _is_copy(english, text),
        "short": len(text) < 0.65 * expected - 10,
        "long": len(text) > 1.9 * expected + 20,
        "unk": DAMAGE in text,
    }
    return [flag for flag, holds in faults.items() if holds]


def is_decoded_twice(text: str) -> bool:
    """Return whether UTF-8 was read as another encoding, so that `é` became `Ã©`."""
    return not text.isascii() and is_bad(text) and ftfy.fix_encoding(text) != text


def _repetition(text: str) -> int:
    """Return the length of the longest stretch that repeats one phrase three times or more."""
    runs = _REPEATED.finditer(text + " ")
    return max((len(run[0]) for run in runs if _WORD.search(run[1])), default=0)


def _is_copy(english: str, text: str) -> bool:
    """Return whether most words are copied from the English. Names do not count."""
    source = {word for word in _WORD.findall(english) if word.islower()}
    written = [word for word in _WORD.findall(text) if word.islower() or not word.isascii()]
    copied = sum(word in source for word in written)
    return (bool(source) and text == english) or (copied >= 2 and copied > 0.7 * len(written))
