"""Lemmas: from the user's table, simplemma's dictionaries, or rules for Bengali."""

from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import (
    DEFAULT_DICTIONARY_FACTORY,
    SUPPORTED_LANGUAGES,
)

from semproj.errors import InputError
from semproj.reading import read_lines
from semproj.tables import SEPARATORS, read_rows
from semproj.text import bengali
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.normal import normalise

_SERBO_CROATIAN = {"hr", "sr", "bs"}


@cache
def dictionary_code(language: Language) -> str | None:
    if language.code in _SERBO_CROATIAN:
        return "hbs"
    return language.among(sorted(SUPPORTED_LANGUAGES))


def lemmatiser_name(language: Language) -> str | None:
    if language.code == "bn":
        return "suffix rules"
    return "simplemma" if dictionary_code(language) else None


def in_dictionary(word: str, language: Language) -> bool:
    """The dictionaries lack most words that never inflect, so a miss proves little."""
    code = dictionary_code(language)
    return bool(code and word and (simplemma.is_known(word, code) or word.lower() in _lemmas(code)))


@cache
def _lemmas(code: str) -> frozenset[str]:
    """A lemma is often listed only beside its inflected forms."""
    return frozenset(DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).values())


class Lemmatiser:
    def __init__(self, language: Language, table: dict[str, str] | None = None) -> None:
        self.language = language
        self.grammar = grammar_of(language)
        self._table = table or {}
        self._code = dictionary_code(language)
        self.candidates = lru_cache(maxsize=2**17)(self._candidates)

    def lemma(self, word: str, pos: str = "") -> str:
        return self.candidates(word, pos)[0]

    def _candidates(self, word: str, pos: str) -> list[str]:
        """The likeliest lemma for that part of speech, then others for a wordnet to try."""
        word = word.replace("’", "'")
        if lemma := self._table.get(word) or self._table.get(word.lower()):
            return [lemma]
        if self.language.code == "bn":
            return bengali.lemmas(word, pos)
        as_noun = self.grammar.capital_nouns and word[:1].isupper() and pos in ("NOUN", "")
        form = word if as_noun or (word.isupper() and len(word) > 1) else word.lower()
        if not self._code or not any(map(str.isalpha, word)):
            return [form]
        lemma = self._look_up(form)
        if form != word and not simplemma.is_known(form, self._code) and pos == "NOUN":
            lemma = self._look_up(word)
        if as_noun and not lemma[:1].isupper():
            lemma = form  # "das Leben" is not "leben", nor "Fragen" "fragen"
        singular = form[:-1] if form[-1] in self.grammar.plural and len(form) > 3 else form
        if pos == "NOUN" and self._is_verb_of(singular, lemma):
            return [singular, form, lemma]
        if pos == "VERB":
            verbs = self._infinitives([form, singular, lemma])
            is_misread = lemma == form or not lemma.endswith(tuple(self.grammar.infinitive))
            ordered = [*verbs, lemma] if is_misread else [lemma, *verbs]
            # A second look-up leads from `făcute` through its participle to `face`.
            return list(dict.fromkeys([*ordered, form, singular, self._look_up(lemma)]))
        stems = _with_other_endings(singular, self.grammar.agreement) if pos == "ADJ" else []
        if pos == "ADJ" and self._is_verb_of(singular, lemma):
            participles = (stem for stem in stems if self._look_up(stem) == lemma)
            bare = singular if in_dictionary(singular, self.language) else form  # `surpris`
            return list(dict.fromkeys([*participles, bare, singular, lemma, *stems]))
        return list(dict.fromkeys([lemma, form, singular, *stems]))

    def _look_up(self, form: str) -> str:
        assert self._code
        lemma = simplemma.lemmatize(form, self._code)
        lemma = lemma.lower() if form.islower() else lemma
        return normalise(lemma, self.language).replace(" ", "_") or form

    def _is_verb_of(self, form: str, lemma: str) -> bool:
        """The dictionary knows no part of speech, and reads the noun `été` as `être`."""
        endings = tuple(self.grammar.infinitive)
        is_inflected = not form.startswith((lemma, lemma[:-1] + "r"))
        return lemma.islower() and lemma.endswith(endings) and is_inflected

    def _infinitives(self, forms: list[str]) -> list[str]:
        """Those that the forms may belong to: the dictionary reads `porte` as a noun."""
        rules = self.grammar.verb_forms
        guesses = (guess for form in forms for guess in _with_other_endings(form, rules))
        return [guess for guess in guesses if in_dictionary(guess, self.language)]


def _with_other_endings(form: str, rules: frozenset[str]) -> list[str]:
    changed = (form.removesuffix(end) + new for end, _, new in _parsed(rules) if form.endswith(end))
    return list(filter(None, changed))


@cache
def _parsed(rules: frozenset[str]) -> list[tuple[str, str, str]]:
    """Each is `ending:replacement` or a bare ending. The longest ending comes first."""
    return sorted((rule.partition(":") for rule in rules), key=lambda rule: (-len(rule[0]), rule))


def read_lemma_table(path: Path, language: Language) -> dict[str, str]:
    """Rows of form, then lemma; or the other way round under a header that says so."""
    head = [line for _, line in islice(read_lines(path), 50)]
    separator = max(SEPARATORS + " ", key=lambda mark: sum(mark in line for line in head))
    table: dict[str, str] = {}
    order = (0, 1)
    for number, cells in read_rows(read_lines(path), separator, path):
        names = [cell.lower() for cell in cells]
        if "form" in names and "lemma" in names:
            order = (names.index("form"), names.index("lemma"))
            table.clear()
        elif len(cells) > max(order) and all(cells[index] for index in order):
            form, lemma = (normalise(cells[index], language) for index in order)
            table.setdefault(form.replace("’", "'"), lemma.replace(" ", "_"))
        elif table and not cells[0].startswith("#"):
            raise InputError(f"{path}, line {number}: expected a form, a tab and its lemma.")
    if not table:
        raise InputError(f"{path}: no row has a form, a tab and its lemma. Check the file.")
    return table
