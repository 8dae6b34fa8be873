"""The data card that goes with every export and tagger. Its wording is in `templates/`.

Any text that came from a user is indented by `code` or `listed`, so it is never read as Markdown.
"""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from semproj.commands.exports.credits import Terms, bibtex, terms_of
from semproj.commands.exports.registry import FORMATS
from semproj.commands.exports.selection import Selection
from semproj.commands.options.tools import Export
from semproj.runs import provenance
from semproj.runs.provenance import Part, facts_of, file_name
from semproj.runs.run import Run
from semproj.wordnets import princeton, resources

_PATH_OPTIONS = ("to", "corpus", "babelnet_map", "prompt")
_SIZE_CATEGORIES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")


def card_path(export: Path) -> Path:
    return export.with_name(f"{export.name}.card.md")


def english_card(
    corpus: str, runs: Sequence[Run], counts: Mapping[str, int], options: Export
) -> str:
    part = provenance.corpus_part(corpus)
    parts = [part._replace(licence=part.licence or options.licence or "")]
    return _render("english.md", parts, counts=counts, command=shlex.join(_command(runs, options)))


def tags_card(selections: Sequence[Selection], counts: Mapping[str, int], options: Export) -> str:
    return _render_tags("tags.md", selections, options, counts=counts, name=file_name(options.to))


def tagger_card(
    title: str, opening: str, facts: Mapping[str, Iterable[str]], parts: Sequence[Part]
) -> str:
    return _render("tagger.md", parts, title=title, opening=opening, facts=facts)


def dataset_card(
    selections: Sequence[Selection],
    sizes: Mapping[str, Mapping[str, Counter[str]]],
    options: Export,
) -> str:
    """Return the card for the hub. `sizes` has the counts by language and split."""
    sentences = sum(selection.counts["sentences"] for selection in selections)
    return _render_tags(
        "dataset.md",
        selections,
        options,
        sizes=sizes,
        languages=[selection.run.language for selection in selections],
        size_category=_SIZE_CATEGORIES[min(max(len(str(sentences)) - 3, 0), 5)],
    )


def licence_file(selections: Sequence[Selection], options: Export) -> str:
    """Return the terms of use, and the notices that Princeton asks for on every copy."""
    selections = _of_each_run(selections)
    runs = [selection.run for selection in selections]
    packages = {
        "WordNet 3.0": ("wordnet", any(run.manifest.wordnet == princeton.FULL for run in runs)),
        "SemCor": ("semcor", any(run.source.corpus == "semcor" for run in runs)),
    }
    notices = {}
    for name, (package, is_used) in packages.items():
        if is_used and resources.find(package):
            notice = resources.root_of(package) / "LICENSE"
            if notice.is_file():
                notices[name] = notice.read_text(encoding="latin-1").splitlines()
    return _render("licence.md", _parts(selections, options), notices=notices)


def _of_each_run(selections: Sequence[Selection]) -> list[Selection]:
    return [each for selection in selections for each in (selection, *selection.others)]


def _parts(selections: Sequence[Selection], options: Export) -> list[Part]:
    stated = (options.translator, options.licence)
    parts = (part for s in selections for part in provenance.parts_of(s.run, s.stage, *stated))
    return list(dict.fromkeys(parts))


def _render_tags(
    template: str, selections: Sequence[Selection], options: Export, **values: object
) -> str:
    selections = _of_each_run(selections)
    commands = [command for s in selections for command in provenance.commands(s.run, s.stage)]
    commands.append(_command([selection.run for selection in selections], options))
    return _render(
        template,
        _parts(selections, options),
        options=options,
        marks=sum((selection.marks for selection in selections), Counter[str]()),
        precision=[_precision(selection, options) for selection in selections],
        facts=[facts_of(s.run, s.stage, options.translator, options.licence) for s in selections],
        commands=map(shlex.join, commands),
        **values,
    )


def _precision(selection: Selection, options: Export) -> str:
    # For wordnet entries, --min-confidence applies to the entries and removes no tag.
    threshold = 0.0 if FORMATS[options.format].content == "entries" else selection.min_confidence
    figure = provenance.audit_figure(selection.run, selection.stage, threshold)
    unknown = "not audited. `semproj audit --sample tags` measures it."
    return f"{selection.run.language.name}: {' '.join(figure) if figure else unknown}"


def _command(runs: Sequence[Run], options: Export) -> list[str]:
    given = options.given()
    given.pop("overwrite", None)
    given["after"] = f"runs/{file_name(options.after[-1])}" if options.after else None
    given |= {name: file_name(given[name]) for name in _PATH_OPTIONS if name in given}
    return ["semproj", "export", *map(provenance.run_name, runs), *provenance.as_options(given)]


def _render(template: str, parts: Sequence[Part], **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["code"] = _code_block
    environment.filters["listed"] = lambda own: _code_block(f"{p.role}: {p.described}" for p in own)
    # The names of the kinds of licence, each with its parts, the strictest first.
    by_terms = {
        terms.name: own
        for terms in reversed(Terms)
        if (own := [part for part in parts if terms_of(part.licence) is terms])
    }
    return environment.get_template(template).render(
        parts=parts, by_terms=by_terms, citations=bibtex(parts).splitlines(), **values
    )


def _code_block(lines: Iterable[str] | Mapping[str, object]) -> str:
    """Return indented lines, or a line for each item of a mapping. No line break gets out."""
    if isinstance(lines, Mapping):
        lines = [f"{k}: {v:,}" if isinstance(v, int) else f"{k}: {v}" for k, v in lines.items()]
    return "\n".join(f"    {' '.join(line.splitlines())}".rstrip() for line in lines)
