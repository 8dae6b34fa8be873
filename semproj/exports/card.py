"""The data card that goes with every export.

Any text that came from a user is indented as a code block, so that it is never read as Markdown.
"""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from semproj.commands.options.tools import Export
from semproj.exports import licences
from semproj.exports.citations import bibtex
from semproj.exports.licences import Terms
from semproj.exports.registry import FORMATS
from semproj.exports.rows import FIELDS, TAG_FIELDS
from semproj.exports.selection import Selection
from semproj.runs import provenance
from semproj.runs.facts import facts_of
from semproj.runs.provenance import Part, file_name
from semproj.runs.run import Run
from semproj.wordnets import princeton, resources

LICENCE_FILE = "LICENSE.md"
Sizes = Mapping[str, Mapping[str, Counter[str]]]
"""A dataset's counts, by language and split."""
_PATH_OPTIONS = ("to", "corpus", "babelnet_map", "prompt")
_SIZE_CATEGORIES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")
_NLTK_LINES = """\
from pathlib import Path

import nltk
from nltk.corpus import wordnet
from nltk.corpus.reader import SemcorCorpusReader

root = str(Path({folder!r}).resolve())
nltk.data.path.append(root)  # NLTK opens no folder outside its data path
corpus = SemcorCorpusReader(root, r".*\\.xml", wordnet)
print(corpus.tagged_sents(tag="sem")[0])
"""
_CAVEATS = {
    "automatic": "{:,} tags come from English senses that are automatic too: a tagger chose those "
    "senses, not the corpus's annotators.",
    "hinted": "{:,} tags are hinted: the translator was offered their word from the wordnet, or "
    "steered towards it. They are not independent evidence for that wordnet.",
    "guessed_lemma": "{:,} tags have a lemma that was guessed by rules learnt from the run.",
}


def card_path(export: Path) -> Path:
    return export.with_name(f"{export.name}.card.md")


def english_card(
    corpus: str, runs: Sequence[Run], counts: Mapping[str, int], options: Export
) -> str:
    part = provenance.corpus_part(corpus)
    parts = [part._replace(licence=part.licence or options.licence or "")]
    sections = {
        "Counts": _counts(counts),
        "What it may be used for": _terms_of_use(parts),
        "Sources, models and licences": _list_of_parts(parts),
        "How to reproduce it": _code_block([shlex.join(_command(runs, options))]),
        "Citations": _code_block(bibtex(parts).splitlines()),
    }
    return _document("Data card", "", sections)


def tags_card(selections: Sequence[Selection], counts: Mapping[str, int], options: Export) -> str:
    sections = {"Counts": _counts(counts)}
    if options.format == "nltk":
        lines = _NLTK_LINES.format(folder=file_name(options.to)).splitlines()
        sections["How to open it"] = _code_block(lines)
    sections |= _sections(selections, options)
    return _document("Data card", _warning(selections), sections)


def tagger_card(
    title: str, opening: str, facts: Mapping[str, Iterable[str]], parts: Sequence[Part]
) -> str:
    sections = {name: _code_block(lines) for name, lines in facts.items()} | {
        "What it may be used for": _terms_of_use(parts),
        "Sources, models and licences": _list_of_parts(parts),
        "Citations": _code_block(bibtex(parts).splitlines()),
    }
    return _document(title, opening, sections)


def dataset_card(selections: Sequence[Selection], sizes: Sizes, options: Export) -> str:
    names = ", ".join(selection.run.language.name for selection in selections)
    title = f"Sense-annotated corpus: {names}"
    rows = [
        (language, split, f"{counts['sentences']:,}", f"{counts['tags']:,}")
        for language, splits in sizes.items()
        for split, counts in splits.items()
    ]
    contents = (
        "Each row is an English sentence and its translation, whose words carry WordNet 3.0 "
        "senses. Each document is in one split, which is the same in every language.\n\n"
        + _markdown_table(("Configuration", "Split", "Sentences", "Tags"), rows)
    )
    fields = (
        _markdown_table(
            (heading, "Meaning"), [(_quoted(names), text) for names, text in meanings.items()]
        )
        for heading, meanings in (("Field", FIELDS), ("Field of a tag", TAG_FIELDS))
    )
    rejected = (
        "\n\n**`tags` also holds the rejected tags.** To train, leave out those whose `verdict` "
        "is `rejected`."
    )
    sections = {
        "Contents": contents,
        "Fields": "\n\n".join(fields) + rejected * options.keep_rejected,
        **_sections(selections, options),
    }
    front_matter = _front_matter(title, selections, sizes, options)
    return f"---\n{front_matter}\n---\n\n{_document(title, _warning(selections), sections)}"


def _front_matter(
    title: str, selections: Sequence[Selection], sizes: Sizes, options: Export
) -> str:
    from huggingface_hub import DatasetCardData

    configs = [
        {
            "config_name": language,
            **({} if number else {"default": True}),
            "data_files": [{"split": s, "path": f"{language}/{s}.parquet"} for s in splits],
        }
        for number, (language, splits) in enumerate(sizes.items())
    ]
    sentences = sum(counts["sentences"] for splits in sizes.values() for counts in splits.values())
    parts = _parts(selections, options)
    terms = licences.strictest(parts)
    licence: dict[str, str] = {"license": "unknown"}
    if terms is not Terms.UNKNOWN:
        name = f"mixed-{terms.name.lower().replace('_', '-')}"
        licence = {"license": "other", "license_name": name, "license_link": LICENCE_FILE}
    languages = [selection.run.language for selection in selections]
    metadata = {
        "pretty_name": title,
        # The hub takes bare ISO 639 codes here, and whole tags under `language_bcp47`.
        "language": list(dict.fromkeys([*(language.code for language in languages), "en"])),
        "language_bcp47": [each.tag for each in languages if each.tag != each.code] or None,
        **licence,
        "annotations_creators": ["machine-generated"],
        "task_categories": ["token-classification"],
        "task_ids": ["word-sense-disambiguation"],
        "size_categories": [_SIZE_CATEGORIES[min(max(len(str(sentences)) - 3, 0), 5)]],
        "tags": ["wordnet", "semproj"],
        "configs": configs,
    }
    return DatasetCardData(**metadata).to_yaml()  # type: ignore[arg-type]


def licence_file(selections: Sequence[Selection], options: Export) -> str:
    """Return the terms of use, and the notices that Princeton asks for on every copy."""
    parts = _parts(selections, options)
    sections = {"Sources and models": _list_of_parts(parts)}
    runs = [selection.run for selection in selections]
    packages = {
        "WordNet 3.0": ("wordnet", any(run.manifest.wordnet == princeton.FULL for run in runs)),
        "SemCor": ("semcor", any(run.settings("source")["corpus"] == "semcor" for run in runs)),
    }
    for name, (package, is_used) in packages.items():
        if is_used and resources.find(package):
            notice = resources.root_of(package) / "LICENSE"
            if notice.is_file():
                lines = notice.read_text(encoding="latin-1").splitlines()
                sections[f"The licence of {name}"] = _code_block(lines)
    return _document("Licence", _terms_of_use(parts), sections)


def _parts(selections: Sequence[Selection], options: Export) -> list[Part]:
    stated = (options.translator, options.licence)
    parts = (part for s in selections for part in provenance.parts_of(s.run, s.stage, *stated))
    return list(dict.fromkeys(parts))


def _warning(selections: Sequence[Selection]) -> str:
    marks = sum((selection.marks for selection in selections), Counter[str]())
    return " ".join(
        [
            "**The sense tags are automatic.** They were projected from English along automatic "
            "word links, and some are wrong.",
            *(text.format(marks[mark]) for mark, text in _CAVEATS.items() if marks[mark]),
        ]
    )


def _sections(selections: Sequence[Selection], options: Export) -> dict[str, str]:
    parts, runs = _parts(selections, options), [selection.run for selection in selections]
    facts = (facts_of(s.run, s.stage, options.translator, options.licence) for s in selections)
    commands = [c for s in selections for c in provenance.commands(s.run, s.stage)]
    has_entries = FORMATS[options.format].content == "entries"
    return {
        "Precision of the tags": _code_block(_precision(s, has_entries) for s in selections),
        "What it may be used for": _terms_of_use(parts),
        "Sources, models and licences": "\n\n".join(
            _code_block(f"{name}: {fact}" for name, fact in run_facts.items())
            for run_facts in facts
        ),
        "How to reproduce it": "Run these commands in a folder that holds the files they name. "
        "They do not include speakers' judgements or a chat model's prompt.\n\n"
        + _code_block(map(shlex.join, [*commands, _command(runs, options)])),
        "Citations": _code_block(bibtex(parts).splitlines()),
    }


def _precision(selection: Selection, has_entries: bool) -> str:
    # For wordnet entries, --min-confidence applies to the entries and removes no tag.
    threshold = 0.0 if has_entries else selection.min_confidence
    figure = provenance.audit_figure(selection.run, selection.stage, threshold)
    unknown = "not audited. `semproj audit --sample tags` measures it."
    return f"{selection.run.language.name}: {' '.join(figure) if figure else unknown}"


def _terms_of_use(parts: Sequence[Part]) -> str:
    blocks = (
        block
        for text, cited in licences.statements(parts)
        for block in (text, _list_of_parts(cited))
    )
    note = "This summary is based on the names of the licences alone, and is not legal advice."
    return "\n\n".join([*filter(None, blocks), note])


def _command(runs: Sequence[Run], options: Export) -> list[str]:
    given = options.given()
    given.pop("overwrite", None)
    given |= {name: file_name(given[name]) for name in _PATH_OPTIONS if name in given}
    return ["semproj", "export", *map(provenance.run_name, runs), *provenance.as_options(given)]


def _list_of_parts(parts: Sequence[Part]) -> str:
    return _code_block(f"{part.role}: {part.described}" for part in parts)


def _counts(counts: Mapping[str, int]) -> str:
    return _code_block(f"{name}: {count:,}" for name, count in counts.items())


def _code_block(lines: Iterable[str]) -> str:
    return "\n".join(f"    {' '.join(line.splitlines())}".rstrip() for line in lines)


def _quoted(names: str) -> str:
    return ", ".join(f"`{name}`" for name in names.split(", "))


def _markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _document(title: str, opening: str, sections: Mapping[str, str]) -> str:
    blocks = [f"# {title}", opening, *(f"## {name}\n\n{body}" for name, body in sections.items())]
    return "\n\n".join(filter(None, blocks)) + "\n"
