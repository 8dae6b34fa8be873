"""Read words out of context, and test by that whether the encoder can read a language."""

import heapq
from collections.abc import Sequence

import numpy as np

from semproj.inference.encoder import Matrix, load_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.model import load_query_map, load_table
from semproj.tagging.vectors import span_vectors
from semproj.wordnets.target import Entry

_WORDS = 400
_LEAST_FIT = 0.2  # most languages that the encoder knows have 0.25 to 0.35, and gibberish has 0


def can_read(lexicon: Lexicon, corpus: SenseCounts, machine: Machine) -> bool:
    """Return whether the sense model puts common words near the senses that they have."""
    entries = _common_entries(lexicon, corpus)
    return bool(entries) and mean_fit(entries, machine) >= _LEAST_FIT


def _common_entries(lexicon: Lexicon, corpus: SenseCounts) -> list[Entry]:
    if corpus:
        senses = heapq.nlargest(_WORDS, corpus.senses, key=lambda sense: sense.count)
        return [Entry(sense.synset, sense.lemma) for sense in senses]
    table, entries = load_table(), lexicon.wordnet.entries()
    order = np.argsort(-table.odds[table.rows(entry.synset for entry in entries)], kind="stable")
    return [entries[index] for index in order[:_WORDS]]


def mean_fit(entries: list[Entry], machine: Machine) -> float:
    """Return the mean cosine of the words, each read alone, with their synsets."""
    queries, table = queries_alone([entry.lemma for entry in entries], machine), load_table()
    return float(np.vecdot(queries, table.vectors(table.rows(e.synset for e in entries))).mean())


def queries_alone(lemmas: Sequence[str], machine: Machine, cache: str | None = None) -> Matrix:
    """Return the query of each lemma out of any context."""
    texts = [[lemma.replace("_", " ")] for lemma in lemmas]
    encoded = load_encoder(machine).encode(texts, cache=cache)
    words = np.concatenate([span_vectors(own, [(0, 1)]) for own in encoded])
    return load_query_map().read(words, words, np.arange(len(words)))[0]
