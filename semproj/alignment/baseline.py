"""SimAlign's Itermax on the same encoder's vectors, as a baseline for semproj's aligner."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from semproj.alignment.similarity import MOST_SUBWORDS, ScoredPiece
from semproj.formats.bitext import Pair
from semproj.inference.encoder import Encoded, Encoder
from semproj.records import Link
from semproj.system.progress import Advance, ignore

_ENCODED_TOGETHER = 1000


def simalign_links(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance = ignore
) -> Iterator[set[tuple[int, int]]]:
    """Yield each pair's links."""
    remaining = iter(pairs)
    while part := list(islice(remaining, _ENCODED_TOGETHER)):
        sources = encoder.encode([source for source, _ in part])
        yield from map(itermax, sources, encoder.encode([target for _, target in part], advance))


def itermax(source: Encoded, target: Encoded) -> set[tuple[int, int]]:
    """Return the linked words of one pair. Two words are linked if any of their subwords are."""
    from simalign import SentenceAligner  # this imports torch, which takes seconds

    if not all(0 < len(side.words) <= MOST_SUBWORDS for side in (source, target)):
        return set()
    similarity = SentenceAligner.get_similarity(source.vectors, target.vectors)
    rows, columns = np.nonzero(SentenceAligner.iter_max(similarity))
    return set(zip(source.words[rows].tolist(), target.words[columns].tolist(), strict=True))


def scored_links(linked: set[tuple[int, int]], pieces: list[ScoredPiece]) -> list[Link]:
    """Return links with the similarity and certainty that projection judges them by.

    Both are zero for a link between two pieces of a long pair, which were never compared.
    """
    links = {pair: Link(*pair, 0.0, 0.0) for pair in sorted(linked)}
    for piece in pieces:
        scores, (height, width) = piece.scores(), map(len, piece.words)
        for source, target in links:
            row, column = source - piece.start[0], target - piece.start[1]
            if 0 <= row < height and 0 <= column < width:
                similarity = round(float(scores.similarity[row, column]), 2)
                certainty = round(float(scores.certainty[row, column]), 2)
                links[source, target] = Link(source, target, similarity, certainty)
    return list(links.values())
