"""Build the report, one HTML file, from a summary of each shard."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from semproj.review.pages import write_page
from semproj.review.report import wording
from semproj.review.report.browser import BrowserData
from semproj.review.report.index import SearchIndex, save_index
from semproj.review.report.overview import Overview
from semproj.review.report.summary import ShardSummary
from semproj.runs.facts import facts_of
from semproj.runs.provenance import audit_figure, file_name, parts_of
from semproj.runs.run import Run
from semproj.runs.scores import current_scores
from semproj.system import files
from semproj.system.cache import code_digest
from semproj.wordnets.princeton import load_wordnet

MOST_SENTENCES = 60_000
"""The browser takes no further shard once it has this many. The overview covers all shards."""
_HEAD_BYTES = 1000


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
    corpus = run.settings("source")["corpus"]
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
    return files.digest(files.as_json([code_digest("review"), run.stage(stage).digest, shown]))
