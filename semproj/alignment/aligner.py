"""Align sentences with their translations, or any bitext."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from threadpoolctl import threadpool_limits

from semproj.alignment.matching import likeness, match
from semproj.inference.encoder import Encoded, Encoder
from semproj.progress import Advance, ignore
from semproj.records import Link, Sentence

_CHUNK = 1000
_SLIP_MARGIN = 0.08


def align_pairs(
    pairs: Iterable[tuple[list[str], list[str]]], encoder: Encoder, advance: Advance = ignore
) -> Iterator[list[Link]]:
    remaining = iter(pairs)
    while chunk := list(islice(remaining, _CHUNK)):
        sources = encoder.encode([source for source, _ in chunk])
        targets = encoder.encode([target for _, target in chunk], advance)
        with threadpool_limits(1, "blas"):  # as in a run: no sum depends on the number of cores
            links = [match(*pair).links for pair in zip(sources, targets, strict=True)]
        yield from links


def align_sentences(
    sentences: Sequence[Sentence],
    english: Sequence[Encoded],
    encoder: Encoder,
    advance: Advance = ignore,
    *,
    may_slip: bool = False,
) -> None:
    """Set the links of sentences that have their words. `english` is their source, encoded."""
    targets = encoder.encode([[word.text for word in s.words] for s in sentences], advance)
    for sentence, source, target in zip(sentences, english, targets, strict=True):
        sentence.links, near = match(source, target)
        sentence.near = [link for link in near if sentence.tokens[link.source].senses]
    if may_slip:
        given = [index for index, sentence in enumerate(sentences) if sentence.words]
        for position in slipped([english[i] for i in given], [targets[i] for i in given]):
            sentence = sentences[given[position]]
            sentence.flags, sentence.links, sentence.near = [*sentence.flags, "slipped"], [], []


def slipped(sources: Sequence[Encoded], targets: Sequence[Encoded]) -> list[int]:
    """Pairs in which the translation is clearly that of a neighbouring sentence."""
    own = [likeness(source, target) for source, target in zip(sources, targets, strict=True)]
    found: set[int] = set()
    for i in range(len(own)):
        for j in (i - 2, i - 1, i + 1, i + 2):
            if 0 <= j < len(own):
                crossed = likeness(sources[i], targets[j]) - _SLIP_MARGIN
                found.update(index for index in (i, j) if crossed > own[index])
    return sorted(found)
