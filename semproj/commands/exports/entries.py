"""Collect and rank the wordnet entries that one or more runs give evidence for.

An entry is a synset and a lemma. Messages and docs call it a pair, and users ask for the list with
`--format lexicon`, `omw` or `lmf`.
"""

from collections import Counter
from collections.abc import Iterable

from semproj.commands.exports.occurrences import find_occurrences
from semproj.commands.exports.ranking import CandidateEntry, Ranking
from semproj.commands.exports.selection import ExportRequest, Selection
from semproj.correction.judgements import Review
from semproj.errors import InputError
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence
from semproj.runs.judgements import read_review
from semproj.runs.lexicon import lexicon_of
from semproj.text.normal import lookup_key
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import FULL, WordNet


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
    main = main_selection(request)
    lexicon = lexicon_of(main.run, main.stage)
    entries = _ranked_entries(request, main.wordnet, lexicon, review)
    # A run that had no wordnet is compared with the language's open ones.
    existing = lexicon.wordnet or load_target_wordnet(
        main.run.language, edition=main.run.manifest.wordnet
    )
    for entry in entries:
        entry.is_guess &= not entry.accepted and not lexicon.is_listed(entry.lemma)
        entry.is_new = not existing.attests(entry.lemma, [entry.synset])
    chosen = (
        entry
        for entry in entries
        if entry.confidence >= options.min_confidence
        and (entry.is_new or not options.new_only)
        and (entry.accepted or not options.accepted_only)
    )
    return sorted(chosen, key=lambda e: (-e.confidence, -e.count, e.synset, e.lemma))


def collect_entries(
    sentences: Iterable[Sentence],
    english: WordNet,
    ranking: Ranking,
    review: Review,
    rejected: bool = False,
) -> dict[tuple[str, str], CandidateEntry]:
    """Return the entries by synset and look-up key, and count their evidence in `ranking`.

    With `rejected`, a pair whose tags `correct` rejected is among them.
    """
    entries: dict[tuple[str, str], CandidateEntry] = {}
    for sentence in sentences:
        for occurrence in find_occurrences(sentence, english):
            accepted, lemma = review.judge(occurrence.synset, occurrence.lemma)
            if accepted:
                occurrence.lemma = lemma
            ranking.count(occurrence)
            if accepted is not False and (rejected or not occurrence.is_rejected):
                if (key := (occurrence.synset, lookup_key(lemma))) not in entries:
                    entries[key] = CandidateEntry(occurrence.synset)
                entries[key].add(sentence, occurrence)
    return entries


def _ranked_entries(
    request: ExportRequest, english: WordNet, lexicon: Lexicon, review: Review
) -> list[CandidateEntry]:
    ranking = Ranking(lexicon, english)
    sentences = (sentence for each in request.selections for sentence in each.sentences())
    entries = collect_entries(sentences, english, ranking, review, request.options.keep_rejected)
    ranking.rank(entries.values())
    for synset, lemma in review.accepted_pairs():
        if synset in english:
            entry = entries.setdefault((synset, lookup_key(lemma)), CandidateEntry(synset))
            entry.spellings, entry.accepted, entry.confidence = {lemma: 1}, True, 1.0
    return list(entries.values())


def count_entries(entries: list[CandidateEntry]) -> Counter[str]:
    counts = Counter(pairs=len(entries), synsets=len({entry.synset for entry in entries}))
    if accepted := sum(entry.accepted for entry in entries):
        counts["accepted by a reviewer"] = accepted
    return counts
