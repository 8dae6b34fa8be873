"""Read wordnets: the Open Multilingual Wordnet, and users' OMW tab or WN-LMF files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from semproj.errors import InputError
from semproj.reading import decode, read_lines, require_file, xml_elements
from semproj.tables import read_rows
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.wordnets import princeton, resources
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.target import Entry, TargetWordnet, WordnetSource

NONE = "none"
PACKAGES = [resources.OMW, resources.EXTENDED_OMW]
_FILE_NAME = re.compile(r"wn-(?:data|wikt|cldr)-([a-z]{3})\.tab")
_LEMMA_ROW = re.compile(r'(?i)([\t,;])\s*"?(?:[\w-]+:)?lemma"?\s*\1')
_TYPE = re.compile(r"(?i)(?:([\w-]+):)?(lemma|def|exe)(:.*)?")
_GAPS = {"gap!", "pseudogap!"}
_OFFSET_IN_ID = re.compile(r"(?<!\d)\d{8}-[nvasr]$")
# The Chinese and Japanese wordnets mark an optional ending so: `可以+的`, `注意+する`.
_BEFORE_ENDING = re.compile(r"(?<=.)\+(?=[^\x00-\x7f])")
_COLUMN_NAMES = {"synset", "offset", "id", "type"}


def load_target_wordnet(
    language: Language, choice: Sequence[str] = (), edition: str = princeton.FULL
) -> TargetWordnet:
    """`choice` is the user's files, or "none", or empty for the default. Ids are WordNet 3.0's."""
    if [name.lower() for name in choice] == [NONE]:
        return TargetWordnet()
    if choice:
        english = princeton.load_wordnet(edition)
        found = [read_wordnet_file(Path(name), [language])[language] for name in choice]
        for name, wordnet in zip(choice, found, strict=True):
            _check_ids(name, wordnet, english, edition)
        return merge(found, english)
    return _default_wordnet(language, edition)


@lru_cache(4)
def _default_wordnet(language: Language, edition: str) -> TargetWordnet:
    if edition == princeton.SAMPLE and language.code == "fr":
        found = [read_wordnet_file(resources.SAMPLE / "french.tab", [language])[language]]
    else:
        packages = [name for name in PACKAGES if edition == princeton.FULL or resources.find(name)]
        found = [_read_packaged(file, language) for file in _packaged_files(language, packages)]
    return merge(found, princeton.load_wordnet(edition))


def merge(wordnets: list[TargetWordnet], within: princeton.WordNet | None = None) -> TargetWordnet:
    entries = (entry for wordnet in wordnets for entry in wordnet.entries())
    return TargetWordnet(
        (entry for entry in entries if within is None or entry.synset in within),
        [source for wordnet in wordnets for source in wordnet.sources],
    )


def _check_ids(name: str, wordnet: TargetWordnet, english: princeton.WordNet, edition: str) -> None:
    if not wordnet:
        raise InputError(f"{name}: it has no lemma in the run's language. Check the file.")
    synsets = [entry.synset for entry in wordnet.entries()]
    strange = [synset for synset in synsets if synset not in english]
    if edition == princeton.FULL and len(strange) * 2 > len(synsets):
        raise InputError(
            f"{name}: most of its synsets, such as {strange[0]}, are not WordNet 3.0 offsets. "
            "Map them to 3.0, or use `semproj correct-bitext --method bp`, which takes any ids."
        )


def _packaged_files(language: Language, packages: list[str]) -> list[resources.Location]:
    resources.require(packages)
    folders = (folder for name in packages for folder in resources.root_of(name).iterdir())
    files = (file for folder in folders if folder.is_dir() for file in folder.iterdir())
    named = ((file, _FILE_NAME.fullmatch(file.name)) for file in files)
    found = [file for file, match in named if match and language.is_called(match[1])]
    return sorted(found, key=lambda file: Path(str(file)).parts[::-1])


def _read_packaged(file: resources.Location, language: Language) -> TargetWordnet:
    lines = decode(file.read_bytes(), file).split("\n")
    rows = [(0, line.rstrip().split("\t")) for line in lines]
    return _from_rows(rows, [language], Path(file.name), strict=False)[language]


def read_wordnet_file(path: Path, languages: list[Language]) -> dict[Language, TargetWordnet]:
    """A file's lemmas in each language, with its ids as they are. The last is the default."""
    with require_file(path).open("rb") as file:
        is_xml = file.read(200).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    if is_xml:
        return _read_lmf(path, languages)
    matches = (_LEMMA_ROW.search(line) for _, line in read_lines(path) if line[:1] != "#")
    match = next(filter(None, matches), None)
    if not match:
        raise InputError(
            f"{path}: no row is like `00001740-n<tab>fra:lemma<tab>entité`. "
            "Give an OMW tab or WN-LMF file."
        )
    return _from_rows(read_rows(read_lines(path), match[1], path), languages, path, strict=True)


def _from_rows(
    rows: Iterable[tuple[int, list[str]]], languages: list[Language], path: Path, strict: bool
) -> dict[Language, TargetWordnet]:
    entries: dict[Language, list[Entry]] = {language: [] for language in languages}
    source, declared, started = WordnetSource(path.name), "", False
    for number, cells in rows:
        kind = _TYPE.fullmatch(cells[1]) if len(cells) > 2 else None
        if cells[0].startswith("#"):
            if not started and not declared and len(cells) > 1:
                declared, rest = cells[1], [cell.strip() for cell in cells[2:4]]
                source = WordnetSource(cells[0].lstrip("# "), *rest)
        elif kind and cells[0] and cells[0].lower() not in _COLUMN_NAMES:
            started = True
            code = kind[1] or declared
            if kind[2].lower() != "lemma" or kind[3]:
                continue
            if strict and (len(cells) > 3 or synset_of_offset(cells[2])):
                raise InputError(
                    f"{path}, line {number}: expected three cells: a synset, `lemma`, one word."
                )
            for language in languages if code else languages[-1:]:
                if not code or language.is_called(code):
                    entries[language].extend(_entries(cells[0], cells[2], language))
        elif started and strict:
            raise InputError(f"{path}, line {number}: expected a synset, `lemma` and the word.")
    return {language: TargetWordnet(found, [source]) for language, found in entries.items()}


def _entries(synset: str, lemma: str, language: Language) -> Iterator[Entry]:
    lemma = normalise(lemma, language)
    if lemma and lemma.lower() not in _GAPS:
        synset = synset_of_offset(synset) or synset
        stem, *endings = _BEFORE_ENDING.split(lemma)
        yield Entry(synset, stem)
        if endings:
            yield Entry(synset, "".join([stem, *endings]))


def _read_lmf(path: Path, languages: list[Language]) -> dict[Language, TargetWordnet]:
    entries: dict[Language, list[Entry]] = {language: [] for language in languages}
    sources: dict[Language, dict[WordnetSource, None]] = {language: {} for language in languages}
    for element in xml_elements(path, "LexicalEntry"):
        lexicon, lemma = element.getparent(), element.find("Lemma")
        if lexicon is None or lemma is None:
            raise InputError(
                f"{path}, line {element.sourceline}: an entry needs a <Lemma>. Add it."
            )
        for language in languages:
            if language.is_called(lexicon.get("language", "")):
                details = (lexicon.get(name, "") for name in ("label", "url", "license"))
                sources[language][WordnetSource(*details)] = None
                for sense in element.iter("Sense"):
                    synset = sense.get("synset", "")
                    offset = _OFFSET_IN_ID.search(synset)
                    written = lemma.get("writtenForm", "")
                    entries[language] += _entries(
                        offset[0] if offset else synset, written, language
                    )
    return {language: TargetWordnet(entries[language], sources[language]) for language in languages}
