"""The `review` command: apply a speaker's verdicts on wordnet entries to their run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from semproj.errors import InputError
from semproj.inference.machine import Machine
from semproj.review.lexicon_sheet import ReviewedRow, read_sheet
from semproj.runs.judgements import read_review, save_review
from semproj.runs.run import Run
from semproj.runs.stages.correct import correct_run
from semproj.runs.workers import Workers
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import load_wordnet


@dataclass
class ReviewResult:
    accepted: int
    refused: int
    corrected: int
    unsure: int
    """These four fields count the pairs in the sheets that were given."""
    without_tags: int
    """How many of those pairs no tag of the run has, for example after a new translation."""
    verdicts: int
    """How many verdicts the run now holds, earlier ones included."""
    tags: dict[str, int]
    """How many tags the run's verdicts accept, refuse or give another lemma."""


def apply_review(
    folder: Path, sheets: Path | Sequence[Path], machine: Machine | None = None
) -> ReviewResult:
    """Store the sheets' verdicts in the run, and run `correct` again with the same settings."""
    paths = [Path(sheets)] if isinstance(sheets, str | Path) else list(map(Path, sheets))
    with Workers(machine) as workers, Run.editing(folder) as run:
        settings = run.correction
        rows = _reviewed_rows(paths, run)
        verdicts = [row.verdict for row in rows if row.verdict]
        unsure = [(row.synset, row.lemma) for row in rows if not row.verdict]
        earlier, tagged = read_review(run), _tagged_pairs(run)
        is_known = [
            (v.synset, lookup_key(v.lemma)) in tagged or earlier.concerns(v.lemma) for v in verdicts
        ]
        # Once a correction is applied, the run no longer shows which forms had the old lemma.
        forms = {(v.synset, lookup_key(v.lemma)): v.forms for v in earlier.verdicts} | tagged
        verdicts = [
            replace(v, forms=tuple(sorted(forms.get((v.synset, lookup_key(v.lemma)), ()))))
            if v.accepted and v.corrected
            else v
            for v in verdicts
        ]
        review = earlier.updated(verdicts, unsure)
        save_review(run, review)
        correct_run(run, settings, workers)
        counts = run.stage("corrected").counts
    return ReviewResult(
        accepted=sum(verdict.accepted for verdict in verdicts),
        refused=sum(not verdict.accepted for verdict in verdicts),
        corrected=sum(bool(verdict.corrected) for verdict in verdicts),
        unsure=len(unsure),
        without_tags=is_known.count(False),
        verdicts=len(review),
        tags={
            effect: counts.get(f"review: {effect}", 0)
            for effect in ("accepted", "refused", "lemma corrected")
        },
    )


def _tagged_pairs(run: Run) -> dict[tuple[str, str], set[str]]:
    """Return the forms of each synset and lemma that a tag has, or had before a rule changed it."""
    stage = "corrected" if run.has("corrected") else "projected"
    sentences = (
        sentence for shard in run.shards for sentence in run.stream_translated(stage, shard)
    )
    forms = defaultdict(set)
    for sentence in sentences:
        for tag in sentence.word_tags():
            for sense in (*tag.senses, *tag.current):
                forms[sense.synset, lookup_key(tag.lemma)].add(lookup_key(sentence.surface(tag)))
    return forms


def _reviewed_rows(paths: Sequence[Path], run: Run) -> list[ReviewedRow]:
    """Return one row for each reviewed pair, and refuse sheets that contradict each other."""
    english = load_wordnet(run.manifest.wordnet)
    reviewed: dict[tuple[str, str], ReviewedRow] = {}
    for path in paths:
        rows = list(read_sheet(path, run.language, english))
        if not rows:
            raise InputError(f"{path}: no row has a verdict. Write yes or no under `verdict`.")
        for row in rows:
            key = (row.synset, lookup_key(row.lemma))
            first = reviewed.setdefault(key, row)
            if first.verdict and row.verdict and first.verdict != row.verdict:
                raise InputError(
                    f"{row.place}: {row.lemma} in {row.synset} has another verdict at "
                    f"{first.place}. Keep one."
                )
            reviewed[key] = row if row.verdict else first
    return list(reviewed.values())
