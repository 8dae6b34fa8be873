"""The commands that write files for other tools, and `languages`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from semproj.cli.output import Json, print_json, print_table
from semproj.commands.exports.registry import FORMATS, Format, find_format
from semproj.commands.options.shared import OnCores, OnDevice, RunFolders
from semproj.commands.options.tools import BitextJob, Export, Tag, Train
from semproj.system.shell import command_line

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


def export(runs: RunFolders, options: Export, machine: OnCores, as_json: Json = False) -> None:
    from semproj.commands.export import export
    from semproj.commands.exports.card import card_path
    from semproj.runs.folder import run_or_last

    kind = find_format(options.format)
    has_corpus = options.corpus or options.limit or options.sample
    paths = list(map(Path, runs)) or ([] if has_corpus else [run_or_last(None)])
    written = export(paths, options, machine)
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


def _after_export(kind: Format, runs: list[Path], options: Export) -> str | None:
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
    machine: OnCores,
    as_json: Json = False,
) -> None:
    """Apply a speaker's review of synset and lemma pairs to a run.

    In the column `verdict`, yes confirms a pair and its tags, and no rejects them. A word in
    `corrected_lemma` replaces the lemma. The verdicts are stored in the run, and still apply after
    any stage is run again.

    \b
    semproj review runs/de review.xlsx
    """
    from semproj.commands.review import apply_review
    from semproj.runs.folder import run_or_last

    has_run = len(paths) > 1 and not paths[0].is_file()
    run = run_or_last(paths[0] if has_run else None)
    result = apply_review(run, paths[has_run:], machine)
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
    machine: OnDevice,
) -> None:
    """Align any bitext, and print a line of links such as 0-0 1-2 for each pair.

    \b
    semproj align bitext.txt > links.txt
    """
    from semproj.commands.align import align_file
    from semproj.formats.bitext import format_links

    for links in align_file(file, machine):
        print(format_links(links))


def correct_bitext(job: BitextJob, machine: OnDevice, as_json: Json = False) -> None:
    """Correct the senses of a bitext that is tagged on both sides.

    It applies the MWN or the BP method of Mallik and Kondrak, as published.

    \b
    semproj correct-bitext --source en.data.xml --target fr.data.xml --method mwn --out fixed
    """
    from semproj.commands.correct_bitext import correct_bitext

    counts = correct_bitext(job, machine)
    if as_json:
        print_json(counts)
        return
    print_table([job.method.upper(), "count"], counts.items())
    print(f"Output: {job.out}\nNext: semproj audit {command_line(job.out)}")


def train(given: Train, as_json: Json = False) -> None:
    """Train a sense tagger on runs or tagged corpora, and save it.

    \b
    semproj train runs/fr
    semproj train runs/fr news.data.xml --out taggers/fr
    """
    from semproj.commands.train import train

    result = train(**vars(given))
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


def tag(given: Tag) -> None:
    """Give each content word of a plain text its WordNet sense.

    \b
    semproj tag news.txt --lang it
    semproj tag news.txt --tagger runs/fr --format jsonl --to news.jsonl
    """
    from semproj.commands.tag import tag_file

    tag_file(**vars(given))


def languages(
    lang: Annotated[
        str | None,
        Argument(metavar="[LANG]", help="A code or an English name.", show_default=False),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a language's models (score, size, licence), its wordnet, and what to expect.

    \b
    semproj languages
    semproj languages Bengali
    """
    from semproj.commands.languages import catalogued_languages, describe_language

    if lang is None:
        rows = catalogued_languages()
        if as_json:
            print_json(rows)
            return
        for row in rows:
            print(f"{row.tag:9} {row.name:34} {row.model}")
        with_default = sum(row.default is not None for row in rows)
        print(f"{with_default} of these {len(rows)} have a default model.")
        print("Any language works with --endpoint or --translations. Next: semproj languages LANG")
        return
    described = describe_language(lang)
    if as_json:
        print_json(described)
        return
    print(f"{described.name} ({described.tag})")
    facts = {
        "Models": described.models or ["none"],
        "Tokeniser": [described.tokeniser],
        "Lemmatiser": [
            described.lemmatiser or "learnt from the run; or give a table with --lemmas"
        ],
        "Wordnet": described.wordnet,
        "Expect": described.expect,
    }
    for name, lines in facts.items():
        print(f"{name:11} " + f"\n{'':12}".join(lines))
