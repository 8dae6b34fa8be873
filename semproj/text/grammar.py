"""The closed word classes of a language, from `data/grammar.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from semproj.text.languages import Language
from semproj.text.normal import normalise


@dataclass(frozen=True)
class Grammar:
    """Every list may be empty: the file says what each is for."""

    function: frozenset[str] = frozenset()
    be: frozenset[str] = frozenset()
    have: frozenset[str] = frozenset()
    negation: frozenset[str] = frozenset()
    modal: frozenset[str] = frozenset()
    light: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    joiners: frozenset[str] = frozenset()
    infinitive: frozenset[str] = frozenset()
    plural: frozenset[str] = frozenset()
    agreement: frozenset[str] = frozenset()
    verb_forms: frozenset[str] = frozenset()
    reflexive: frozenset[str] = frozenset()
    letters: frozenset[str] = frozenset()
    proclitics: bool = False
    compounds: bool = False
    capital_nouns: bool = False


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("semproj.data").joinpath("grammar.toml").read_text("utf-8"))


@cache
def grammar_of(language: Language) -> Grammar:
    table = _tables().get(language.among(_tables()) or "", {})
    fields: dict[str, Any] = {
        name: frozenset(normalise(value, language).split()) if isinstance(value, str) else value
        for name, value in table.items()
    }
    return Grammar(**fields)
