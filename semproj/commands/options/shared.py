"""The options that several commands have, and the way from a record of options to a function."""

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ParamSpec, TypeVar

from typer import Argument, BadParameter, Option

if TYPE_CHECKING:
    from semproj.inference.machine import Machine

Fields = ParamSpec("Fields")
Record = TypeVar("Record")
Result = TypeVar("Result")


def taking(
    record: Callable[Fields, Record],
) -> Callable[[Callable[[Record], Result]], Callable[Fields, Result]]:
    """Make a command that works on a record of options take the record's fields as arguments."""

    def decorate(command: Callable[[Record], Result]) -> Callable[Fields, Result]:
        @functools.wraps(command)
        def call(*values: Fields.args, **named: Fields.kwargs) -> Result:
            return command(record(*values, **named))

        result = inspect.signature(command).return_annotation
        vars(call)["__signature__"] = inspect.signature(record).replace(return_annotation=result)
        return call

    return decorate


def number_or(default: float, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    """Return a parser for a number that a run remembers, and that `default` or `none` resets."""

    def parse(text: str) -> float:
        if str(text).lower() in ("default", "none"):
            return default
        with suppress(ValueError):
            if kind(text) > 0:
                return kind(text)
        raise BadParameter(f"{text} is not a number above 0.")

    return parse


MACHINE_OPTIONS = {
    "device": Annotated[
        str | None, Option(metavar="NAME", help="auto (the default), cpu or cuda.")
    ],
    "threads": Annotated[
        int | None, Option(min=1, metavar="N", help="By default every core that is allowed.")
    ],
    "scheduler": Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the shards on this Dask scheduler.")
    ],
}
# Each names the fields of `Machine` that are options of the command.
OnCores = Annotated["Machine | None", ("threads",)]
OnDevice = Annotated["Machine | None", ("device", "threads")]
OnCluster = Annotated["Machine | None", ("device", "threads", "scheduler")]

_LAST_RUN = "By default the run under runs/ translated last."
RunFolder = Annotated[Path | None, Argument(metavar="[RUN]", help=_LAST_RUN)]
RunFolders = Annotated[Sequence[Path], Argument(metavar="[RUN]...", help=_LAST_RUN)]
Stage = Annotated[
    str | None, Option(metavar="NAME", help="projected or corrected. By default the latest.")
]
Wordnet = Annotated[
    Sequence[str],
    Option(
        metavar="FILE",
        help="An OMW tab or WN-LMF file to add to the wordnet. Repeat it for more. `none` "
        "leaves the open wordnet out, and `default` the files.",
    ),
]
BabelnetMap = Annotated[
    Path | None, Option(metavar="FILE", help="BabelNet ids and their WordNet 3.0 offsets.")
]
MinConfidence = Annotated[
    float, Option(min=0, max=1, metavar="P", help="Leave tags below this confidence out.")
]
Overwrite = Annotated[
    bool,
    Option("--overwrite", help="Replace a file that semproj did not write, or that was edited."),
]
Prompt = Annotated[
    Path | None,
    Option(metavar="FILE", help="Your prompt, with {sentence}, {language} and {senses}."),
]
Translator = Annotated[
    str | None, Option(metavar="NAME", help="Who made your translations, for the data card.")
]
Limit = Annotated[
    int | None, Option(parser=number_or(0), metavar="N", help="Take only the first N sentences.")
]
Sample = Annotated[
    int | None,
    Option(
        parser=number_or(0), metavar="N", help="Take N sentences with many senses for their words."
    ),
]
Seed = Annotated[
    int | None, Option(metavar="N", help="The random seed that breaks ties in --sample.")
]
After = Annotated[
    Sequence[Path],
    Option(metavar="RUN", help="With --sample: take the sentences that add most to this run."),
]
Names = Annotated[
    bool, Option("--names", help="Also tag the names that the wordnet has, such as Paris.")
]


@dataclass(frozen=True, kw_only=True)
class WordOptions:
    """The user's own files about a language's words."""

    wordnet: Wordnet = ()
    lemmas: Annotated[
        Path | str | None,
        Option(metavar="FILE", help="A table of forms and lemmas; for a run also `learn`."),
    ] = None
    function_words: Annotated[
        Path | str | None, Option(metavar="FILE", help="Your list of the words that take no sense.")
    ] = None
    grammar: Annotated[
        Path | str | None, Option(metavar="FILE", help="Your .toml of the language's word lists.")
    ] = None
