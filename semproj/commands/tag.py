"""The `tag` command: read plain text, tag it, and write it as it goes."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from semproj.commands.load_tagger import load_tagger
from semproj.commands.options.shared import taking
from semproj.commands.options.tools import Tag
from semproj.errors import InputError
from semproj.runs.output import Output, writing_together
from semproj.system.progress import notice, track, warn
from semproj.system.reading import decompressed, numbered_lines, open_bytes, require_file
from semproj.tagging import formats
from semproj.tagging.tagger import MIN_CONFIDENCE, TagOptions
from semproj.text.file_kinds import prose_lines
from semproj.text.language_check import TextPair, seeming_language
from semproj.text.languages import Language
from semproj.wordnets import princeton

STANDARD_INPUT = "-"
_FIRST_LINES = 50
_CHARACTERS_TO_IDENTIFY = 300
_CHARACTERS_OF_A_LINE = 1000


@taking(Tag)
def tag_file(given: Tag) -> None:
    """Tag a text file, or standard input for `-`. With no `to`, write to standard output."""
    format = given.format.lower()
    if format not in formats.FORMATS:
        raise InputError(f"Unknown format {format!r}. Give one of {', '.join(formats.FORMATS)}.")
    path = None if str(given.file) == STANDARD_INPUT else require_file(Path(given.file))
    inputs = [path, given.tagger, *given.wordnet]
    names = _paths(given.to, format)
    outputs = [Output(name, overwrite=given.overwrite, inputs=inputs) for name in names]
    is_typed = path is None and sys.stdin.isatty()
    lines = _lines(path, is_typed)
    if not is_typed:  # a file of another kind is refused before the tagger is loaded
        lines = chain(list(islice(lines, 1)), lines)
    loaded = load_tagger(given.tagger, given.lang, wordnet=given.wordnet, machine=given.machine)
    if loaded.edition == princeton.SAMPLE:
        warn("This tagger was made from the bundled sample, so it knows only the sample's words.")
    context = "line" if is_typed else given.context.lower()
    threshold = MIN_CONFIDENCE if given.min_confidence is None else given.min_confidence
    settings = TagOptions(context, threshold, given.names, given.guess)
    if given.check_language and not is_typed:
        lines = _checked(lines, loaded.language, path or "standard input")
    texts = loaded.stream(lines, settings, at_once=is_typed)
    with ExitStack() as stack:
        streams: list[IO[str]] = [sys.stdout]
        if outputs:
            streams = stack.enter_context(writing_together(outputs))
            texts = track(texts, "Tagging", None)
        if format == "text":
            formats.write_text(texts, loaded, streams[0])
        elif format == "jsonl":
            formats.write_jsonl(texts, streams[0])
        elif format == "conllu":
            formats.write_conllu(texts, streams[0])
        else:
            formats.write_xml(texts, loaded, streams[0], streams[1] if outputs else None)
    for output in outputs:
        notice(f"Wrote {output.path}.")


def _paths(to: Path | None, format: str) -> list[Path]:
    if to is None or format != "raganato":
        return [to] if to else []
    stem = re.sub(r"(?i)(\.data)?\.xml$", "", str(to))
    return [Path(f"{stem}.data.xml"), Path(f"{stem}.gold.key.txt")]


def _lines(path: Path | None, is_typed: bool) -> Iterator[str]:
    place = path or "standard input"
    if is_typed:
        yield from (line for _, line in numbered_lines(_standard_input(), place))
        return
    with open_bytes(path) if path else decompressed(_standard_input(), place) as file:
        yield from prose_lines(file, place, "Give the text alone, in UTF-8.")


def _standard_input() -> io.BufferedReader:
    return cast(io.BufferedReader, sys.stdin.buffer)


def _checked(lines: Iterator[str], language: Language, place: object) -> Iterator[str]:
    """Refuse text in another language, whose words would get senses by accident."""
    first = list(islice(lines, _FIRST_LINES))
    pairs = [TextPair("", line[:_CHARACTERS_OF_A_LINE]) for line in first]
    is_enough = sum(map(len, first)) >= _CHARACTERS_TO_IDENTIFY
    if is_enough and (other := seeming_language(pairs, language)):
        raise InputError(
            f"{place}: the text seems to be {other}, and the tagger is for {language.name}. Check "
            "--lang or --tagger, or add --no-check-language."
        )
    return chain(first, lines)
