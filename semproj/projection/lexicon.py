"""What is known of the target language's words: their lemmas, classes and synsets."""

import itertools
from collections.abc import Collection, Sequence
from functools import lru_cache

from semproj.records import LETTER_OF_POS, Word
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.lemmas import Lemmatiser, dictionary_code, in_dictionary
from semproj.text.normal import is_punctuation, lookup_key
from semproj.text.tokenise import tokenise
from semproj.wordnets.target import TargetWordnet

# The classes of target words. A helper is a modal or a light verb.
PUNCTUATION, FUNCTION, CONTENT = "punctuation", "function", "content"
BE, HAVE, HELPER = "be", "have", "helper"
AUXILIARY = (BE, HAVE)


class Lexicon:
    def __init__(
        self, language: Language, wordnet: TargetWordnet, lemma_table: dict[str, str] | None = None
    ) -> None:
        self.language = language
        self.wordnet = wordnet
        self.grammar = grammar_of(language)
        self.lemmatiser = Lemmatiser(language, lemma_table)
        self.word_class = lru_cache(2**17)(self._word_class)
        self.phrases = lru_cache(2**17)(self._phrases)
        self.spellings = lru_cache(2**17)(self._spellings)

    def _word_class(self, text: str) -> str:
        if is_punctuation(text):
            return PUNCTUATION
        if lookup_key(text) in self.grammar.function:
            return FUNCTION
        if self.grammar.capital_nouns and text[0].isupper():
            return CONTENT
        lemma = lookup_key(self.lemmatiser.lemma(text))
        grammar = self.grammar
        classes = (
            (HELPER, grammar.light),
            (BE, grammar.be),
            (HAVE, grammar.have),
            (HELPER, grammar.modal),
        )
        return next((name for name, lemmas in classes if lemma in lemmas), CONTENT)

    def lemma(self, word: Word, pos: str, synsets: Collection[str] = ()) -> str:
        """A lemma that the wordnet has in one of the synsets, or with that part of speech."""
        given = [word.lemma] if word.lemma else []
        candidates = given or self.lemmatiser.candidates(word.text, pos)
        letter = LETTER_OF_POS.get(pos, "")
        attested = (lemma for lemma in candidates if self.wordnet.attests(lemma, synsets))
        known = (lemma for lemma in candidates if self.wordnet.has_word(lemma, letter))
        return next(attested, None) or next(known, candidates[0])

    def phrase_lemma(self, words: Sequence[Word], pos: str) -> str:
        """For a multiword that the wordnet lacks. Only what agrees with the head is reduced."""
        lemmas = [self.lemma(word, pos) for word in words]
        forms = [
            word.text if lemma[:1].isupper() else word.text.lower()
            for word, lemma in zip(words, lemmas, strict=True)
        ]
        if pos == "ADJ" or self.grammar.light or self.grammar.capital_nouns:  # the head is last
            parts = [*forms[:-1], lemmas[-1]]
        elif pos == "ADV" or lemmas[0] == forms[0]:
            parts = forms
        else:
            joiners = [
                i for i, form in enumerate(forms) if lookup_key(form) in self.grammar.joiners
            ]
            agreeing = 1 if pos == "VERB" else min(joiners, default=len(forms))
            parts = [lemmas[0], *map(self._singular, forms[1:agreeing]), *forms[max(agreeing, 1) :]]
        return join_words(words, parts)

    def _singular(self, form: str) -> str:
        """In its own gender: `sociales` is `sociale`. `français` and `Paris` are no plurals."""
        if form[-1] not in self.grammar.plural or not form.islower():
            return form
        lemma = self.lemmatiser.lemma(form, "ADJ")
        return form[:-1] if lemma != form and in_dictionary(form[:-1], self.language) else lemma

    def is_listed(self, lemma: str) -> bool:
        return bool(self.wordnet.synsets(lemma)) or in_dictionary(lemma, self.language)

    def is_foreign(self, text: str) -> bool:
        """For a word spelt as in English: whether it is surely not the language's own."""
        if self.language.script != "Latn":
            return True
        return bool(dictionary_code(self.language)) and not self.is_listed(text)

    def _spellings(self, text: str) -> frozenset[str]:
        """All that the word may stand for inside a multiword."""
        lemmas = (lemma for pos in ("", "NOUN") for lemma in self.lemmatiser.candidates(text, pos))
        return frozenset(map(lookup_key, [text, *lemmas]))

    def _phrases(self, synset: str) -> list[tuple[str, list[str]]]:
        """The synset's multiwords, each with its words."""
        phrases = (lemma for lemma in self.wordnet.words(synset) if set(lemma) & set("_'-"))
        split = ((lemma, tokenise(lemma.replace("_", " "), self.language)) for lemma in phrases)
        return [(lemma, [word.text for word in words]) for lemma, words in split if len(words) > 1]


def join_words(words: Sequence[Word], parts: Sequence[str]) -> str:
    """Underscores stand where the translation has spaces."""
    gaps = ["", *("_" * (b.start > a.end) for a, b in itertools.pairwise(words))]
    return "".join(gap + part for gap, part in zip(gaps, parts, strict=True)).replace(" ", "_")
