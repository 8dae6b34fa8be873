"""Find sentences for `show`: by id, word, lemma or synset."""

from collections import Counter
from dataclasses import dataclass

from semproj.errors import InputError
from semproj.records import Sentence
from semproj.report.view import FILTERS, filters_of, search_terms
from semproj.store.run import Run
from semproj.text.normal import lookup_key, normalise
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.princeton import load_wordnet


@dataclass
class Found:
    total: int
    senses: list[tuple[str, str, int]]
    """Lemma, synset and count, for the tags that the query names."""
    sentences: list[Sentence]


def search(
    run: Run, query: str, *, only: str | None = None, limit: int = 5, stage: str | None = None
) -> Found:
    """The examples cover as many of the senses as they can."""
    if only not in (None, *FILTERS):
        raise InputError(f"Unknown filter {only!r}. Give one of {', '.join(FILTERS)}.")
    sense = load_wordnet(run.manifest.wordnet).sense_of_key(query) if "%" in query else None
    named = sense.synset if sense else synset_of_offset(query)
    key = named or lookup_key(normalise(query, run.language))
    total = 0
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], Sentence] = {}
    first: list[Sentence] = []
    for sentence in run.sentences(run.tagged_stage(stage)):
        if key not in search_terms(sentence) or (only and only not in filters_of(sentence)):
            continue
        total += 1
        if len(first) < limit:
            first.append(sentence)
        for tag in sentence.word_tags():
            for synset in (sense.synset for sense in tag.current):
                if key in (synset, lookup_key(tag.lemma)):
                    counts[tag.lemma, synset] += 1
                    examples.setdefault((tag.lemma, synset), sentence)
    if not total:
        raise InputError(
            f"{run.name}: nothing matches {query!r}. Give a sentence id, a word, "
            "a lemma or a synset."
        )
    ranked = counts.most_common()
    chosen = {s.id: s for s in [*(examples[pair] for pair, _ in ranked), *first]}
    return Found(total, [(*pair, count) for pair, count in ranked], list(chosen.values())[:limit])
