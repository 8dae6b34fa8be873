"""Translations as JSON Lines or a JSON list, and the results of a provider's batch service."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from semproj.errors import InputError
from semproj.system.reading import read_lines
from semproj.system.tables import column_name
from semproj.text.languages import Language
from semproj.translation.backends.chat_format import batch_reply
from semproj.translation.given.entries import ENGLISH_FIELDS, FileEntry, Source, text_fields

_START = re.compile(r'(?:```\w*\s*)?(?:\[\s*(?:\{\s*)?|\{\s*)"')
_ID_FIELDS = ("id", "sentence id", "sent id", "custom id")


def is_json(path: Path, head: str) -> bool:
    is_named = bool({".json", ".jsonl", ".ndjson"} & set(map(str.lower, path.suffixes)))
    return is_named or bool(_START.match(head))


def read_json_entries(path: Path, source: Source, language: Language) -> list[FileEntry]:
    return [
        entry
        for place, value in _values(path)
        for entry in _entries(path, place, value, source, language)
    ]


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    lines = [(n, line) for n, line in read_lines(path) if line.strip() and line[:3] != "```"]
    try:
        whole = msgspec.json.decode("\n".join(line for _, line in lines))
    except (msgspec.DecodeError, RecursionError):
        for number, line in lines:
            try:
                yield f"line {number}", msgspec.json.decode(line.rstrip(", "))
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number}: this is not valid JSON ({error}). Mend the line."
                ) from None
    else:
        values = whole if isinstance(whole, list) else [whole]
        yield from ((f"item {number}", value) for number, value in enumerate(values, 1))


def _entries(
    path: Path, place: str, value: Any, source: Source, language: Language
) -> list[FileEntry]:
    if isinstance(value, str):
        return [FileEntry(place, value)]
    record = value if isinstance(value, dict) else {}
    if any(source.index_of(name) is not None for name in record):
        pairs = ({"id": name, "translation": text} for name, text in record.items())
        return [e for p in pairs for e in _entries(path, f"entry {p['id']}", p, source, language)]
    if "custom_id" in record and ("response" in record or "error" in record):
        reply, name = batch_reply(record), str(record["custom_id"])
        return [FileEntry(place, reply.text, name, flag=reply.flag, is_batch=True)] if reply else []
    if "custom_id" in record and "body" in record:
        raise InputError(f"{path}: it holds a batch's requests. Give the file of its results.")
    if isinstance(record.get("translation"), dict):  # the hub's layout for parallel text
        texts = record["translation"]
        record = record | {
            "english": texts.get("en"),
            "translation": texts.get(language.code, texts),
        }
    fields = {column_name(name): text for name, text in record.items()}

    def first(names: Any) -> Any:
        return next((fields[name] for name in names if name in fields), "")

    if fields.keys().isdisjoint(text_fields(language)) or not isinstance(
        text := first(text_fields(language)) or "", str
    ):
        raise InputError(
            f'{path}, {place}: expected {{"id": "{source.ids[0]}", "translation": "…"}}. '
            "Rename its fields."
        )
    sentence_id, english = (first(names) for names in (_ID_FIELDS, ENGLISH_FIELDS))
    # A row's number is no sentence id, and an `en` field may name the language.
    return [
        FileEntry(
            place,
            text,
            sentence_id if isinstance(sentence_id, str) and not sentence_id.isdigit() else "",
            english if isinstance(english, str) and english != "en" else "",
        )
    ]
