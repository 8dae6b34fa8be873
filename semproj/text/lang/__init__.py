"""Rules and word lists for particular languages. No other package tests for a language.

`CODE.toml` holds a language's word lists, whose fields `text.grammar.Grammar` describes. `CODE.py`
holds what needs code: any of the functions that `Hooks` names. Both files are optional.
"""

import importlib
import importlib.util
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from semproj.text.languages import Language


class Hooks(NamedTuple):
    """The functions that a language's module may define."""

    split: Callable[[str], Iterable[str]] | None = None
    """Return the words of a text, in place of Unicode's rules."""
    lemmas: Callable[[str, str, list[str]], list[str]] | None = None
    """Return a word's lemmas, best first, given its part of speech and the dictionary's lemmas."""
    fold: Callable[[str], str] | None = None
    """Return the spelling under which a word is looked up."""
    spellings: Callable[[str], Iterable[str]] | None = None
    """Return the other ways in which running text writes a wordnet's lemma."""


class Extra(NamedTuple):
    """An optional dependency group. The module of the same name in this package uses it."""

    name: str
    modules: tuple[str, ...]

    @property
    def is_installed(self) -> bool:
        return all(map(importlib.util.find_spec, self.modules))


EXTRAS = {
    "Hans": Extra("zh", ("rjieba", "opencc")),
    "Hant": Extra("zh", ("rjieba", "opencc")),
    "Jpan": Extra("ja", ("fugashi", "unidic_lite")),
    "Kore": Extra("ko", ("kiwipiepy",)),
    "Thai": Extra("th", ("pythainlp",)),
    "Tibt": Extra("bo", ("botok",)),
}
"""By script, so that Cantonese gets the segmenter of Chinese, and Dzongkha that of Tibetan."""


@cache
def hooks_of(language: Language) -> Hooks:
    """Return the language's functions. There are none if its extra is not installed."""
    extra = EXTRAS.get(language.script)
    name = f"{__name__}.{extra.name if extra else language.code}"
    if (extra and not extra.is_installed) or not importlib.util.find_spec(name):
        return Hooks()
    module = importlib.import_module(name)
    return Hooks(*(getattr(module, hook, None) for hook in Hooks._fields))
