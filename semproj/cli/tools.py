"""The `export`, `review`, `align` and `correct-bitext` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semproj.cli import options as o
from semproj.cli.output import print_json, print_table, run_or_last
from semproj.exports.registry import FORMATS, Format, find_format
from semproj.system.shell import command_line

if TYPE_CHECKING:
    from semproj.commands.options.tools import Export

Overwrite = Annotated[
    bool,
    Option("--overwrite", help="Replace a file that semproj did not write, or that was edited."),
]


_EXPORT_HELP = "\n".join(
    [
        "Write a run in a format that other tools read, with a data card.",
        "\n\b",
        *(f"{entry.name:9} {entry.summary}" for entry in FORMATS.values()),
        "\n\b",
        "semproj export runs/fr runs/de --format dataset --to my-corpus",
        "semproj export --format raganato --to out/french --dev 0.1",
        "semproj export --format lexicon --new-only --to review.xlsx",
        "semproj export --corpus semcor --format tsv --to english.tsv",
    ]
)


def export(
    format: Annotated[str, Option(metavar="NAME", help="One of the formats above.")],
    to: Annotated[
        Path,
        Option(
            metavar="PATH", help="The file or folder to write, or the start of the files' names."
        ),
    ],
    runs: o.RunFolders = None,
    stage: o.Stage = None,
    min_confidence: o.MinConfidence = 0.0,
    labels: Annotated[
        str,
        Option(
            metavar="KIND",
            help="For raganato: write senses as `offsets`, `keys` or `babelnet` ids.",
        ),
    ] = "offsets",
    babelnet_map: o.BabelnetMap = None,
    dev: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Hold out this share of the documents as a development set. For dataset, "
            "validation and test each get this share, by default 0.1.",
        ),
    ] = None,
    corpus: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="For text, tsv and prompts: take the English from this corpus, not a run.",
        ),
    ] = None,
    limit: o.Limit = None,
    sample: o.Sample = None,
    seed: o.Seed = None,
    lang: Annotated[
        str | None, Option(metavar="LANG", help="For prompts: the language to translate into.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="For prompts: the chat model's name.")
    ] = None,
    prompt: o.Prompt = None,
    new_only: Annotated[
        bool,
        Option(
            "--new-only", help="For lexicon, omw and lmf: only the pairs that the wordnet lacks."
        ),
    ] = False,
    accepted_only: Annotated[
        bool,
        Option(
            "--accepted-only",
            help="For lexicon, omw and lmf: only the pairs that a reviewer accepted.",
        ),
    ] = False,
    keep_rejected: Annotated[
        bool, Option("--keep-rejected", help="For dataset and jsonl: list rejected tags too.")
    ] = False,
    translator: Annotated[
        str | None, Option(metavar="NAME", help="For the data card: who made your translations.")
    ] = None,
    licence: Annotated[
        str | None,
        Option(
            "--licence",
            "--license",
            metavar="NAME",
            help="For the data card: the licence of any source that states none, such as yours.",
        ),
    ] = None,
    threads: o.Threads = None,
    overwrite: Overwrite = False,
    as_json: o.Json = False,
) -> None:
    from semproj.commands import export as command
    from semproj.commands.options.tools import Export
    from semproj.exports.card import card_path
    from semproj.inference.machine import Machine

    kind = find_format(format)
    paths = runs or ([] if corpus or limit or sample else [run_or_last(None)])
    options = Export(
        format, to, stage, min_confidence, labels, babelnet_map, dev, corpus, limit,
        new_only=new_only, accepted_only=accepted_only, keep_rejected=keep_rejected,
        translator=translator, licence=licence, sample=sample, seed=seed, lang=lang, model=model,
        prompt=prompt, overwrite=overwrite,
    )  # fmt: skip
    written = command.export(paths, options, Machine(threads=threads))
    if as_json:
        print_json(written)
        return
    for path, counts in written.items():
        print(f"Wrote {path}: " + ", ".join(f"{n:,} {name}" for name, n in counts.items()))
        print(
            f"Data card: {Path(path, 'README.md') if kind.is_collection else card_path(Path(path))}"
        )
    if step := _after_export(kind, paths, options):
        print(f"Next: {step}")


def _after_export(kind: Format, runs: list[Path], options: "Export") -> str | None:
    from semproj.runs.stages.source import CorpusPart

    if kind.content == "english":
        source = [
            *(["--corpus", options.corpus] if options.corpus else []),
            *CorpusPart.given_in(options).options,
        ]
        run = command_line("semproj", "run", "--lang", options.lang or "LANG", *source)
        if kind.name == "prompts":
            return f"send it to the batch service, then {run} --translations RESULTS.jsonl"
        return f"translate it, then {run} --translations FILE"
    if kind.name == "lexicon":
        review = command_line("semproj", "review", runs[0], options.to)
        return f"write yes or no under `verdict`, save the sheet, then {review}"
    if kind.name == "dataset":
        upload = command_line(
            "hf", "upload", "USER/NAME", options.to, ".", "--repo-type", "dataset"
        )
        return f"read the card, then {upload}"
    return None


export.__doc__ = _EXPORT_HELP


def review(
    paths: Annotated[
        list[Path],
        Argument(metavar="[RUN] SHEET...", help="Sheets from `export --format lexicon`."),
    ],
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Apply a speaker's review of synset and lemma pairs to a run.

    In the column `verdict`, yes confirms a pair and its tags, and no rejects them. A word in
    `corrected_lemma` replaces the lemma. The verdicts are stored in the run, and still apply after
    any stage is run again.

    \b
    semproj review runs/de review.xlsx
    """
    from semproj.commands.review import apply_review
    from semproj.inference.machine import Machine

    has_run = len(paths) > 1 and not paths[0].is_file()
    run = run_or_last(paths[0] if has_run else None)
    result = apply_review(run, paths[has_run:], Machine(threads=threads))
    if as_json:
        print_json(result)
        return
    print(
        f"Read {result.accepted:,} accepted and {result.refused:,} refused pairs, with "
        f"{result.corrected:,} corrected lemmas. The run now holds {result.verdicts:,} verdicts."
    )
    print(
        f"They confirm {result.tags['accepted']:,} tags, reject {result.tags['refused']:,} and "
        f"correct the lemma of {result.tags['lemma corrected']:,}."
    )
    if result.without_tags:
        print(
            f"{result.without_tags:,} of the pairs have no tag in the run. Their verdicts are kept."
        )
    words = f"semproj export {command_line(run)} --format lmf --accepted-only --to wordnet.xml"
    print(f"Next: {words}")


def align(
    file: Annotated[
        Path, Argument(help="Lines of `source ||| target`, with words split at spaces.")
    ],
    device: o.Device = "auto",
    threads: o.Threads = None,
) -> None:
    """Align any bitext, and print a line of links such as 0-0 1-2 for each pair.

    \b
    semproj align bitext.txt > links.txt
    """
    from semproj.commands.align import align_file
    from semproj.formats.bitext import format_links
    from semproj.inference.machine import Machine

    for links in align_file(file, Machine(device, threads)):
        print(format_links(links))


def correct_bitext(
    source: Annotated[
        Path,
        Option(metavar="FILE", help="One side in Raganato XML (A.data.xml), or a EuroSense file."),
    ],
    method: Annotated[
        str,
        Option(
            metavar="NAME", help="mwn (multilingual wordnet) or bp (bipartite graph of synsets)."
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the results.")],
    target: Annotated[
        Path | None, Option(metavar="FILE", help="The other side in Raganato XML (B.data.xml).")
    ] = None,
    langs: Annotated[
        str | None,
        Option(
            metavar="A,B", help="The two languages, for EuroSense or files that do not name them."
        ),
    ] = None,
    alignments: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Word links, a line for each sentence. By default semproj aligns."
        ),
    ] = None,
    wordnet: o.Wordnet = None,
    alpha: o.Alpha = 0.8,
    babelnet_map: o.BabelnetMap = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    overwrite: Overwrite = False,
    as_json: o.Json = False,
) -> None:
    """Correct the senses of a bitext that is tagged on both sides.

    It applies the MWN or the BP method of Mallik and Kondrak, as published.

    \b
    semproj correct-bitext --source en.data.xml --target fr.data.xml --method mwn --out fixed
    """
    from semproj.commands import correct_bitext as command
    from semproj.inference.machine import Machine

    job = command.BitextJob(
        source, out, method.lower(), target, langs, alignments, wordnet or (), alpha, babelnet_map,
        overwrite,
    )  # fmt: skip
    counts = command.correct_bitext(job, Machine(device, threads))
    if as_json:
        print_json(counts)
        return
    print_table([method.upper(), "count"], counts.items())
    print(f"Output: {out}\nNext: semproj audit {command_line(out)}")
