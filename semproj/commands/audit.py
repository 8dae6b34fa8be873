"""The `audit` command: draw a sample, score the answers, and apply them to the run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from semproj.commands.report import refresh_report
from semproj.correction.judgements import Override, whole
from semproj.errors import InputError
from semproj.review.audit import items, scoring, sentences, sheets
from semproj.review.audit.judges import Judge, Sheet, with_earlier_judges
from semproj.review.audit.scoring import Agreement, Answers
from semproj.runs.folder import CORRECTIONS, SUMMARY
from semproj.runs.judgements import read_overrides, save_overrides
from semproj.runs.lexicon import lexicon_of
from semproj.runs.output import Output
from semproj.runs.run import Run
from semproj.runs.scores import StoredAudit, StoredScore, basis_of, save_audit, save_score
from semproj.runs.workers import Workers
from semproj.system import files
from semproj.system.progress import warn
from semproj.wordnets.princeton import load_wordnet

Sheets = Path | Sequence[Path]
"""One judge's sheet, or a sheet for each judge."""


@dataclass
class AuditScore:
    sample: str
    drawn: int
    judged: int
    is_current: bool
    """False if the tags have been made again since the sample was drawn."""
    by_rule: dict[str, scoring.Outcomes]
    precision: dict[str, scoring.Precision]
    """With several judges, a tag is right if more than half of those who answered say so."""
    signature: str
    by_judge: dict[str, scoring.Precision] = field(default_factory=dict)
    agreement: Agreement | None = None
    faults: dict[str, int] = field(default_factory=dict)
    """The tags with a wrong extent or lemma, or the sentences whose translation is bad."""


def _is_bitext(folder: Path) -> bool:
    return (folder / SUMMARY).is_file()


def draw_audit(
    folder: Path,
    *,
    sample: str = items.CORRECTIONS,
    size: int = 100,
    seed: int = 0,
    to: Path | None = None,
    overwrite: bool = False,
) -> tuple[Path, Path | None, int]:
    """Draw a sample, and return the paths of its web page and CSV file and the number of items.

    The answer key is stored in `folder`, which is a run or the output of `correct-bitext`.
    Whole sentences have only a page.
    """
    folder, sample = Path(folder), sample.lower()
    if sample not in (items.CORRECTIONS, *(items.TAGS, items.SENTENCES) * (not _is_bitext(folder))):
        raise InputError("--sample must be `corrections` or, for a run, `tags` or `sentences`.")
    stem = to or Path(f"audit-{folder.resolve().name}-{sample}-{seed}")
    stem = stem.with_suffix("") if stem.suffix.lower() in (".csv", ".html") else stem
    page, table = (
        Output(f"{stem}{ending}", overwrite=overwrite, inputs=[folder])
        for ending in (".html", ".csv")
    )
    if sample == items.SENTENCES:
        from semproj.review.audit import sentence_page  # it imports the tagger

        key, drawn = sentence_page.draw_sentences(run := Run.open(folder), size, seed)
        items.save_key(folder, key)
        with page.text() as file:
            sentence_page.write_sentence_page(run, key, drawn, page.path.stem, file)
        return page.path, None, len(drawn)
    if _is_bitext(folder):
        key = items.draw_from_bitext(folder, size, seed)
    else:
        run = Run.open(folder)
        wordnet = lexicon_of(run, run.tagged_stage()).wordnet
        key = items.draw_from_run(run, wordnet, sample, size, seed)
    items.save_key(folder, key)
    sheets.write_sheets(key, page, table)
    return page.path, table.path, len(key.items)


def _read_sheets(folder: Path, sheet: Sheets) -> tuple[items.Key, dict[Path, Answers]]:
    """Return the audit's key, and the synsets that each sheet chooses for each item."""
    if not _is_bitext(folder):
        Run.open(folder)
    paths = [Path(sheet)] if isinstance(sheet, str | Path) else list(map(Path, sheet))
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("A sheet is given twice. Give --score one sheet for each judge.")
    keys, read = items.load_keys(folder), {path: sheets.read_answers(path) for path in paths}
    for path, answers in read.items():
        if not answers:
            raise InputError(f"{path}: no item has an answer. Fill in the answer column.")
        keys = [key for key in keys if key.items.keys() >= answers.keys()]
        if not keys:
            raise InputError(
                f"{path}: its items do not all belong to one audit of {folder}. Give the run that "
                "they were drawn from, and sheets from one audit only."
            )
    key, parse = keys[0], sheets.chosen_synsets
    if key.kind == items.SENTENCES:
        english = load_wordnet(Run.open(folder).manifest.wordnet)
        parse = partial(sentences.checked_answer, english=english)
        read = {path: _without_drafts(path, answers) for path, answers in read.items()}
    return key, {
        path: {
            name: parse(key.items[name], answer, f"{path}, line {line}")
            for name, (line, answer) in answers.items()
        }
        for path, answers in read.items()
    }


def _without_drafts(path: Path, answers: dict[str, tuple[int, str]]) -> dict[str, tuple[int, str]]:
    done = {name: own for name, own in answers.items() if not own[1].startswith(sentences.DRAFT)}
    remedy = "Open the page, confirm them and save again."
    if not done:
        raise InputError(f"{path}: its sentences were changed, but none is confirmed. {remedy}")
    if drafts := len(answers) - len(done):
        warn(f"{path}: {drafts:,} changed sentences are not confirmed, and are left out. {remedy}")
    return done


def _all_judges(folder: Path, sheet: Sheets, names: Sequence[str]) -> tuple[items.Key, list[Judge]]:
    """Return the audit's key, and the answers of these sheets and of those scored before."""
    key, answers = _read_sheets(folder, sheet)
    if names and not len(names) == len(set(names)) == len(answers):
        raise InputError("Give --judge once for each sheet, in the order of the sheets.")
    named = zip(names or [""] * len(answers), answers, strict=True)
    given = [Sheet.of(name, path, answers[path]) for name, path in named]
    return key, with_earlier_judges(folder, key, given)


def score_audit(folder: Path, sheet: Sheets, *, judges: Sequence[str] = ()) -> AuditScore:
    """Score the answers, together with those that other judges gave to the same audit earlier.

    `judges` names who filled in each sheet, for the report and cards.
    """
    key, everyone = _all_judges(folder, sheet, judges)
    labels = [judge.label for judge in everyone]
    by_judge = {
        label if labels.count(label) == 1 else f"{label} ({number})": judge.answers
        for number, (label, judge) in enumerate(zip(labels, everyone, strict=True), 1)
    }
    judged, precision, tags, faults = _figures(key, list(by_judge.values()))
    score = AuditScore(
        sample=key.kind,
        drawn=len(key.items),
        judged=len(judged),
        is_current=key.digest in _current_digests(folder),
        by_rule=scoring.outcomes_by_rule(judged) if key.kind == items.CORRECTIONS else {},
        precision=precision,
        faults=faults,
        signature=f"audit:{key.kind}|seed:{key.seed}|judged:{len(judged)}/{len(key.items)}|"
        f"tags:{key.digest[:12]}",
    )
    if len(everyone) > 1 and key.kind == items.SENTENCES:
        score.agreement = sentences.agreement(key, by_judge)
        score.by_judge = {
            j: sentences.score(key, own)[0]["all three"] for j, own in by_judge.items()
        }
    elif len(everyone) > 1:
        score.agreement = scoring.measure_agreement(key, by_judge)
        score.by_judge = {
            label: scoring.precision_of(
                [(key.items[name], chosen) for name, chosen in chosen_by_item.items()]
            )
            for label, chosen_by_item in by_judge.items()
        }
    if not _is_bitext(folder):
        run = Run.open(folder)
        run.warn_of_changed_inputs("corrected")
        _save_in_run(run, key, score, tags, [judge.name for judge in everyone])
        refresh_report(run)
    return score


def _figures(
    key: items.Key, answers: list[Answers]
) -> tuple[
    list[scoring.Judgement], dict[str, scoring.Precision], list[tuple[float, bool]], dict[str, int]
]:
    """Return the judgements, the precisions, each tag's confidence and mark, and other faults."""
    if key.kind == items.SENTENCES:
        versions = sentences.commonest(answers)
        judged = [(key.items[name], version) for name, version in versions.items()]
        bad = list(versions.values()).count([sentences.BAD])
        return judged, *sentences.score(key, versions), {"bad translation, not scored": bad}
    judged = scoring.majority(key, answers)
    tags = [(item.confidence or 0.0, scoring.is_right(item, chosen)) for item, chosen in judged]
    faults = {text: sum(own == [name] for _, own in judged) for name, text in items.FAULTS.items()}
    return judged, scoring.precision_by_group(judged), tags, faults


def _current_digests(folder: Path) -> list[str]:
    if _is_bitext(folder):
        return [files.digest_files([folder / CORRECTIONS])]
    return [stage.digest for stage in Run.open(folder).manifest.stages.values()]


def _save_in_run(
    run: Run,
    key: items.Key,
    score: AuditScore,
    tags: list[tuple[float, bool]],
    judges: list[str],
) -> None:
    figures = {name: (group.precision, *group.interval) for name, group in score.precision.items()}
    is_blind = key.kind != items.SENTENCES
    title = f"Audit: precision of {key.kind}" if is_blind else "Audit of whole sentences, not blind"
    save_score(run, StoredScore(title, score.signature, figures, key.digest), key.name)
    stages = (name for name, stage in run.manifest.stages.items() if stage.digest == key.digest)
    basis = key.basis or next((basis_of(run, name) for name in stages), "")
    if key.kind != items.CORRECTIONS and basis:
        alpha = score.agreement.alpha if score.agreement else None
        save_audit(
            run, key.name, StoredAudit(key.digest, basis, judges, tags, alpha, True, is_blind)
        )


def apply_audit(folder: Path, sheet: Sheets, *, judges: Sequence[str] = ()) -> Run:
    """Store the judgements in the run, and run `correct` again with the same settings.

    All judges of the audit count. An item on which they are evenly split keeps the rules' verdict.
    """
    from semproj.runs.stages.correct import correct_run  # drawing and scoring do not need it

    if _is_bitext(folder):
        raise InputError(f"{folder}: judgements can be applied to a run only. Leave out --apply.")
    key, everyone = _all_judges(folder, sheet, judges)
    with Workers() as workers, Run.editing(folder) as run:
        settings = run.correction
        overrides = {tag: old for tag, old in read_overrides(run).items() if old.audit != key.name}
        save_overrides(run, overrides | _overrides(key, [judge.answers for judge in everyone]))
        correct_run(run, settings, workers)
        return run


def _overrides(key: items.Key, answers: list[Answers]) -> dict[str, Override]:
    overrides = {}
    if key.kind == items.SENTENCES:
        # Where the speakers differ, the first one's version stands, so that no work is lost.
        for name, version in sentences.commonest(answers).items():
            item, is_bad = key.items[name], version == [sentences.BAD]
            tags = None if is_bad else sentences.verified_tags(item, version)
            overrides[whole(item.tag)] = Override(item.text, item.span, [], key.name, tags)
        return overrides
    for item, chosen in scoring.majority(key, answers, ties=False):
        # If the judge chose our sense among others, the tag keeps only ours.
        chosen = [synset for synset in chosen if synset not in items.FAULTS]
        synsets = [synset for synset in chosen if synset in item.ours] or chosen
        overrides[item.tag] = Override(item.text, item.span, synsets, key.name)
    return overrides
