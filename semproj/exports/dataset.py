"""A folder that `datasets.load_dataset` opens and the Hugging Face hub accepts as it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from semproj.errors import InputError
from semproj.exports.card import LICENCE_FILE, dataset_card, licence_file
from semproj.exports.request import ExportRequest
from semproj.exports.rows import SentenceRow, count_tags, row_of
from semproj.exports.selection import Selection, held_out, shuffled_documents
from semproj.records import Sentence
from semproj.system.extras import require_extra

SPLITS = ("train", "validation", "test")
DEFAULT_SHARE = 0.1
_ROWS_IN_GROUP = 2000


def write_dataset(request: ExportRequest) -> Counter[str]:
    require_extra("dataset", "pyarrow", needed_for="--format dataset")
    options, selections = request.options, request.selections
    share = DEFAULT_SHARE if options.dev is None else options.dev
    if not 0 <= share < 0.5:
        raise InputError(
            "For a dataset, --dev must be under 0.5: validation and test each get that share."
        )
    split_of = _splits(shuffled_documents([selection.run for selection in selections]), share)
    with request.output.folder() as folder:
        sizes = {
            selection.run.language.tag: _write_language(
                request, selection, split_of, folder / selection.run.language.tag
            )
            for selection in selections
        }
        texts = {
            "README.md": dataset_card(selections, sizes, options),
            LICENCE_FILE: licence_file(selections, options),
        }
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())
    return sum((counts for splits in sizes.values() for counts in splits.values()), Counter())


def _splits(documents: list[str], share: float) -> dict[str, str]:
    """Return each document's split. Validation gets the documents of other formats' `--dev`."""
    validation = held_out(share, len(documents)) if share else 0
    test = min(validation, len(documents) - validation - 1)
    names = ["validation"] * validation + ["test"] * test + ["train"] * len(documents)
    return dict(zip(documents, names, strict=False))


def _write_language(
    request: ExportRequest, selection: Selection, split_of: Mapping[str, str], folder: Path
) -> dict[str, Counter[str]]:
    """Write a file for each split that has sentences, since `datasets` refuses an empty one."""
    import pyarrow.parquet

    folder.mkdir()
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    waiting: dict[str, list[Any]] = defaultdict(list)
    writers: dict[str, Any] = {}
    with ExitStack() as stack:

        def write_row_group(split: str) -> None:
            group = pyarrow.Table.from_batches(waiting.pop(split))
            if split not in writers:
                writer = pyarrow.parquet.ParquetWriter(folder / f"{split}.parquet", group.schema)
                writers[split] = stack.enter_context(writer)
            writers[split].write_table(group)

        task = partial(_batches, selection, split_of, request.options.keep_rejected)
        for batches in selection.map_shards(task, request.workers):
            for split, batch, counts in batches:
                sizes[split].update(counts)
                waiting[split].append(batch)
                if sum(map(len, waiting[split])) >= _ROWS_IN_GROUP:
                    write_row_group(split)
        for split in list(waiting):
            write_row_group(split)
    if not sizes:
        raise InputError(f"{selection.run.name}: no sentence has a usable translation to export.")
    return {split: sizes[split] for split in SPLITS if split in sizes}


def _batches(
    selection: Selection,
    split_of: Mapping[str, str],
    keep_rejected: bool,
    sentences: Iterable[Sentence],
) -> list[tuple[str, Any, Counter[str]]]:
    """Return the name, the Arrow record batch and the counts of each split in one shard."""
    import pyarrow

    by_split = defaultdict(list)
    for sentence in sentences:
        row = row_of(sentence, selection, keep_rejected)
        by_split[split_of[sentence.document.name]].append(row)
    schema = pyarrow.schema(_arrow_type(SentenceRow))
    batches = []
    for split, rows in by_split.items():
        batch = pyarrow.RecordBatch.from_pylist(msgspec.to_builtins(rows), schema)
        batches.append(
            (split, batch, Counter(sentences=len(rows), tags=sum(map(count_tags, rows))))
        )
    return batches


def _arrow_type(kind: Any) -> Any:
    import pyarrow

    if get_origin(kind) is list:
        return pyarrow.list_(_arrow_type(get_args(kind)[0]))
    if issubclass(kind, msgspec.Struct):
        return pyarrow.struct([(f.name, _arrow_type(f.type)) for f in msgspec.structs.fields(kind)])
    names = {str: "string", int: "int32", float: "float64", bool: "bool"}
    return pyarrow.type_for_alias(names[kind])
