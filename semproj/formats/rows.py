"""A sentence as a row of plain values, for JSON Lines and Parquet.

No value is ever null, so that Arrow infers one schema from any part of a file.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Struct

from semproj.formats.units import marks_of, units
from semproj.records import POS_OF_LETTER, Sentence, Tag, spans_of
from semproj.wordnets.labels import offset_label
from semproj.wordnets.princeton import WordNet

_ROWS_IN_GROUP = 2000


class TagRow(Struct, gc=False):
    id: str
    token: int
    start: int
    end: int
    spans: list[list[int]]
    form: str
    lemma: str
    pos: str
    synset: str
    key: str
    ili: str
    synsets: list[str]
    english: str
    english_start: int
    english_end: int
    english_synset: str
    confidence: float
    verdict: str
    reason: str
    origin: str
    attested: bool
    hinted: bool
    automatic: bool
    guessed_lemma: bool
    verified: bool


class SentenceRow(Struct):
    id: str
    document: str
    english: str
    text: str
    tokens: list[str]
    lemmas: list[str]
    pos: list[str]
    senses: list[str]
    confidence: list[float]
    origin: list[str]
    tags: list[TagRow]


def row_of(
    sentence: Sentence, wordnet: WordNet, min_confidence: float, keep_rejected: bool
) -> SentenceRow:
    token_units = list(units(sentence, min_confidence))
    tags = [unit.tag if unit.token.meanings else None for unit in token_units]
    listed = [(position, tag) for position, tag in enumerate(tags) if tag]
    if keep_rejected:
        token_of = {
            word: position for position, unit in enumerate(token_units) for word in unit.words
        }
        listed += [(token_of[tag.start], tag) for tag in sentence.word_tags() if not tag.current]
        listed.sort(key=lambda pair: pair[0])
    return SentenceRow(
        id=sentence.id,
        document=sentence.document.name,
        english=sentence.english,
        text=sentence.translation,
        tokens=[unit.token.text for unit in token_units],
        lemmas=[unit.token.lemma for unit in token_units],
        pos=[unit.token.pos for unit in token_units],
        senses=[
            " ".join(offset_label(s.synset) for s in unit.token.meanings) for unit in token_units
        ],
        confidence=[tag.confidence if tag else 0.0 for tag in tags],
        origin=[tag.origin if tag else "" for tag in tags],
        tags=[_tag_row(sentence, tag, position, wordnet) for position, tag in listed],
    )


def _tag_row(sentence: Sentence, tag: Tag, token: int, wordnet: WordNet) -> TagRow:
    senses = tag.current or tag.senses
    span = (-1, -1) if tag.source is None else sentence.tokens[tag.source].span
    return TagRow(
        id=tag.id,
        token=token,
        start=sentence.words[tag.start].start,
        end=sentence.words[tag.end - 1].end,
        spans=list(map(list, spans_of(sentence.words, tag.positions))),
        form=sentence.surface(tag),
        lemma=tag.lemma,
        pos=POS_OF_LETTER[senses[0].synset[-1]],
        synset=senses[0].synset,
        key=senses[0].key,
        ili=wordnet.ili(senses[0].synset),
        synsets=[sense.synset for sense in senses],
        english=sentence.english[slice(*span)],
        english_start=span[0],
        english_end=span[1],
        english_synset="" if tag.source is None else tag.senses[0].synset,
        confidence=tag.confidence,
        verdict=tag.outcome,
        reason=tag.verdict.rule if tag.verdict else "",
        origin=tag.origin,
        attested=tag.evidence.attested,
        hinted=tag.evidence.hinted,
        automatic="automatic" in marks_of(sentence, tag),
        guessed_lemma=tag.evidence.guessed_lemma,
        verified=tag.origin == "verified",
    )


def write_parquet(batches: Iterable[tuple[Path, list[SentenceRow]]]) -> None:
    """Write each batch of rows to its file. No file is empty, since `datasets` refuses one."""
    import pyarrow.parquet

    schema = pyarrow.schema(_arrow_type(SentenceRow))
    waiting: dict[Path, list[Any]] = defaultdict(list)
    writers: dict[Path, Any] = {}
    with ExitStack() as stack:

        def write_row_group(path: Path) -> None:
            if path not in writers:
                writers[path] = stack.enter_context(pyarrow.parquet.ParquetWriter(path, schema))
            writers[path].write_table(pyarrow.Table.from_batches(waiting.pop(path)))

        for path, rows in batches:
            waiting[path].append(pyarrow.RecordBatch.from_pylist(msgspec.to_builtins(rows), schema))
            if sum(map(len, waiting[path])) >= _ROWS_IN_GROUP:
                write_row_group(path)
        for path in list(waiting):
            write_row_group(path)


def _arrow_type(kind: Any) -> Any:
    import pyarrow

    if get_origin(kind) is list:
        return pyarrow.list_(_arrow_type(get_args(kind)[0]))
    if issubclass(kind, msgspec.Struct):
        return pyarrow.struct([(f.name, _arrow_type(f.type)) for f in msgspec.structs.fields(kind)])
    names = {str: "string", int: "int32", float: "float64", bool: "bool"}
    return pyarrow.type_for_alias(names[kind])
