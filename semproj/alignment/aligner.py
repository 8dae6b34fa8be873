"""Align sentences with their translations, or any bitext.

`compare_pairs` needs the encoder and works on a part of the corpus. `link_pairs` needs no model,
and learns from all the pairs that it is given.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from threadpoolctl import threadpool_limits

from semproj.alignment import fit
from semproj.alignment.linking import Links, link_pieces
from semproj.alignment.long_pairs import compare_in_pieces
from semproj.alignment.similarity import Piece, compare
from semproj.formats.bitext import Pair
from semproj.inference.encoder import ENGLISH, TRANSLATIONS, Encoder
from semproj.progress import Advance, ignore
from semproj.records import Link, Sentence
from semproj.text.english import english_words

LEARNT_TOGETHER = 50_000
"""The most pairs whose co-occurrences are counted together. It bounds the memory."""
_ENCODED_TOGETHER = 1000
_LONG = 200  # subwords
_MEASURED = 100


class Compared(Struct):
    """The encoder's view of some pairs."""

    pieces: list[list[Piece]]
    """For each pair."""
    likeness: list[fit.Likeness]
    """For each pair if they are to be checked, or else for a sample."""


def compare_pairs(
    pairs: Sequence[Pair],
    encoder: Encoder,
    advance: Advance = ignore,
    *,
    keep: bool = False,
    english: object = None,
    check: bool = False,
) -> Compared:
    """Return the encoder's scores for the pairs.

    With `keep`, the first side is English, and the vectors of both sides are cached. With `check`,
    the likeness of every pair is measured, and not only that of a sample.
    """
    sources = encoder.encode([source for source, _ in pairs], cache=ENGLISH if keep else None)
    translations = [target for _, target in pairs]
    targets = encoder.encode(translations, advance, cache=TRANSLATIONS if keep else None)
    step = 1 if check else len(pairs) // _MEASURED + 1
    with threadpool_limits(1, "blas"):  # no sum may depend on the number of cores
        pieces = [
            compare_in_pieces(*words, encoder)
            if all(words) and max(len(source.words), len(target.words)) > _LONG
            else compare(words, source, target)
            for words, source, target in zip(pairs, sources, targets, strict=True)
        ]
        return Compared(pieces, fit.measure(pairs[::step], sources[::step], targets[::step]))


def link_pairs(pieces: Sequence[list[Piece]], likeness: float) -> list[Links]:
    """Return the links of each pair. `likeness` is what is typical of the corpus's pairs."""
    with threadpool_limits(1, "blas"):
        found = iter(link_pieces([piece for own in pieces for piece in own], fit.sight(likeness)))
    joined = [Links([], []) for _ in pieces]
    for whole, own in zip(joined, pieces, strict=True):
        for part in islice(found, len(own)):
            whole.links.extend(part.links)
            whole.near.extend(part.near)
    return joined


def align_pairs(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance = ignore
) -> Iterator[list[Link]]:
    remaining = iter(pairs)
    while corpus := list(islice(remaining, LEARNT_TOGETHER)):
        parts = [
            compare_pairs(corpus[start : start + _ENCODED_TOGETHER], encoder, advance)
            for start in range(0, len(corpus), _ENCODED_TOGETHER)
        ]
        likeness = fit.typical_likeness([own for part in parts for own in part.likeness])
        pieces = [own for part in parts for own in part.pieces]
        yield from (found.links for found in link_pairs(pieces, likeness))


def align_sentences(s, english, *a, **k):
    link_sentences(s, *a, **k)


def link_sentences(
    sentences: Sequence[Sentence],
    encoder: Encoder,
    advance: Advance = ignore,
    likeness: float | None = None,
) -> None:
    """Set the links of sentences that have their words.

    A few sentences of a run should be given its `likeness`, which they are too few to show.
    """
    compared = compare_pairs(list(map(pair_of, sentences)), encoder, advance, keep=True)
    found = link_pairs(compared.pieces, likeness or fit.typical_likeness(compared.likeness))
    for sentence, links in zip(sentences, found, strict=True):
        set_links(sentence, links)


def pair_of(sentence: Sentence) -> Pair:
    return english_words(sentence), [word.text for word in sentence.words]


def set_links(sentence: Sentence, found: Links) -> None:
    sentence.links = found.links
    sentence.near = [link for link in found.near if sentence.tokens[link.source].senses]
