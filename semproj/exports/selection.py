"""What an export takes from a run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from semproj.errors import InputError
from semproj.files import digest
from semproj.progress import track
from semproj.records import Sentence
from semproj.store.run import Run
from semproj.wordnets.princeton import WordNet, load_wordnet


@dataclass(frozen=True)
class Selection:
    run: Run
    stage: str
    min_confidence: float = 0.0
    documents: frozenset[str] | None = None

    @cached_property
    def wordnet(self) -> WordNet:
        return load_wordnet(self.run.manifest.wordnet)

    def sentences(self) -> Iterator[Sentence]:
        """Those that have a translation."""
        for sentence in track(self.run.sentences(self.stage), "Exporting", self.run.size):
            is_wanted = self.documents is None or sentence.document.name in self.documents
            if sentence.is_translated and is_wanted:
                yield sentence

    def split(self, dev: float) -> tuple["Selection", "Selection"]:
        """Training and development documents, by a hash of their names: alike in any language."""
        names = {sentence.document.name for sentence in self.run.sentences("source")}
        if not 0 < dev < 1 or len(names) < 2:
            raise InputError(
                f"--dev takes a share between 0 and 1, and a run of two documents or more. "
                f"{self.run.name} has {len(names)}."
            )
        order = sorted(names, key=lambda name: digest(name.encode()))
        cut = min(max(round(dev * len(order)), 1), len(order) - 1)
        training, development = frozenset(order[cut:]), frozenset(order[:cut])
        return replace(self, documents=training), replace(self, documents=development)
