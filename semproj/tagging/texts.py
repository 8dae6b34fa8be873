"""What the tagger is given, as text or as the user's own words, and what it gives back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from numbers import Number
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from semproj.errors import InputError
from semproj.formats.pos import universal_pos
from semproj.records import OTHER, Word
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.text.not_prose import mark_not_prose
from semproj.text.sentences import sentence_spans, split_sentences
from semproj.text.tokenise import given_word, tokenise

CONTEXTS = ("passage", "line")
MIN_CONFIDENCE = 0.3
"""Below this, a word is by default left untagged."""
MOST_RANKED = 100
Token = str | Sequence[str | None] | Mapping[str, str | None]
"""A form; a form and its part of speech; a form, lemma and part of speech; or those by name."""
Text = str | Iterable[Token] | float | None


class Alternative(Struct, frozen=True, gc=False):
    synset: str
    probability: float


class SenseTag(Struct, frozen=True, omit_defaults=True):
    start: int
    end: int
    """Offsets in characters, into the text as it was given."""
    form: str
    lemma: str
    pos: str
    synset: str
    key: str
    """The sense key of the synset's first English lemma, or of the word itself in English."""
    confidence: float
    spans: tuple[tuple[int, int], ...]
    """The offsets of all its parts, which include a separated particle or pronoun."""
    supersense: str
    supersense_confidence: float
    tokens: tuple[int, ...] = ()
    """If the user gave tokens, the indices of those that it covers."""
    alternatives: tuple[Alternative, ...] = ()
    gloss: str | None = None
    ili: str | None = None
    synonyms: tuple[str, ...] | None = None


class Untagged(Struct, frozen=True, gc=False):
    start: int
    end: int
    form: str
    reason: str


class TaggedText(Struct):
    text: str
    tags: list[SenseTag] = []
    sentences: list[list[Word]] = []
    """Each sentence's words, with their offsets."""
    untagged: list[Untagged] = []
    tokens: list[tuple[int, int]] = []
    """The offsets of the user's own tokens, if the text came as such."""

    def tokens_in(self, spans: Iterable[tuple[int, int]]) -> tuple[int, ...]:
        places = (
            range(bisect_left(self.tokens, (start, start + 1)), bisect_left(self.tokens, (end, 0)))
            for start, end in spans
        )
        return tuple(index for own in places for index in own)


class TagOptions(NamedTuple):
    context: str = "passage"
    min_confidence: float = MIN_CONFIDENCE
    names: bool = False
    guess: bool = True
    top: int = 0
    details: bool = False
    explain: bool = False

    def check(self) -> None:
        if self.context not in CONTEXTS:
            raise InputError(f"Unknown context {self.context!r}. Give passage or line.")
        if not 0 <= self.top <= MOST_RANKED or not 0 <= self.min_confidence <= 1:
            raise InputError(f"`top` is from 0 to {MOST_RANKED}, and `min_confidence` from 0 to 1.")


def text_of(given: "Text | TaggedText", language: Language) -> TaggedText:
    """Return a text with its sentences and words. An empty cell of a table has none."""
    if isinstance(given, TaggedText):
        return given
    if isinstance(given, str):
        text = TaggedText(given, [], list(split_sentences(given, language)))
        mark_not_prose(given, (word for words in text.sentences for word in words))
        return text
    if given is None or isinstance(given, Number) or type(given).__name__ in ("NAType", "NaTType"):
        return TaggedText("")
    if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping):
        raise InputError(f"Give each text as a string or a list of tokens, not {given!r:.40}.")
    words, gap, start = list(map(_word_of, given)), " " * (not language.is_unspaced), 0
    for word in words:
        word.start, word.end = start, start + len(word.text)
        start = word.end + len(gap)
    return of_words(gap.join(word.text for word in words), words, language)


def _word_of(token: Any) -> Word:
    if isinstance(token, str):
        return given_word(token)
    fields = list(token) if isinstance(token, tuple | list) else []
    if isinstance(token, Mapping):
        names = (("form", "text"), ("lemma",), ("upos", "pos"))
        fields = [next((token[name] for name in own if name in token), None) for own in names]
    elif len(fields) == 2:
        fields.insert(1, None)
    form, lemma, pos = (fields if len(fields) == 3 else [None] * 3)[:3]
    lemma, pos = (each if isinstance(each, str) else "" for each in (lemma, pos))
    if not isinstance(form, str) or (pos.islower() and universal_pos(pos) == OTHER):
        raise InputError(
            f"{token!r:.60} is no token. Give a string, (form, pos) or (form, lemma, pos), with a "
            "part of speech such as NOUN, NN or n."
        )
    return given_word(form, lemma, universal_pos(pos))


def of_words(
    text: str, words: list[Word], language: Language, starts: Sequence[int] | None = (0,)
) -> TaggedText:
    """Return a text with the user's own words. Its sentences begin at the offsets `starts`.

    If those are None, they are found as in plain text.
    """
    own = [replace(word, text=plain) for word in words if (plain := normalise(word.text, language))]
    if language.is_unspaced:  # its segmenter may be all that knows the lemmas
        analysed = {(word.start, word.end): word for word in tokenise(text, language)}
        own = [w if w.lemma or w.pos != OTHER else analysed.get((w.start, w.end), w) for w in own]
    mark_not_prose(text, own)
    cuts = [start for start, _ in sentence_spans(text, language)] if starts is None else starts
    sentences = [
        list(some) for _, some in groupby(own, lambda word: bisect_right(cuts, word.start))
    ]
    return TaggedText(text, [], sentences, tokens=[(word.start, word.end) for word in words])
