"""A sentence as people see it, on the page and in the terminal alike."""

from collections.abc import Iterator

from msgspec import Struct

from semproj.records import Sentence, Tag
from semproj.text.normal import lookup_key

DOUBTFUL = 0.6
FILTERS = ("corrected", "rejected", "doubtful", "flagged")


class TagView(Struct, array_like=True):
    start: int
    end: int
    source: int | None
    lemma: str
    kind: str
    confidence: float
    synsets: list[str]
    old: list[str]
    """What it was before a correction."""
    rule: str


class SentenceView(Struct, array_like=True):
    id: str
    english: list[str]
    words: list[str]
    links: list[tuple[int, int]]
    tags: list[TagView]
    left_out: dict[int, str]
    flags: list[str]


def kind_of(tag: Tag) -> str:
    if tag.name:
        return "name"
    if tag.outcome != "kept":
        return tag.outcome
    if tag.source is None:
        return "filled"
    if tag.confidence < DOUBTFUL:
        return "doubtful"
    return "attested" if tag.evidence.attested else "projected"


def view_of(sentence: Sentence) -> SentenceView:
    return SentenceView(
        sentence.id,
        [sentence.english[slice(*token.span)] for token in sentence.tokens],
        [word.text for word in sentence.words],
        [(link.source, link.target) for link in sentence.links],
        [_tag_view(tag) for tag in sentence.tags],
        sentence.left_out,
        sentence.flags,
    )


def _tag_view(tag: Tag) -> TagView:
    synsets = [] if tag.name else [sense.synset for sense in tag.current]
    old = [] if tag.outcome == "kept" else [sense.synset for sense in tag.senses]
    rule = tag.name or (tag.verdict.rule if tag.verdict else "")
    return TagView(
        tag.start,
        tag.end,
        tag.source,
        tag.lemma,
        kind_of(tag),
        round(tag.confidence, 2),
        synsets,
        old,
        rule,
    )


def search_terms(sentence: Sentence) -> set[str]:
    """Words and lemmas of both languages, synsets, and the sentence's id."""
    terms = {sentence.id}
    terms.update(term for word in sentence.words for term in (word.text, word.lemma))
    terms.update(term for token in sentence.tokens for term in (token.text, token.lemma))
    for tag in sentence.word_tags():
        terms.update((tag.lemma, sentence.surface(tag)))
        terms.update(sense.synset for sense in (*tag.senses, *tag.current))
    return {lookup_key(term) for term in terms if term}


def filters_of(sentence: Sentence) -> Iterator[str]:
    kinds = set(map(kind_of, sentence.tags))
    if kinds & {"moved", "rejected"}:
        kinds.add("corrected")
    if sentence.flags:
        kinds.add("flagged")
    return (name for name in FILTERS if name in kinds)
