"""The data of the report's sentence browser: compressed chunks of sentences, and their index."""

import base64
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from semproj.records import Sentence
from semproj.review.report import wording
from semproj.review.report.index import Postings, SearchIndex, as_postings, extend_postings, pack
from semproj.review.report.query import ACCENTS, BARE_LETTERS
from semproj.review.report.view import SentenceView
from semproj.text.normal import KEY_FOLDING
from semproj.wordnets.princeton import WordNet

_CHUNK_SENTENCES = 50
"""The page decompresses a chunk only when it shows one of its sentences."""


@dataclass
class BrowserData:
    size: int = 0
    chunks: list[str] = field(default_factory=list)
    chunk_positions: list[str] = field(default_factory=list)
    topics: Postings = field(default_factory=dict)
    synsets: set[str] = field(default_factory=set)
    """The synsets whose glosses the page needs."""

    def extend(self, later: "BrowserData") -> None:
        """Add the data of the next shard."""
        self.size += later.size
        self.chunks += later.chunks
        self.chunk_positions += later.chunk_positions
        extend_postings(self.topics, later.topics)
        self.synsets |= later.synsets

    def page_index(self, index: SearchIndex, wordnet: WordNet) -> str:
        """Return everything but the chunks that the page's scripts read, compressed."""
        filters = {name: packed for name, packed in index.filters.items() if name != "all"}
        return _compressed(
            {
                "chunks": self.chunk_positions,
                "folding": {str(letter): other or "" for letter, other in KEY_FOLDING.items()},
                "accents": ACCENTS,
                "bareLetters": BARE_LETTERS,
                "terms": index.terms,
                "topics": {
                    topic: (wording.topic_label(topic), packed)
                    for topic, packed in (self.topics | filters).items()
                },
                "tags": list(index.tag_rows()),
                "synsets": {
                    name: synset
                    for synset in self.synsets
                    for name in (wordnet.ili(synset), *wordnet.keys(synset))
                },
                "glosses": {synset: wordnet[synset].gloss for synset in self.synsets},
                "kinds": wording.KINDS,
                "leftOut": wording.LEFT_OUT,
                "flags": wording.FLAGS,
            },
            order="sorted",  # the terms come from sets, whose order differs between processes
        )


class BrowserBuilder:
    """Builds the browser's data for one shard."""

    def __init__(self) -> None:
        self._data = BrowserData()
        self._topics: dict[str, list[int]] = defaultdict(list)
        self._chunk: dict[int, SentenceView] = {}

    def add(self, position: int, sentence: Sentence, view: SentenceView, topics: list[str]) -> None:
        data = self._data
        data.size += 1
        for topic in set(topics):
            self._topics[topic].append(position)
        for tag in sentence.word_tags():
            data.synsets.update(sense.synset for sense in tag.senses + tag.current)
        for number in sentence.left_out:
            data.synsets.update(sense.synset for sense in sentence.tokens[number].meanings)
        self._chunk[position] = view
        if len(self._chunk) == _CHUNK_SENTENCES:
            self._close_chunk()

    def finish(self) -> BrowserData:
        if self._chunk:
            self._close_chunk()
        self._data.topics = as_postings(self._topics)
        return self._data

    def _close_chunk(self) -> None:
        self._data.chunks.append(_compressed(list(self._chunk.values())))
        self._data.chunk_positions.append(pack(list(self._chunk)))
        self._chunk = {}


def _compressed(value: object, order: Literal["sorted"] | None = None) -> str:
    data = msgspec.json.encode(value, order=order)
    return base64.b64encode(zlib.compress(data, 4)).decode()
