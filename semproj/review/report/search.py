"""Find sentences for `show`, by word, lemma, phrase, sense or id."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from semproj.errors import InputError
from semproj.records import Sentence
from semproj.review.report.index import SearchIndex, unpack
from semproj.review.report.query import Query
from semproj.runs.run import Run
from semproj.wordnets.princeton import load_wordnet


@dataclass
class SearchResult:
    total: int
    """The number of sentences that match."""
    senses: list[tuple[str, str, int]]
    """The lemma, synset and number of the tags that match, the most frequent first.

    A sense that was searched for and that no tag has is listed with an empty lemma and 0.
    """
    sentences: list[Sentence]


def search_index(
    run: Run, stage: str, index: SearchIndex, text: str, only: str | None, limit: int
) -> SearchResult:
    """Count the matching sentences, and return up to `limit` that show the most senses."""
    query = Query(text, run.language, load_wordnet(run.manifest.wordnet))
    matches, candidates = query.look_up(index)
    if only:
        allowed = set(unpack(index.filters.get(only, "")))
        matches, candidates = matches & allowed, candidates & allowed
    unchecked = _read(run, stage, candidates - matches)
    matches |= {position for position, sentence in unchecked if query.is_phrase_of(sentence)}
    if not matches:
        raise InputError(
            f"{run.name}: nothing matches {text!r} among the {only or 'translated'} sentences. "
            "Give a word, a lemma, a phrase, a sense, or the id of a sentence or a document."
        )
    senses = _matching_senses(index, query, matches)
    examples = [positions[0] for _, _, positions in senses]
    shown = list(dict.fromkeys([*examples, *sorted(matches)]))[:limit]
    sentences = dict(_read(run, stage, set(shown)))
    counts = [(lemma, synset, len(positions)) for lemma, synset, positions in senses]
    if query.synset and not counts:
        counts = [("", query.synset, 0)]
    return SearchResult(len(matches), counts, [sentences[position] for position in shown])


def _matching_senses(
    index: SearchIndex, query: Query, matches: set[int]
) -> list[tuple[str, str, list[int]]]:
    """Return the lemma, synset and positions of the matching tags, the most frequent first."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    for synset, lemma, keys, packed in index.tag_rows():
        if any(map(query.matches, keys)):
            found[lemma, synset] += [at for at in unpack(packed) if at in matches]
    senses = [(*sense, sorted(positions)) for sense, positions in found.items() if positions]
    return sorted(senses, key=lambda sense: (-len(sense[2]), sense[2][0]))


def _read(run: Run, stage: str, positions: Collection[int]) -> Iterator[tuple[int, Sentence]]:
    """Yield the sentences at these positions, reading only the shards that hold one."""
    start = 0
    for shard, size in enumerate(run.translated_sizes()):
        if wanted := [at for at in range(start, start + size) if at in positions]:
            sentences = run.read_translated(stage, shard, [at - start for at in wanted])
            yield from zip(wanted, sentences, strict=True)
        start += size
