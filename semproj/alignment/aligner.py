"""Align sentences with their translations, or any bitext.

There are two steps. `compare_pairs` scores every pair of words with the encoder, a shard at a time.
`link_pairs` needs no model: it counts co-occurrences over all its pairs, and decides the links.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from threadpoolctl import threadpool_limits

from semproj.alignment import fit
from semproj.alignment.baseline import itermax, scored_links
from semproj.alignment.linking import Links, link_pieces
from semproj.alignment.long_pairs import compare_in_pieces
from semproj.alignment.similarity import ScoredPiece, compare
from semproj.formats.bitext import Pair
from semproj.inference.encoder import ENGLISH, TRANSLATIONS, Encoder
from semproj.records import Link, Sentence
from semproj.system.progress import Advance, ignore
from semproj.text.english import english_words

LEARNT_TOGETHER = 50_000
"""The most pairs whose co-occurrences are counted together. It bounds the memory."""
_ENCODED_TOGETHER = 1000
_LONG = 200  # a pair with more subwords on a side is aligned in pieces
_LIKENESS_SAMPLE = 100


class Compared(Struct):
    """The encoder's scores for some sentence pairs."""

    pieces: list[list[ScoredPiece]]
    """The word scores of each pair: one piece, or several if the pair is long."""
    likeness: list[fit.Likeness]
    """The sentence scores: of every pair if they are to be checked, or else of a sample."""
    given_links: list[Links] = []
    """SimAlign's links for each pair, if they take the place of `link_pairs`."""


def compare_pairs(
    pairs: Sequence[Pair],
    encoder: Encoder,
    advance: Advance = ignore,
    *,
    keep: bool = False,
    check: bool = False,
    by_simalign: bool = False,
) -> Compared:
    """Return the encoder's scores for the pairs.

    With `keep`, the first side is English, and the vectors of both sides are cached. With `check`,
    the likeness of every pair is measured, and not only that of a sample.
    """
    sources = encoder.encode([source for source, _ in pairs], cache=ENGLISH if keep else None)
    translations = [target for _, target in pairs]
    targets = encoder.encode(translations, advance, cache=TRANSLATIONS if keep else None)
    step = 1 if check else len(pairs) // _LIKENESS_SAMPLE + 1
    with threadpool_limits(1, "blas"):  # no sum may depend on the number of cores
        pieces = [
            compare_in_pieces(*words, encoder)
            if all(words) and max(len(source.words), len(target.words)) > _LONG
            else compare(words, source, target)
            for words, source, target in zip(pairs, sources, targets, strict=True)
        ]
        compared = Compared(pieces, fit.measure(pairs[::step], sources[::step], targets[::step]))
        if by_simalign:
            linked = map(itermax, sources, targets)
            compared.given_links = [Links(each, []) for each in map(scored_links, linked, pieces)]
    return compared


def link_pairs(pieces: Sequence[list[ScoredPiece]], likeness: float) -> list[Links]:
    """Return the links of each pair. `likeness` is the median likeness of the corpus."""
    with threadpool_limits(1, "blas"):
        flat = [piece for of_pair in pieces for piece in of_pair]
        linked = iter(link_pieces(flat, fit.trust(likeness)))
    joined = [Links([], []) for _ in pieces]
    for whole, of_pair in zip(joined, pieces, strict=True):
        for part in islice(linked, len(of_pair)):
            whole.links.extend(part.links)
            whole.near.extend(part.near)
    return joined


def align_pairs(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance = ignore
) -> Iterator[list[Link]]:
    """Yield the links of each pair of any bitext."""
    remaining = iter(pairs)
    while corpus := list(islice(remaining, LEARNT_TOGETHER)):
        parts = [
            compare_pairs(corpus[start : start + _ENCODED_TOGETHER], encoder, advance)
            for start in range(0, len(corpus), _ENCODED_TOGETHER)
        ]
        likeness = fit.typical_likeness([pair for part in parts for pair in part.likeness])
        pieces = [pair for part in parts for pair in part.pieces]
        yield from (linked.links for linked in link_pairs(pieces, likeness))


def link_sentences(
    sentences: Sequence[Sentence],
    encoder: Encoder,
    advance: Advance = ignore,
    likeness: float | None = None,
    *,
    by_simalign: bool = False,
) -> None:
    """Set the links of sentences whose translations are already split into words.

    For a few sentences of a run, pass the run's `likeness`: they are too few to estimate it from.
    """
    pairs = list(map(pair_of, sentences))
    compared = compare_pairs(pairs, encoder, advance, keep=True, by_simalign=by_simalign)
    likeness = likeness or fit.typical_likeness(compared.likeness)
    found = compared.given_links or link_pairs(compared.pieces, likeness)
    for sentence, links in zip(sentences, found, strict=True):
        set_links(sentence, links)


def pair_of(sentence: Sentence) -> Pair:
    """Return the English words and the target words, as the encoder reads them."""
    return english_words(sentence), [word.text for word in sentence.words]


def set_links(sentence: Sentence, links: Links) -> None:
    """Store the links in the sentence. Runners-up are kept only for tokens that have a sense."""
    sentence.links = links.links
    sentence.near = [link for link in links.near if sentence.tokens[link.source].senses]
