"""An instance to disambiguate: a word in its sentence, and the synsets to choose among."""

from typing import NamedTuple

from semproj.records import Sentence, Token
from semproj.text.english import english_words, set_english
from semproj.text.languages import Language
from semproj.text.normal import lookup_key

WordKey = tuple[str, str]
"""Lemma and part of speech."""


def word_key(token: Token) -> WordKey:
    return lookup_key(token.lemma or token.text), token.pos


class Problem(NamedTuple):
    id: str
    sentence: Sentence
    position: int
    candidates: list[str]
    """The synsets, with the one that a tagger should fall back on first."""

    @property
    def token(self) -> Token:
        return self.sentence.tokens[self.position]

    @property
    def word(self) -> WordKey:
        return word_key(self.token)


def token_words(sentence: Sentence, language: Language) -> list[str]:
    """Return one string for each token of a tagged corpus, as the encoder should read it."""
    if language.code != "en":
        return [token.text.replace("_", " ") for token in sentence.tokens]
    if not sentence.english:
        set_english(sentence)
    return english_words(sentence)
