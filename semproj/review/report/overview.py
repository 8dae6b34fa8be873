"""The figures of the report's overview, as bar charts that the page draws."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semproj.records import Sentence
from semproj.review.report import wording
from semproj.runs.scores import StoredScore

_OUTCOMES = ("kept", "moved", "rejected", "left")


class ChartBar(NamedTuple):
    label: str
    figure: str
    length: float
    """From 0 to 1."""
    kind: str = "projected"
    """The kind of tag whose colour it takes."""
    topic: str = ""
    """The topic whose sentences a click on it lists."""


class Chart(NamedTuple):
    title: str
    bars: list[ChartBar]
    note: str = ""


@dataclass
class Overview:
    """Counts over the sentences that were given a translation."""

    sentences: int = 0
    topics: Counter[str] = field(default_factory=Counter)
    senses: Counter[str] = field(default_factory=Counter)
    """The English sense tags, by part of speech."""
    verified: int = 0
    names: int = 0
    dead_keys: int = 0
    """English tags whose sense key is not in WordNet 3.0."""
    automatic: int = 0
    """English tags that a tagger gave, not the corpus's annotators."""

    def add(self, sentence: Sentence, topics: Iterable[str]) -> None:
        self.sentences += 1
        self.verified += sentence.verified
        self.topics.update(topics)
        for token in sentence.tokens:
            if token.meanings:
                self.senses[token.pos] += 1
                self.automatic += token.automatic
            elif token.tagged:
                self.names += bool(token.senses)
                self.dead_keys += not token.senses

    def extend(self, later: "Overview") -> None:
        """Add the counts of the next shard."""
        for name, count in vars(later).items():
            setattr(self, name, getattr(self, name) + count)

    @property
    def carried(self) -> int:
        """The number of English tags that the translation has after correction."""
        return self._counts("carried").total()

    @property
    def tags(self) -> int:
        return self._counts("confidence").total()

    def charts(self, scores: Sequence[StoredScore]) -> list[Chart]:
        outcomes = [pair for kind in _OUTCOMES for pair in self._counts(kind).most_common()]
        others = {"names": self.names, "tags that WordNet 3.0 lacks": self.dead_keys}
        uncounted = " and ".join(f"{count:,} {name}" for name, count in others.items() if count)
        confidences = sorted(self._counts("confidence").items(), reverse=True)
        charts = [
            Chart(
                "What became of the English tags",
                _bars(outcomes),
                uncounted and f"Not counted: {uncounted}.",
            ),
            Chart("English tags carried over, by part of speech", self._shares()),
            Chart("Confidence of the final tags", _bars(confidences)),
            Chart("Translations that look faulty", _bars(self._counts("flag").most_common())),
            *map(_score_chart, scores),
        ]
        return [chart for chart in charts if chart.bars]

    def _counts(self, kind: str) -> Counter[str]:
        return Counter({name: n for name, n in self.topics.items() if name.startswith(f"{kind}:")})

    def _shares(self) -> list[ChartBar]:
        bars = []
        for pos, total in self.senses.most_common():
            share = self.topics[f"carried:{pos}"] / total
            label = wording.PARTS_OF_SPEECH.get(pos, "Other words")
            bars.append(
                ChartBar(label, f"{share:.0%}", share, topic=f"carried:{pos}" if share else "")
            )
        return bars


def _bars(counts: Sequence[tuple[str, int]]) -> list[ChartBar]:
    most = max((count for _, count in counts), default=1)
    return [
        ChartBar(wording.topic_label(topic), f"{count:,}", count / most, _colour(topic), topic)
        for topic, count in counts
    ]


def _colour(topic: str) -> str:
    kind, _, code = topic.partition(":")
    colours = {"kept": code, "left": "name", "flag": "doubtful", "confidence": "projected"}
    return colours.get(kind, kind)


def _score_chart(score: StoredScore) -> Chart:
    bars = [
        ChartBar(name, f"{value:.1f} ({low:.1f}–{high:.1f})", value / 100)
        for name, (value, low, high) in score.figures.items()
    ]
    return Chart(score.title, bars, "Percentages, with their 95% intervals.")
