"""The options of `export`, and the request that each format's writer receives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from semproj.exports.selection import Selection
from semproj.records import Sentence
from semproj.runs.output import Output
from semproj.runs.stages.source import CorpusPart
from semproj.runs.workers import Workers
from semproj.wordnets.princeton import FULL


@dataclass(frozen=True)
class Export:
    """The options of `semproj export`, one field for each."""

    format: str
    to: Path
    stage: str | None = None
    min_confidence: float = 0.0
    labels: str = "offsets"
    babelnet_map: Path | None = None
    dev: float | None = None
    corpus: str | None = None
    limit: int | None = None
    new_only: bool = False
    accepted_only: bool = False
    keep_rejected: bool = False
    translator: str | None = None
    licence: str | None = None
    sample: int | None = None
    seed: int | None = None
    lang: str | None = None
    model: str | None = None
    prompt: Path | None = None
    overwrite: bool = False

    @property
    def part(self) -> CorpusPart:
        """Return which of the corpus's English sentences are taken."""
        return CorpusPart(self.limit or None, self.sample or None, self.seed or 0)

    def given(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}


@dataclass(frozen=True)
class ExportRequest:
    options: Export
    outputs: Sequence[Output]
    """One for each of the format's `endings`."""
    workers: Workers
    selections: Sequence[Selection] = ()
    """One for each run. Empty when the English is exported."""
    english: Iterable[Sentence] = ()
    edition: str = FULL
    """The edition of English WordNet that the senses in `english` are from."""

    @property
    def output(self) -> Output:
        return self.outputs[0]

    @property
    def selection(self) -> Selection:
        return self.selections[0]
