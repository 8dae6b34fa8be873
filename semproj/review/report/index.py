"""An inverted index of a run: the sentences in which each word, lemma, sense or id occurs.

It is built shard by shard and stored in the run, so that `show` reads only the sentences that it
prints. It knows a sentence by its position among the run's translated sentences.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, chain
from operator import sub
from pathlib import Path

import msgspec
import regex
from msgspec import Struct

from semproj import __version__
from semproj.records import Sentence
from semproj.review.report.view import filters_of
from semproj.runs.run import Run
from semproj.system import files
from semproj.text.normal import lookup_key

Postings = dict[str, str]
"""For each key, the positions of its sentences, in the form that `pack` writes."""
_LETTERS_AND_DIGITS = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class SearchIndex(Struct):
    terms: Postings
    """The words and lemmas of both languages, the synsets and the ids, as look-up keys."""
    tags: Postings
    """By synset, lemma and English lemma, with tabs between. A position repeats for each tag."""
    filters: Postings
    """By the names that `show --only` takes, and `all` for every sentence with a translation."""

    @classmethod
    def empty(cls) -> "SearchIndex":
        return cls({}, {}, {})

    def tag_rows(self) -> Iterator[tuple[str, str, list[str], str]]:
        """Yield each synset and lemma, the look-up keys that find its tags, and their positions."""
        for key, packed in self.tags.items():
            synset, lemma, english = key.split("\t", 2)
            yield synset, lemma, [synset, lookup_key(lemma), lookup_key(english)], packed

    def extend(self, later: "SearchIndex") -> None:
        """Add the index of the next shard."""
        for mine, theirs in zip(*map(msgspec.structs.astuple, (self, later)), strict=True):
            extend_postings(mine, theirs)


def index_sentences(sentences: Iterable[Sentence], start: int) -> SearchIndex:
    """Return the index of one shard, whose first sentence is at position `start`."""
    terms, tags, filters = (defaultdict[str, list[int]](list) for _ in range(3))
    for position, sentence in numbered(sentences, start):
        for term in search_terms(sentence):
            terms[term].append(position)
        for tag in sentence.word_tags():
            english = "" if tag.source is None else sentence.tokens[tag.source].lemma
            for sense in tag.current:
                tags[f"{sense.synset}\t{tag.lemma}\t{english}"].append(position)
        for name in ("all", *filters_of(sentence)):
            filters[name].append(position)
    return SearchIndex(as_postings(terms), as_postings(tags), as_postings(filters))


def numbered(sentences: Iterable[Sentence], start: int) -> Iterator[tuple[int, Sentence]]:
    """Yield each sentence that has any translation, even a faulty one, with its position."""
    return ((at, s) for at, s in enumerate(sentences, start) if "missing" not in s.flags)


def search_terms(sentence: Sentence) -> set[str]:
    """Return the words and lemmas of both languages, the synsets and the ids, as look-up keys."""
    english, tokens = sentence.english, sentence.tokens
    words = {word.text for word in sentence.words}
    words.update([english[token.span[0] : token.span[1]] for token in tokens])
    terms = [sentence.id, sentence.document.name, *words]
    terms += [word.lemma for word in sentence.words]
    terms += [token.lemma for token in tokens]
    for tag in sentence.word_tags():
        terms += [tag.lemma, *[sense.synset for sense in tag.senses + tag.current]]
    # An English sense can be searched for even where it was not projected.
    terms += [sense.synset for number in sentence.left_out for sense in tokens[number].meanings]
    keys = set(map(lookup_key, filter(None, terms)))
    keys.update(*[word_parts(word) for word in words if not word.isalpha()])
    keys.update(*map(word_parts, english.split()))  # the tokens of `can't` are `ca` and `n't`
    return keys


@lru_cache(2**17)
def word_parts(text: str) -> tuple[str, ...]:
    """Return the runs of letters and digits in a text, so that `l'eau` gives `l` and `eau`."""
    return tuple(_LETTERS_AND_DIGITS.findall(lookup_key(text)))


def pack(positions: list[int]) -> str:
    """Write rising positions as the first one and the gaps after it, which take less space."""
    return " ".join(map(str, map(sub, positions, [0, *positions])))


def unpack(packed: str) -> Iterator[int]:
    """Yield the positions that `pack` wrote. A comma separates those of two shards."""
    return chain.from_iterable(accumulate(map(int, part.split())) for part in packed.split(","))


def as_postings(positions: Mapping[str, list[int]]) -> Postings:
    return {key: pack(numbers) for key, numbers in positions.items()}


def extend_postings(postings: Postings, later: Postings) -> None:
    for key, packed in later.items():
        postings[key] = f"{postings[key]},{packed}" if key in postings else packed


def load_index(run: Run, stage: str) -> SearchIndex | None:
    """Return the stored index, or None if it is missing, damaged or in an older layout."""
    try:
        return msgspec.json.decode(_index_file(run, stage).read_bytes(), type=SearchIndex)
    except (FileNotFoundError, *files.BAD_JSON):
        return None


def save_index(run: Run, stage: str, index: SearchIndex) -> None:
    with suppress(OSError):  # a read-only run is indexed again for each search
        files.write_bytes(_index_file(run, stage), msgspec.json.encode(index, order="sorted"))


def _index_file(run: Run, stage: str) -> Path:
    """Return a path in the stage's folder, so that the index is deleted with the tags."""
    version = files.digest(f"{__version__} {run.stage(stage).digest}".encode())
    return run.path / stage / f"search-{version[:16]}.json"
