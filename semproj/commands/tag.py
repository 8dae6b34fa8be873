"""The `tag` command: read text or CoNLL-U, tag it, and write it as it goes."""

import re
import sys
from contextlib import ExitStack
from dataclasses import fields
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from semproj.commands.load_tagger import load_tagger
from semproj.commands.options.shared import WordOptions, taking
from semproj.commands.options.tools import Tag
from semproj.errors import InputError
from semproj.runs.output import Output, writing_together
from semproj.system.progress import notice, track, warn
from semproj.system.reading import decompressed, open_bytes, require_file
from semproj.tagging import formats
from semproj.tagging.source import NEW_DOCUMENT, Source
from semproj.tagging.texts import MIN_CONFIDENCE, TagOptions
from semproj.wordnets import princeton

STANDARD_INPUT = "-"


@taking(Tag)
def tag_file(given: Tag) -> None:
    """Tag text or CoNLL-U, or standard input for `-`. With no `to`, write to standard output."""
    if given.format and given.format.lower() not in formats.FORMATS:
        known = ", ".join(formats.FORMATS)
        raise InputError(f"Unknown format {given.format.lower()!r}. Give one of {known}.")
    path = None if str(given.file) == STANDARD_INPUT else require_file(Path(given.file))
    inputs = [path, given.tagger, *given.wordnet, given.lemmas, given.function_words, given.grammar]
    names = _paths(given.to, (given.format or "").lower())
    outputs = [Output(name, overwrite=given.overwrite, inputs=inputs) for name in names]
    is_typed, place = path is None and sys.stdin.isatty(), path or "standard input"
    threshold = MIN_CONFIDENCE if given.min_confidence is None else given.min_confidence
    settings = TagOptions(
        "line" if is_typed else given.context.lower(), threshold, given.names, given.guess,
        given.top, given.details, given.explain,
    )  # fmt: skip
    settings.check()
    with ExitStack() as stack:
        stdin = cast(BufferedReader, getattr(sys.stdin, "buffer", None))
        file = stack.enter_context(open_bytes(path) if path else decompressed(stdin, place))
        source = Source(file, place)  # a file of another kind is refused before the long loading
        format = (given.format or ("conllu" if source.is_conllu else "text")).lower()
        if format == "raganato" or (format == "conllu" and not source.is_conllu):
            _refuse_extras(settings, format)
        words = {field.name: getattr(given, field.name) for field in fields(WordOptions)}
        tagger = load_tagger(given.tagger, given.lang, machine=given.machine, **words)
        if tagger.edition == princeton.SAMPLE:
            warn(
                "This tagger was made from the bundled sample, so it knows only the sample's words."
            )
        if given.check_language and not is_typed:
            source.check_language(tagger.language)
        read = source.texts(tagger.language, settings.context, keep_trees=format == "conllu")
        texts = tagger.stream(read, settings, source.has_more)
        streams: list[IO[str]] = [sys.stdout]
        if outputs:
            streams = stack.enter_context(writing_together(outputs))
            texts = track(texts, "Tagging", None)
        if source.is_conllu and format != "raganato":
            texts = (text for text in texts if text is not NEW_DOCUMENT)
        if format == "text":
            formats.write_text(texts, tagger, streams[0])
        elif format == "jsonl":
            formats.write_jsonl(texts, streams[0], explain=given.explain)
        elif format == "raganato":
            formats.write_xml(texts, tagger, streams[0], streams[1] if outputs else None)
        elif source.is_conllu:
            formats.write_into_rows(((source.trees.popleft(), t) for t in texts), streams[0])
        else:
            formats.write_conllu(texts, streams[0])
    for output in outputs:
        notice(f"Wrote {output.path}.")


def _refuse_extras(settings: TagOptions, format: str) -> None:
    if settings.top or settings.details or settings.explain:
        raise InputError(f"{format} has no place for --top, --details or --explain. Use jsonl.")


def _paths(to: Path | None, format: str) -> list[Path]:
    if to is None or format != "raganato":
        return [to] if to else []
    stem = re.sub(r"(?i)(\.data)?\.xml$", "", str(to))
    return [Path(f"{stem}.data.xml"), Path(f"{stem}.gold.key.txt")]
