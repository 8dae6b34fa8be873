"""Read the lexicon that a run keeps, so that later commands see the words that `project` saw."""

import threading
from pathlib import Path

from semproj.lexicon.lexicon import Learnt, Lexicon, LexiconData
from semproj.runs.aggregates import aggregate_file, read_aggregate
from semproj.runs.run import Run
from semproj.runs.settings import LexiconSettings
from semproj.system.files import as_json

_loading = threading.Lock()
_loaded: dict[tuple[Path, bytes], Lexicon] = {}


def lexicon_of(run: Run, stage: str) -> Lexicon:
    """Return the lexicon that `projected` or `corrected` used. Each process loads it once."""
    settings = run.tagging(stage).lexicon
    key = run.path, as_json([run.language, settings])
    with _loading:
        if key not in _loaded:
            _loaded.clear()
            _loaded[key] = Lexicon.from_data(run.language, read_lexicon(run, settings))
        return _loaded[key]


def read_lexicon(run: Run, settings: LexiconSettings) -> LexiconData:
    """Return the wordnet, lemmas and function words that the settings name."""
    data = read_aggregate(aggregate_file(run, settings.table), LexiconData)
    data.sources = list(settings.sources)
    if settings.learnt:
        data.learnt = read_aggregate(aggregate_file(run, settings.learnt), Learnt)
    return data
