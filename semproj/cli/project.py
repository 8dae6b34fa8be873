"""The `project` command."""

from typing import TYPE_CHECKING

from semproj.cli import options as o
from semproj.cli.output import listing, run_or_last
from semproj.cli.summaries import print_summaries

if TYPE_CHECKING:
    from semproj.runs.run import Run


def project(
    run: o.RunFolder = None,
    wordnet: o.Wordnet = None,
    lemmas: o.Lemmas = None,
    function_words: o.FunctionWords = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Align the words and project the senses.

    \b
    semproj project
    semproj project runs/sw --lemmas forms.tsv --wordnet swahili.tab
    """
    from semproj.commands import project as command
    from semproj.inference.machine import Machine

    machine = Machine(device, threads, scheduler)
    runs = command.project(
        [run_or_last(run)],
        wordnet=wordnet or (),
        lemmas=lemmas,
        function_words=function_words,
        machine=machine,
    )
    print_summaries(runs, [summary], as_json)


def summary(run: "Run") -> list[str]:
    from semproj.alignment import fit

    counts, lexicon = run.stage("projected").counts, run.settings("projected")["lexicon"]
    left_out = sum(n for name, n in counts.items() if name.startswith("left out: "))
    lines = [
        f"Projected {counts['senses']:,} word senses and {counts['names']:,} names, "
        f"of {run.stage('source').counts['tags']:,} English tags.",
        f"  {left_out:,} left out{listing(counts, 'left out: ')}",
    ]
    aligned = run.stage("aligned").counts
    for flag, finding in (
        ("slipped", "fit a neighbouring sentence better"),
        ("mismatched", "do not say what their English says"),
    ):
        if count := aligned.get(flag):
            lines.append(
                f"  {count:,} translations {finding}, and got no tags. "
                "The report's `flagged` filter shows them."
            )
    if likeness := fit.likeness_of(aligned):
        lines.append(f"  {fit.describe(likeness, run.language)}")
    guessed = counts.get("guessed lemmas", 0)
    if guessed and (not lexicon["lemmatiser"] or 20 * guessed > counts["senses"]):
        lines.append(
            f"  {guessed:,} lemmas are guesses, by rules learnt from this run, and are marked so. "
            "--lemmas takes a table of the right ones."
        )
    return lines
