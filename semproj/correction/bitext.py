"""MWN and BP as published, with the paper's filters, on a bitext tagged on both sides."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from semproj.correction import bp, mwn
from semproj.formats.tagged_bitext import Mention, SentencePair
from semproj.wordnets.princeton import WordNet

NON_EXISTENT, NON_LITERAL, HYPERNYM = (
    "non-existent sense",
    "non-literal translation",
    "hypernym translation",
)
FILTERS = (NON_EXISTENT, NON_LITERAL, HYPERNYM)


@dataclass
class SideWordnet:
    """One side's wordnet, and how its labels name synsets."""

    synsets: Callable[[str], Set[str]]
    """Return the synsets of a lemma."""
    synset: Callable[[str], str | None]
    """Return the synset of a label, or None if it is outside the wordnet."""


class WordSense(Struct, gc=False):
    """A tagged word, with the synset of its tag and all the synsets of its lemma."""

    mention: Mention
    synset: str
    word_synsets: Set[str]


class Change(NamedTuple):
    """A correction: `sense` is to get `synset`, because of the `other` word linked to it."""

    side: mwn.Side
    sense: WordSense
    synset: str
    other: Mention


class BitextCorrector:
    def __init__(
        self, source: SideWordnet, target: SideWordnet, shared_ids: WordNet | None
    ) -> None:
        """`shared_ids` is the wordnet whose synsets both sides use, if they do."""
        self._wordnets = (source, target)
        self._ancestors = lru_cache(2**17)(shared_ids.ancestors) if shared_ids else None
        self.filters = FILTERS if shared_ids else FILTERS[:1]
        self.counts: Counter[str] = Counter()

    def sense_pairs(
        self, pair: SentencePair, links: Iterable[tuple[int, int]]
    ) -> Iterator[tuple[WordSense, WordSense]]:
        """Yield the linked senses that pass the filters, and count the others by reason."""
        sources, targets = pair.source.mentions, pair.target.mentions
        linked = {
            (sources[i].id, targets[j].id): (sources[i], targets[j])
            for i, j in links
            if i in sources and j in targets
        }
        shared_sources, shared_targets = (
            _repeated([ids[side] for ids in linked]) for side in (0, 1)
        )
        self.counts["sense pairs"] += len(linked)
        for source, target in linked.values():
            if source.id in shared_sources or target.id in shared_targets:
                self.counts["left alone: several links"] += 1
            elif len(source.labels) > 1 or len(target.labels) > 1:
                self.counts["left alone: several senses"] += 1
            elif not ((s := self._sense(source, 0)) and (t := self._sense(target, 1))):
                self.counts["left alone: outside WordNet"] += 1
            elif name := self._filter(s, t):
                self.counts[f"filtered: {name}"] += 1
            else:
                yield s, t

    def _sense(self, mention: Mention, side: int) -> WordSense | None:
        wordnet = self._wordnets[side]
        synset = wordnet.synset(mention.labels[0])
        return WordSense(mention, synset, wordnet.synsets(mention.lemma)) if synset else None

    def _filter(self, source: WordSense, target: WordSense) -> str | None:
        """Return the name of the paper's filter that excludes the pair, or None."""
        if source.synset not in source.word_synsets or target.synset not in target.word_synsets:
            return NON_EXISTENT
        if self._ancestors is None or source.synset == target.synset:
            return None
        if source.word_synsets.isdisjoint(target.word_synsets):
            return NON_LITERAL
        is_broader = source.synset in self._ancestors(target.synset)
        return HYPERNYM if is_broader or target.synset in self._ancestors(source.synset) else None


def _repeated(ids: list[str]) -> set[str]:
    if len(set(ids)) == len(ids):
        return set()
    return {name for name, count in Counter(ids).items() if count > 1}


def mwn_change(source: WordSense, target: WordSense) -> Change | None:
    if source.synset == target.synset:
        return None
    side = mwn.side_to_correct(
        source.synset, target.synset, source.word_synsets & target.word_synsets
    )
    if side == "source":
        return Change(side, source, target.synset, target.mention)
    return Change(side, target, source.synset, source.mention) if side else None


def bp_change(
    source: WordSense, target: WordSense, mapping: Mapping[str, bp.Edge]
) -> Change | None:
    synset = bp.corrected_target(source.synset, target.synset, target.word_synsets, mapping)
    return Change("target", target, synset, source.mention) if synset else None
