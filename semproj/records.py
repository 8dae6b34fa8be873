"""The `Sentence` record and its parts. Each stage of a run fills in more of its fields."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

POS_OF_LETTER = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
LETTER_OF_POS = {pos: letter for letter, pos in POS_OF_LETTER.items()}
PUNCTUATION = "."
OTHER = "X"
PROPER = "PROPN"
CLOSED_CLASSES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ", "SYM"})
"""The parts of speech of Universal Dependencies whose words take no sense."""
VERIFIED, BAD = "verified", "bad"
"""What a speaker makes of a whole sentence: the origin of its tags, or a flag on its text."""
UNUSABLE = frozenset(
    {"empty", "loop", "copied", "truncated", "garbled"}
    | {"slipped", "mismatched", "refusal", "wrong language", BAD}
)
"""A translation with one of these flags gets no tags."""
NO_TRANSLATION = frozenset({"slipped", "mismatched", "refusal", "wrong language", BAD})
"""A text with one of these flags is not a translation of its sentence, and is never exported."""
SURE_LINK = 0.5
"""The certainty that a link needs when there is no other evidence for it."""
DAMAGE = "\ufffd"
"""Stands for a letter that the translation model could not write."""


class Sense(Struct, frozen=True, array_like=True, gc=False):
    synset: str
    """A WordNet 3.0 offset such as `02268268-a`. Satellites end in `a` too."""
    key: str

    @property
    def lemma(self) -> str:
        """The English lemma of the sense key."""
        return self.key.partition("%")[0]


class Document(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    path: str
    """Where its translation goes, relative to the output folder."""
    attrs: dict[str, str] = {}
    file_attrs: dict[str, str] = {}


class Token(Struct, omit_defaults=True, gc=False):
    """A word or multiword of a tagged corpus."""

    text: str
    pos: str = OTHER
    lemma: str = ""
    attrs: dict[str, str] = {}
    tagged: bool = False
    """The corpus gave it a sense. `senses` is still empty if WordNet 3.0 lacks all its keys."""
    senses: list[Sense] = []
    span: tuple[int, int] = (0, 0)
    """Its characters in `Sentence.english`."""
    automatic: bool = False
    """Its senses were given by semproj's tagger, not by the corpus."""

    @property
    def name(self) -> str:
        """The class of a proper name, such as `person`, or an empty string for other words."""
        return self.attrs.get("pn", "")

    @property
    def meanings(self) -> list[Sense]:
        """The token's senses, or none for a name, whose sense is only its class."""
        return [] if self.name else self.senses


class Word(Struct, array_like=True, gc=False):
    """A word with its characters in the text. An analyser may bring its lemma and `pos`."""

    text: str
    start: int
    end: int
    lemma: str = ""
    pos: str = OTHER
    guessed: bool = False
    """As `Evidence.guessed_lemma`."""


def spans_of(words: Sequence[Word], positions: Iterable[int]) -> list[tuple[int, int]]:
    """Return the characters of each run of neighbours among some words, in the text's order."""
    runs = groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0])
    members = ([words[position] for _, position in run] for _, run in runs)
    return [(own[0].start, own[-1].end) for own in members]


class Link(Struct, frozen=True, array_like=True, gc=False):
    """An English token and a word of the translation, by position, that translate each other."""

    source: int
    target: int
    similarity: float
    """The cosine of the two words' vectors."""
    certainty: float
    """How much each of the two words prefers the other, from 0 to 1."""


class Evidence(Struct, omit_defaults=True, gc=False):
    """What a tag rests on. The similarity and certainty are those of its link."""

    similarity: float = 0.0
    certainty: float = 0.0
    attested: bool = False
    """The target wordnet has this lemma in this synset."""
    partial: bool = False
    """The tag covers only part of the token's translation, or its word also translates another."""
    documents: int = 0
    """The number of other documents that give this lemma this sense. Counted by `correct`."""
    guessed_lemma: bool = False
    """Neither a dictionary, nor the wordnet, nor the rest of the text has the lemma."""
    hinted: bool = False
    """This word was suggested to the translator, so it must not be used to extend a wordnet."""


Outcome = Literal["kept", "moved", "rejected"]


class Verdict(Struct, omit_defaults=True, gc=False):
    """What `correct` did with a tag, and the rule or reason behind it."""

    outcome: Outcome
    rule: str = ""
    senses: list[Sense] = []
    """The new senses of a moved tag."""
    opinion: str = ""
    """The synset that the tagger chose for the word without seeing its English tag."""
    replaced: str = ""
    """For a tag in a mended sentence, the doubtful word that it had before."""


class Tag(Struct, omit_defaults=True, gc=False):
    """A sense on the words from `start` to `end` of a translation."""

    id: str
    origin: Literal["projected", "filled", "override", "verified"]
    source: int | None
    """The index of the English token, or None for a tag that was filled in."""
    senses: list[Sense]
    """The senses before correction. Empty for a name that has only a class."""
    start: int
    end: int
    lemma: str
    evidence: Evidence
    confidence: float = 0.0
    name: str = ""
    verdict: Verdict | None = None
    apart: tuple[int, ...] = ()
    """Its words outside `start` to `end`, such as a separated particle."""

    @property
    def positions(self) -> list[int]:
        return sorted((*range(self.start, self.end), *self.apart))

    @property
    def english_lemma(self) -> str:
        return self.senses[0].lemma

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome if self.verdict else "kept"

    @property
    def is_mended(self) -> bool:
        return bool(self.verdict and self.verdict.replaced)

    @property
    def current(self) -> list[Sense]:
        """The senses after correction. Empty for a rejected tag."""
        return self.senses if not self.verdict or self.outcome == "kept" else self.verdict.senses


class Piece(Struct, frozen=True, array_like=True, gc=False):
    """The character offsets, on both sides, of a part of a sentence that was translated alone."""

    english: tuple[int, int]
    translation: tuple[int, int]


class Sentence(Struct, omit_defaults=True):
    """An English sentence, and later its translation, word links and tags."""

    id: str
    document: Document
    tokens: list[Token]
    attrs: dict[str, str] = {}
    paragraph: dict[str, str] = {}
    english: str = ""
    translation: str = ""
    flags: list[str] = []
    repairs: list[str] = []
    """The name of each kind of change that was made to the translation."""
    given: str = ""
    """The text as the user's file or the chat model gave it, if something was taken from it."""
    usable: list[Piece] = []
    """If a flag makes the translation unusable, the pieces of it that may still take tags."""
    unmended: str = ""
    """The earlier translation, if `correct` has put a better one in its place."""
    hints: dict[int, list[str]] = {}
    """For an English token, the lemmas that the translator was offered."""
    words: list[Word] = []
    links: list[Link] = []
    near: list[Link] = []
    """Word pairs that narrowly failed to become links. Emptied by projection."""
    tags: list[Tag] = []
    left_out: dict[int, str] = {}
    """The reason for each tagged token that was not projected."""
    verified: bool = False
    """A speaker has gone through all its words, so one with no tag should have none."""

    @property
    def is_translated(self) -> bool:
        """Whether an aligned sentence has a real translation. Only such sentences are exported."""
        return bool(self.words) and NO_TRANSLATION.isdisjoint(self.flags)

    def usable_span(self, token: Token) -> range:
        """Return the characters of the translation that may take the token's tag."""
        if UNUSABLE.isdisjoint(self.flags):
            return range(len(self.translation))
        pieces = (piece for piece in self.usable if token.span[0] in range(*piece.english))
        return next((range(*piece.translation) for piece in pieces), range(0))

    def word_tags(self) -> Iterator[Tag]:
        """Return the tags that are not proper names."""
        return (tag for tag in self.tags if not tag.name)

    def surface(self, tag: Tag) -> str:
        """Return the tag's words as they are written in the translation."""
        return self.translation[self.words[tag.start].start : self.words[tag.end - 1].end]


class Doubt(Struct, frozen=True):
    """A word of a translation that seems not to have the sense of its English token."""

    token: int
    span: tuple[int, int]
    """The word's characters in the translation."""
    better: str
    """A better lemma for the sense, or an empty string if none is known."""
    confidence: float


Doubtful = tuple[Sentence, list[Doubt]]
