"""A sentence pair with its word links indexed, and the places where a sense could go."""

from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from semproj.lexicon.lexicon import CONTENT, FUNCTION, Lexicon
from semproj.records import CLOSED_CLASSES, Link, Sentence
from semproj.text.english import is_english_function_word
from semproj.text.normal import has_inner_capital, lower

_VERY_SURE_LINK = 0.8


class Place(Struct, frozen=True, gc=False):
    """The words from `start` to `end` of a translation, as a candidate for an English sense."""

    start: int
    end: int
    lemma: str
    link: Link
    attested: bool = False
    """The target wordnet lists the lemma in the sense's synset."""
    partial: bool = False
    """The English token is also linked to a content word outside this place."""
    apart: tuple[int, ...] = ()

    @property
    def positions(self) -> list[int]:
        return [*range(self.start, self.end), *self.apart]

    @property
    def strength(self) -> float:
        return self.link.certainty + self.link.similarity + self.attested


class LinkedPair:
    """An aligned sentence, indexed for projection.

    Throughout this package, an `index` numbers English tokens and a `position` numbers words of
    the translation.
    """

    def __init__(self, sentence: Sentence, lexicon: Lexicon) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.lexicon = lexicon
        self.classes = [lexicon.class_of(word) for word in self.words]
        self.links: dict[int, list[Link]] = defaultdict(list)
        """Each English token's links, the most certain first."""
        self.runners_up: dict[int, list[Link]] = defaultdict(list)
        """Each English token's candidates that narrowly failed to become links."""
        self.best_link: dict[int, Link] = {}
        """Each target word's most certain link."""
        for link in sorted(self._usable(sentence.links), key=lambda link: -link.certainty):
            self.links[link.source].append(link)
            self.best_link.setdefault(link.target, link)
        for link in self._usable(sentence.near):
            self.runners_up[link.source].append(link)
        for position, link in self.best_link.items():
            if self.classes[position] == FUNCTION and self._is_content_here(link):
                self.classes[position] = CONTENT

    @cached_property
    def spellings(self) -> list[frozenset[str]]:
        return list(map(self.lexicon.spellings_of, self.words))

    @cached_property
    def forms(self) -> list[str]:
        """The words in lower case."""
        return [lower(word.text.replace("’", "'"), self.lexicon.language) for word in self.words]

    def _is_content_here(self, link: Link) -> bool:
        """Return whether a learnt function word is a content word in this sentence.

        `chose` mostly occurs in `quelque chose`, but it is a noun where it translates "thing".
        """
        token = self.sentence.tokens[link.source]
        return (
            link.certainty >= _VERY_SURE_LINK
            and bool(token.senses)
            and not is_english_function_word(token.text)
            and self.words[link.target].pos not in CLOSED_CLASSES
            and not self.lexicon.is_listed_function_word(self.words[link.target].text)
        )

    def _usable(self, links: list[Link]) -> list[Link]:
        """Return the links into the parts of the translation that may take tags.

        A faulty part, such as a loop, often repeats the words of a good part.
        """
        sentence = self.sentence
        if not sentence.usable:
            return links
        return [
            link
            for link in links
            if self.words[link.target].start in sentence.usable_span(sentence.tokens[link.source])
        ]

    def part_of_speech(self, position: int, english: str) -> str:
        """Return the English word's part of speech, unless the word's capital shows a noun."""
        is_noun = self.lexicon.grammar.capital_nouns and has_inner_capital(self.words, position)
        return "NOUN" if is_noun else english

    def is_free(self, position: int, index: int) -> bool:
        """Return whether the word's best link is to this token, to an untagged one, or absent."""
        link = self.best_link.get(position)
        return not link or link.source == index or not self.sentence.tokens[link.source].senses
