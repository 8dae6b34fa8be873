"""The `report`, `show` and `audit` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semproj.cli.output import Json, print_json, print_table
from semproj.commands.options.shared import OnCores, Overwrite, RunFolder, Stage
from semproj.errors import InputError
from semproj.system.shell import command_line

if TYPE_CHECKING:
    from semproj.commands.audit import AuditScore
    from semproj.review.audit.scoring import Agreement


def report(
    run: RunFolder = None,
    to: Annotated[Path | None, Option(metavar="FILE", help="By default RUN/report.html.")] = None,
    stage: Stage = None,
    machine: OnCores = None,
    overwrite: Overwrite = False,
) -> None:
    """Write an HTML page for browsing a run. It works offline.

    \b
    semproj report runs/fr
    """
    from semproj.commands.report import write_report
    from semproj.runs.folder import run_or_last
    from semproj.runs.run import Run

    opened = Run.open(run_or_last(run))
    page = write_report(opened, to, stage, overwrite=overwrite, machine=machine)
    print(f"Wrote {page}. Open it in a browser.")
    print(f"Next: semproj audit {command_line(opened.name)} --sample tags")


def show(
    words: Annotated[
        list[str],
        Argument(
            metavar="[RUN] QUERY",
            help="A word, lemma, phrase or sense, or the id of a sentence or a document.",
        ),
    ],
    only: Annotated[
        str | None,
        Option(
            metavar="FILTER",
            help="Only sentences with a `corrected`, `rejected` or `doubtful` tag, or with a "
            "`flagged` (faulty) translation.",
        ),
    ] = None,
    limit: Annotated[int, Option(min=0, metavar="N", help="The most sentences to print.")] = 5,
    stage: Stage = None,
    as_json: Json = False,
) -> None:
    """Search a run, and print sentences with their tags and corrections.

    \b
    semproj show banque
    semproj show runs/fr br-a01.s1
    """
    from semproj.cli.sentences import print_search_result
    from semproj.commands.report import search
    from semproj.runs.folder import run_or_last
    from semproj.runs.run import Run

    has_run = len(words) > 1 and (Path(words[0]).is_dir() or "/" in words[0])
    run = Run.open(run_or_last(Path(words[0]) if has_run else None))
    result = search(run, " ".join(words[has_run:]), only=only, limit=limit, stage=stage)
    if as_json:
        print_json(result)
    else:
        print_search_result(result, run)


def audit(
    run: RunFolder = None,
    sample: Annotated[
        str, Option(metavar="KIND", help="Draw `corrections`, any `tags`, or whole `sentences`.")
    ] = "corrections",
    size: Annotated[int, Option(min=1, metavar="N", help="How many items to draw.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="The same seed draws the same sample.")] = 0,
    to: Annotated[
        Path | None, Option(metavar="STEM", help="Write the questions to STEM.html and STEM.csv.")
    ] = None,
    score: Annotated[
        list[Path] | None,
        Option(metavar="FILE...", help="Score the answers in this file. Give one for each judge."),
    ] = None,
    judge: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="The judge's name, for the report and data cards. One for each file.",
        ),
    ] = None,
    apply: Annotated[
        bool, Option("--apply", help="With --score: change the run's tags to match the answers.")
    ] = False,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Draw a sample of tags for a speaker to judge, or score the answers.

    The judge chooses among several senses without being told which one semproj gave.
    In whole sentences, a speaker sees the tags and corrects them, which makes a test set.

    \b
    semproj audit runs/fr --sample tags --size 200
    semproj audit runs/fr --sample sentences
    semproj audit runs/fr --score answers.csv --apply
    semproj audit runs/fr --score ann.csv --score bob.xlsx
    """
    from semproj.commands import audit as command
    from semproj.runs.folder import run_or_last

    if (apply or judge) and not score:
        raise InputError("--apply and --judge need the answers. Add --score FILE.")
    folder = run_or_last(run)
    if not score:
        page, table, drawn = command.draw_audit(
            folder, sample=sample, size=size, seed=seed, to=to, overwrite=overwrite
        )
        if as_json:
            print_json({"page": page, "csv": table, "items": drawn})
        else:
            print(
                f"Drew {drawn:,} {sample}. Give the judge {page}{f' or {table}' if table else ''}."
            )
            print(f"Next: semproj audit {command_line(folder)} --score ANSWERS.csv")
        return
    result = command.score_audit(folder, score, judges=judge or ())
    corrected = (
        command.apply_audit(folder, score, judges=judge or ()).stage("corrected") if apply else None
    )
    if as_json:
        print_json(result)
        return
    _print_audit(result)
    if corrected:
        print(f"{corrected.counts['overrides']:,} judgements now override the run's tags.")


def _print_audit(result: "AuditScore") -> None:
    print(f"{result.judged:,} of {result.drawn:,} {result.sample} judged.")
    if not result.is_current:
        print(
            "The tags have been made again since this sample was drawn, "
            "so these figures describe the earlier tags."
        )
    if result.by_rule:
        rows = (
            (
                rule,
                outcomes.original_right,
                outcomes.correction_right,
                outcomes.both,
                outcomes.neither,
                f"{outcomes.p_value:.2g}",
            )
            for rule, outcomes in result.by_rule.items()
        )
        print_table(
            ["Rule", "original right", "correction right", "both", "neither", "McNemar p"], rows
        )
        print()
    print_table(
        ["", "judged", "right", "precision", "95% interval"],
        (
            (name, p.judged, p.right, p.precision, p.interval)
            for name, p in result.precision.items()
        ),
    )
    for fault, count in result.faults.items():
        if count:
            print(f"{fault.capitalize()}: {count:,}")
    if result.sample == "sentences":
        print("This audit is not blind: the speaker saw the tags, and may have passed some over.")
    if result.agreement:
        _print_agreement(result, result.agreement)
    print(result.signature)


def _print_agreement(result: "AuditScore", agreement: "Agreement") -> None:
    is_whole = result.sample == "sentences"
    print(
        "Where speakers differ, the commonest version of a sentence counts, or else the first.\n"
        if is_whole
        else "An item counts as right if more than half of its judges say so.\n"
    )
    print_table(
        ["Judge", "judged", "right", "precision", "95% interval"],
        ((name, p.judged, p.right, p.precision, p.interval) for name, p in result.by_judge.items()),
    )
    on_tags, on_answers = (
        "undefined" if alpha is None else f"{alpha:.2f}"
        for alpha in (agreement.alpha, agreement.alpha_of_answers)
    )
    if is_whole:
        print(
            f"\nKrippendorff's α, on the {agreement.items:,} tagged words that two or more saw: "
            f"{on_tags} on the sense, {on_answers} on the sense, extent and lemma together.\n"
        )
        return
    print(
        f"\nKrippendorff's α, on the {agreement.items:,} items that two or more judged: {on_tags} "
        f"on whether the tag is right, {on_answers} on the senses chosen."
    )
    print(f"The judges differ on {len(agreement.differences):,} items.")
    for difference in agreement.differences:
        print(f"\n{difference.item}  {difference.sentence}")
        for number, gloss in enumerate(difference.glosses, 1):
            print(f"  {number}. {gloss}")
        print("  " + "; ".join(f"{name}: {answer}" for name, answer in difference.answers.items()))
    print()
