"""Load a language's wordnet, from the Open Multilingual Wordnet or from the user's files."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from semproj.errors import InputError
from semproj.system.cache import Cache
from semproj.system.progress import warn
from semproj.system.reading import decode
from semproj.text.languages import Language
from semproj.wordnets import princeton, resources
from semproj.wordnets.files import PACKAGED_NAME, WordnetFile, from_rows, is_filed_as, read_file
from semproj.wordnets.labels import map_to_wordnet_30, synset_of_offset
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import Entry, TargetWordnet, WordnetSource

NONE, DEFAULT = "none", "default"
PACKAGES = [resources.OMW, resources.EXTENDED_OMW]


def load_target_wordnet(
    language: Language,
    choice: Sequence[str] = (),
    edition: str = princeton.FULL,
    base: TargetWordnet | None = None,
) -> TargetWordnet:
    """Return the language's wordnet, with WordNet 3.0's synset ids.

    The files in `choice` are added to `base`, which is by default the open wordnet. With `none`
    among them, they stand alone.
    """
    start, *names = spelt_out(choice)
    if start == NONE:
        base = TargetWordnet(language=language)
    elif base is None:
        base = _default_wordnet(language, edition)
    if not names:
        return base
    english = princeton.load_wordnet(edition)
    parts = [_users_file(Path(name), language, english) for name in names]
    return merge([base, _joined(parts, language)], language)


def spelt_out(choice: Sequence[str]) -> list[str]:
    """Return the values of `--wordnet` as `none` or `default`, and then the files."""
    words = [str(name).lower() for name in choice]
    files = (str(name) for name in choice if str(name).lower() not in (NONE, DEFAULT))
    return [NONE if NONE in words else DEFAULT, *dict.fromkeys(files)]


def load_with_examples(
    language: Language, files: Sequence[str]
) -> tuple[TargetWordnet, list[tuple[str, str]]]:
    """Return the wordnet in the user's files, or else the open one, and its example sentences."""
    english = princeton.load_wordnet()
    parts = [_users_file(Path(name), language, english) for name in files]
    parts = parts or _packaged_parts(language, PACKAGES, english)
    return _joined(parts, language), [example for part in parts for example in part.examples]


def read_wordnet_file(path: Path, languages: list[Language]) -> dict[Language, TargetWordnet]:
    """Return a file's lemmas in each language, with its ids as they are."""
    parts = read_file(path, languages)
    return {language: _joined([part], language) for language, part in parts.items()}


def merge(wordnets: list[TargetWordnet], language: Language | None = None) -> TargetWordnet:
    entries = (entry for wordnet in wordnets for entry in wordnet.entries())
    sources = dict.fromkeys(source for wordnet in wordnets for source in wordnet.sources)
    return TargetWordnet(entries, sources, language)


def _joined(parts: list[WordnetFile], language: Language) -> TargetWordnet:
    entries = (entry for part in parts for entry in part.entries)
    return TargetWordnet(entries, [part.source for part in parts if part.entries], language)


def _users_file(path: Path, language: Language, english: WordNet) -> WordnetFile:
    """Read a user's wordnet file, and map its synset ids to WordNet 3.0's."""
    part = read_file(path, [language])[language]
    if not part.entries:
        raise InputError(f"{path}: it has no lemma in {language.name}. Check its language code.")
    synsets = {entry.synset for entry in part.entries}
    offsets = set(filter(synset_of_offset, synsets))
    # An ILI id identifies the concept, whichever WordNet version the offset is from.
    mapping = {synset: english.synset_of_ili(ili) or "" for synset, ili in part.ili.items()}
    if 2 * len(offsets & mapping.keys()) >= len(offsets) and mapping:
        if 2 * sum(mapping.get(offset) == offset for offset in offsets) > len(offsets):
            mapping = {offset: offset for offset in offsets} | mapping
    elif 2 * len(offsets) < len(synsets) and not mapping:
        raise InputError(
            f"{path}: most of its synsets, such as {min(synsets - offsets)}, have neither a "
            "WordNet 3.0 offset nor an ILI id. Map them to 3.0, or use "
            "`semproj correct-bitext --method bp`, which takes any ids."
        )
    else:
        mapping |= map_to_wordnet_30(offsets, english, path) or {s: s for s in offsets}
    kept = _in_wordnet_30(part, english, mapping)
    if kept.source.dropped:
        example = min(synset for synset in synsets if mapping.get(synset, "") not in english)
        warn(
            f"{path}: {kept.source.dropped:,} of its {len(part.entries):,} lemmas are left out, "
            f"because their synsets, such as {example}, are not in WordNet 3.0. If they are from "
            "WordNet 3.1, give them in a file of their own."
        )
    return kept


def _in_wordnet_30(
    part: WordnetFile, english: WordNet, mapping: dict[str, str] | None = None
) -> WordnetFile:
    """Return the entries whose synsets English WordNet has, with a count of the others."""
    entries, examples = part.entries, part.examples
    if mapping is not None:
        examples = [(mapping.get(synset, ""), text) for synset, text in examples]
        entries = [Entry(mapping.get(synset, ""), lemma) for synset, lemma in entries]
    kept = [entry for entry in entries if entry.synset in english]
    dropped = len(entries) - len(kept) if english.is_whole else 0
    examples = [example for example in examples if example[0] in english]
    return WordnetFile(kept, replace(part.source, dropped=dropped), examples=examples)


@lru_cache(4)
def _default_wordnet(language: Language, edition: str) -> TargetWordnet:
    if edition == princeton.SAMPLE:
        sample = read_file(resources.SAMPLE / "french.tab", [language])[language]
        if sample.entries:
            return _joined([_in_wordnet_30(sample, princeton.load_wordnet(edition))], language)
    packages = [name for name in PACKAGES if edition == princeton.FULL or resources.find(name)]

    def parse() -> list[WordnetFile]:
        parts = _packaged_parts(language, packages, princeton.load_wordnet(edition))
        return [WordnetFile(part.entries, part.source) for part in parts]

    return _joined(_cache(language, edition, packages).value(list[WordnetFile], parse), language)


def _packaged_parts(language: Language, packages: list[str], english: WordNet) -> list[WordnetFile]:
    files = packaged_files(language, packages)
    return [_in_wordnet_30(read_packaged(file, language), english) for file in files]


def default_wordnet_summary(language: Language) -> tuple[int, list[WordnetSource]]:
    """Return the default wordnet's number of senses and its sources, without loading it again."""

    def summarise() -> tuple[int, list[WordnetSource]]:
        wordnet = load_target_wordnet(language)
        return len(wordnet), wordnet.sources

    cache = _cache(language, princeton.FULL, PACKAGES)
    return cache.value(tuple[int, list[WordnetSource]], summarise, b"-summary")


def _cache(language: Language, edition: str, packages: list[str]) -> Cache:
    resources.require(packages)
    inputs = [language, princeton.path_of(edition), list(map(resources.path_of, packages))]
    return Cache("wordnets", ["semproj.wordnets", "semproj.text", "semproj.system"], inputs)


def packaged_files(language: Language, packages: list[str]) -> list[resources.Location]:
    """Return the language's tab files in some of NLTK's packages."""
    resources.require(packages)
    folders = (folder for name in packages for folder in resources.root_of(name).iterdir())
    files = (file for folder in folders if folder.is_dir() for file in folder.iterdir())
    named = ((file, PACKAGED_NAME.fullmatch(file.name)) for file in files)
    matching = [file for file, match in named if match and is_filed_as(language, match[1])]
    return sorted(matching, key=lambda file: Path(str(file)).parts[::-1])


def read_packaged(file: resources.Location, language: Language) -> WordnetFile:
    """Read one of NLTK's tab files. It is not read as CSV, since a lemma may begin with `"`."""
    lines = decode(file.read_bytes(), file).split("\n")
    return from_rows((line.rstrip().split("\t") for line in lines), [language], file.name)[language]
