"""Vectors for words in their sentences."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from semproj.inference.encoder import Encoded, Encoder, Matrix, unit
from semproj.system.progress import ignore, progress_bar

Span = tuple[int, int]
"""The index of the first word, and of the one after the last."""
_ENCODED_TOGETHER = 1000  # texts


def span_vectors(encoded: Encoded, spans: Sequence[Span]) -> Matrix:
    """Return a unit vector for each span of words: the mean of its subwords, or zeros."""
    bounds = np.array(spans, np.int64).reshape(-1, 2)
    inside = (bounds[:, :1] <= encoded.words) & (encoded.words < bounds[:, 1:])
    return unit(inside.astype(np.float32) @ encoded.vectors)


class Text(NamedTuple):
    """A sentence, and the spans in it whose vectors are wanted."""

    words: list[str]
    spans: list[Span]


def text_vectors(
    texts: Sequence[Text], encoder: Encoder, description: str, cache: str | None = None
) -> Iterator[Matrix]:
    """Yield each text's unit vectors: one for the whole text, then one for each span.

    A progress bar is shown unless every text is in the encoder's `cache`.
    """
    is_cached = not texts or (cache and encoder.has_all([text.words for text in texts], cache))
    with nullcontext(ignore) if is_cached else progress_bar(description, len(texts)) as advance:
        for start in range(0, len(texts), _ENCODED_TOGETHER):
            part = texts[start : start + _ENCODED_TOGETHER]
            sentences = encoder.encode([text.words for text in part], advance, cache=cache)
            for text, encoded in zip(part, sentences, strict=True):
                yield span_vectors(encoded, [(0, len(text.words)), *text.spans])
