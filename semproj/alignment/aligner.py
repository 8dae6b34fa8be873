"""Align sentences with their translations, or any bitext."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from threadpoolctl import threadpool_limits

from semproj.alignment.long_pairs import match_in_pieces
from semproj.alignment.matching import Matching, likeness, match
from semproj.formats.bitext import Pair
from semproj.inference.encoder import Encoded, Encoder
from semproj.progress import Advance, ignore
from semproj.records import Link, Sentence
from semproj.text.english import english_words

_CHUNK = 1000
_LONG = 200  # subwords
_SLIP_MARGIN = 0.08


def align_pairs(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance = ignore
) -> Iterator[list[Link]]:
    remaining = iter(pairs)
    while chunk := list(islice(remaining, _CHUNK)):
        sources = encoder.encode([source for source, _ in chunk])
        targets = encoder.encode([target for _, target in chunk], advance)
        with threadpool_limits(1, "blas"):  # as in a run: no sum depends on the number of cores
            links = [
                _match(words, (source, target), encoder).links
                for words, source, target in zip(chunk, sources, targets, strict=True)
            ]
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
    words = [[word.text for word in sentence.words] for sentence in sentences]
    targets = encoder.encode(words, advance)
    for sentence, own, source, target in zip(sentences, words, english, targets, strict=True):
        sentence.links, near = _match((english_words(sentence), own), (source, target), encoder)
        sentence.near = [link for link in near if sentence.tokens[link.source].senses]
    if may_slip:
        given = [index for index, sentence in enumerate(sentences) if sentence.words]
        for position in slipped([english[i] for i in given], [targets[i] for i in given]):
            sentence = sentences[given[position]]
            sentence.flags, sentence.links, sentence.near = [*sentence.flags, "slipped"], [], []


def _match(words: Pair, encoded: tuple[Encoded, Encoded], encoder: Encoder) -> Matching:
    if all(words) and any(len(side.words) > _LONG for side in encoded):
        return match_in_pieces(*words, encoder)
    return match(*encoded)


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
