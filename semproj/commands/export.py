"""The `export` command: check the options, then write one format and its data card."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from semproj.commands.exports.card import card_path, english_card, tags_card
from semproj.commands.exports.registry import FORMATS, Format, find_format
from semproj.commands.exports.selection import ExportRequest, Selection
from semproj.commands.options.tools import Export
from semproj.errors import InputError
from semproj.formats.corpus import EXAMPLES, SAMPLE, SEMCOR
from semproj.inference.machine import Machine
from semproj.runs.output import Output
from semproj.runs.run import Run
from semproj.runs.stages.source import CorpusPart
from semproj.translation.settings import ModelSettings
from semproj.wordnets.labels import LabelKind, Labels


class _Destination(NamedTuple):
    """The files of one export, or of one half of a split."""

    path: Path
    outputs: list[Output]
    card: Output | None


def export(
    paths: Sequence[Path], options: Export, machine: Machine | None = None
) -> dict[str, dict[str, int]]:
    """Write the runs in one format, and return the counts of what was written, by output path."""
    kind = find_format(options.format)
    options = replace(options, format=kind.name, to=Path(options.to), after=tuple(options.after))
    runs = [Run.open(path) for path in paths]
    _check_options(kind, options)
    _check_runs(kind, runs, options)
    destinations = _destinations(kind, runs, options)
    if kind.content != "english":
        return _export_tags(kind, runs, options, destinations)
    counts = _export_english(kind, runs, options, destinations[0], (machine or Machine()).client)
    return {str(options.to): dict(counts)}


def _export_tags(
    kind: Format, runs: list[Run], options: Export, destinations: list[_Destination]
) -> dict[str, dict[str, int]]:
    selections = [
        Selection(run, run.stage_to_read(options.stage), options.min_confidence) for run in runs
    ]
    if kind.content == "corpus":
        tags = dict.fromkeys(run.language.tag for run in runs)
        groups = ([each for each in selections if each.run.language.tag == tag] for tag in tags)
        selections = [
            replace(first, others=others, verified_only=options.verified_only)
            for first, *others in groups
        ]
    for selection in selections if options.verified_only else ():
        if not selection.document_names():
            raise InputError(
                f"{selection.run.name}: no sentence is verified. Draw some with `semproj audit "
                "--sample sentences`, and give the answers to --score with --apply."
            )
    if options.babelnet_map:  # check the map before an earlier export is removed
        Labels(selections[0].wordnet, options.babelnet_map)
    parts = [selections]
    if options.dev is not None and not kind.is_collection:
        parts = [[half] for half in selections[0].split(options.dev)]
        # An old development set beside a new training set could share documents with it.
        for output in filter(None, [destinations[1].card, *destinations[1].outputs]):
            output.withdraw()
    written = {}
    for (path, outputs, card), chosen in zip(destinations, parts, strict=True):
        if card:
            card.withdraw()  # an old card must never be left beside a new export
        counts = kind.load()(ExportRequest(options, outputs, chosen))
        if card:
            with card.text() as file:
                file.write(tags_card(chosen, counts, options))
        written[str(path)] = dict(counts)
    return written


def _check_options(kind: Format, options: Export) -> None:
    for name in options.given().keys() - set(kind.options):
        formats = ", ".join(other.name for other in FORMATS.values() if name in other.options)
        raise InputError(
            f"--{name.replace('_', '-')} is for --format {formats}. Leave it out for {kind.name}."
        )
    CorpusPart.given_in(options).check()
    if options.labels not in get_args(LabelKind):
        raise InputError("--labels must be offsets, keys or babelnet.")
    if options.labels == "babelnet" and not options.babelnet_map:
        raise InputError("--labels babelnet needs --babelnet-map FILE.")
    if not 0 <= options.min_confidence <= 1:
        raise InputError("--min-confidence must be between 0 and 1.")
    if options.to.name in ("", ".."):
        raise InputError(f"{options.to}: --to needs a name, such as out/corpus.")


def _check_runs(kind: Format, runs: list[Run], options: Export) -> None:
    languages = {run.language.tag for run in runs}
    if runs and (options.corpus or CorpusPart.given_in(options).options):
        raise InputError(
            "--corpus, --limit and --sample choose sentences from a corpus, so they cannot be "
            "used with a run. Leave out the run, or these options."
        )
    if "lang" in kind.options and not (options.model and (runs or options.lang)):
        raise InputError(f"--format {kind.name} needs --lang and --model, the chat model's name.")
    if not runs and kind.content != "english":
        raise InputError(f"--format {kind.name} needs a run. Give its folder.")
    if options.translator and all(
        isinstance(run.remembered_backend(), ModelSettings) for run in runs
    ):
        raise InputError(
            "The card already names the model that translated. Leave out --translator."
        )
    if len(runs) > 1 and kind.content == "english":
        raise InputError(f"--format {kind.name} takes one run.")
    if len(languages) > 1 and not kind.is_collection:
        raise InputError(
            "The runs are in different languages. Give runs of one language, or --format dataset."
        )


def _destinations(kind: Format, runs: list[Run], options: Export) -> list[_Destination]:
    """Return the files to write. All are checked here, before any of them is written."""
    to = options.to
    if kind.name == "raganato":
        to = Path(re.sub(r"(\.data)?\.xml$", "", str(to)))
    paths = [to]
    if options.dev is not None and not kind.is_collection:
        stem, suffix = (to.stem, to.suffix) if kind.is_file else (to.name, "")
        paths = [to.with_name(f"{stem}.{part}{suffix}") for part in ("train", "dev")]
    corpus = None if options.corpus in (SEMCOR, SAMPLE, EXAMPLES) else options.corpus
    inputs = [*(run.path for run in runs), corpus, options.babelnet_map, options.prompt]

    def output(path: Path | str, is_folder: bool = False) -> Output:
        return Output(path, overwrite=options.overwrite, inputs=inputs, is_folder=is_folder)

    return [
        _Destination(
            path,
            [output(f"{path}{ending}", kind.is_folder) for ending in kind.endings],
            None if kind.is_collection else output(card_path(path)),
        )
        for path in paths
    ]


def _export_english(
    kind: Format, runs: list[Run], options: Export, destination: _Destination, machine: Machine
) -> Counter[str]:
    from semproj.tagging.plain_english import open_english  # it imports the tagger

    assert destination.card
    language: str | None
    with ExitStack() as stack:
        if runs:
            sentences, edition = runs[0].sentences("source"), runs[0].manifest.wordnet
            name = runs[0].source.corpus
            language = options.lang or runs[0].language.tag
        else:
            name = options.corpus or SEMCOR
            needs_senses = bool(options.sample or options.model)  # plain text has none until tagged
            corpus = stack.enter_context(
                open_english(name, options.babelnet_map, machine, tagged=needs_senses)
            )
            sentences, edition = CorpusPart.given_in(options).of(corpus), corpus.edition
            language = options.lang
        request = ExportRequest(
            replace(options, lang=language), destination.outputs, (), sentences, edition
        )
        destination.card.withdraw()
        counts = kind.load()(request)
    with destination.card.text() as file:
        file.write(english_card(name, runs, counts, options))
    return counts
