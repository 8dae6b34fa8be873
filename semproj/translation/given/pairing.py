"""Read the user's own translations, and pair them with the corpus's sentences."""

import re
from collections import Counter
from pathlib import Path

from semproj import limits
from semproj.errors import InputError
from semproj.formats import raganato
from semproj.reading import first_bytes
from semproj.text.languages import Language, find_language
from semproj.text.normal import clean
from semproj.translation.backends.protocol import Reply
from semproj.translation.cleaning import clean_translation, is_decoded_twice
from semproj.translation.given import json_files
from semproj.translation.given.entries import LIKE_ID, FileEntry, Source
from semproj.translation.given.lines import read_line_entries
from semproj.translation.given.slips import first_slip
from semproj.translation.given.spreadsheets import read_table_entries

_XML = re.compile(rb"\W*<(\?xml|corpus[\s>]|!DOCTYPE)")
_DECODED_TWICE = 0.2
"""Up to this share of the lines that are not ASCII, each is mended and the file is accepted."""

_Paired = dict[int, FileEntry]


def read_translations(
    path: Path, source: Source, language: Language, *, trusted: bool = False
) -> dict[str, Reply]:
    """Return the file's texts by sentence id. With `trusted`, their lengths are not compared."""
    entries = _read_entries(path, source, language)
    for entry in entries:
        limits.check_sentence(entry.text, f"{path}, {entry.place}")
    _check_encoding(path, entries)
    if any(entry.id for entry in entries):
        paired = _by_id(path, entries, source)
    elif any(entry.english for entry in entries):
        paired = _by_english(path, entries, source)
    else:
        paired = _by_position(path, entries, source)
    paired = {i: paired[i] for i in sorted(paired) if clean(paired[i].text) or paired[i].flag}
    _check_texts(path, paired, source, language, trusted)
    return {source.ids[index]: Reply(entry.text, entry.flag) for index, entry in paired.items()}


def _read_entries(path: Path, source: Source, language: Language) -> list[FileEntry]:
    head = first_bytes(path, 200)
    if _XML.match(head):
        return _raganato_entries(path, language)
    if json_files.is_json(path, head):
        return json_files.read_json_entries(path, source, language)
    entries = read_table_entries(path, source, language)
    return read_line_entries(path, source) if entries is None else entries


def _raganato_entries(path: Path, language: Language) -> list[FileEntry]:
    declared = raganato.language_of(path)
    if declared and find_language(declared).code != language.code:
        raise InputError(f"{path}: its language is {declared}, not {language.tag}. Check --lang.")
    entries = []
    for sentence in raganato.read_untagged(path):
        words = [token.text.replace("_", " ") for token in sentence.tokens]
        name = sentence.document.name
        sentence_id = sentence.id if sentence.id.startswith(f"{name}.") else f"{name}.{sentence.id}"
        text, _ = raganato.running_text(words, language)
        entries.append(FileEntry(f"sentence {sentence.id}", text, sentence_id))
    return entries


def _check_encoding(path: Path, entries: list[FileEntry]) -> None:
    beyond_ascii = [entry for entry in entries if not entry.text.isascii()]
    damaged = [entry for entry in beyond_ascii if is_decoded_twice(entry.text)]
    if len(damaged) > _DECODED_TWICE * len(beyond_ascii):
        raise InputError(
            f"{path}, {damaged[0].place}: the text was decoded twice, here and in "
            f"{len(damaged) - 1:,} more ({clean(damaged[0].text)[:50]!r}). Open the original as "
            "UTF-8 and save it again."
        )


def _by_id(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    paired: _Paired = {}
    for entry in entries:
        index = source.index_of(entry.id)
        if index is None and source.is_part and LIKE_ID.fullmatch(entry.id):
            continue
        if index is None:
            raise InputError(
                f"{path}, {entry.place}: the corpus has no sentence {entry.id[:60]!r}. "
                "Check the id and --corpus."
            )
        if index in paired:
            raise InputError(
                f"{path}, {entry.place}: {entry.id} is also at {paired[index].place}. Keep one."
            )
        if (others := source.with_english(entry.english)) and index not in others:
            raise InputError(
                f"{path}, {entry.place}: the English beside {entry.id} is that of "
                f"{source.ids[others[0]]}. Look for a column that was sorted or shifted alone."
            )
        paired[index] = entry
    return paired


def _by_english(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    """A sentence that the corpus repeats takes its rows in order, and then the last one again."""
    paired: _Paired = {}
    used: Counter[int] = Counter()
    for entry in entries:
        indices = source.with_english(entry.english)
        if not indices and not source.is_part:
            raise InputError(
                f"{path}, {entry.place}: the corpus has no sentence {entry.english[:60]!r}. "
                "Restore the English as it was exported, or check --corpus."
            )
        if indices and entry.text:
            paired |= dict.fromkeys(indices[used[indices[0]] :], entry)
            used[indices[0]] += 1
    return paired


def _by_position(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    if len(entries) != len(source):
        slip = first_slip(source.english, [clean(entry.text) for entry in entries])
        index = min(len(entries), len(source)) if slip is None else slip
        place = entries[index].place if index < len(entries) else f"line {index + 1}"
        raise InputError(
            f"{path}, near {place}: the lines stop pairing up here. The file has "
            f"{len(entries):,} lines and the corpus {len(source):,} sentences. Look for a title, "
            "or a line that is missing, split or joined; a partial translation needs ids."
        )
    return dict(enumerate(entries))


def _check_texts(
    path: Path, paired: _Paired, source: Source, language: Language, trusted: bool
) -> None:
    if not paired:
        raise InputError(f"{path}: it holds no translation. Check the file.")
    indices = list(paired)
    english = [source.english[index] for index in indices]
    texts = [clean_translation(paired[i].text, source.english[i], language) for i in indices]
    if sum(a == b for a, b in zip(english, texts, strict=True)) > 0.9 * len(texts):
        raise InputError(f"{path}: its text is still the English. Give the translated file.")
    slip = None if trusted else first_slip(english, texts)
    if slip is not None:
        raise InputError(
            f"{path}, near {paired[indices[slip]].place}: from here the lines have slipped against "
            f"the English ({source.ids[indices[slip]]}: {english[slip][:50]!r}). Look for one that "
            "is missing, split or joined."
        )
