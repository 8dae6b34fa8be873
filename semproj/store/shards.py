"""Cutting sentences into shards, and a shard's bytes."""

from collections.abc import Iterable, Iterator

import msgspec

from semproj.records import Sentence

SHARD_SENTENCES = 1000
_SHARD_CHARACTERS = 300_000  # the aligner holds a vector for every subword of a shard
_SENTENCE = msgspec.json.Decoder(Sentence)


def cut_into_shards(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """By the corpus alone, and between documents unless one is very long."""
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


def decode_shard(data: bytes) -> list[Sentence]:
    return _SENTENCE.decode_lines(data)
