"""Japanese: words and their lemmas by MeCab with UniDic."""

import re
from functools import cache
from typing import Any

from semproj.records import OTHER, Word

library = "fugashi"
_POS = {
    "動詞": "VERB", "助動詞": "AUX", "助詞": "ADP", "代名詞": "PRON", "接続詞": "CCONJ",
    "接尾辞": "PART", "接頭辞": "PART",
}  # fmt: skip
_ADDED_TO_ANY_NOUN = {"達", "等", "さん", "様", "君", "ちゃん", "御"}


def split(text: str) -> list[Word]:
    """Return UniDic's short units, with affixes and `する` joined to their nouns."""
    words: list[Word] = []
    before: Any = None
    for unit in _tagger()(text):
        kind = unit.feature
        lemma, pos = kind.orthBase or unit.surface, _POS.get(kind.pos1, OTHER)
        if before and not unit.white_space and _is_one_word(before, kind):
            front = words.pop().text
            pos = "VERB" if pos == "VERB" else OTHER
            words.append(Word(front + unit.surface, 0, 0, front + lemma, pos))
        else:
            is_auxiliary = before and kind.pos2 == "非自立可能" and _takes_auxiliary(before)
            words.append(Word(unit.surface, 0, 0, lemma, "AUX" if is_auxiliary else pos))
        before = kind
    return words


def _is_one_word(before: Any, kind: Any) -> bool:
    if not _ADDED_TO_ANY_NOUN.isdisjoint((before.lemma, kind.lemma)):
        return False
    if kind.lemma == "為る":
        return before.pos3.startswith("サ変")
    has_suffix = kind.pos1 == "接尾辞" and before.pos1 in ("名詞", "形状詞", "接尾辞")
    return (has_suffix and before.pos2 != "数詞") or (before.pos1, kind.pos1) == ("接頭辞", "名詞")


def _takes_auxiliary(before: Any) -> bool:
    """`いる` in `読んでいる` and `ある` in `本である` are grammar, not words with a sense."""
    return before.pos1 == "助動詞" or (before.pos1, before.lemma) == ("助詞", "て")


def spellings(lemma: str, synset: str) -> list[str]:
    """The wordnet often writes a `する` verb as its noun."""
    is_noun = synset.endswith("v") and not re.search("[うくぐすつぬぶむる]$", lemma)
    return [lemma + "する"] * is_noun


@cache
def _tagger() -> Any:
    import fugashi

    return fugashi.Tagger()
