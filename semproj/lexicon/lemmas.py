"""Find a word's lemma in the user's file, a dictionary, the language's rules or learnt rules."""

from collections.abc import Callable
from functools import lru_cache

from semproj.lexicon.dictionary import Dictionary, dictionary_code, in_dictionary
from semproj.lexicon.word_files import GivenLemmas, form_key
from semproj.text.grammar import grammar_of, replacements, with_other_endings
from semproj.text.lang import EXTRAS, hooks_of
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lower, normalise

_LONGEST_ACRONYM = 4
_SHORTEST_STEM = 2


def lemmatiser_name(language: Language) -> str | None:
    if dictionary_code(language):
        return "simplemma"
    if (extra := EXTRAS.get(language.script)) and not language.is_unspaced:
        return f"{extra.modules[0]} (the {extra.name} extra)"
    return "suffix rules" if hooks_of(language).lemmas else None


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
        self._rules = hooks_of(language).lemmas if built_in else None
        self._analysis = lru_cache(maxsize=2**17)(self._analyse)

    @property
    def has_dictionary(self) -> bool:
        return self._dictionary is not None

    def lemma(self, word: str, pos: str = "") -> str:
        return self.candidates(word, pos)[0]

    def candidates(self, word: str, pos: str) -> list[str]:
        """Return the likeliest lemma for the part of speech, then others for a wordnet to try."""
        return self._analysis(word, pos)[0]

    def knows(self, word: str, pos: str) -> bool:
        """Return whether the user's file, a dictionary or the language's rules give the lemma."""
        return self._analysis(word, pos)[1]

    def _analyse(self, word: str, pos: str) -> tuple[list[str], bool]:
        """Return the word's candidate lemmas, and whether they are known rather than guessed."""
        word = (normalise(word, self.language) or word).replace("’", "'")
        for spelling in (word, lower(word, self.language)) if self._given else ():
            if lemma := self._given.get(form_key(spelling, pos)) or self._given.get(spelling):
                return [lemma], True
        form = self._in_lemma_case(word, pos)
        if not has_letters(word):
            return [form], True
        lemmas, is_known = self._built_in(form, word, pos)
        if not is_known and not form.isupper():
            guesses = self._guess(lower(form, self.language), pos)
            has_capital = form != lower(form, self.language)
            lemmas = [
                *(guess[:1].upper() + guess[1:] if has_capital else guess for guess in guesses),
                *lemmas,
            ]
        return list(dict.fromkeys(lemmas)), is_known

    def _built_in(self, form: str, word: str, pos: str) -> tuple[list[str], bool]:
        lemmas, stems = [form], self._without_clitics(form, pos)
        is_known = bool(self._rules) and not self._dictionary
        if self._dictionary:
            lemmas = self._dictionary.lemmas(form, word, pos)
            is_known = lemmas[0] != form or in_dictionary(form, self.language)
            if not is_known and (bare := [s for s in stems if in_dictionary(s, self.language)]):
                lemmas, is_known = [self.lemma(bare[0], pos), *lemmas], True
        if self._rules:
            lemmas = self._rules(form, pos, lemmas)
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
