"""The `audit` command: draw a sample, score the answers, and apply them to the run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from semproj.commands.report import refresh_report
from semproj.correction.judgements import Override
from semproj.errors import InputError
from semproj.review.audit import items, scoring, sheets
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
) -> tuple[Path, Path, int]:
    """Draw a sample, and return the paths of its web page and CSV file and the number of items.

    The answer key is stored in `folder`, which is a run or the output of `correct-bitext`.
    """
    if sample not in (items.CORRECTIONS, items.TAGS) or (
        sample == items.TAGS and _is_bitext(folder)
    ):
        raise InputError("--sample must be `corrections` or, for a run, `tags`.")
    stem = to or Path(f"audit-{folder.resolve().name}-{sample}-{seed}")
    stem = stem.with_suffix("") if stem.suffix.lower() in (".csv", ".html") else stem
    page, table = (
        Output(f"{stem}{ending}", overwrite=overwrite, inputs=[folder])
        for ending in (".html", ".csv")
    )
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
    return keys[0], {
        path: {
            name: sheets.chosen_synsets(keys[0].items[name], answer, f"{path}, line {line}")
            for name, (line, answer) in answers.items()
        }
        for path, answers in read.items()
    }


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
    judgements = scoring.majority(key, [judge.answers for judge in everyone])
    score = AuditScore(
        sample=key.kind,
        drawn=len(key.items),
        judged=len(judgements),
        is_current=key.digest in _current_digests(folder),
        by_rule=scoring.outcomes_by_rule(judgements) if key.kind == items.CORRECTIONS else {},
        precision=scoring.precision_by_group(judgements),
        signature=f"audit:{key.kind}|seed:{key.seed}|judged:{len(judgements)}/{len(key.items)}|"
        f"tags:{key.digest[:12]}",
    )
    if len(everyone) > 1:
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
        _save_in_run(run, key, score, judgements, [judge.name for judge in everyone])
        refresh_report(run)
    return score


def _current_digests(folder: Path) -> list[str]:
    if _is_bitext(folder):
        return [files.digest_files([folder / CORRECTIONS])]
    return [stage.digest for stage in Run.open(folder).manifest.stages.values()]


def _save_in_run(
    run: Run,
    key: items.Key,
    score: AuditScore,
    judgements: list[scoring.Judgement],
    judges: list[str],
) -> None:
    figures = {name: (group.precision, *group.interval) for name, group in score.precision.items()}
    title = f"Audit: precision of {key.kind}"
    save_score(run, StoredScore(title, score.signature, figures, key.digest), key.name)
    stages = (name for name, stage in run.manifest.stages.items() if stage.digest == key.digest)
    basis = key.basis or next((basis_of(run, name) for name in stages), "")
    if key.kind == items.TAGS and basis:
        tags = [
            (item.confidence or 0.0, scoring.is_right(item, chosen)) for item, chosen in judgements
        ]
        alpha = score.agreement.alpha if score.agreement else None
        save_audit(run, key.name, StoredAudit(key.digest, basis, judges, tags, alpha, True))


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
        answers = [judge.answers for judge in everyone]
        for item, chosen in scoring.majority(key, answers, ties=False):
            # If the judge chose our sense among others, the tag keeps only ours.
            synsets = [synset for synset in chosen if synset in item.ours] or chosen
            overrides[item.tag] = Override(item.text, item.span, synsets, key.name)
        save_overrides(run, overrides)
        correct_run(run, settings, workers)
        return run
