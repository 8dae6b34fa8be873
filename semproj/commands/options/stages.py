"""The options of `translate`, `project`, `correct` and `run`.

One that is None or empty keeps the value that the run has.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from typer import Option

from semproj.commands.options import shared

Endpoint = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="An OpenAI-compatible server, ending in /v1. Its key is read from OPENAI_API_KEY.",
    ),
]
Concurrency = Annotated[
    int | None, Option(min=1, max=512, metavar="N", help="Requests at once. By default 8.")
]


@dataclass(frozen=True)
class Job:
    """What to translate and how. A `limit` or `sample` of 0 means all."""

    lang: Annotated[
        str, Option(metavar="LANG", help="A code or an English name; several with commas.")
    ]
    corpus: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="semcor (the default), sample, wordnet-examples, or a path to SemCor, Raganato "
            "or UFSAC files, to a TMX file, or to plain English text.",
        ),
    ] = None
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="NAME or NAME@REVISION on the hub, a folder, or with --endpoint the chat model.",
        ),
    ] = None
    beam: Annotated[
        int | None,
        Option(parser=shared.number_or(1), metavar="N", help="The beam's width. 1 for a new run."),
    ] = None
    quality: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="With a chat model: mend some doubtful sentences (fast) or all (high).",
        ),
    ] = None
    translations: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your own: lines, a table, JSON, a batch's results or XML."),
    ] = None
    limit: shared.Limit = None
    out: Annotated[
        Path | None,
        Option(metavar="RUN", help="The run's folder; with several languages, their parent."),
    ] = None
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a run made with other settings.")
    ] = False
    babelnet_map: shared.BabelnetMap = None
    sample: shared.Sample = None
    seed: shared.Seed = None
    endpoint: Endpoint = field(default=None, repr=False)  # it may hold a password
    prompt: shared.Prompt = None
    hints: Annotated[bool | None, Option(help="Offer the chat model the OMW's words.")] = None
    concurrency: Concurrency = None
    translator: shared.Translator = None
    trust_translations: Annotated[
        bool | None,
        Option(
            "--trust-translations/--check-translations",
            help="Go on although the text seems to be in another language or of other sentences.",
        ),
    ] = None
    after: shared.After = ()


@dataclass(frozen=True, kw_only=True)
class ProjectionOptions(shared.WordOptions):
    aligner: Annotated[
        str | None, Option(metavar="NAME", help="semproj (the default), or simalign as a baseline.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class CorrectionOptions:
    """Each has a field of the same name in `runs.settings.CorrectChoices`, with its default."""

    method: Annotated[
        str | None,
        Option(metavar="NAME", help="both (the default) weighs the evidence; or mwn or bp alone."),
    ] = None
    alpha: Annotated[
        float | None,
        Option(
            parser=shared.number_or(0.8, float),
            metavar="P",
            help="BP's threshold, above 0.5. 0.8 for a new run.",
        ),
    ] = None
    fill: Annotated[
        bool | None, Option(help="Tag the remaining words with a tagger trained on the run.")
    ] = None
    mend: Annotated[
        bool | None, Option(help="Have the run's chat model translate doubtful sentences again.")
    ] = None


@dataclass(frozen=True)
class Project(ProjectionOptions):
    paths: shared.RunFolders = ()
    machine: shared.OnCluster = None


@dataclass(frozen=True)
class Correct(CorrectionOptions):
    path: shared.RunFolder = None
    wordnet: shared.Wordnet = ()
    endpoint: Endpoint = field(default=None, repr=False)
    concurrency: Concurrency = None
    machine: shared.OnCluster = None


@dataclass(frozen=True)
class RunAll(CorrectionOptions, ProjectionOptions):
    job: Job
    machine: shared.OnCluster = None
