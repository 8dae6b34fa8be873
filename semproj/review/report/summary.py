"""What the report needs from one shard. Workers make these, and the page is built from them."""

from collections.abc import Iterable
from typing import NamedTuple

from semproj.records import Sentence
from semproj.review.report.browser import BrowserBuilder, BrowserData
from semproj.review.report.index import IndexBuilder, SearchIndex
from semproj.review.report.overview import Overview
from semproj.review.report.view import topics_of, view_of, was_given_translation


class ShardSummary(NamedTuple):
    overview: Overview
    browser: BrowserData
    search_index: SearchIndex


def summarise(sentences: Iterable[Sentence], start: int) -> ShardSummary:
    """Summarise a shard whose first sentence is at position `start`."""
    overview, browser, index = Overview(), BrowserBuilder(), IndexBuilder()
    for position, sentence in enumerate(sentences, start):
        if was_given_translation(sentence):
            view = view_of(sentence)
            topics = topics_of(sentence, view)
            overview.add(sentence, topics)
            browser.add(position, sentence, view, topics)
            index.add(position, sentence)
    return ShardSummary(overview, browser.finish(), index.finish())
