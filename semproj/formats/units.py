"""Present a text as its words and tagged multiwords. Every export starts from this view."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from semproj.formats.pos import PENN
from semproj.formats.raganato import MARKS
from semproj.formats.semcor import sense_attributes
from semproj.records import POS_OF_LETTER, PUNCTUATION, Sentence, Tag, Token
from semproj.wordnets.princeton import WordNet

# These describe the English word's spelling or position, and would mislead on another.
_ENGLISH_ONLY = {"dc", "sep", "id", "lemma", "wnsn", "lexsn", "tlemma", "conf", "origin"}


class Unit(NamedTuple):
    """A word or a tagged multiword, of a translation or of a text that the tagger has read."""

    token: Token
    form: str
    """As it is written, with spaces where the token has underscores."""
    words: range
    space_after: bool
    confidence: float = 0.0
    tag: Tag | None = None
    """The run's tag. The tagger's senses are in the token alone."""


def units(sentence: Sentence, min_confidence: float = 0.0) -> Iterator[Unit]:
    """Yield the translation's tokens, with each tagged multiword as one.

    The words of a tag that is rejected or below `min_confidence` are untagged.
    """
    tag_at = {
        tag.start: tag
        for tag in sentence.tags
        if tag.name or (tag.current and tag.confidence >= min_confidence)
    }
    position = 0
    while position < len(sentence.words):
        word, tag = sentence.words[position], tag_at.get(position)
        if tag is None:
            token, end = Token(word.text.replace(" ", "_"), word.pos, word.lemma), position + 1
        else:
            token, end = _tagged_token(sentence, tag), tag.end
        stop = sentence.words[end - 1].end
        form, following = (
            sentence.translation[word.start : stop],
            sentence.translation[stop : stop + 1],
        )
        confidence = tag.confidence if tag else 0.0
        yield Unit(token, form, range(position, end), not following.strip(), confidence, tag)
        position = end


def _tagged_token(sentence: Sentence, tag: Tag) -> Token:
    senses = tag.current
    if tag.name:
        pos, attrs = "NOUN", {"pn": tag.name}
    else:
        pos, attrs = POS_OF_LETTER[senses[0].synset[-1]], {"id": tag.id}
        for mark in marks_of(sentence, tag):
            attrs[mark] = "yes"
    text = sentence.surface(tag).replace(" ", "_")
    return Token(text, pos, tag.lemma, attrs, bool(senses), senses)


def marks_of(sentence: Sentence, tag: Tag) -> list[str]:
    """Return those of `MARKS` that apply to the tag."""
    is_automatic = tag.source is not None and sentence.tokens[tag.source].automatic
    evidence, is_verified = tag.evidence, tag.origin == "verified"
    holding = evidence.hinted, is_automatic and not is_verified, evidence.guessed_lemma, is_verified
    return list(compress(MARKS, holding))


def target_side(sentence: Sentence, min_confidence: float = 0.0) -> Sentence:
    """Return the translation for WSD formats. Tagged tokens, except names, have an `id`."""
    return _with_tokens(sentence, [unit.token for unit in units(sentence, min_confidence)])


def as_semcor(
    sentence: Sentence, wordnet: WordNet, min_confidence: float = 0.0, *, first_sense: bool = False
) -> Sentence:
    """Return the translation with SemCor's English attributes, and `tlemma` and `conf`."""
    linked = {
        link.target: link.source for link in sorted(sentence.links, key=lambda link: link.certainty)
    }
    tokens = []
    for unit in units(sentence, min_confidence):
        token, tag = unit.token, unit.tag
        if token.pos != PUNCTUATION:
            index = tag.source if tag else linked.get(unit.words.start)
            source = sentence.tokens[index].attrs if index is not None else {}
            token.senses = token.senses[:1] if first_sense else token.senses
            token.attrs = (
                _tagged_attributes(token, tag, source, wordnet)
                if tag
                else _untagged_attributes(token, source)
            )
        tokens.append(token)
    return _with_tokens(sentence, tokens)


def _tagged_attributes(
    token: Token, tag: Tag, source: dict[str, str], wordnet: WordNet
) -> dict[str, str]:
    attrs = {"cmd": "done", "pos": "NNP" if tag.name else PENN[token.pos]}
    if tag.name or (tag.origin == "projected" and tag.outcome == "kept"):
        attrs |= {name: value for name, value in source.items() if name not in _ENGLISH_ONLY}
    if token.senses:
        attrs |= sense_attributes(token.senses, wordnet)
    attrs["tlemma"], attrs["conf"] = token.lemma, f"{tag.confidence:.2f}"
    for mark in MARKS:
        if mark in token.attrs:
            attrs[mark] = token.attrs[mark]
    return attrs if tag.origin == "projected" else attrs | {"origin": tag.origin}


def _untagged_attributes(token: Token, source: dict[str, str]) -> dict[str, str]:
    """Return an untagged token's attributes. SemCor marks a content word with `cmd=tag`."""
    if token.pos in PENN:
        return {"cmd": "tag", "pos": PENN[token.pos], "tlemma": token.lemma}
    pos = source.get("pos", "X") if source.get("cmd") == "ignore" else "X"
    return {"cmd": "ignore", "pos": pos, "tlemma": token.lemma}


def _with_tokens(sentence: Sentence, tokens: list[Token]) -> Sentence:
    return Sentence(sentence.id, sentence.document, tokens, sentence.attrs, sentence.paragraph)
