"""Give what a run holds to each format's writer. Every function returns what it wrote, counted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

import msgspec

from semproj.commands.exports import card
from semproj.commands.exports.entries import chosen_entries, count_entries, main_selection
from semproj.commands.exports.selection import (
    ExportRequest,
    Selection,
    held_out,
    shuffled_documents,
)
from semproj.errors import InputError
from semproj.formats.bitext import format_links, format_pair
from semproj.formats.conllu import conllu_sentence
from semproj.formats.raganato import write_raganato
from semproj.formats.rows import SentenceRow, row_of, write_parquet
from semproj.formats.semcor import write_semcor
from semproj.formats.ufsac import write_ufsac
from semproj.formats.units import as_semcor, target_side, units
from semproj.formats.wordnet_files import Entry, write_lmf, write_omw
from semproj.records import Sentence, Token
from semproj.runs.output import writing_together
from semproj.system.extras import require_extra
from semproj.system.progress import warn
from semproj.system.tables import write_table
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.translation.backends.chat_format import batch_requests
from semproj.translation.backends.prompt import TEMPLATE, Prompter, read_template
from semproj.wordnets.labels import LabelKind, Labels
from semproj.wordnets.princeton import load_wordnet

Counts = Counter[str]
SHEET_COLUMNS = (
    "synset", "lemma", "gloss", "english", "verdict", "corrected_lemma", "example",
    "english_example", "forms", "count", "documents", "confidence", "new", "ili", "pair",
    "guessed", "rejected",
)  # fmt: skip
_SPLITS = ("train", "validation", "test")
_DEFAULT_SHARE = 0.1
_MOST_IN_BATCH = 50_000


def export_dataset(request: ExportRequest) -> Counts:
    """Write a folder that `datasets.load_dataset` opens and the hub accepts as it is."""
    require_extra("dataset", "pyarrow", needed_for="--format dataset")
    options, selections = request.options, request.selections
    split_of = _splits(
        shuffled_documents(selections),
        _DEFAULT_SHARE if options.dev is None else options.dev,
    )
    with request.output.folder() as folder:
        sizes = {
            selection.run.language.tag: _write_splits(
                selection, split_of, options.keep_rejected, folder / selection.run.language.tag
            )
            for selection in selections
        }
        (folder / "README.md").write_bytes(card.dataset_card(selections, sizes, options).encode())
        (folder / "LICENSE.md").write_bytes(card.licence_file(selections, options).encode())
    return sum((selection.counts for selection in selections), Counts())


def _splits(documents: list[str], share: float) -> dict[str, str]:
    """Return each document's split. Validation gets the documents of other formats' `--dev`."""
    if not 0 <= share < 0.5:
        raise InputError(
            "For a dataset, --dev must be under 0.5: validation and test each get that share."
        )
    validation = held_out(share, len(documents)) if share else 0
    test = min(validation, len(documents) - validation - 1)
    names = ["validation"] * validation + ["test"] * test + ["train"] * len(documents)
    return dict(zip(documents, names, strict=False))


def _write_splits(
    selection: Selection, split_of: Mapping[str, str], keep_rejected: bool, folder: Path
) -> dict[str, Counts]:
    sizes: dict[str, Counts] = defaultdict(Counts)

    def batches() -> Iterator[tuple[Path, list[SentenceRow]]]:
        for shard in selection.shards():
            rows = defaultdict(list)
            for sentence in shard:
                split = split_of[sentence.document.name]
                row = row_of(sentence, selection.wordnet, selection.min_confidence, keep_rejected)
                rows[folder / f"{split}.parquet"].append(row)
                sizes[split].update(sentences=1, tags=sum(map(bool, row.senses)))
            yield from rows.items()

    folder.mkdir()
    write_parquet(batches())
    if not sizes:
        raise InputError(f"{selection.run.name}: no sentence has a usable translation to export.")
    return {split: sizes[split] for split in _SPLITS if split in sizes}


def export_jsonl(request: ExportRequest) -> Counts:
    selection, keep_rejected = request.selection, request.options.keep_rejected
    with request.output.text() as file:
        for sentence in selection.sentences():
            row = row_of(sentence, selection.wordnet, selection.min_confidence, keep_rejected)
            file.write(msgspec.json.encode(row).decode() + "\n")
    return selection.counts


def export_semcor(request: ExportRequest, *, xml: bool = False) -> Counts:
    selection = request.selection
    sentences = (
        as_semcor(sentence, selection.wordnet, selection.min_confidence, first_sense=xml)
        for sentence in selection.sentences()
    )
    with request.output.folder() as folder:
        selection.counts["files"] = write_semcor(sentences, folder, xml=xml)
    return selection.counts


def export_nltk(request: ExportRequest) -> Counts:
    """Write SemCor as XML. A word keeps only its first sense, since NLTK cannot resolve two."""
    return export_semcor(request, xml=True)


def _translations(selection: Selection) -> Iterator[Sentence]:
    return (target_side(sentence, selection.min_confidence) for sentence in selection.sentences())


def export_raganato(request: ExportRequest) -> Counts:
    selection, kind = request.selection, cast(LabelKind, request.options.labels)
    labels = Labels(selection.wordnet, request.options.babelnet_map)
    inventory: dict[str, set[str]] = {}

    def labels_of(token: Token) -> list[str]:
        return [label for sense in token.meanings if (label := labels.label(sense, kind))]

    def labelled() -> Iterator[Sentence]:
        for sentence in _translations(selection):
            for token in sentence.tokens:
                if token.senses and (names := labels_of(token)):
                    inventory.setdefault(f"{token.lemma}#{token.pos}", set()).update(names)
                elif token.attrs.pop("id", None):
                    selection.counts.update({"tags": -1, "tags that the BabelNet map lacks": 1})
            yield sentence

    with writing_together(request.outputs) as (data, keys, listing):
        write_raganato(labelled(), selection.run.language.tag, labels_of, data, keys)
        for word, names in sorted(inventory.items()):
            listing.write("\t".join([word, *sorted(names)]) + "\n")
    return selection.counts


def export_ufsac(request: ExportRequest) -> Counts:
    with request.output.text() as file:
        write_ufsac(_translations(request.selection), file)
    return request.selection.counts


def export_conllu(request: ExportRequest) -> Counts:
    selection, last_document = request.selection, None
    with request.output.text() as file:
        for sentence in selection.sentences():
            name = sentence.document.name
            comments = {"newdoc id": name} if name != last_document else {}
            comments |= {
                "sent_id": sentence.id,
                "text": sentence.translation,
                "text_en": sentence.english,
            }
            file.write(conllu_sentence(comments, units(sentence, selection.min_confidence)))
            last_document = name
    return selection.counts


def export_bitext(request: ExportRequest) -> Counts:
    counts = Counts()
    with writing_together(request.outputs) as (text, links):
        for sentence in request.selection.sentences():
            target = [word.text for word in sentence.words]
            text.write(format_pair(english_words(sentence), target) + "\n")
            links.write(format_links(sentence.links) + "\n")
            counts.update(sentences=1, links=len(sentence.links))
    return counts


def export_lexicon(request: ExportRequest) -> Counts:
    options, language = request.options, request.selection.run.language
    entries, english = chosen_entries(request), main_selection(request).wordnet
    if options.new_only and not options.accepted_only:  # list only what is still to be reviewed
        entries = [entry for entry in entries if not entry.accepted]
    rows = (
        (
            entry.synset, entry.lemma, english[entry.synset].gloss,
            ", ".join(english[entry.synset].lemmas).replace("_", " "),
            "yes" if entry.accepted else "", "", entry.example, entry.english_example,
            ", ".join(sorted(entry.forms, key=entry.forms.__getitem__, reverse=True)), entry.count,
            entry.documents, entry.confidence, "yes" if entry.is_new else "no",
            english.ili(entry.synset), f"{language.tag} {entry.synset} {entry.lemma}",
            "yes" if entry.is_guess else "no",
            "yes" if entry.is_rejected and not entry.accepted else "no",
        )
        for entry in entries
    )  # fmt: skip
    with request.output.scratch() as scratch:
        write_table(scratch, request.output.path.suffix, SHEET_COLUMNS, rows, ",")
    return count_entries(entries)


_GUESSES = "pairs with a guessed lemma left out, until they are reviewed"


def export_omw(request: ExportRequest, *, lmf: bool = False) -> Counts:
    every, language = chosen_entries(request), request.selection.run.language
    chosen = [entry for entry in every if not entry.is_guess]
    entries = [Entry(entry.synset, entry.lemma, entry.count, entry.confidence) for entry in chosen]
    status = "reviewed" if request.options.accepted_only else "automatic"
    with request.output.text() as file:
        if lmf:
            write_lmf(entries, status, language, main_selection(request).wordnet, file)
        else:
            write_omw(entries, status, language, file)
    return count_entries(chosen) + Counter({_GUESSES: len(every) - len(chosen)})


def export_lmf(request: ExportRequest) -> Counts:
    return export_omw(request, lmf=True)


def export_text(request: ExportRequest) -> Counts:
    counts = Counts()
    with request.output.text() as file:
        for sentence in request.english:
            counts["sentences"] += 1
            file.write((sentence.english or "-") + "\n")  # translators drop empty lines
    return counts


def export_tsv(request: ExportRequest) -> Counts:
    """Write TSV, or CSV or a workbook if the name of the file asks for one."""
    rows = ((sentence.id, sentence.english) for sentence in request.english)
    with request.output.scratch() as scratch:
        size = write_table(scratch, request.output.path.suffix, ["id", "english"], rows, "\t")
    return Counts(sentences=size)


def export_prompts(request: ExportRequest) -> Counts:
    """Write a request for each sentence, in the batch format of OpenAI-compatible services."""
    options = request.options
    assert options.lang and options.model
    template = read_template(options.prompt) if options.prompt else TEMPLATE
    prompter = Prompter(template, find_language(options.lang), load_wordnet(request.edition))
    counts = Counts()
    with request.output.text() as file:
        for line in batch_requests(request.english, prompter, options.model):
            file.write(msgspec.json.encode(line).decode() + "\n")
            counts["requests"] += 1
    if counts["requests"] > _MOST_IN_BATCH:
        warn(
            f"OpenAI accepts at most {_MOST_IN_BATCH:,} requests in a batch, so split this file "
            "into smaller ones. Each line is one request."
        )
    return counts
