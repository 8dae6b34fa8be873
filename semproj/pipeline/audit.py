"""The `audit` command: draw sheets, score them, and apply the judgements."""

from dataclasses import dataclass
from pathlib import Path

from semproj import files
from semproj.audit import draw, items, sheets, tally
from semproj.correction.overrides import Override
from semproj.errors import InputError
from semproj.files import as_json
from semproj.inference.machine import Machine
from semproj.pipeline.correct import correct_locked, read_overrides
from semproj.pipeline.lexicons import lexicon_of
from semproj.store.folder import CORRECTIONS, OVERRIDES
from semproj.store.run import Run
from semproj.store.scores import StoredScore, save_score


@dataclass
class AuditScore:
    sample: str
    drawn: int
    judged: int
    is_current: bool
    """False if the tags have been made again since the sample was drawn."""
    by_rule: dict[str, tally.Outcomes]
    precision: dict[str, tally.Precision]
    signature: str


def _is_bitext(folder: Path) -> bool:
    return (folder / items.SUMMARY).is_file()


def draw_audit(
    folder: Path,
    *,
    sample: str = items.CORRECTIONS,
    size: int = 100,
    seed: int = 0,
    to: Path | None = None,
) -> tuple[Path, Path, int]:
    """Return the page, the CSV and the number of items. The key stays in `folder`."""
    if sample not in (items.CORRECTIONS, items.TAGS) or (
        sample == items.TAGS and _is_bitext(folder)
    ):
        raise InputError("--sample is corrections or, for a run, tags.")
    stem = to or Path(f"audit-{folder.resolve().name}-{sample}-{seed}")
    stem = stem.with_suffix("") if stem.suffix.lower() in (".csv", ".html") else stem
    page, table = Path(f"{stem}.html"), Path(f"{stem}.csv")
    if table.exists():
        raise InputError(
            f"{table}: it exists, and may hold answers. Change --seed or --to, or delete it."
        )
    if _is_bitext(folder):
        key = draw.draw_from_bitext(folder, size, seed)
    else:
        run = Run.open(folder)
        key = draw.draw_from_run(
            run, lexicon_of(run, run.tagged_stage()).wordnet, sample, size, seed
        )
    items.save_key(folder, key)
    sheets.write_sheets(key, page, table)
    return page, table, len(key.items)


def _judgements(folder: Path, sheet: Path) -> tuple[items.Key, list[tally.Judgement]]:
    if not _is_bitext(folder):
        Run.open(folder)
    answers = sheets.read_answers(sheet)
    if not answers:
        raise InputError(f"{sheet}: no item has an answer. Fill in the answer column.")
    key = next((key for key in items.load_keys(folder) if key.items.keys() >= answers.keys()), None)
    if key is None:
        raise InputError(
            f"{sheet}: its items are not those of one audit of {folder}. "
            "Give the run it was drawn from."
        )
    return key, [
        (key.items[name], sheets.chosen_synsets(key.items[name], answer, f"{sheet}, line {line}"))
        for name, (line, answer) in answers.items()
    ]


def score_audit(folder: Path, sheet: Path) -> AuditScore:
    key, judgements = _judgements(folder, sheet)
    precision = tally.precision_by_group(judgements)
    signature = (
        f"audit:{key.kind}|seed:{key.seed}|judged:{len(judgements)}/{len(key.items)}|"
        f"tags:{key.digest[:12]}"
    )
    if _is_bitext(folder):
        is_current = key.digest == files.digest_files([folder / CORRECTIONS])
    else:
        run = Run.open(folder)
        is_current = key.digest in (stage.digest for stage in run.manifest.stages.values())
        figures = {name: (found.precision, *found.interval) for name, found in precision.items()}
        save_score(
            run, StoredScore(f"Audit: precision of {key.kind}", signature, figures, key.digest)
        )
    by_rule = tally.outcomes_by_rule(judgements) if key.kind == items.CORRECTIONS else {}
    return AuditScore(
        key.kind, len(key.items), len(judgements), is_current, by_rule, precision, signature
    )


def apply_audit(folder: Path, sheet: Path) -> Run:
    """Keep the judgements as overrides, and correct the run again with its own settings."""
    if _is_bitext(folder):
        raise InputError(f"{folder}: judgements can be applied to a run only. Leave out --apply.")
    _, judgements = _judgements(folder, sheet)
    with Run.editing(folder) as run:
        settings = run.settings("corrected") or run.stage("corrected").settings
        overrides = read_overrides(run)
        for item, chosen in judgements:
            # Where our sense is among those that fit, it alone stands.
            synsets = [synset for synset in chosen if synset in item.ours] or chosen
            overrides[item.tag] = Override(item.text, item.span, synsets)
        files.write_bytes(run.path / OVERRIDES, as_json(overrides))
        correct_locked(run, settings, Machine())
        return run
