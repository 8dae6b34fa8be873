"""MWN and BP as published, with the paper's filters, on a bitext tagged on both sides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from semproj.correction import bp, mwn
from semproj.errors import InputError
from semproj.formats.raganato import key_lines
from semproj.formats.tagged_bitext import Mention, SentencePair
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.wordnets import omw
from semproj.wordnets.labels import Labels, kind_of, map_to_wordnet_30, synset_of_offset
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import TargetWordnet

_CACHED, _CHECKED_KEYS = 2**18, 2000
NON_EXISTENT, NON_LITERAL, HYPERNYM = (
    "non-existent sense",
    "non-literal translation",
    "hypernym translation",
)
FILTERS = (NON_EXISTENT, NON_LITERAL, HYPERNYM)


class BitextSide:
    """One language of a bitext: its wordnet, and the way its key file writes senses."""

    def __init__(
        self, language: Language, wordnet: TargetWordnet | None, labels: Labels, place: object
    ) -> None:
        """`wordnet` is the one that the user gave for this language, or None for the default."""
        self.language = language
        self._labels, self._place = labels, place
        english = labels.wordnet
        if wordnet is None and language.code != "en":
            wordnet = omw.load_target_wordnet(language)
            if not wordnet:
                raise InputError(
                    f"The OMW has no {language.name} wordnet. Give one with --wordnet."
                )
        self._wordnet = wordnet
        synsets = [entry.synset for entry in wordnet.entries()] if wordnet else []
        self._ids = set(synsets)
        self.has_other_ids = 2 * sum(synset not in english for synset in synsets) > len(synsets)
        """True if most of the wordnet's synset ids are not offsets of WordNet 3.0."""
        self.synsets = lru_cache(_CACHED)(self._synsets)
        self.synset = lru_cache(_CACHED)(self._synset)

    def shares_ids_with(self, other: "BitextSide") -> bool:
        if self.has_other_ids and other.has_other_ids:
            return not self._ids.isdisjoint(other._ids)
        return self.has_other_ids == other.has_other_ids

    def check_keys(self, path: Path) -> None:
        """Refuse a key file of WordNet 3.1 offsets, since corrections would mix in those of 3.0."""
        rows = () if self.has_other_ids else islice(key_lines(path), _CHECKED_KEYS)
        offsets = {synset_of_offset(label) for _, _, labels in rows for label in labels}
        if map_to_wordnet_30(list(filter(None, offsets)), self._labels.wordnet, path):
            raise InputError(f"{path}: its offsets are WordNet 3.1's. Use sense keys or 3.0's.")

    def _synsets(self, lemma: str) -> frozenset[str]:
        lemma = normalise(lemma, self.language)
        if self._wordnet is None:
            return frozenset(self._labels.wordnet.synsets(lemma))
        return self._wordnet.synsets(lemma)

    def _synset(self, label: str) -> str | None:
        """Return the synset of a label, or None if it is outside the wordnet."""
        if self.has_other_ids and (label in self._ids or kind_of(label) in (None, "offsets")):
            return synset_of_offset(label) or label
        return next(iter(self._labels.synsets(label, self._place)), None)

    def label(self, synset: str, mention: Mention) -> str | None:
        """Return the synset written as the mention's label is, or None if it has no BabelNet id."""
        old = mention.labels[0]
        kind = kind_of(old)
        if kind == "offsets" and synset_of_offset(synset):
            prefix = "wn:" if old.lower().startswith("wn:") else ""
            return prefix + (synset if "-" in old else synset.replace("-", ""))
        if kind is None or synset not in self._labels.wordnet or old in self._ids:
            return synset
        sense = self._labels.wordnet.sense_in(synset, mention.lemma.replace(" ", "_"))
        return self._labels.label(sense, kind)

    def gloss(self, synset: str) -> str:
        """Return the English gloss or, for a synset outside WordNet 3.0, its lemmas."""
        if self.has_other_ids or synset not in self._labels.wordnet:
            return ", ".join(self._wordnet.words(synset) if self._wordnet else [])
        return self._labels.wordnet[synset].gloss


def read_given_wordnets(
    names: Sequence[str], languages: list[Language]
) -> list[TargetWordnet | None]:
    """Return each language's wordnet from the `--wordnet` files, or None if they have none."""
    files = [omw.read_wordnet_file(Path(name), languages) for name in names]
    for name, by_language in zip(names, files, strict=True):
        if not any(by_language.values()):
            wanted = " or ".join(language.name for language in languages)
            raise InputError(f"{name}: it has no lemma in {wanted}. Check its language code.")
    return [
        omw.merge([by_language[language] for by_language in files], language) or None
        for language in languages
    ]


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
    def __init__(self, source: BitextSide, target: BitextSide, shared_ids: WordNet | None) -> None:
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
        source_ids, target_ids = (Counter(ids[side] for ids in linked) for side in (0, 1))
        self.counts["sense pairs"] += len(linked)
        for source, target in linked.values():
            if source_ids[source.id] > 1 or target_ids[target.id] > 1:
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


def mwn_change(source: WordSense, target: WordSense) -> Change | None:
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
