"""Find a word's lemma in the user's file, a dictionary, the language's rules or learnt rules."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from semproj.lexicon.dictionary import Dictionary, dictionary_code, in_dictionary, lemma_in
from semproj.lexicon.word_files import GivenLemmas, form_key
from semproj.text.grammar import grammar_of, replacements, with_other_endings
from semproj.text.lang import Hooks, hooks_of
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lower, normalise

_LONGEST_ACRONYM = 4
_SHORTEST_STEM = 2


class Analysis(NamedTuple):
    lemmas: list[str]
    """The likeliest for the part of speech, then others for a wordnet to try."""
    is_known: bool
    """The user's file, a dictionary or the language's rules give them, and not what was learnt."""
    vouched: Sequence[str] = ()
    """Those that the user's file or an analyser's dictionary has."""


def lemmatiser_name(language: Language) -> str | None:
    hooks = hooks_of(language)
    names = [
        hooks.analyse and hooks.library,
        dictionary_code(language) and "simplemma",
        hooks.lemmas and "suffix rules",
    ]
    return " and ".join(filter(None, names)) or None


class Lemmatiser:
    def __init__(
        self,
        language: Language,
        given: GivenLemmas | None = None,
        guess: Callable[[str, str], list[str]] = lambda form, pos: [],
        *,
        built_in: bool = True,
    ) -> None:
        """The user's `given` lemmas come first, and `guess` is asked about unknown words.

        Without `built_in`, neither the dictionary nor the language's rules are used.
        """
        self.language = language
        self.grammar = grammar_of(language)
        self._given = given or {}
        self._guess = guess
        code = dictionary_code(language) if built_in else None
        self._dictionary = Dictionary(language, code) if code else None
        self._hooks = hooks_of(language) if built_in else Hooks()
        self.analysis = lru_cache(maxsize=2**17)(self._analyse)

    @property
    def has_dictionary(self) -> bool:
        return self._dictionary is not None

    def lemma(self, word: str, pos: str = "") -> str:
        return self.analysis(word, pos).lemmas[0]

    def candidates(self, word: str, pos: str) -> list[str]:
        return self.analysis(word, pos).lemmas

    def knows(self, word: str, pos: str) -> bool:
        return self.analysis(word, pos).is_known

    def _analyse(self, word: str, pos: str) -> Analysis:
        word = (normalise(word, self.language) or word).replace("’", "'")
        for spelling in (word, lower(word, self.language)) if self._given else ():
            if lemma := self._given.get(form_key(spelling, pos)) or self._given.get(spelling):
                return Analysis([lemma], True, [lemma])
        form = self._in_lemma_case(word, pos).replace(" ", "_")
        if not has_letters(word):
            return Analysis([form], True, [form])
        lemmas, is_known = self._built_in(form, word, pos)
        if self._hooks.analyse and not form.isupper() and (own := self._hooks.analyse(form, pos)):
            # Where the analyser allows several lemmas, the dictionary tends to have the commonest.
            usual = lemmas[0] if self._dictionary else own[0]
            own = sorted(dict.fromkeys(own), key=lambda lemma: lemma != usual)
            return Analysis(own, True, own)
        if not is_known and not form.isupper() and not self.grammar.uninflected:
            guesses = self._guess(lower(form, self.language), pos)
            has_capital = form != lower(form, self.language)
            lemmas = [
                *(guess[:1].upper() + guess[1:] if has_capital else guess for guess in guesses),
                *lemmas,
            ]
        return Analysis(list(dict.fromkeys(lemmas)), is_known)

    def _built_in(self, form: str, word: str, pos: str) -> tuple[list[str], bool]:
        lemmas, stems, is_known = [form], self._without_clitics(form, pos), False
        if self._hooks.lemmas and not form.isupper():
            return [*self._hooks.lemmas(form, pos, partial(lemma_in, self.language)), *stems], True
        if self._dictionary:
            lemmas = self._dictionary.lemmas(form, word, pos)
            is_known = lemmas[0] != form or in_dictionary(form, self.language)
            if not is_known and (bare := [s for s in stems if in_dictionary(s, self.language)]):
                lemmas, is_known = [self.lemma(bare[0], pos), *lemmas], True
        return [*lemmas, *stems], is_known

    def _in_lemma_case(self, word: str, pos: str) -> str:
        """Return the word in lower case, except for acronyms and nouns that keep a capital."""
        small = lower(word, self.language)
        is_noun = self.grammar.capital_nouns and word[:1].isupper() and pos in ("NOUN", "")
        if not word.isupper() or len(word) == 1:
            return word if is_noun else small
        ordinary = word[0] + lower(word[1:], self.language) if is_noun else small
        if self._dictionary and self._dictionary.lists_as_written(word):
            return word
        is_listed = self._dictionary and in_dictionary(ordinary, self.language)
        return ordinary if is_listed or len(word) > _LONGEST_ACRONYM else word

    def _without_clitics(self, form: str, pos: str) -> list[str]:
        """Return what is left when particles are taken off either end, the longest first."""
        if not self.grammar.prefixes and not self.grammar.suffixes:
            return []
        prefixes = (prefix for prefix, _ in replacements(self.grammar.prefixes))
        fronts = [form, *(form[len(prefix) :] for prefix in prefixes if form.startswith(prefix))]
        ends = [
            stem for front in fronts for stem in with_other_endings(front, self.grammar.suffixes)
        ]
        shortest = 1 if self.language.is_unspaced else _SHORTEST_STEM
        stems = [stem for stem in (*fronts[1:], *ends) if len(stem) >= shortest]
        stems.sort(key=len, reverse=True)
        if self._dictionary:
            stems += [self._dictionary.lemmas(stem, stem, pos)[0] for stem in stems]
        return stems
