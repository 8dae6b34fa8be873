"""Collect and rank the wordnet entries that one or more runs give evidence for.

An entry is a synset and a lemma. Messages and docs call it a pair, and users ask for the list with
`--format lexicon`, `omw` or `lmf`.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from semproj.correction.review import Review
from semproj.errors import InputError
from semproj.exports.occurrences import ExampleSentence, find_examples
from semproj.exports.ranking import CandidateEntry, Ranking
from semproj.exports.request import ExportRequest
from semproj.exports.selection import Selection
from semproj.records import Sentence
from semproj.runs.judgements import read_review
from semproj.runs.lexicon import lexicon_of
from semproj.text.normal import lookup_key
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import FULL, load_wordnet
from semproj.wordnets.target import TargetWordnet


def main_selection(request: ExportRequest) -> Selection:
    """Return the first run with the full English WordNet, since that has every run's synsets."""
    return max(request.selections, key=lambda selection: selection.run.manifest.wordnet == FULL)


def chosen_entries(request: ExportRequest) -> list[CandidateEntry]:
    """Return the entries that the options ask for, best first, and none that a reviewer refused."""
    options = request.options
    review = Review(v for s in request.selections for v in read_review(s.run).verdicts)
    if options.accepted_only and not review.accepted_pairs():
        raise InputError(
            f"{request.selection.run.name}: no pair has been accepted. Export --format lexicon, "
            "fill in its `verdict` column and give the file to `semproj review`."
        )
    entries = _ranked_entries(request, review)
    existing = _existing_wordnet(main_selection(request))
    for entry in entries:
        entry.is_new = not existing.attests(entry.lemma, [entry.synset])
    chosen = (
        entry
        for entry in entries
        if entry.confidence >= options.min_confidence
        and (entry.is_new or not options.new_only)
        and (entry.accepted or not options.accepted_only)
    )
    return sorted(chosen, key=lambda e: (-e.confidence, -e.count, e.synset, e.lemma))


def _existing_wordnet(selection: Selection) -> TargetWordnet:
    """Return the run's wordnet, or the language's open wordnets if the run had none."""
    run = selection.run
    wordnet = lexicon_of(run, selection.stage).wordnet
    return wordnet or load_target_wordnet(run.language, edition=run.manifest.wordnet)


def collect_entries(
    examples: Iterable[ExampleSentence], ranking: Ranking, review: Review
) -> dict[tuple[str, str], CandidateEntry]:
    """Return the entries by synset and look-up key, and count their evidence in `ranking`."""
    entries: dict[tuple[str, str], CandidateEntry] = {}
    is_reviewed = bool(review)
    for example in examples:
        for occurrence in example.occurrences:
            accepted, lemma = None, occurrence.lemma
            if is_reviewed:
                accepted, lemma = review.judge(occurrence.synset, lemma)
            if accepted:
                occurrence.lemma = lemma
            ranking.count(occurrence)
            if accepted is not False and not occurrence.is_rejected:
                if (key := (occurrence.synset, lookup_key(lemma))) not in entries:
                    entries[key] = CandidateEntry(occurrence.synset)
                entries[key].add(example, occurrence)
    return entries


def _ranked_entries(request: ExportRequest, review: Review) -> list[CandidateEntry]:
    main = main_selection(request)
    ranking = Ranking(lexicon_of(main.run, main.stage), main.wordnet)
    task = partial(_examples_of_shard, main.run.manifest.wordnet)
    shards = (s for run in request.selections for s in run.map_shards(task, request.workers))
    entries = collect_entries((example for shard in shards for example in shard), ranking, review)
    ranking.rank(entries.values())
    for synset, lemma in review.accepted_pairs():
        if synset in main.wordnet:
            entry = entries.setdefault((synset, lookup_key(lemma)), CandidateEntry(synset))
            entry.spellings, entry.accepted, entry.confidence = {lemma: 1}, True, 1.0
    return list(entries.values())


def _examples_of_shard(edition: str, sentences: Iterable[Sentence]) -> list[ExampleSentence]:
    return find_examples(sentences, load_wordnet(edition))


def count_entries(entries: list[CandidateEntry]) -> Counter[str]:
    counts = Counter(pairs=len(entries), synsets=len({entry.synset for entry in entries}))
    if accepted := sum(entry.accepted for entry in entries):
        counts["accepted by a reviewer"] = accepted
    return counts
