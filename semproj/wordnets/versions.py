"""Recognise the offsets of WordNet 3.1, and map them to those of WordNet 3.0."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache

from semproj.errors import InputError
from semproj.wordnets import resources
from semproj.wordnets.princeton import FULL, WordNet, load_wordnet

WORDNET_31 = "wordnet31"
_MIN_UNKNOWN_TO_REFUSE = 3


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
