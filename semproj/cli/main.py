"""The `semproj` command. Heavy imports wait until a command runs, so that `--help` is quick."""

import errno
import gc
import io
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from semproj import __version__
from semproj.cli import evaluate, stages, tools, views
from semproj.cli.records import with_flat_options
from semproj.errors import SemprojError

GC_THRESHOLDS = (200_000, 30, 100)  # shards are many small objects and few cycles
_PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "no_args_is_help": True,
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}
app = typer.Typer(**_PLAIN)
evaluate_app = typer.Typer(help="Score taggers, projection or alignment against gold.", **_PLAIN)
for _command in (
    stages.run, tools.tag, tools.train, stages.translate, stages.project, stages.correct,
    tools.export, tools.review, views.report, views.show, views.audit, tools.languages,
    tools.align, tools.correct_bitext,
):  # fmt: skip
    app.command()(with_flat_options(_command))
for _measure in (evaluate.wsd, evaluate.projection, evaluate.alignment):
    evaluate_app.command()(with_flat_options(_measure))
app.add_typer(evaluate_app, name="evaluate")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"semproj {__version__}")
        raise typer.Exit


@app.callback()
def _before_command(
    context: typer.Context,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Make a sense-annotated corpus for any language by translating SemCor.

    \b
    semproj run --lang fr --corpus sample     a first look, in a minute
    semproj run --lang fr                     all of SemCor
    semproj export --format raganato --to fr  for other tools
    semproj tag text.txt --lang it            tag plain text with its senses
    """
    from semproj.system.progress import printing_messages

    context.with_resource(printing_messages())


def spread_lists(arguments: list[str]) -> list[str]:
    """Turn `--wordnet A B` into `--wordnet A --wordnet B`. A folder after it is the run."""
    spread: list[str] = []
    for argument in arguments:
        option = "".join(spread[-2:-1])
        continues = option in ("--wordnet", "--score") and not argument.startswith("-")
        spread += [option, argument] if continues and not Path(argument).is_dir() else [argument]
    return spread


def run_command(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        app(spread_lists(arguments), prog_name="semproj")
    except SystemExit as stop:
        return int(stop.code or 0)
    except SemprojError as error:
        print(f"Error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"Error: {_explained(error)}, then run the command again.", file=sys.stderr)
    return 1


def _explained(error: OSError) -> str:
    cause = error.strerror or str(error)
    cause = f"{error.filename}: {cause}" if error.filename else cause
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{cause}. Check the path and its permissions"
    where = "" if error.filename else f" here or in {tempfile.gettempdir()}"
    return f"{cause}. Free some space{where}"


def main() -> NoReturn:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results hold any script, whatever the locale
    gc.set_threshold(*GC_THRESHOLDS)
    status = run_command(sys.argv[1:])
    if status == 128 + signal.SIGINT:
        print("\nStopped. The same command goes on from here.", file=sys.stderr, flush=True)
        os._exit(status)  # not waiting for the batches in flight: only whole shards count
    sys.exit(status)
