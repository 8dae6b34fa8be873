"""What is known of the target language's words: their lemmas, classes and synsets."""

import itertools
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from semproj.projection.guessing import LearntLemmas, LearntLemmatiser
from semproj.records import LETTER_OF_POS, Word
from semproj.text.dictionary import dictionary_code, in_dictionary
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.lemmas import Lemmatiser
from semproj.text.normal import is_punctuation, lookup_key, lower
from semproj.text.tokenise import tokenise
from semproj.text.word_files import GivenLemmas
from semproj.wordnets.target import Entry, TargetWordnet, WordnetSource

# The classes of target words. A helper is a modal or a light verb.
PUNCTUATION, FUNCTION, CONTENT = "punctuation", "function", "content"
BE, HAVE, HELPER = "be", "have", "helper"
AUXILIARY = (BE, HAVE)


class Learnt(Struct, frozen=True):
    """What a run has learnt from its own links."""

    lemmas: LearntLemmas = LearntLemmas()
    function_words: list[str] = []
    replaces_lemmatiser: bool = False


class LexiconData(Struct, omit_defaults=True):
    """All that a `Lexicon` is made of, in the form in which runs and taggers store it."""

    entries: list[Entry]
    lemmas: GivenLemmas
    sources: list[WordnetSource] = []
    function_words: list[str] | None = None
    """The user's list, which takes the place of the language's and of the learnt one."""
    learnt: Learnt | None = None


class Lexicon:
    def __init__(
        self,
        language: Language,
        wordnet: TargetWordnet,
        lemma_table: GivenLemmas | None = None,
        function_words: list[str] | None = None,
        learnt: Learnt | None = None,
    ) -> None:
        self.language = language
        self.wordnet = wordnet.in_spelling_of(language)
        self.grammar = grammar_of(language)
        self._given = LexiconData([], lemma_table or {}, [], function_words, learnt)
        learnt = learnt or Learnt()
        listed = self.grammar.function if function_words is None else function_words
        self._listed_function_words = frozenset(map(lookup_key, listed))
        self.function_words = self._listed_function_words.union(
            learnt.function_words if function_words is None else ()
        )
        self._inflects = not learnt.lemmas.is_uninflected
        self._guesses = LearntLemmatiser(learnt.lemmas, self.wordnet)
        self.lemmatiser = Lemmatiser(
            language, lemma_table, self._guess, built_in=not learnt.replaces_lemmatiser
        )
        self.word_class = lru_cache(2**17)(self._word_class)
        self.phrases = lru_cache(2**17)(self._phrases)
        self.spellings = lru_cache(2**17)(self._spellings)
        self.possible_synsets = lru_cache(2**17)(self._possible_synsets)

    @classmethod
    def from_data(cls, language: Language, data: LexiconData) -> "Lexicon":
        wordnet = TargetWordnet(data.entries, data.sources, language)
        return cls(language, wordnet, data.lemmas, data.function_words, data.learnt)

    def to_data(self) -> LexiconData:
        return replace(self._given, entries=self.wordnet.entries(), sources=self.wordnet.sources)

    def _guess(self, form: str, pos: str) -> list[str]:
        """A dictionary lacks the words that never inflect, and the wordnet has many of them."""
        is_lemma = self.lemmatiser.has_dictionary and self.wordnet.synsets(form)
        if is_lemma or lookup_key(form) in self.function_words:
            return []
        return self._guesses.lemmas(form, pos)

    def is_guess(self, text: str, pos: str, lemma: str) -> bool:
        """Return whether nothing vouches for this lemma of a word but what the run learnt."""
        if (
            not self._inflects
            or self.lemmatiser.knows(text, pos)
            or self.word_class(text) != CONTENT
        ):
            return False
        key = self.wordnet.key
        return key(lemma) != key(lower(text, self.language)) or not self.wordnet.synsets(lemma)

    def _word_class(self, text: str) -> str:
        if is_punctuation(text):
            return PUNCTUATION
        key = lookup_key(lower(text, self.language))
        if key in self._listed_function_words:
            return FUNCTION
        return self._verb_class(text) or (FUNCTION if key in self.function_words else CONTENT)

    def _verb_class(self, text: str) -> str | None:
        grammar = self.grammar
        classes = (
            (HELPER, grammar.light),
            (BE, grammar.be),
            (HAVE, grammar.have),
            (HELPER, grammar.modal),
        )
        if (grammar.capital_nouns and text[0].isupper()) or not any(own for _, own in classes):
            return None
        lemmas = {lookup_key(self.lemmatiser.lemma(text)), self.light_verb(text)}
        return next((name for name, listed in classes if lemmas & listed), None)

    def is_listed_function_word(self, text: str) -> bool:
        """Return whether a list says so. A learnt function word may have other uses."""
        return lookup_key(lower(text, self.language)) in self._listed_function_words

    def light_verb(self, text: str) -> str:
        """Return the word's lemma if it is a form of a light verb, or else an empty string."""
        lemma = self.lemmatiser.lemma(text, "VERB") if self.grammar.light else ""
        return lemma if lookup_key(lemma) in self.grammar.light else ""

    def lemma(self, word: Word, pos: str, synsets: Collection[str] = ()) -> str:
        """Prefer a lemma that the wordnet has in one of the synsets, or in that part of speech."""
        candidates = [word.lemma] if word.lemma else self.lemmatiser.candidates(word.text, pos)
        lemma = candidates[0]
        if len(candidates) > 1:
            letter = LETTER_OF_POS.get(pos, "")
            attested = (own for own in candidates if self.wordnet.attests(own, synsets))
            if not self.lemmatiser.knows(word.text, pos):
                letter = ""  # that a stem is some word is no reason to prefer it
            known = (own for own in candidates if self.wordnet.has_word(own, letter))
            lemma = next(attested, None) or next(known, lemma)
        if lemma.isupper() and not word.lemma:  # the wordnet knows an acronym from a heading
            return self.wordnet.spelling(lemma)
        return lemma

    def is_listed(self, lemma: str) -> bool:
        return bool(self.wordnet.synsets(lemma)) or in_dictionary(lemma, self.language)

    def is_foreign(self, text: str) -> bool:
        """Return whether a word that is spelt as in English is surely not the language's own."""
        if self.language.script != "Latn":
            return True
        return bool(dictionary_code(self.language)) and not self.is_listed(text)

    def _spellings(self, text: str) -> frozenset[str]:
        """Return all that the word may stand for inside a multiword."""
        lemmas = (lemma for pos in ("", "NOUN") for lemma in self.lemmatiser.candidates(text, pos))
        return frozenset(map(self.wordnet.key, [text, *lemmas]))

    def _possible_synsets(self, text: str) -> frozenset[str]:
        """Return the wordnet's synsets for the word as it stands and for its usual lemmas."""
        lemmas = [text, *self.lemmatiser.candidates(text, "")]
        return frozenset().union(*map(self.wordnet.synsets, lemmas))

    def _phrases(self, synset: str) -> list[tuple[str, list[str]]]:
        """Return the synset's multiwords, each with its words."""
        phrases = (lemma for lemma in self.wordnet.words(synset) if set(lemma) & set("_'-"))
        split = ((lemma, tokenise(lemma.replace("_", " "), self.language)) for lemma in phrases)
        return [(lemma, [word.text for word in words]) for lemma, words in split if len(words) > 1]


def join_words(words: Sequence[Word], parts: Sequence[str]) -> str:
    """Join one part for each word, with underscores where the translation has spaces."""
    gaps = ["", *("_" * (b.start > a.end) for a, b in itertools.pairwise(words))]
    return "".join(gap + part for gap, part in zip(gaps, parts, strict=True)).replace(" ", "_")
