"""The ways in which files name a synset: sense key, offset in WordNet 3.0 or 3.1, BabelNet id."""

import copy
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from semproj.errors import InputError
from semproj.records import Sense
from semproj.system.tables import SEPARATORS, read_table
from semproj.wordnets import resources
from semproj.wordnets.princeton import FULL, WordNet, load_wordnet

LabelKind = Literal["offsets", "keys", "babelnet"]
_OFFSET = re.compile(r"(?:wn:)?(\d{8})-?([nvasr])", re.IGNORECASE)
_BABELNET = re.compile(r"bn:\d{8}[nvar]", re.IGNORECASE)
WORDNET_31 = "wordnet31"
_MIN_UNKNOWN_TO_REFUSE = 3


def synset_of_offset(label: str) -> str | None:
    """Return `08913434-n` for `wn:08913434n`, or None if the label is not an offset."""
    match = _OFFSET.fullmatch(label)
    return f"{match[1]}-{match[2].lower().replace('s', 'a')}" if match else None


def offset_label(synset: str) -> str:
    return "wn:" + synset.replace("-", "")


def kind_of(label: str) -> LabelKind | None:
    if _OFFSET.fullmatch(label):
        return "offsets"
    if _BABELNET.fullmatch(label):
        return "babelnet"
    return "keys" if re.search(r"%[1-5]:\d\d:\d\d:", label) else None


class Labels:
    """Converts between the labels in key files and WordNet 3.0's senses."""

    def __init__(self, wordnet: WordNet, babelnet_map: Path | None = None) -> None:
        self.wordnet = wordnet
        self._from_babelnet = _read_babelnet_map(babelnet_map) if babelnet_map else None
        self._to_wordnet_30: dict[str, str] | None = None
        if self._from_babelnet:
            used = {synset for synsets in self._from_babelnet.values() for synset in synsets}
            if mapping := map_to_wordnet_30(used, wordnet, babelnet_map):
                for synsets in self._from_babelnet.values():
                    synsets[:] = [mapping[synset] for synset in synsets if synset in mapping]

    def for_file(self, labels: Iterable[str], place: object) -> "Labels":
        """Return the reader for a file with these labels, whose offsets may be WordNet 3.1's."""
        offsets = set(filter(None, map(synset_of_offset, labels)))
        reader = copy.copy(self)
        reader._to_wordnet_30 = map_to_wordnet_30(offsets, self.wordnet, place)
        return reader

    def synsets(self, label: str, place: object) -> list[str]:
        """Return the label's synsets: none if it is well formed but outside WordNet 3.0."""
        kind = kind_of(label)
        if kind == "keys":
            sense = self.wordnet.sense_of_key(label)
            return [sense.synset] if sense else []
        if kind == "offsets":
            synset = synset_of_offset(label) or ""
            synsets = [self._to_wordnet_30.get(synset, "") if self._to_wordnet_30 else synset]
        elif kind is None:
            raise InputError(
                f"{place}: {label!r} is no sense label. "
                "Use a sense key, wn:08913434n or bn:00002362n."
            )
        elif self._from_babelnet is None:
            raise InputError(f"{place}: {label} is a BabelNet id. Add --babelnet-map FILE.")
        else:
            synsets = self._from_babelnet.get(label.lower(), [])
        return [synset for synset in synsets if synset in self.wordnet]

    def senses(self, label: str, lemma: str, place: object) -> list[Sense]:
        if sense := self.wordnet.sense_of_key(label):
            return [sense]
        return [self.wordnet.sense_in(synset, lemma) for synset in self.synsets(label, place)]

    def label(self, sense: Sense, kind: LabelKind) -> str | None:
        """Return the sense's label of this kind, or None if the BabelNet map lacks the synset."""
        if kind == "babelnet":
            return self._to_babelnet.get(sense.synset)
        return sense.key if kind == "keys" else offset_label(sense.synset)

    @cached_property
    def _to_babelnet(self) -> dict[str, str]:
        if self._from_babelnet is None:
            raise InputError("BabelNet labels need a map. Add --babelnet-map FILE.")
        return {s: label for label, synsets in self._from_babelnet.items() for s in synsets}


def _read_babelnet_map(path: Path) -> dict[str, list[str]]:
    mapping: dict[str, list[str]] = {}
    for number, cells in read_table(path, separators=SEPARATORS + " "):
        line = " ".join(cells)
        label = _BABELNET.search(line)
        offsets = _OFFSET.finditer(_BABELNET.sub("", line))
        synsets = [synset_of_offset(match[0]) or "" for match in offsets]
        if label and synsets:
            mapping.setdefault(label[0].lower(), []).extend(synsets)
        elif mapping and not line.startswith("#"):
            raise InputError(f"{path}, line {number}: expected `bn:00000001n wn:08641944n`.")
    if not mapping:
        raise InputError(f"{path}: no line is like `bn:00000001n wn:08641944n`. Check the file.")
    return mapping


def map_to_wordnet_30(
    synsets: Collection[str], english: WordNet, place: object
) -> dict[str, str] | None:
    """Return the map that one file's offsets need, or None if they are WordNet 3.0's already.

    The file is judged as a whole: a few offsets exist in both versions, for different synsets.
    """
    unknown = [synset for synset in synsets if synset not in english]
    is_mostly_unknown = 2 * len(unknown) > len(synsets)
    if not english.is_whole or not is_mostly_unknown:
        return None
    mapping = _from_wordnet_31() if resources.find(WORDNET_31) else None
    if mapping and 2 * sum(synset in mapping for synset in synsets) > len(synsets):
        return mapping
    if len(unknown) < _MIN_UNKNOWN_TO_REFUSE and len(unknown) < len(synsets):
        return None
    remedy = (
        "Nor are they WordNet 3.1's. Map them to 3.0."
        if mapping
        else "If they are WordNet 3.1's, semproj maps them once you have run: "
        f"python -m nltk.downloader {WORDNET_31}"
    )
    raise InputError(
        f"{place}: most of its synsets, such as {min(unknown)}, are not WordNet 3.0 offsets. "
        + remedy
    )


@cache
def _from_wordnet_31() -> dict[str, str]:
    """Map each 3.1 synset to the 3.0 synset that shares most sense keys, as keys seldom change."""
    english = load_wordnet(FULL)
    index = (resources.root_of(WORDNET_31) / "index.sense").read_text(encoding="utf-8")
    newer = WordNet(index.splitlines())
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for synset in newer:
        for key in newer.keys(synset):
            if sense := english.sense_of_key(key):
                votes[synset][sense.synset] += 1
    return {synset: counts.most_common(1)[0][0] for synset, counts in votes.items()}
