"""Rules and word lists for particular languages. No other package tests for a language.

`CODE.toml` holds a language's word lists, whose fields `text.grammar.Grammar` describes. `CODE.py`
holds what needs code: any of the names that `Hooks` has. Both files are optional.
"""

import importlib
import importlib.util
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from semproj.records import Word
from semproj.text.languages import Language

LookUp = Callable[[str], str]
"""Gives a form's lemma in simplemma's dictionary: itself if it is one, and "" if it is unknown."""


class Hooks(NamedTuple):
    """What a language's module may define."""

    split: Callable[[str], Iterable[str | Word]] | None = None
    """Return the words of a text, in place of Unicode's rules. A `Word` brings its analysis."""
    lemmas: Callable[[str, str, LookUp], list[str]] | None = None
    """Return a word's lemmas in a part of speech, the best first, by rules."""
    analyse: Callable[[str, str], list[str]] | None = None
    """The same from an analyser's own dictionary. A word that it lacks has none."""
    compound_head: Callable[[str, str], str] | None = None
    """Return how a multiword's lemma has its last noun, given that word and its own lemma."""
    fold: Callable[[str], str] | None = None
    """Return the spelling under which a word is looked up."""
    spellings: Callable[[str, str], Iterable[str]] | None = None
    """Return the other ways in which running text writes a wordnet's lemma in a synset."""
    library: str | None = None
    """The library that `split` or `analyse` calls, as a run's card names it."""


class Extra(NamedTuple):
    """An optional dependency group. The module of the same name in this package uses it."""

    name: str
    modules: tuple[str, ...]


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
    """Return the language's functions. There are none if its library is not installed."""
    extra = EXTRAS.get(language.script)
    name = f"{__name__}.{extra.name if extra else language.code}"
    module = importlib.util.find_spec(name) and importlib.import_module(name)
    hooks = Hooks(*(getattr(module, hook, None) for hook in Hooks._fields))
    needed = extra.modules if extra else filter(None, [hooks.library])
    return hooks if all(map(importlib.util.find_spec, needed)) else Hooks()
