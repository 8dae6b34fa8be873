"""The `correct` command."""

from typing import TYPE_CHECKING

from semproj.cli import options as o
from semproj.cli.output import listing, run_or_last
from semproj.cli.summaries import print_summaries

if TYPE_CHECKING:
    from semproj.runs.run import Run


def correct(
    run: o.RunFolder = None,
    method: o.Method = None,
    wordnet: o.Wordnet = None,
    alpha: o.RememberedAlpha = None,
    fill: o.Fill = None,
    mend: o.Mend = None,
    endpoint: o.Endpoint = None,
    concurrency: o.Concurrency = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Keep, move or reject each tag, and translate doubtful sentences again.

    \b
    semproj correct
    semproj correct runs/fr --method mwn --wordnet mine.tab
    """
    from semproj.commands import correct as command
    from semproj.inference.machine import Machine

    machine = Machine(device, threads, scheduler)
    done = command.correct(
        run_or_last(run),
        method=method,
        wordnet=wordnet or (),
        alpha=alpha,
        fill=fill,
        mend=mend,
        endpoint=endpoint,
        concurrency=concurrency,
        machine=machine,
    )
    print_summaries([done], [summary], as_json)


def summary(run: "Run") -> list[str]:
    from semproj.runs.judgements import read_overrides

    counts, size = run.stage("corrected").counts, run.settings("corrected")["lexicon"]["size"]
    basis = (
        f"a wordnet of {size:,} senses and the corpus"
        if size
        else "corpus evidence alone (no wordnet)"
    )
    lines = [
        f"Corrected on {basis}.",
        f"  {counts['kept']:,} kept, {counts['moved']:,} moved{listing(counts, 'moved: ')}, "
        f"{counts['rejected']:,} rejected{listing(counts, 'rejected: ')}, "
        f"{counts['filled']:,} filled in",
    ]
    if mended := counts.get("mended"):
        lines.append(f"  {mended:,} of the kept were mended, by translating their sentences again")
    if counts["overrides"]:
        lines.append(f"  {counts['overrides']:,} of your judgements applied")
    if lost := len(read_overrides(run)) - counts["overrides"]:
        lines.append(
            f"  {lost:,} of your judgements no longer apply, because their word is gone from the "
            "translation. They stay in overrides.json."
        )
    if reviewed := listing(counts, "review: "):
        lines.append(f"  Tags settled by your reviewed sheets{reviewed}")
    return lines
