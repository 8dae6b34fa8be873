"""Options that several commands share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

RunFolder = Annotated[
    Path | None,
    Argument(
        metavar="[RUN]", help="By default the run under runs/ translated last.", show_default=False
    ),
]
RunFolders = Annotated[
    list[Path] | None,
    Argument(
        metavar="[RUN]...",
        help="By default the run under runs/ translated last.",
        show_default=False,
    ),
]
Json = Annotated[bool, Option("--json", help="Print the figures as JSON.")]
Stage = Annotated[
    str | None, Option(metavar="NAME", help="projected or corrected. By default the latest.")
]
Wordnet = Annotated[
    list[str] | None,
    Option(metavar="FILE...", help="OMW tab or WN-LMF files, `none`, or `default`: the OMW."),
]
BabelnetMap = Annotated[
    Path | None, Option(metavar="FILE", help="BabelNet ids and their WordNet 3.0 offsets.")
]
MinConfidence = Annotated[
    float, Option(min=0, max=1, metavar="P", help="Leave tags below this confidence out.")
]
Documents = Annotated[
    str | None, Option(metavar="NAMES", help="Score only these, such as d006-d013.")
]
Predictions = Annotated[
    Path | None, Option(metavar="FILE", help="Write the answers as a key file of offsets.")
]
Alpha = Annotated[float, Option(metavar="P", help="BP's threshold, above 0.5.")]
Device = Annotated[str, Option(metavar="NAME", help="auto, cpu or cuda.")]
Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="By default every core that is allowed.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run the shards on this Dask scheduler.")
]

Lang = Annotated[
    str, Option(metavar="LANG", help="A code or an English name; several with commas.")
]


def _number_or(default: float, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    """Return a parser for a number that a run remembers, and that `default` or `none` resets."""

    def parse(text: str) -> float:
        if str(text).lower() in ("default", "none"):
            return default
        with suppress(ValueError):
            if kind(text) > 0:
                return kind(text)
        raise BadParameter(f"{text} is not a number above 0.")

    return parse


Corpus = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="semcor (the default), sample, wordnet-examples, or a path to SemCor, Raganato or "
        "UFSAC files, to a TMX file, or to plain English text.",
    ),
]
Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="NAME or NAME@REVISION on the hub, a folder, or with --endpoint the chat model.",
    ),
]
Beam = Annotated[
    int | None, Option(parser=_number_or(1), metavar="N", help="The beam's width. 1 for a new run.")
]
Quality = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="fast mends the most promising doubtful sentences, and high all of them.",
    ),
]
Translations = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Your translations: lines, a table, JSON Lines, a batch's results or Raganato XML.",
    ),
]
Translator = Annotated[
    str | None, Option(metavar="NAME", help="Who made --translations, for the data card.")
]
Trust = Annotated[
    bool | None,
    Option(
        "--trust-translations/--check-translations",
        help="Go on although the translations seem to be of another language or other sentences.",
        show_default=False,
    ),
]
Endpoint = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="An OpenAI-compatible server, ending in /v1. Its key is read from OPENAI_API_KEY.",
    ),
]
Prompt = Annotated[
    Path | None,
    Option(metavar="FILE", help="Your prompt, with {sentence}, {language} and {senses}."),
]
Hints = Annotated[
    bool | None,
    Option("--hints/--no-hints", help="Offer the chat model the OMW's words.", show_default=False),
]
Concurrency = Annotated[
    int | None, Option(min=1, max=512, metavar="N", help="Requests at once. By default 8.")
]
DryRun = Annotated[
    bool, Option("--dry-run", help="Print a prompt and count the requests, and send nothing.")
]
Limit = Annotated[
    int | None, Option(parser=_number_or(0), metavar="N", help="Take only the first N sentences.")
]
Sample = Annotated[
    int | None,
    Option(
        parser=_number_or(0), metavar="N", help="Take the N sentences that cover the most senses."
    ),
]
Seed = Annotated[
    int | None, Option(metavar="N", help="The random seed that breaks ties in --sample.")
]
Out = Annotated[
    Path | None,
    Option(metavar="RUN", help="The run's folder; with several languages, their parent."),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a run made with other settings.")]
Lemmas = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="A table of forms and their lemmas, `learn` to learn them from the run, or `default`.",
    ),
]
FunctionWords = Annotated[
    str | None,
    Option(metavar="FILE", help="Your list of the words that take no sense, or `default`."),
]
Method = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="both (the default) weighs the evidence; mwn or bp applies that rule alone.",
    ),
]
RememberedAlpha = Annotated[
    float | None,
    Option(
        parser=_number_or(0.8, float),
        metavar="P",
        help="BP's threshold, above 0.5. 0.8 for a new run.",
    ),
]
Fill = Annotated[
    bool | None,
    Option(
        "--fill/--no-fill",
        help="Tag the remaining words with a tagger trained on the run.",
        show_default=False,
    ),
]
Mend = Annotated[
    bool | None,
    Option(
        "--mend/--no-mend",
        help="Translate doubtful sentences again. On for a new run.",
        show_default=False,
    ),
]
