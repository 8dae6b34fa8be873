"""The counts behind the report's plots."""

import re
from collections import Counter
from dataclasses import dataclass, field

from semproj.records import Sentence
from semproj.report.view import kind_of

_BROWN_GENRES = {
    "a": "Press: reportage", "b": "Press: editorial", "c": "Press: reviews", "d": "Religion",
    "e": "Skills and hobbies", "f": "Popular lore", "g": "Belles lettres", "h": "Government",
    "j": "Learned", "k": "General fiction", "l": "Mystery", "m": "Science fiction",
    "n": "Adventure", "p": "Romance", "r": "Humour",
}  # fmt: skip
_POS_NAMES = {"NOUN": "Nouns", "VERB": "Verbs", "ADJ": "Adjectives", "ADV": "Adverbs"}
_KEPT = {
    "attested": "Kept, in the wordnet",
    "projected": "Kept, not in the wordnet",
    "doubtful": "Kept, doubtful",
}
_MOST_GENRES = 15
CONFIDENCE_BINS = 20


@dataclass
class Coverage:
    """Of the live word senses in the English, those that stand in the translation."""

    source: Counter[str] = field(default_factory=Counter)
    standing: Counter[str] = field(default_factory=Counter)

    def add(self, group: str, stands: bool) -> None:
        self.source[group] += 1
        self.standing[group] += stands

    def percentages(self) -> dict[str, float]:
        return {group: 100 * self.standing[group] / count for group, count in self.source.items()}


@dataclass
class Overview:
    fates: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Source tags, by the kind that colours them and by label."""
    by_pos: Coverage = field(default_factory=Coverage)
    by_genre: Coverage = field(default_factory=Coverage)
    confidence: Counter[int] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)

    def add(self, sentence: Sentence) -> None:
        self.flags.update(sentence.flags)
        self.fates.update(("name", f"Left out: {reason}") for reason in sentence.left_out.values())
        standing = set()
        for tag in sentence.tags:
            if tag.current and not tag.name:
                standing.add(tag.source)
                band = min(int(tag.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)
                self.confidence[band] += 1
            if tag.source is None or not tag.senses:
                continue
            if tag.verdict and tag.outcome != "kept":
                self.fates[tag.outcome, f"{tag.outcome.capitalize()}: {tag.verdict.rule}"] += 1
            else:
                kind = kind_of(tag)
                self.fates[kind, "Names" if tag.name else _KEPT[kind]] += 1
        genre = self._genre(sentence.document.name)
        for index, token in enumerate(sentence.tokens):
            if token.meanings:
                self.by_pos.add(_POS_NAMES.get(token.pos, "Other"), index in standing)
                self.by_genre.add(genre, index in standing)

    def _genre(self, document: str) -> str:
        """Outside the Brown corpus, each of the first documents stands for itself."""
        match = re.fullmatch(r"br-([a-r])\d+", document)
        genre = _BROWN_GENRES.get(match[1], document) if match else document
        has_room = genre in self.by_genre.source or len(self.by_genre.source) < _MOST_GENRES
        return genre if has_room else "Others"
