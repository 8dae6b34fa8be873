"""What is known of the target language's words: their lemmas, classes and synsets."""

import itertools
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from semproj.lexicon.dictionary import dictionary_code, in_dictionary
from semproj.lexicon.guessing import LearntLemmas, LearntLemmatiser
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.word_files import GivenLemmas
from semproj.records import LETTER_OF_POS, Word
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.normal import is_punctuation, lookup_key, lower
from semproj.text.tokenise import tokenise
from semproj.wordnets.target import Entry, TargetWordnet, WordnetSource

# The classes of target words. HELPER is a modal or a light verb.
PUNCTUATION, FUNCTION, CONTENT = "punctuation", "function", "content"
BE, HAVE, HELPER = "be", "have", "helper"
AUXILIARY = (BE, HAVE)


class Learnt(Struct, frozen=True):
    """The lemmas and function words that a run has learnt from its word links."""

    lemmas: LearntLemmas = LearntLemmas()
    function_words: list[str] = []
    replaces_lemmatiser: bool = False


class LexiconData(Struct, omit_defaults=True):
    """The data of a `Lexicon`, as runs and taggers store it."""

    entries: list[Entry]
    lemmas: GivenLemmas
    sources: list[WordnetSource] = []
    function_words: list[str] | None = None
    """The user's list, which takes the place of the language's and of the learnt one."""
    learnt: Learnt | None = None
    refused: list[Entry] = []
    """The pairs of synset and lemma that a reviewer refused, which a tagger never gives."""


class Lexicon:
    """A language's wordnet, lemmatiser and function words together. Answers are memoised."""

    def __init__(
        self,
        language: Language,
        wordnet: TargetWordnet,
        given_lemmas: GivenLemmas | None = None,
        function_words: list[str] | None = None,
        learnt: Learnt | None = None,
        refused: Sequence[Entry] = (),
    ) -> None:
        self.language = language
        self.wordnet = wordnet.in_spelling_of(language)
        self.grammar = grammar_of(language)
        self._given = LexiconData([], given_lemmas or {}, [], function_words, learnt, [*refused])
        self._refused = {(synset, self.wordnet.key(lemma)) for synset, lemma in refused}
        learnt = learnt or Learnt()
        listed = self.grammar.function if function_words is None else function_words
        self._listed_function_words = frozenset(map(lookup_key, listed))
        self.function_words = self._listed_function_words.union(
            learnt.function_words if function_words is None else ()
        )
        self._inflects = not learnt.lemmas.is_uninflected
        self._guesses = LearntLemmatiser(learnt.lemmas, self.wordnet)
        self.lemmatiser = Lemmatiser(
            language, given_lemmas, self._guess, built_in=not learnt.replaces_lemmatiser
        )
        self.is_guess = lru_cache(2**17)(self._is_guess)
        self.is_listed = lru_cache(2**17)(self._is_listed)
        self._lemma_choices = lru_cache(2**17)(self._find_lemma_choices)
        self.word_class = lru_cache(2**17)(self._word_class)
        self.phrases = lru_cache(2**17)(self._phrases)
        self.spellings = lru_cache(2**17)(self._spellings)
        self.possible_synsets = lru_cache(2**17)(self._possible_synsets)

    @classmethod
    def from_data(cls, language: Language, data: LexiconData) -> "Lexicon":
        wordnet = TargetWordnet(data.entries, data.sources, language)
        return cls(language, wordnet, data.lemmas, data.function_words, data.learnt, data.refused)

    def to_data(self) -> LexiconData:
        return replace(self._given, entries=self.wordnet.entries(), sources=self.wordnet.sources)

    def is_refused(self, synset: str, lemma: str) -> bool:
        return bool(self._refused) and (synset, self.wordnet.key(lemma)) in self._refused

    def _guess(self, form: str, pos: str) -> list[str]:
        """Return the learnt lemmas of a form that the lemmatiser does not know.

        If the wordnet lists a form that the dictionary lacks, it is probably a word that never
        inflects, so no other lemma is guessed.
        """
        is_lemma = self.lemmatiser.has_dictionary and self.wordnet.synsets(form)
        if is_lemma or lookup_key(form) in self.function_words:
            return []
        return self._guesses.lemmas(form, pos)

    def _is_guess(self, text: str, pos: str, lemma: str) -> bool:
        """Return whether this lemma of a word rests only on the rules that the run learnt."""
        if (
            not self._inflects
            or self.lemmatiser.knows(text, pos)
            or self.word_class(text) != CONTENT
        ):
            return False
        key = self.wordnet.key
        return key(lemma) != key(lower(text, self.language)) or not self.wordnet.synsets(lemma)

    def _word_class(self, text: str) -> str:
        """Return PUNCTUATION, FUNCTION, BE, HAVE, HELPER or CONTENT."""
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
        if (grammar.capital_nouns and text[0].isupper()) or not any(
            listed for _, listed in classes
        ):
            return None
        lemmas = {lookup_key(self.lemmatiser.lemma(text)), self.light_verb(text)}
        return next((name for name, listed in classes if lemmas & listed), None)

    def is_listed_function_word(self, text: str) -> bool:
        """Return whether the word is on the language's or the user's list, and not just learnt."""
        return lookup_key(lower(text, self.language)) in self._listed_function_words

    def light_verb(self, text: str) -> str:
        """Return the word's lemma if it is a form of a light verb, or else an empty string."""
        lemma = self.lemmatiser.lemma(text, "VERB") if self.grammar.light else ""
        return lemma if lookup_key(lemma) in self.grammar.light else ""

    def lemma(self, word: Word, pos: str, synsets: Collection[str] = ()) -> str:
        """Return the word's lemma, preferring one that the wordnet has in one of the synsets."""
        if word.lemma:
            return word.lemma
        choices, lemma = self._lemma_choices(word.text, pos)
        for choice, listed in choices if synsets else ():
            if not listed.isdisjoint(synsets):
                lemma = choice
                break
        # The wordnet tells an acronym from an ordinary word in an all-caps heading.
        return self.wordnet.spelling(lemma) if lemma.isupper() else lemma

    def _find_lemma_choices(
        self, text: str, pos: str
    ) -> tuple[list[tuple[str, frozenset[str]]], str]:
        """Return a word's candidate lemmas with their synsets, and the default among them.

        The default is the first that the wordnet has in this part of speech. For an unknown word
        it is simply the first, since a guessed stem may be some unrelated word by chance.
        """
        candidates = self.lemmatiser.candidates(text, pos)
        if len(candidates) == 1:
            return [], candidates[0]
        letter = LETTER_OF_POS.get(pos, "") if self.lemmatiser.knows(text, pos) else ""
        in_wordnet = (lemma for lemma in candidates if self.wordnet.has_word(lemma, letter))
        choices = [(lemma, self.wordnet.synsets(lemma)) for lemma in candidates]
        return choices, next(in_wordnet, candidates[0])

    def _is_listed(self, lemma: str) -> bool:
        """Return whether the wordnet or the dictionary has the lemma."""
        return bool(self.wordnet.synsets(lemma)) or in_dictionary(lemma, self.language)

    def is_foreign(self, text: str) -> bool:
        """Return whether a word copied from the English is certainly not a word of the language."""
        if self.language.script != "Latn":
            return True
        return bool(dictionary_code(self.language)) and not self.is_listed(text)

    def _spellings(self, text: str) -> frozenset[str]:
        """Return the look-up keys of a word and its lemmas, for matching it inside a multiword."""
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
