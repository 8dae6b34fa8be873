"""The request that each format's writer receives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from semproj.commands.exports.selection import Selection
from semproj.commands.options.tools import Export
from semproj.records import Sentence
from semproj.runs.output import Output
from semproj.wordnets.princeton import FULL


@dataclass(frozen=True)
class ExportRequest:
    options: Export
    outputs: Sequence[Output]
    """One for each of the format's `endings`."""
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
