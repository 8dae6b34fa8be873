"""What is known of the target language's words: their lemmas, classes and synsets."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from semproj.lexicon.dictionary import dictionary_code, in_dictionary
from semproj.lexicon.guessing import LearntLemmas, LearntLemmatiser
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.word_files import GivenLemmas
from semproj.records import CLOSED_CLASSES, LETTER_OF_POS, Word
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.text.normal import is_punctuation, lookup_key, lower
from semproj.text.tokenise import tokenise
from semproj.wordnets.target import Entry, TargetWordnet, WordnetSource

T = TypeVar("T")
# The classes of target words. HELPER is a modal or a light verb.
PUNCTUATION, FUNCTION, CONTENT = "punctuation", "function", "content"
BE, HAVE, HELPER = "be", "have", "helper"
AUXILIARY = (BE, HAVE)


class Learnt(Struct, frozen=True):
    """The lemmas and function words that a run has learnt from its word links."""

    lemmas: LearntLemmas = LearntLemmas()
    function_words: list[str] = []
    replaces_lemmatiser: bool = False
    written: list[str] = []
    """The keys of the run's words that no dictionary or wordnet lists."""
    phrases: list[tuple[str, str]] = []
    """An English lemma, and words that translate it together nearly whenever one of them does."""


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
        self.wordnet = wordnet
        self.key = wordnet.key
        """Returns the spelling under which a lemma is filed and looked up."""
        self.grammar = grammar_of(language)
        self._given = LexiconData([], given_lemmas or {}, [], function_words, learnt, [*refused])
        self.refused = WordIndex(self, ((lemma, synset) for synset, lemma in refused)).get
        """Returns the synsets that a reviewer refused for a lemma."""
        self.has_refusals = bool(refused)
        learnt = learnt or Learnt()
        listed = self.grammar.function if function_words is None else function_words
        self._listed_function_words = frozenset(map(lookup_key, listed))
        self.function_words = self._listed_function_words.union(
            learnt.function_words if function_words is None else ()
        )
        self._inflects = not (learnt.lemmas.is_uninflected or self.grammar.uninflected)
        self._written, self.phrases = frozenset(learnt.written), frozenset(learnt.phrases)
        self._guesses = LearntLemmatiser(learnt.lemmas, self.wordnet)
        self.lemmatiser = Lemmatiser(
            language, given_lemmas, self._guess, built_in=not learnt.replaces_lemmatiser
        )
        self.is_guess = lru_cache(2**17)(self._is_guess)
        self.is_listed = lru_cache(2**17)(self._is_listed)
        self._default_lemma = lru_cache(2**17)(self._find_default_lemma)
        self.word_class = lru_cache(2**17)(self._word_class)
        self.parts = lru_cache(2**17)(self._parts)
        self.multiwords = lru_cache(2**17)(self._multiwords)
        self.spellings = lru_cache(2**17)(self._spellings)
        self.possible_synsets = lru_cache(2**17)(self._possible_synsets)

    @classmethod
    def from_data(cls, language: Language, data: LexiconData) -> "Lexicon":
        wordnet = TargetWordnet(data.entries, data.sources, language)
        return cls(language, wordnet, data.lemmas, data.function_words, data.learnt, data.refused)

    def to_data(self) -> LexiconData:
        return replace(self._given, entries=self.wordnet.entries(), sources=self.wordnet.sources)

    def _guess(self, form: str, pos: str) -> list[str]:
        """Return the learnt lemmas of a form that the lemmatiser does not know.

        If the wordnet lists a form that the dictionary lacks, it is probably a word that never
        inflects, so no other lemma is guessed.
        """
        is_lemma = self.lemmatiser.has_dictionary and self.wordnet.synsets(form)
        if is_lemma or lookup_key(form) in self.function_words:
            return []
        return self._guesses.lemmas(form, pos)

    def _is_guess(self, text: str, pos: str, lemma: str, is_inflected: bool = False) -> bool:
        """Return whether neither a dictionary, nor the wordnet, nor the run has the lemma.

        A word as it stands supports itself, unless it `is_inflected` by the English word's showing.
        """
        if lemma in self.lemmatiser.analysis(text, pos).vouched or self.word_class(text) != CONTENT:
            return False
        if self.key(lemma) == self.key(lower(text, self.language)):
            return is_inflected and self._inflects and not self.is_listed(lemma)
        return not self._is_supported(lemma)

    def _is_supported(self, lemma: str) -> bool:
        return self.is_listed(lemma) or self.key(lemma) in self._written

    def class_of(self, word: Word) -> str:
        """Return the word's class, by its part of speech if that was given with it."""
        kind = self.word_class(word.text)
        return FUNCTION if word.pos in CLOSED_CLASSES and kind == CONTENT else kind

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

    def is_verb(self, text: str) -> bool:
        """Return whether a word has a verb's form, in a language whose file lists infinitives."""
        verb, noun = (self.lemmatiser.lemma(text, pos) for pos in ("VERB", "NOUN"))
        ending = max(filter(verb.endswith, self.grammar.infinitive), key=len, default="")
        is_known = verb != noun or verb in self.grammar.light or self.wordnet.has_word(verb, "v")
        return len(ending) > 1 or (bool(ending) and is_known)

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
        candidates = self.lemmatiser.candidates(word.text, pos) if synsets else []
        attested = (lemma for lemma in candidates if self.wordnet.attests(lemma, synsets))
        lemma = next(attested, None) or self._default_lemma(word.text, pos)
        # The wordnet tells an acronym from an ordinary word in an all-caps heading.
        return self.wordnet.spelling(lemma) if lemma.isupper() else lemma

    def _find_default_lemma(self, text: str, pos: str) -> str:
        """Return the first lemma that the wordnet has in this part of speech.

        For an unknown word it is simply the first, since a guessed stem may be some unrelated word
        by chance.
        """
        is_known = self.lemmatiser.knows(text, pos)
        listed = self.listed_lemmas(text, pos, self.wordnet.synsets) if is_known else []
        return listed[0] if listed else self.lemmatiser.lemma(text, pos)

    def listed_lemmas(
        self, text: str, pos: str, synsets_of: Callable[[str], Iterable[str]]
    ) -> list[str]:
        """Return the word's lemmas that have a synset in this part of speech, the best first."""
        letter = LETTER_OF_POS.get(pos)
        return [
            lemma
            for lemma in self.lemmatiser.candidates(text, pos)
            if any(synset[-1] == letter for synset in synsets_of(lemma))
        ]

    def _is_listed(self, lemma: str) -> bool:
        """Return whether the wordnet or the dictionary has the lemma."""
        return bool(self.wordnet.synsets(lemma)) or in_dictionary(lemma, self.language)

    def is_foreign(self, text: str) -> bool:
        """Return whether a word copied from the English is certainly not a word of the language."""
        if self.language.script != "Latn":
            return True
        return bool(dictionary_code(self.language)) and not self.is_listed(text)

    def spellings_of(self, word: Word) -> frozenset[str]:
        own = self.spellings(word.text)
        return own | {self.key(word.lemma)} if word.lemma else own

    def _spellings(self, text: str) -> frozenset[str]:
        """Return the look-up keys of a word and its lemmas, for matching it inside a multiword."""
        candidates = self.lemmatiser.candidates
        lemmas = (lemma for pos in ("", "NOUN", "VERB") for lemma in candidates(text, pos))
        return frozenset(map(self.key, [text, *lemmas]))

    def _possible_synsets(self, text: str) -> frozenset[str]:
        """Return the wordnet's synsets for the word as it stands and for its usual lemmas."""
        lemmas = [text, *self.lemmatiser.candidates(text, "")]
        return frozenset().union(*map(self.wordnet.synsets, lemmas))

    def _parts(self, lemma: str) -> list[str]:
        """Return the words into which a text that has this lemma is split."""
        return [word.text for word in tokenise(lemma.replace("_", " "), self.language)]

    def _multiwords(self, synset: str) -> list[str]:
        """Return the synset's lemmas that a text may have as several words."""
        return [lemma for lemma in self.wordnet.words(synset) if set(lemma) & set("_'-")]


class WordIndex(Generic[T]):
    """Values filed by word. It makes the keys itself, so filing and looking up cannot differ."""

    def __init__(self, lexicon: Lexicon, entries: Iterable[tuple[str, T]]) -> None:
        self._key = lexicon.key
        self._values: dict[str, list[T]] = {}
        for word, value in entries:
            self._values.setdefault(self._key(word), []).append(value)

    def get(self, word: str) -> list[T]:
        return self._values.get(self._key(word), [])


def join_words(words: Sequence[Word], parts: Sequence[str]) -> str:
    """Join one part for each word, with underscores where the translation has spaces."""
    gaps = ["", *("_" * (b.start > a.end) for a, b in itertools.pairwise(words))]
    return "".join(gap + part for gap, part in zip(gaps, parts, strict=True)).replace(" ", "_")
