"""Korean: lemmas by the Kiwi analyser, without the particles and endings written onto a word."""

import threading
from functools import cache
from typing import Any

library = "kiwipiepy"
_PREDICATES = ("VV", "VA", "VX", "VCN", "XSV", "XSA")
_GRAMMATICAL = ("J", "E", "VCP")
_PLURAL = "들"
_analysing = threading.Lock()


def analyse(word: str, pos: str) -> list[str]:
    """Return `학교` for `학교에서` and `먹다` for `먹었다`, then the lemmas of other readings."""
    with _analysing:
        readings = [_stem(morphemes) for morphemes, _ in _kiwi().analyze(word, top_n=3)]
    # Out of context a word can be read as a noun or a verb, and the English word says which.
    if pos in ("NOUN", "VERB"):
        readings.sort(key=lambda stem: _is_predicate(stem) != (pos == "VERB"))
    candidates = []
    for stem in filter(None, readings):
        whole = _spelt(stem, word) + "다" * _is_predicate(stem)
        noun = [_spelt(stem[:-1], word)] if stem[-1].tag.startswith(("XSV", "XSA")) else []
        candidates += [*noun, whole] if pos == "NOUN" else [whole, *noun]
    return list(dict.fromkeys(filter(None, [*candidates, word])))


def _stem(morphemes: list[Any]) -> list[Any]:
    """Return the morphemes before the first particle, ending or plural."""
    for index, morpheme in enumerate(morphemes):
        is_plural = morpheme.form == _PLURAL and morpheme.tag == "XSN"
        if is_plural or morpheme.tag.startswith(_GRAMMATICAL):
            return morphemes[:index]
    return morphemes


def _is_predicate(stem: list[Any]) -> bool:
    return bool(stem) and stem[-1].tag.startswith(_PREDICATES)


def _spelt(stem: list[Any], word: str) -> str:
    """Return the stem as written, with its last morpheme restored if an ending merged with it."""
    return word[: stem[-1].start] + stem[-1].form if stem else ""


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1, load_multi_dict=False)
