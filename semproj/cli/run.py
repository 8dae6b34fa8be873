"""The `run` command."""

from typing import TYPE_CHECKING

from semproj.cli import correct, project, translate
from semproj.cli import options as o
from semproj.cli.job_options import with_job_options
from semproj.cli.summaries import print_summaries

if TYPE_CHECKING:
    from semproj.commands.job import Job


@with_job_options
def run(
    job: "Job",
    dry_run: o.DryRun = False,
    wordnet: o.Wordnet = None,
    lemmas: o.Lemmas = None,
    function_words: o.FunctionWords = None,
    method: o.Method = None,
    alpha: o.RememberedAlpha = None,
    fill: o.Fill = None,
    mend: o.Mend = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Translate, project, correct and report. Run it again to resume.

    \b
    semproj run --lang fr --corpus sample
    semproj run --lang fr,de,ro
    """
    from semproj.commands.run import run_all
    from semproj.inference.machine import Machine

    if dry_run:
        translate.print_estimates(job, as_json)
        return
    machine = Machine(device, threads, scheduler)
    runs = run_all(
        job,
        wordnet=wordnet or (),
        lemmas=lemmas,
        function_words=function_words,
        method=method,
        alpha=alpha,
        fill=fill,
        mend=mend,
        machine=machine,
    )
    print_summaries(runs, [translate.summary, project.summary, correct.summary], as_json)
