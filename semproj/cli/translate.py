"""The `translate` command."""

from typing import TYPE_CHECKING

from semproj.cli import options as o
from semproj.cli.job_options import with_job_options
from semproj.cli.output import listing, print_json
from semproj.cli.summaries import changes_to_text, print_summaries

if TYPE_CHECKING:
    from semproj.commands.job import Job
    from semproj.runs.run import Run


@with_job_options
def translate(
    job: "Job",
    dry_run: o.DryRun = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Read a corpus's English sentences and translate them.

    \b
    semproj translate --lang fr
    semproj translate --lang bn --corpus sample --translations bengali.txt
    semproj translate --lang bn --endpoint http://localhost:11434/v1 --model gemma3 --dry-run
    """
    from semproj.commands import translate as command
    from semproj.inference.machine import Machine

    if dry_run:
        print_estimates(job, as_json)
        return
    runs = command.translate(job, Machine(device, threads, scheduler))
    print_summaries(runs, [summary], as_json)


def print_estimates(job: "Job", as_json: bool) -> None:
    from semproj.commands.translate import estimate_requests

    estimates = estimate_requests(job)
    if as_json:
        print_json(estimates)
        return
    for language, estimate in estimates.items():
        print(f"A sample prompt:\n\n{estimate.sample_prompt}\n")
        print(
            f"{language}: {estimate.requests:,} requests to send, with about "
            f"{estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out, not counting "
            "retries or reasoning."
        )
    print("`run` adds a request for each doubtful sentence, up to a fifth of the text by default.")
    print("Nothing was sent. Leave out --dry-run to begin.")


def summary(run: "Run") -> list[str]:
    from semproj.inference.catalogue import entries_for
    from semproj.translation.settings import backend_settings

    source, counts = run.stage("source").counts, run.stage("translated").counts
    settings = backend_settings(run.settings("translated"))
    assert settings
    how = "from" if "translations" in run.settings("translated") else "with"
    repaired = listing(counts, "repair: ")
    lines = [
        f"Translated {source['sentences'] - counts.get('flag: missing', 0):,} sentences of "
        f"{source['documents']:,} documents into {run.language.name}, {how} {settings.name}.",
        f"  {counts['flagged']:,} flagged{listing(counts, 'flag: ')}"
        + (f"; repaired{repaired}" if repaired else ""),
        *changes_to_text(run),
    ]
    return lines + [
        f"  --model {entry.better} is better, and about four times slower."
        for entry in entries_for(run.language)
        if entry.name == settings.name and entry.better
    ]
