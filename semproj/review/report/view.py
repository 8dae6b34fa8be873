"""What the report and `show` display of a sentence and its tags."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from semproj.formats.units import marks_of
from semproj.records import VERIFIED, Sentence, Tag
from semproj.review.report import wording

DOUBTFUL = 0.6
"""A tag with less confidence than this is shown as doubtful."""


class TagView(Struct, array_like=True):
    start: int
    end: int
    source: int | None
    lemma: str
    kind: str
    confidence: float
    synsets: list[str]
    old: list[str]
    """The synsets that it had before it was moved or rejected."""
    notes: list[str]
    topics: list[str]


class SentenceView(Struct, array_like=True):
    id: str
    english: list[str]
    words: list[str]
    """Each word includes the space after it, if there is one. So does each English word."""
    links: list[tuple[int, int]]
    tags: list[TagView]
    left_out: dict[int, str]
    flags: list[str]
    unmended: str
    given: str
    english_terms: list[list[str]]
    """What finds each English word, besides its spelling: its lemma, and senses left out."""
    lemmas: list[str]
    """Each word's lemma, or an empty string if that is the word itself."""


def kind_of(tag: Tag) -> str:
    """Return the key of `wording.KINDS` under which the tag is coloured and counted."""
    if tag.name:
        return "name"
    if tag.outcome != "kept":
        return tag.outcome
    if tag.origin == "verified":
        return "verified"
    if tag.is_mended:
        return "mended"
    if tag.source is None:
        return "filled"
    if tag.confidence < DOUBTFUL:
        return "doubtful"
    return "attested" if tag.evidence.attested else "projected"


def notes_on(sentence: Sentence, tag: Tag) -> list[str]:
    """Return the reason for the tag's correction and any caveats about it, in plain words."""
    if tag.name:
        return [wording.name_of(tag.name)]
    rule = tag.verdict.rule if tag.verdict else ""
    reason = [wording.RULES.get(rule, rule)] if rule else []
    if tag.verdict and tag.verdict.replaced:
        reason.append(f"the earlier word: {tag.verdict.replaced}")
    marks = marks_of(sentence, tag)
    return reason + [wording.MARKS.get(mark, mark) for mark in marks if mark != VERIFIED]


def view_of(sentence: Sentence) -> SentenceView:
    return SentenceView(
        sentence.id,
        _with_spaces(sentence.english, [token.span for token in sentence.tokens]),
        _with_spaces(sentence.translation, [(word.start, word.end) for word in sentence.words]),
        [(link.source, link.target) for link in sentence.links],
        [_tag_view(sentence, tag) for tag in sentence.tags],
        sentence.left_out,
        sentence.flags,
        sentence.unmended,
        sentence.given,
        [_english_terms(sentence, number) for number in range(len(sentence.tokens))],
        ["" if word.lemma == word.text else word.lemma for word in sentence.words],
    )


def _english_terms(sentence: Sentence, number: int) -> list[str]:
    token = sentence.tokens[number]
    terms = [] if token.lemma in ("", token.text) else [token.lemma]
    if number in sentence.left_out:
        terms += [sense.synset for sense in token.meanings]
    return terms


def _with_spaces(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    return [
        text[start : end + (end > start and text[end : end + 1] == " ")] for start, end in spans
    ]


def _tag_view(sentence: Sentence, tag: Tag) -> TagView:
    return TagView(
        tag.start,
        tag.end,
        tag.source,
        tag.lemma,
        kind_of(tag),
        round(tag.confidence, 2),
        [] if tag.name else [sense.synset for sense in tag.current],
        [] if tag.outcome == "kept" else [sense.synset for sense in tag.senses],
        notes_on(sentence, tag),
        _tag_topics(sentence, tag),
    )


def _tag_topics(sentence: Sentence, tag: Tag) -> list[str]:
    if tag.name:
        return []
    topics = [f"confidence:{min(int(tag.confidence * 10), 9)}"] if tag.current else []
    if tag.source is None:
        return topics
    if tag.current:
        topics.append(f"carried:{sentence.tokens[tag.source].pos}")
    if tag.verdict and tag.outcome != "kept":
        return [*topics, f"{tag.outcome}:{tag.verdict.rule}"]
    return [*topics, f"kept:{kind_of(tag)}"]


def topics_of(sentence: Sentence, view: SentenceView) -> list[str]:
    """Return the sentence's topics, with repeats. A topic is something that the overview counts.

    Each English sense tag has exactly one `kept:`, `moved:`, `rejected:` or `left:` topic.
    """
    left_out = (why for index, why in sentence.left_out.items() if sentence.tokens[index].meanings)
    return [
        *(topic for tag in view.tags for topic in tag.topics),
        *(f"left:{reason}" for reason in left_out),
        *(f"flag:{flag}" for flag in sentence.flags),
    ]


def filters_of(sentence: Sentence) -> Iterator[str]:
    """Yield the names of the search filters that the sentence passes."""
    kinds = set(map(kind_of, sentence.tags))
    if kinds & {"moved", "rejected", "mended"}:
        kinds.add("corrected")
    if sentence.flags:
        kinds.add("flagged")
    return (name for name in wording.FILTERS if name in kinds)
