"""The `run`, `translate`, `project` and `correct` commands."""

from typing import Annotated

from typer import Option

from semproj.cli.output import Json, print_json
from semproj.commands.options.shared import OnCluster
from semproj.commands.options.stages import Correct, Job, Project, RunAll

DryRun = Annotated[
    bool, Option("--dry-run", help="Print a prompt and count the requests, and send nothing.")
]


def run(given: RunAll, dry_run: DryRun = False, as_json: Json = False) -> None:
    """Translate, project, correct and report. Run it again to resume.

    \b
    semproj run --lang fr --corpus sample
    semproj run --lang fr,de,ro
    """
    from semproj.cli.summaries import corrected, print_summaries, projected, translated
    from semproj.commands.run import run_all

    if dry_run:
        _print_estimates(given.job, as_json)
    else:
        print_summaries(run_all(**vars(given)), [translated, projected, corrected], as_json)


def translate(job: Job, machine: OnCluster, dry_run: DryRun = False, as_json: Json = False) -> None:
    """Read a corpus's English sentences and translate them.

    \b
    semproj translate --lang fr
    semproj translate --lang bn --corpus sample --translations bengali.txt
    semproj translate --lang bn --endpoint http://localhost:11434/v1 --model gemma3 --dry-run
    """
    from semproj.cli.summaries import print_summaries, translated
    from semproj.commands.translate import translate

    if dry_run:
        _print_estimates(job, as_json)
    else:
        print_summaries(translate(job, machine), [translated], as_json)


def project(given: Project, as_json: Json = False) -> None:
    """Align the words and project the senses.

    \b
    semproj project
    semproj project runs/sw --lemmas forms.tsv --wordnet swahili.tab
    """
    from semproj.cli.summaries import print_summaries, projected
    from semproj.commands.run import project

    print_summaries(project(**vars(given)), [projected], as_json)


def correct(given: Correct, as_json: Json = False) -> None:
    """Keep, move or reject each tag, and translate doubtful sentences again.

    \b
    semproj correct
    semproj correct runs/fr --method mwn --wordnet mine.tab
    """
    from semproj.cli.summaries import corrected, print_summaries
    from semproj.commands.run import correct

    print_summaries([correct(**vars(given))], [corrected], as_json)


def _print_estimates(job: Job, as_json: bool) -> None:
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
