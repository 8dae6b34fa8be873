"""The `train` and `tag` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semproj.cli import options as o
from semproj.cli.output import print_json, run_or_last
from semproj.cli.tools import Overwrite
from semproj.system.shell import command_line

Names = Annotated[
    bool, Option("--names", help="Also tag the names that the wordnet has, such as Paris.")
]


def train(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[RUN]...",
            help="Runs or tagged corpora. By default, the most recently translated run in runs/.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The tagger's folder. By default RUN/tagger.")
    ] = None,
    lang: Annotated[
        str | None, Option(metavar="LANG", help="The language, if the corpus does not name it.")
    ] = None,
    test: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A test set in Raganato XML. Its score goes into the tagger's README.",
        ),
    ] = None,
    stage: o.Stage = None,
    min_confidence: o.MinConfidence = 0.0,
    wordnet: o.Wordnet = None,
    babelnet_map: o.BabelnetMap = None,
    overwrite: Overwrite = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Train a sense tagger on runs or tagged corpora, and save it.

    \b
    semproj train runs/fr
    semproj train runs/fr news.data.xml --out taggers/fr
    """
    from semproj.commands.train import train as train_tagger
    from semproj.inference.machine import Machine

    result = train_tagger(
        sources or [run_or_last(None)], out, lang=lang, stage=stage, min_confidence=min_confidence,
        wordnet=wordnet or (), babelnet_map=babelnet_map, test=test, overwrite=overwrite,
        machine=Machine(device, threads),
    )  # fmt: skip
    if as_json:
        print_json(result)
        return
    print(
        f"Saved {result.path}, from {result.tags:,} tags of {result.lemmas:,} lemmas and "
        f"{result.synsets:,} synsets in {result.sentences:,} sentences."
    )
    for line in result.scores:
        print(line)
    print("Next:", command_line("semproj", "tag", "FILE", "--tagger", result.path))


def tag(
    file: Annotated[str, Argument(metavar="FILE", help="Plain text, or - for standard input.")],
    tagger: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder that `train` saved, or a run that has one."),
    ] = None,
    lang: Annotated[
        str | None,
        Option(metavar="LANG", help="Tag without a trained tagger, using the language's wordnet."),
    ] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="text (for reading), jsonl, conllu or raganato.")
    ] = "text",
    to: Annotated[
        Path | None,
        Option(
            "--to",
            "--out",
            metavar="FILE",
            help="By default standard output. For raganato, the stem of the XML and its key file.",
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            metavar="P",
            help="Leave a word untagged below this confidence. By default 0.3.",
        ),
    ] = None,
    context: Annotated[
        str,
        Option(
            metavar="NAME",
            help="`passage` uses nearby lines as context, up to an empty line. `line` does not.",
        ),
    ] = "passage",
    names: Names = False,
    guess: Annotated[
        bool, Option(help="For a word with no known sense, guess one from similar English words.")
    ] = True,
    check_language: Annotated[
        bool, Option(help="Refuse a text that seems to be in another language.")
    ] = True,
    wordnet: o.Wordnet = None,
    overwrite: Overwrite = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
) -> None:
    """Give each content word of a plain text its WordNet sense.

    \b
    semproj tag news.txt --lang it
    semproj tag news.txt --tagger runs/fr --format jsonl --to news.jsonl
    """
    from semproj.commands.tag import tag_file
    from semproj.inference.machine import Machine
    from semproj.tagging.tagger import MIN_CONFIDENCE, TagOptions

    threshold = MIN_CONFIDENCE if min_confidence is None else min_confidence
    tag_file(
        file, tagger, lang, format=format.lower(), to=to, wordnet=wordnet or (),
        settings=TagOptions(context.lower(), threshold, names, guess),
        check_language=check_language, overwrite=overwrite, machine=Machine(device, threads),
    )  # fmt: skip
