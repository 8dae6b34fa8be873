"""Build the report, one HTML file, from a summary that a worker makes of each shard."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from semproj.records import Sentence
from semproj.review.pages import compressed, write_page
from semproj.review.report import wording
from semproj.review.report.index import (
    Postings,
    SearchIndex,
    as_postings,
    extend_postings,
    index_sentences,
    numbered,
    pack,
    save_index,
)
from semproj.review.report.overview import Overview
from semproj.review.report.search import ACCENTS, BARE_LETTERS
from semproj.review.report.view import SentenceView, topics_of, view_of
from semproj.runs.provenance import audit_figure, facts_of, file_name, parts_of
from semproj.runs.run import Run
from semproj.runs.scores import current_scores
from semproj.system import files
from semproj.system.cache import code_digest
from semproj.text.normal import KEY_FOLDING
from semproj.wordnets.princeton import WordNet, load_wordnet

_CHUNK_SENTENCES = 50
"""The page decompresses a chunk only when it shows one of its sentences."""
MOST_SENTENCES = 60_000
"""The browser takes no further shard once it has this many. The overview covers all shards."""
_HEAD_BYTES = 1000


@dataclass
class BrowserData:
    """What the page's scripts read: compressed chunks of sentences, and their topics."""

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
        return compressed(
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


class ShardSummary(NamedTuple):
    overview: Overview
    browser: BrowserData
    search_index: SearchIndex


def summarise(sentences: Iterable[Sentence], start: int) -> ShardSummary:
    """Summarise a shard whose first sentence is at position `start`."""
    sentences = list(sentences)
    overview, browser = Overview(), BrowserData()
    views: dict[int, SentenceView] = {}
    positions_of_topic: dict[str, list[int]] = defaultdict(list)
    for position, sentence in numbered(sentences, start):
        views[position] = view_of(sentence)
        topics = topics_of(sentence, views[position])
        overview.add(sentence, topics)
        for topic in set(topics):
            positions_of_topic[topic].append(position)
        for tag in sentence.word_tags():
            browser.synsets.update(sense.synset for sense in tag.senses + tag.current)
        for number in sentence.left_out:
            browser.synsets.update(sense.synset for sense in sentence.tokens[number].meanings)
    positions = list(views)
    for first in range(0, len(positions), _CHUNK_SENTENCES):
        chunk = positions[first : first + _CHUNK_SENTENCES]
        browser.chunks.append(compressed([views[position] for position in chunk]))
        browser.chunk_positions.append(pack(chunk))
    browser.size, browser.topics = len(views), as_postings(positions_of_topic)
    return ShardSummary(overview, browser, index_sentences(sentences, start))


def write_report_page(
    run: Run, stage: str, summaries: Iterable[ShardSummary], file: IO[str]
) -> None:
    """Write the page from the shards' summaries in order, and store the index for `show`."""
    overview, browser, index = Overview(), BrowserData(), SearchIndex.empty()
    browser_index = index
    for summary in summaries:
        overview.extend(summary.overview)
        if browser.size < MOST_SENTENCES:
            browser.extend(summary.browser)
        elif browser_index is index:
            browser_index = copy.deepcopy(index)
        index.extend(summary.search_index)
    save_index(run, stage, index)
    scores = current_scores(run, stage)
    corpus = run.source.corpus
    write_page(
        "report.html",
        file,
        inputs=_hash_of_inputs(run, stage),
        language=run.language,
        corpus="SemCor" if corpus == "semcor" else file_name(corpus),
        overview=overview,
        untranslated=run.size - overview.sentences,
        shown=browser.size,
        translator=next(part for part in parts_of(run, stage) if part.role == "Translation"),
        audit=audit_figure(run, stage),
        wording=wording,
        charts=overview.charts(scores),
        scores=scores,
        provenance=facts_of(run, stage),
        index=browser.page_index(browser_index, load_wordnet(run.manifest.wordnet)),
        chunks=browser.chunks,
    )


def is_up_to_date(page: Path, run: Run, stage: str) -> bool:
    """Return whether the page was written from the run's present tags, scores and audits."""
    with page.open("rb") as file:
        return _hash_of_inputs(run, stage).encode() in file.read(_HEAD_BYTES)


def _hash_of_inputs(run: Run, stage: str) -> str:
    shown = [current_scores(run, stage), audit_figure(run, stage), facts_of(run, stage)]
    return files.digest(
        files.as_json([code_digest("semproj.review"), run.stage(stage).digest, shown])
    )
