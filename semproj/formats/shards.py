"""Cut sentences into shards, and encode a shard as JSON Lines."""

import io
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from semproj.records import Sentence

SHARD_SENTENCES = 1000
NOT_TRANSLATED = "no translation"
"""The reason for which the tags of a sentence with no translation are left out."""
_SHARD_CHARACTERS = 300_000  # the aligner holds a vector for every subword of a shard


class SentenceText(Struct, gc=False):
    """A sentence's id and English, which decode ten times as fast as the whole sentence."""

    id: str
    english: str = ""


_SENTENCE = msgspec.json.Decoder(Sentence)
_TEXT = msgspec.json.Decoder(SentenceText)


def cut_into_shards(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Yield shards that depend on the corpus alone, cut between documents unless one is long."""
    shard: list[Sentence] = []
    characters = 0
    for sentence in sentences:
        full = len(shard) >= SHARD_SENTENCES and sentence.document != shard[-1].document
        if full or len(shard) >= 1.5 * SHARD_SENTENCES or characters >= _SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
        shard.append(sentence)
        characters += len(sentence.english)
    if shard:
        yield shard


def encode_shard(sentences: Iterable[Sentence]) -> bytes:
    return msgspec.json.Encoder().encode_lines(sentences)


def decode_shard(data: bytes, rows: Iterable[int] | None = None) -> list[Sentence]:
    """Return a shard's sentences, or only those at the positions `rows`."""
    if rows is None:
        return _SENTENCE.decode_lines(data)
    lines = data.split(b"\n")
    return [_SENTENCE.decode(lines[row]) for row in rows]


def stream_shard(data: bytes) -> Iterator[Sentence]:
    """Return a shard's sentences one at a time, which is twice as fast if none is kept."""
    return map(_SENTENCE.decode, io.BytesIO(data))


def decode_texts(data: bytes) -> list[SentenceText]:
    return _TEXT.decode_lines(data)
