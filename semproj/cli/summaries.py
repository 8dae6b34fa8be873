"""Print what the stages of a run did, and which command comes next."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from semproj.cli.output import print_json
from semproj.shell import command_line

if TYPE_CHECKING:
    from semproj.store.run import Run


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


def _ending(run: "Run") -> list[str]:
    from semproj.store.folder import CORRECTIONS, REPORT, SEMCOR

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
