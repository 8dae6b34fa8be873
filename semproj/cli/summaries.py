"""Print what the stages of a run did, and which command comes next."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from semproj.cli.output import print_json
from semproj.system.shell import command_line

if TYPE_CHECKING:
    from semproj.runs.run import Run


def print_summaries(
    runs: "Sequence[Run]", summaries: "Sequence[Callable[[Run], list[str]]]", as_json: bool
) -> None:
    if as_json:
        figures = [
            {"run": run.name, "language": run.language.tag}
            | {name: stage.counts for name, stage in run.manifest.stages.items()}
            for run in runs
        ]
        print_json(figures[0] if len(figures) == 1 else figures)
        return
    for run in runs:
        lines = [line for summary in summaries for line in summary(run)]
        print("\n".join([*lines, *_ending(run)]))


def changes_to_text(run: "Run") -> list[str]:
    """Return a line for each kind of change to the given translations, with an example."""
    from semproj.review.report.wording import REPAIRS

    lines = []
    for name, wording in REPAIRS.items():
        key = f"repair: {name}"
        if count := run.stage("translated").counts.get(key):
            shard = next(n for n in run.shards if key in run.shard_counts("translated", n))
            first = next(s for s in run.stream_translated("translated", shard) if name in s.repairs)
            pairs = enumerate(zip(first.given, first.translation, strict=False))
            same = next((n for n, (a, b) in pairs if a != b), len(first.translation))
            shown = slice(max(same - 20, 0), max(same, 20) + 40)
            lines.append(
                f"  In {count:,}, {wording} ({first.id}: {first.given[shown]!r} became "
                f"{first.translation[shown]!r})."
            )
    return lines


def _ending(run: "Run") -> list[str]:
    from semproj.runs.folder import CORRECTIONS, REPORT, SEMCOR

    name = command_line(run.name)
    if not run.has("projected"):
        return [f"Output: {run.name}", f"Next: semproj project {name}"]
    outputs = [
        str(Path(run.name, output))
        for output in (SEMCOR, CORRECTIONS, REPORT)
        if (run.path / output).exists()
    ]
    following = (
        f"export {name} --format raganato --to corpus"
        if run.has("corrected")
        else f"correct {name}"
    )
    return [f"Output: {', '.join(outputs)}", f"Next: semproj {following}"]
