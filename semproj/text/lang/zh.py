"""Chinese: words by jieba, and look-ups in Simplified characters."""

from collections.abc import Iterator
from functools import cache
from typing import Any

library = "rjieba"


def split(text: str) -> Iterator[str]:
    """Cut Traditional text where its Simplified spelling is cut, which is what jieba knows."""
    import rjieba

    simplified, start = fold(text), 0
    for word in rjieba.cut(simplified if len(simplified) == len(text) else text):
        yield text[start : start + len(word)]
        start += len(word)


def fold(text: str) -> str:
    return _converter().convert(text)


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
