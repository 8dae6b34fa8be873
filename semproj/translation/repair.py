"""Restore letters that a model could not write, where only one word fits."""

from itertools import product

import regex

from semproj.lexicon.dictionary import in_dictionary
from semproj.records import DAMAGE
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language

_DAMAGED_WORD = regex.compile(rf"[\p{{L}}\p{{M}}]*{DAMAGE}[\p{{L}}\p{{M}}{DAMAGE}]*")
_SENTENCE_START = regex.compile(r"""(?:^|[.?!:«"„“] ?)[-– ]*$""")
_AFTER_BROKEN_WORD = regex.compile(rf"(?<=\p{{L}}{DAMAGE} )")
_MOST_GAPS = 2


def repair(text: str, language: Language, unwritable: list[str]) -> str:
    """Return the text with its lost letters restored, from those that the model cannot write."""

    def restore(match: regex.Match[str]) -> str:
        word, start = match[0], match.start()
        opens = bool(_SENTENCE_START.search(text, 0, start))
        # One letter can come out as two gaps, which leaves the tail of a word standing alone.
        is_tail = bool(_AFTER_BROKEN_WORD.match(text, start))
        is_symbol = word == DAMAGE and not opens  # µ or ±, as likely as not
        if is_tail or is_symbol or word.count(DAMAGE) > _MOST_GAPS:
            return word
        fillings = product(unwritable, repeat=word.count(DAMAGE))
        spellings = [word.replace(DAMAGE, "{}").format(*letters) for letters in fillings]
        known = [
            s
            for s in spellings
            if _is_word(s, language) and (s[1:] == s[1:].lower() or s.isupper())
        ]
        if len({spelling.lower() for spelling in known}) != 1:
            return word
        return min(known) if opens else max(known)

    return _DAMAGED_WORD.sub(restore, text) if DAMAGE in text else text


def _is_word(spelling: str, language: Language) -> bool:
    if len(spelling) == 1:  # dictionaries list every letter
        return spelling.lower() in grammar_of(language).function
    return any(in_dictionary(s, language) for s in (spelling, spelling.replace("œ", "oe")))
