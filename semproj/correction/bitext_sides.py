"""One language of a bitext: its wordnet, and the way in which its key file writes senses."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from semproj.correction.bitext import SideWordnet
from semproj.errors import InputError
from semproj.formats.raganato import key_lines
from semproj.formats.tagged_bitext import Mention
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.wordnets import omw
from semproj.wordnets.labels import Labels, kind_of, synset_of_offset
from semproj.wordnets.target import TargetWordnet
from semproj.wordnets.versions import map_to_wordnet_30

_CACHED, _CHECKED_KEYS = 2**18, 2000


class BitextSide:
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
        self.vocabulary = SideWordnet(
            lru_cache(_CACHED)(self._synsets), lru_cache(_CACHED)(self._synset)
        )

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
