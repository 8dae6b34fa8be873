"""Lemmas from simplemma's dictionaries, which do not record parts of speech."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from semproj.text.grammar import grammar_of, with_other_endings
from semproj.text.languages import Language
from semproj.text.normal import normalise

if TYPE_CHECKING:
    from semproj.lexicon.simplemma_tries import SimplemmaDictionary


@cache
def dictionary_code(language: Language) -> str | None:
    """Return simplemma's code for the language, or None if it has no dictionary of it."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    shared = grammar_of(language).filed_under.intersection(SUPPORTED_LANGUAGES)
    return min(shared) if shared else language.among(sorted(SUPPORTED_LANGUAGES))


def in_dictionary(word: str, language: Language) -> bool:
    """Return whether the dictionary has the word. It lacks most words that never inflect."""
    code = dictionary_code(language)
    if not code or not word:
        return False
    return _load(code).is_known(word) or word.lower() in _load(code).lemmas


def is_dictionary_lemma(word: str, language: Language) -> bool:
    code = dictionary_code(language)
    return bool(code and word in _load(code).lemmas)


def lemma_in(language: Language, word: str) -> str:
    """Return the word if it is a lemma, or else its lemma, or "" if the dictionary lacks it."""
    code = dictionary_code(language)
    if not code or not word:
        return ""
    return word if word in _load(code).lemmas else _load(code).forms.get(word, "")


@cache
def _load(code: str) -> "SimplemmaDictionary":
    from semproj.lexicon.simplemma_tries import SimplemmaDictionary

    return SimplemmaDictionary(code)


class Dictionary:
    """A language's dictionary, with the grammar's rules for telling parts of speech apart."""

    def __init__(self, language: Language, code: str) -> None:
        self._language = language
        self._grammar = grammar_of(language)
        self._code = code
        self._infinitive_endings = tuple(self._grammar.infinitive)
        self._replacing_agreement = frozenset(r for r in self._grammar.agreement if ":" in r)
        self._look_up = lru_cache(2**16)(self._lemmatise)

    def lists_as_written(self, word: str) -> bool:
        """Return whether the word is a lemma in exactly this letter case, as an acronym is."""
        return _load(self._code).forms.get(word) == word

    def lemmas(self, form: str, written: str, pos: str) -> list[str]:
        """Return the likeliest lemma for the part of speech, then others for a wordnet to try.

        `form` is in the letter case that the lemma should have, and `written` is as in the text.
        """
        lemma = self._look_up(form)
        if form != written and pos == "NOUN" and not _load(self._code).is_known(form):
            lemma = self._look_up(written)
        if self._grammar.capital_nouns and form[0].isupper() and not lemma[:1].isupper():
            lemma = form  # "das Leben" is not "leben", nor "Fragen" "fragen"
        singular = form[:-1] if form[-1] in self._grammar.plural and len(form) > 3 else form
        if pos == "NOUN" and self._is_verb_of(singular, lemma):
            candidates = [singular, form, lemma]
        elif pos == "VERB":
            candidates = self._verbs(form, singular, lemma)
        elif pos == "ADJ":
            candidates = self._adjectives(form, singular, lemma)
        else:
            candidates = [lemma, form, singular]
        return list(dict.fromkeys(candidates))

    def _verbs(self, form: str, singular: str, lemma: str) -> list[str]:
        """Return a verb's lemmas, with `porter` first if `porte` is listed as a noun."""
        rules, bases = self._grammar.verb_forms, dict.fromkeys((form, singular, lemma))
        guesses = (verb for base in bases for verb in with_other_endings(base, rules))
        verbs = [guess for guess in guesses if in_dictionary(guess, self._language)]
        is_misread = lemma == form or not lemma.endswith(self._infinitive_endings)
        ordered = [*verbs, lemma] if is_misread else [lemma, *verbs]
        # A second look-up leads from `făcute` through its participle to `face`.
        return [*ordered, form, singular, self._look_up(lemma)]

    def _adjectives(self, form: str, singular: str, lemma: str) -> list[str]:
        """Return an adjective's lemmas. A participle's lemma is the participle, not the verb."""
        stems = with_other_endings(singular, self._grammar.agreement)
        if self._is_verb_of(singular, lemma):
            participles = (stem for stem in stems if self._look_up(stem) == lemma)
            bare = singular if in_dictionary(singular, self._language) else form  # `surpris`
            return [*participles, bare, singular, lemma, *stems]
        # A form with an agreement ending is not a lemma, even if a noisy wordnet lists it.
        if lemma in stems:
            return [lemma]
        rules = self._replacing_agreement
        for stem in (*with_other_endings(singular, rules), *with_other_endings(lemma, rules)):
            if is_dictionary_lemma(stem, self._language):
                return [stem]
        return [lemma, form, singular, *stems]

    def _lemmatise(self, form: str) -> str:
        lemma = _load(self._code).lemmatize(form)
        lemma = lemma.lower() if form.islower() else lemma
        return normalise(lemma, self._language).replace(" ", "_") or form

    def _is_verb_of(self, form: str, lemma: str) -> bool:
        """Return whether the dictionary read the form as a verb, as it does the noun `été`."""
        is_inflected = not form.startswith((lemma, lemma[:-1] + "r"))
        return lemma.islower() and lemma.endswith(self._infinitive_endings) and is_inflected
