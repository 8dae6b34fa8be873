"""What the report needs from one shard. Workers make these, and the page is built from them."""

from collections.abc import Sequence
from typing import NamedTuple

from semproj.records import Sentence
from semproj.report.browser import BrowserData
from semproj.report.index import SearchIndex, index_sentences
from semproj.report.overview import Overview
from semproj.report.view import topics_of, view_of, was_given_translation


class ShardSummary(NamedTuple):
    overview: Overview
    browser: BrowserData
    search_index: SearchIndex


def summarise(sentences: Sequence[Sentence], start: int) -> ShardSummary:
    """Summarise a shard whose first sentence is at position `start` of the run."""
    overview, shown = Overview(), []
    for position, sentence in enumerate(sentences, start):
        if was_given_translation(sentence):
            view = view_of(sentence)
            topics = topics_of(sentence, view)
            overview.add(sentence, topics)
            shown.append((position, sentence, view, topics))
    return ShardSummary(overview, BrowserData.of_shard(shown), index_sentences(sentences, start))
