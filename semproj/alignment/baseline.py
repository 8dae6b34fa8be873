"""SimAlign's Itermax on the same encoder's vectors, as a baseline for semproj's aligner."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from semproj.formats.bitext import Pair
from semproj.inference.encoder import Encoder
from semproj.system.progress import Advance, ignore

_ENCODED_TOGETHER = 1000


def simalign_links(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance = ignore
) -> Iterator[set[tuple[int, int]]]:
    """Yield each pair's links. Two words are linked if any of their subwords are."""
    from simalign import SentenceAligner  # this imports torch, which takes seconds

    remaining = iter(pairs)
    while part := list(islice(remaining, _ENCODED_TOGETHER)):
        sources = encoder.encode([source for source, _ in part])
        targets = encoder.encode([target for _, target in part], advance)
        for source, target in zip(sources, targets, strict=True):
            if not len(source.words) or not len(target.words):
                yield set()
                continue
            similarity = SentenceAligner.get_similarity(source.vectors, target.vectors)
            rows, columns = np.nonzero(SentenceAligner.iter_max(similarity))
            yield set(zip(source.words[rows].tolist(), target.words[columns].tolist(), strict=True))
