"""Steer a translation model to a word, and take only that change into the old translation.

A model copies a target word that stands in its English input, and mostly inflects it. It also
words the rest of the sentence anew, as often for the worse, so the rest stays as it was.
"""

from difflib import SequenceMatcher

import regex

from semproj.records import Doubt, Sentence

_PART = regex.compile(r"[\p{Han}\p{Hira}\p{Kana}]|[\p{L}\p{M}\p{N}]+['’]?|\S")
_MOST_PARTS = 4
"""The longest change: the word itself, its article and a neighbour that agrees with it."""


def steered_english(sentence: Sentence, doubts: list[Doubt]) -> str:
    """Return the English with each doubtful token replaced by its trusted target word."""
    text = sentence.english
    for doubt in sorted(doubts, key=lambda doubt: -doubt.token):
        start, end = sentence.tokens[doubt.token].span
        word = doubt.better.replace("_", " ")
        text = text[:start] + (word if start else word[:1].upper() + word[1:]) + text[end:]
    return text


def spliced(old: str, new: str, doubts: list[Doubt]) -> str:
    """Return `old` with the short changes of `new` that put a trusted word for a doubtful one."""
    before, after = (list(_PART.finditer(text)) for text in (old, new))
    a, b = ([part[0].replace("’", "'") for part in parts] for parts in (before, after))
    for change, i, i_end, j, j_end in reversed(SequenceMatcher(None, a, b, False).get_opcodes()):
        if change != "replace" or max(i_end - i, j_end - j) > _MOST_PARTS:
            continue
        start, end = before[i].start(), before[i_end - 1].end()
        words = new[after[j].start() : after[j_end - 1].end()]
        if any(_is_replaced(doubt, range(start, end), words) for doubt in doubts):
            gap = " " * (old[end - 1] in "'’" and words[-1] not in "'’")
            old = old[:start] + words + gap + old[end:]
    return old


def _is_replaced(doubt: Doubt, changed: range, words: str) -> bool:
    stem = doubt.better[: max(len(doubt.better) // 2, 3)].replace("_", " ")
    overlaps = doubt.span[0] < changed.stop and changed.start < doubt.span[1]
    return overlaps and stem.lower() in words.lower()
