"""Find the parts of a text that are not language: addresses, code and markup."""

from bisect import bisect_right
from collections.abc import Iterable

import regex

from semproj.records import Word

_START = r"(?<![A-Za-z0-9_.@/\\-])"  # so that a long run of such characters is tried only once
_REST = r"(?:[!#-'*-;=?-~]|\([!-'*-~]{0,200}\))*+"
_ENDINGS = (
    "com|org|net|edu|gov|io|info|eu|[a-z]{2}(?=/)|co\\.[a-z]{2}|py|js|txt|csv|pdf|html?|xml|json"
)
_NOT_PROSE = regex.compile(
    "|".join(
        [
            r"(?s:```.{0,20000}?```|<!--.{0,2000}?-->)|`[^`\s'][^`\n']{0,200}`",
            r"(?is:<(script|style|code|pre)\b[^<>]{0,500}>.{0,20000}?</\1>)",
            r"</?[A-Za-z][\w:-]{0,30}+(?:\s[^<>]{0,500}=[^<>]{0,500}|\s?/)?>|&#?[A-Za-z0-9]{1,31};",
            r"\{[{%][^{}\n]{0,200}[%}]\}|\\[A-Za-z]{2,}+",
            rf"{_START}(?:[A-Za-z][A-Za-z+]{{1,15}}://|www\.|mailto:|[A-Z]:\\|[~.]{{0,2}}/[\w.-]++/){_REST}",
            rf"{_START}[\w.+-]{{0,64}}@[\w-]++(?:\.[\w-]++)*+",
            rf"{_START}(?:[A-Za-z0-9_-]{{1,63}}\.){{1,8}}(?:{_ENDINGS})\b{_REST}",
            rf"{_START}[A-Za-z_][A-Za-z0-9_]*+(?:\.[A-Za-z0-9_]++)*+\((?!e?s\)|e\))[^()\n]{{0,80}}\)",
            rf"{_START}(?:[A-Za-z0-9]++(?:_++[A-Za-z0-9]++)++|(?<!\S)--[a-z][a-z-]++|#[A-Za-z]\w*+)",
        ]
    )
)
_SIGN = regex.compile(r"[`<&{\\/@_#]|\w[.(]\w|\w\(\)|--\w")  # most texts have none
SYMBOL = "SYM"


def mark_not_prose(text: str, words: Iterable[Word]) -> None:
    """Give each word inside an address, code or markup the part of speech of a symbol."""
    spans = [match.span() for match in _NOT_PROSE.finditer(text)] if _SIGN.search(text) else []
    ends = [end for _, end in spans]
    for word in words if spans else ():
        if (at := bisect_right(ends, word.start)) < len(spans) and spans[at][0] < word.end:
            word.pos = SYMBOL
