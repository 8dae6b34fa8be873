"""Read the lexicon that a run keeps, so that later commands see the words that `project` saw."""

import threading
from pathlib import Path
from typing import Any

import msgspec

from semproj.lexicon.lexicon import Learnt, Lexicon, LexiconData
from semproj.runs.aggregates import aggregate_file, read_aggregate
from semproj.runs.run import Run
from semproj.system.files import as_json
from semproj.wordnets.target import WordnetSource

_loading = threading.Lock()
_loaded: dict[tuple[Path, bytes], Lexicon] = {}


def lexicon_of(run: Run, stage: str) -> Lexicon:
    """Return the lexicon that a stage of the run used. Each process loads it once."""
    key = run.path, as_json([run.manifest.language, run.settings(stage)["lexicon"]])
    with _loading:
        if key not in _loaded:
            _loaded.clear()
            _loaded[key] = Lexicon.from_data(run.language, lexicon_data(run, stage))
        return _loaded[key]


def lexicon_data(run: Run, stage: str) -> LexiconData:
    """Return the wordnet, lemmas and function words of the `projected` or `corrected` stage."""
    return read_lexicon(run, run.settings(stage)["lexicon"])


def read_lexicon(run: Run, settings: dict[str, Any]) -> LexiconData:
    """Return the data that a stage's `lexicon` settings name."""
    data = read_aggregate(aggregate_file(run, settings["table"]), LexiconData)
    data.sources = msgspec.convert(settings["sources"], list[WordnetSource])
    if settings.get("learnt"):
        data.learnt = read_aggregate(aggregate_file(run, settings["learnt"]), Learnt)
    return data
