"""Princeton WordNet 3.0, read straight from its database files: NLTK's reader is far slower."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from semproj.errors import ResourceError
from semproj.records import Sense
from semproj.wordnets import resources

_LETTER_OF_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_DATA_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}
_POSITION_MARK = re.compile(r"\((?:a|p|ip)\)")
HYPERNYMS = frozenset({"@", "@i"})
INSTANCE_OF = frozenset({"@i"})
_REMEDY = "Run: python -m nltk.downloader -f wordnet"
_DAMAGED = f"WordNet's index.sense is damaged. {_REMEDY}"
_CACHED = 2**16
_LAST_SENSE = "zyrian%1:10:00:: 06957042"
_NOUN_CLASSES = (
    "Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
_VERB_CLASSES = (
    "body change cognition communication competition consumption contact creation emotion motion "
    "perception possession social stative weather"
)
_SUPERSENSES = [
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUN_CLASSES.split()),
    *(f"verb.{name}" for name in _VERB_CLASSES.split()),
    "adj.ppl",
]
FULL, SAMPLE = "wordnet-3.0", "sample"


class Synset(NamedTuple):
    lemmas: list[str]
    gloss: str
    examples: list[str]
    pointers: list[tuple[str, str]]


class _IndexEntry(NamedTuple):
    """A line of `index.sense`."""

    key: str
    synset: str
    number: int
    frequency: int


class WordNet:
    """Sense keys, synsets and glosses. A synset is an id such as `02268268-a`.

    The index stays a sorted list of lines, and only those that are looked up are parsed. That
    keeps loading quick and small, which matters because every worker process does it.
    """

    is_whole = True

    def __init__(self, index: Iterable[str]) -> None:
        """`index` holds lines of `index.sense`: key, offset, sense number, count."""
        self._index = sorted(index)
        self._synsets: dict[str, Synset] = {}
        self._entries = lru_cache(_CACHED)(self._find_entries)
        self.supersense = lru_cache(_CACHED)(self._find_supersense)
        """Returns a synset's lexicographer class, such as `noun.animal`."""
        self._entry = lru_cache(_CACHED)(self._find_entry)

    def __contains__(self, synset: str) -> bool:
        return synset in self._all_synsets

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._all_synsets))

    def sense_of_key(self, key: str) -> Sense | None:
        """Return a key's sense, or None if WordNet 3.0 lacks the key.

        SemCor's `(a)` after a lemma and UFSAC's `%3` on satellites are accepted.
        """
        key = _POSITION_MARK.sub("", key.lower())
        entry = self._entry(key) or self._entry(key.replace("%3", "%5"))
        return Sense(entry.synset, entry.key) if entry else None

    def sense_in(self, synset: str, lemma: str = "") -> Sense:
        """Return the synset with the key of `lemma`, or failing that of its first lemma."""
        key = self._key_in(synset, lemma) or self._key_in(synset, self[synset].lemmas[0])
        if not key:
            raise KeyError(synset)
        return Sense(synset, key)

    def keys(self, synset: str) -> list[str]:
        return self._keys[synset]

    def sense_number(self, key: str) -> int:
        return self._required_entry(key).number

    def sense_count(self, key: str) -> int:
        """Return how often the sense is tagged in Princeton's concordances."""
        return self._required_entry(key).frequency

    def lemmas(self) -> Collection[str]:
        return self._all_lemmas.keys()

    def frequency(self, synset: str) -> int:
        """Return how often the synset is tagged in Princeton's concordances."""
        return self._frequencies.get(synset, 0)

    def synsets(self, lemma: str) -> list[str]:
        """Return the synsets of an English lemma, in the order of their sense numbers."""
        return [entry.synset for entry in self._entries(lemma.lower().replace(" ", "_"))]

    def irregular_lemmas(self, form: str, letter: str) -> list[str]:
        """Return the lemmas of an irregular form in a part of speech: `win` for `won`."""
        return _exceptions(letter).get(form.lower(), []) if self.is_whole else []

    def _find_supersense(self, synset: str) -> str:
        if not self.is_whole:
            return _SUPERSENSES[int(self.sense_in(synset).key.split(":")[1])]
        after_offset = int(synset[:8]) + 9
        return _SUPERSENSES[int(_data_file(synset[-1])[after_offset : after_offset + 2])]

    def ili(self, synset: str) -> str:
        """Return the synset's id in the Collaborative Interlingual Index, such as `i46360`."""
        return self._ili_ids[synset]

    def synset_of_ili(self, ili: str) -> str | None:
        """Return the synset of an ILI id, or None if the concept is newer than WordNet 3.0."""
        return self._synsets_by_ili.get(ili)

    def related(self, synset: str, symbols: frozenset[str] | None = None) -> set[str]:
        """Return the synsets that pointers with these symbols lead to. None means any pointer."""
        pointers = self[synset].pointers
        return {other for symbol, other in pointers if symbols is None or symbol in symbols}

    def ancestors(self, synset: str) -> set[str]:
        """Return the synset's hypernyms at every level."""
        ancestors: set[str] = set()
        layer = {synset} if synset in self else set()
        while layer := {p for s in layer for p in self.related(s, HYPERNYMS)} - ancestors:
            ancestors |= layer
        return ancestors

    def __getitem__(self, synset: str) -> Synset:
        if synset not in self._synsets:
            self._synsets[synset] = self._read(synset)
        return self._synsets[synset]

    def _read(self, synset: str) -> Synset:
        data, offset = _data_file(synset[-1]), int(synset[:8])
        head, _, text = data[offset : data.index(b"\n", offset)].decode().partition(" | ")
        fields = head.split()
        after_lemmas = 4 + 2 * int(fields[3], 16)
        pointers = fields[after_lemmas + 1 :][: 4 * int(fields[after_lemmas])]
        return Synset(
            lemmas=[_POSITION_MARK.sub("", lemma) for lemma in fields[4:after_lemmas:2]],
            gloss=re.split(r'[;:,]\s*"', text)[0].strip(" ;"),
            examples=re.findall(r'[;:,]\s*"([^"]+)"', text),
            pointers=[
                (pointers[i], f"{pointers[i + 1]}-{pointers[i + 2].replace('s', 'a')}")
                for i in range(0, len(pointers), 4)
            ],
        )

    def _find_entries(self, lemma: str) -> list[_IndexEntry]:
        """Return a lemma's lines of the index, in the order of their sense numbers."""
        start = bisect_left(self._index, f"{lemma}%")
        end = bisect_left(self._index, f"{lemma}&", start)  # `&` is the character after `%`
        return sorted(map(_parse_entry, self._index[start:end]), key=lambda entry: entry.number)

    def _find_entry(self, key: str) -> _IndexEntry | None:
        position = bisect_left(self._index, f"{key} ")
        line = self._index[position] if position < len(self._index) else ""
        return _parse_entry(line) if line and line.partition(" ")[0] == key else None

    def _required_entry(self, key: str) -> _IndexEntry:
        if entry := self._entry(key):
            return entry
        raise KeyError(key)

    def _key_in(self, synset: str, lemma: str) -> str:
        entries = self._entries(lemma.lower())
        return max((entry.key for entry in entries if entry.synset == synset), default="")

    @cached_property
    def _all_synsets(self) -> frozenset[str]:
        return frozenset(map(_synset_of_line, self._index))

    @cached_property
    def _all_lemmas(self) -> dict[str, None]:
        return dict.fromkeys(line.partition("%")[0] for line in self._index)

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for line in self._index:
            keys[_synset_of_line(line)].append(line.partition(" ")[0])
        return dict(keys)

    @cached_property
    def _ili_ids(self) -> dict[str, str]:
        """The ILI numbers WordNet 3.0's synsets by part of speech, and then by offset."""
        by_offset = list(self)
        ordered = (synset for letter in "arvn" for synset in by_offset if synset[-1] == letter)
        return {synset: f"i{number}" for number, synset in enumerate(ordered, 1)}

    @cached_property
    def _synsets_by_ili(self) -> dict[str, str]:
        return {ili: synset for synset, ili in self._ili_ids.items()}

    @cached_property
    def _frequencies(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for entry in map(_parse_entry, (line for line in self._index if not line.endswith(" 0"))):
            counts[entry.synset] += entry.frequency
        return counts


def _parse_entry(line: str) -> _IndexEntry:
    try:
        key, _, number, count = line.split()
        return _IndexEntry(key, _synset_of_line(line), int(number), int(count))
    except ValueError:
        raise ResourceError(_DAMAGED) from None


def _synset_of_line(line: str) -> str:
    try:
        start = line.index(" ") + 1
        return f"{line[start : start + 8]}-{_LETTER_OF_TYPE[line[line.index('%') + 1]]}"
    except (ValueError, LookupError):
        raise ResourceError(_DAMAGED) from None


class _SampleWordNet(WordNet):
    """The few synsets that the bundled sample needs."""

    is_whole = False

    def __init__(self) -> None:
        lines = (resources.SAMPLE / "english.tsv").read_text("utf-8").splitlines()
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        super().__init__(index_line for index_line, _, _ in rows)
        self._ili_ids = {_synset_of_line(index_line): ili for index_line, ili, _ in rows}
        for index_line, _, gloss in rows:
            synset = self._synsets.setdefault(
                _synset_of_line(index_line), Synset([], gloss, [], [])
            )
            synset.lemmas.append(index_line.partition("%")[0])


@cache
def _data_file(letter: str) -> bytes:
    return (resources.root_of("wordnet") / _DATA_FILES[letter]).read_bytes()


@cache
def _exceptions(letter: str) -> dict[str, list[str]]:
    file = resources.root_of("wordnet") / f"{_DATA_FILES[letter].partition('.')[2]}.exc"
    rows = map(str.split, file.read_bytes().decode().splitlines())
    return {form: lemmas for form, *lemmas in rows}


def path_of(edition: str) -> Path:
    """Return the file or folder that an edition is read from."""
    return resources.SAMPLE if edition == SAMPLE else resources.path_of("wordnet")


@cache
def load_wordnet(edition: str = FULL) -> WordNet:
    """Return English WordNet 3.0, or the part of it that is bundled with the sample."""
    if edition == SAMPLE:
        return _SampleWordNet()
    root = resources.root_of("wordnet")
    try:
        text = (root / "index.sense").read_bytes().decode()
    except (ValueError, KeyError, FileNotFoundError):
        text = ""
    index = text.splitlines()
    if not index or not index[-1].startswith(_LAST_SENSE):  # also if the file is cut short
        raise ResourceError(f"{root}: this is not a whole WordNet 3.0. {_REMEDY}")
    if text.count(" ") < 3 * len(index) or text.count("%") != len(index):
        raise ResourceError(_DAMAGED)
    return WordNet(index)
