"""Turn a corpus's tokens back into the natural English that a translation model expects."""

import re
from functools import lru_cache

from semproj.records import Sentence, Token
from semproj.text.grammar import grammar_of
from semproj.text.languages import find_language
from semproj.text.normal import clean

_SPELLED_OUT = {
    "``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]",
    "-LCB-": "(", "-RCB-": ")",
}  # fmt: skip
_FORMULA = "X"
_OPENING = {"``", "`", "(", "[", "$", "/", "-LRB-", "-LSB-", "-LCB-", "“", "‘"}
_CLOSING = re.compile(r"""[,.;:?!%)\]/”’]+|''|'|-R[RSC]B-|(?i:n['’]t|['’](?:s|ll|d|re|ve|m))""")
# SemCor writes both `can n't` and `ca n't`.
_BEFORE_NOT = {"can": "ca", "won": "wo", "will": "wo", "shall": "sha", "shan": "sha", "ain": "ai"}
_IN_FULL = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}


def set_english(sentence: Sentence) -> None:
    """Fill in `sentence.english` and each token's span in it."""
    text, attach, quoted = "", True, False
    for token, spelling in zip(sentence.tokens, _spellings(sentence.tokens), strict=True):
        opening, closing = token.text in _OPENING, bool(_CLOSING.fullmatch(token.text))
        if token.text == '"':
            opening, closing, quoted = not quoted, quoted, not quoted
        if spelling:
            text += spelling if attach or closing else " " + spelling
            attach = opening
        token.span = (len(text) - len(spelling), len(text))
    sentence.english = text


def _spellings(tokens: list[Token]) -> list[str]:
    texts = [token.text for token in tokens]
    spellings = [
        _SPELLED_OUT.get(text) or clean(text.replace("_", " ").replace("**f", _FORMULA))
        for text in texts
    ]
    for index, text in enumerate(texts):
        if text == "f" and texts[max(index - 2, 0) : index] == ["*", "*"]:
            spellings[index - 2 : index + 1] = ["", "", _FORMULA]
        elif text.lower() == "n't" and index:
            before = spellings[index - 1]
            if stem := _BEFORE_NOT.get(before.lower()):
                spellings[index - 1] = before[0] + stem[1:]
    return spellings


@lru_cache(2**16)
def is_english_function_word(text: str) -> bool:
    """Return whether the word is usually translated by a function word, even if it is tagged."""
    grammar, word = grammar_of(find_language("en")), text.lower()
    return word in grammar.function or word in grammar.almost_function


def english_words(sentence: Sentence) -> list[str]:
    """Return one string for each token, as the aligner should read it: `ca n't` is `can not`."""
    words = [sentence.english[slice(*token.span)] for token in sentence.tokens]
    for index, word in enumerate(words):
        if word.lower() == "n't" and index:
            before = words[index - 1]
            words[index - 1 : index + 1] = [_IN_FULL.get(before.lower(), before), "not"]
    return words
