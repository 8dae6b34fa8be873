"""Cut texts into passages, whose sentences are each other's context, and encode them in batches."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from semproj.inference.encoder import Encoded, load_encoder
from semproj.inference.machine import Machine
from semproj.records import Word
from semproj.tagging.texts import TaggedText

PASSAGE_WORDS = 1000
_SENTENCE_WORDS = 400  # a user's own sentence may be of any length
_BATCH_WORDS = 8000


class Segment(NamedTuple):
    """One sentence of a text. A segment with no words marks the end of the text."""

    text: TaggedText
    words: list[Word]


Batch = list[list[Segment]]
Sentences = list[tuple[list[Word], Encoded]]


def cut(texts: Iterable[TaggedText], context: str) -> Iterator[list[Segment]]:
    segments: list[Segment] = []
    size = 0
    for text in texts:
        for words in text.sentences:
            for start in range(0, len(words), _SENTENCE_WORDS):
                if size >= PASSAGE_WORDS:
                    yield segments
                    segments, size = [], 0
                segments.append(Segment(text, words[start : start + _SENTENCE_WORDS]))
                size += len(segments[-1].words)
        segments.append(Segment(text, []))
        if context == "line" or not text.sentences:
            yield segments
            segments, size = [], 0
    if segments:
        yield segments


def encode(batch: Batch, machine: Machine) -> list[Sentences]:
    """Return each passage's sentences with their vectors."""
    sentences = [[segment.words for segment in own if segment.words] for own in batch]
    texts = [[word.text for word in words] for own in sentences for words in own]
    encoder = load_encoder(machine)
    for words in texts:
        # The encoder knows `corta`, but cuts `Corta` to pieces. It has common names whole.
        if words[0].istitle() and (size := encoder.model().size)(words[0]) > 1 == size(
            words[0].lower()
        ):
            words[0] = words[0].lower()
    encoded = iter(encoder.encode(texts))
    return [[(words, next(encoded)) for words in own] for own in sentences]


def encoded_batches(
    passages: Iterable[list[Segment]], machine: Machine, has_more: Callable[[], bool]
) -> Iterator[tuple[Batch, list[Sentences]]]:
    """The encoder works on the next batch while this one is being tagged.

    Whenever `has_more` says that reading on would mean waiting, all that was read is yielded first.
    """
    waiting: list[tuple[Batch, Future[list[Sentences]]]] = []
    batch: Batch = []
    words = 0
    with ThreadPoolExecutor(1) as pool:
        for segments in passages:
            batch.append(segments)
            words += sum(len(segment.words) or 1 for segment in segments)
            may_go_on = has_more() or bool(segments[-1].words)
            if words >= _BATCH_WORDS or not may_go_on:
                waiting.append((batch, pool.submit(encode, batch, machine)))
                batch, words = [], 0
                while len(waiting) > may_go_on:
                    done, future = waiting.pop(0)
                    yield done, future.result()
        waiting.append((batch, pool.submit(encode, batch, machine)))
        yield from ((done, future.result()) for done, future in waiting)
