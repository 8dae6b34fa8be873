"""Open whatever `--corpus` names, in any of the formats, as one stream of sentences."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from itertools import groupby, islice
from pathlib import Path

from msgspec import Struct

from semproj.errors import InputError
from semproj.formats import archives, raganato, tmx
from semproj.formats.examples import read_examples
from semproj.formats.identifiers import checked_id
from semproj.formats.semcor import read_semcor
from semproj.formats.shards import cut_into_shards, encode_shard, stream_shard
from semproj.formats.ufsac import read_ufsac
from semproj.records import POS_OF_LETTER, Sentence, Token
from semproj.system import limits
from semproj.system.cache import Cache
from semproj.system.files import digest, digest_files
from semproj.system.progress import track
from semproj.system.reading import uncompressed_name
from semproj.text.english import set_english
from semproj.text.file_kinds import head_of, kind_of_file, root_element
from semproj.wordnets import princeton, resources
from semproj.wordnets.labels import Labels

SEMCOR, SAMPLE, EXAMPLES = "semcor", "sample", "wordnet-examples"
REMEDY = "Give SemCor, Raganato or UFSAC files, one TMX file, or plain English text in UTF-8."
READERS = [f"semproj.{name}" for name in ("formats", "wordnets", "text", "system", "records")]
"""The code that a parsed corpus depends on."""
_CACHED_FROM_BYTES = 2**20
"""A smaller corpus is parsed in well under a second, and is not cached."""
_UFSAC = re.compile(r"(?s)<sentence[\s>].*<word(/>|\s[^<>]*surface_form)")
_RAGANATO = re.compile(r"(?s)<sentence[\s>].*<(wf|instance)[\s>]")
# Other formats keep the class that SemCor gives a name, but not the `pn` that says so.
_NAME_CLASSES = {"00007846-n": "person", "00031264-n": "group", "00027167-n": "location"}


def packages_for(corpus: str) -> list[str]:
    """Return the NLTK packages that are needed to read this corpus."""
    return {SAMPLE: [], SEMCOR: [SEMCOR, "wordnet"]}.get(corpus, ["wordnet"])


def short_name(corpus: str) -> str:
    """Return the corpus's name without its folder and endings, for use in a run's name."""
    name = uncompressed_name(Path(corpus).resolve()).name
    return checked_id(re.sub(r"(?i)(\.data|\.en)?(\.(xml|sgml|tmx|zip|tgz|tar|txt))?$", "", name))


def check_exists(corpus: str) -> None:
    if corpus not in (SEMCOR, SAMPLE, EXAMPLES) and not Path(corpus).exists():
        raise InputError(
            f"{corpus}: no such corpus. Give {SEMCOR}, {SAMPLE}, {EXAMPLES}, or the path of a "
            "file, folder or archive."
        )


def edition_of(name: str) -> str:
    """Return the name of the English WordNet that a corpus is read with."""
    return princeton.SAMPLE if name == SAMPLE else princeton.FULL


class EncodedShard(Struct):
    """The bytes of a shard, and how many documents, sentences and tags begin in it."""

    data: bytes
    counts: dict[str, int]


def encoded_shards(sentences: Iterable[Sentence]) -> Iterator[EncodedShard]:
    """Cut sentences into the shards of a run's `source` stage."""
    last_document = None
    for shard in cut_into_shards(sentences):
        documents = {sentence.document.name for sentence in shard} - {last_document}
        last_document = shard[-1].document.name
        tags = sum(token.tagged for sentence in shard for token in sentence.tokens)
        counts = {"documents": len(documents), "sentences": len(shard), "tags": tags}
        yield EncodedShard(encode_shard(shard), counts)


@dataclass
class Corpus:
    """A tagged English corpus. A large one is parsed once, and then read from the user's cache."""

    name: str
    root: Path
    files: dict[Path, str]
    """Each file's format."""
    babelnet_map: Path | None = None

    @property
    def edition(self) -> str:
        return edition_of(self.name)

    @cached_property
    def digest(self) -> str:
        """A hash of the names and contents of the corpus's files."""
        keys = [raganato.key_file(file) for file, kind in self.files.items() if kind == "raganato"]
        extra = [self.babelnet_map] if self.babelnet_map else []
        names = " ".join(file.relative_to(self.root).as_posix() for file in self.files)
        return digest((names + digest_files([*self.files, *keys, *extra])).encode())

    def sentences(self, limit: int | None = None) -> Iterator[Sentence]:
        """Return the first `limit` sentences, or all, with their English text set."""
        cache = self._cache()
        if cache is None or (limit is not None and not cache.has()):
            return self._parse(limit)
        return islice((s for shard in self.shards() for s in stream_shard(shard.data)), limit)

    def shards(self) -> Iterator[EncodedShard]:
        """Return the whole corpus as shards. Those from the cache are not decoded."""
        cache = self._cache()
        if cache is None:
            return encoded_shards(self.sentences())
        return cache.stream(EncodedShard, lambda: encoded_shards(self._parse()))

    def _cache(self) -> Cache | None:
        size = sum(file.stat().st_size for file in self.files)
        if size < _CACHED_FROM_BYTES and self.name != EXAMPLES:
            return None
        lemmatiser = version("simplemma") if self.name == EXAMPLES else ""
        return Cache("corpora", READERS, [self.digest, princeton.path_of(self.edition), lemmatiser])

    def _parse(self, limit: int | None = None) -> Iterator[Sentence]:
        documents: set[str] = set()
        placed = islice(self._read(), limit)
        for (place, name), members in groupby(placed, lambda p: (p[0], p[1].document.name)):
            if name.lower() in documents:
                raise InputError(f"{place}: the document {name} occurs twice. Keep one copy.")
            documents.add(name.lower())
            ids: set[str] = set()
            for number, (_, sentence) in enumerate(members, 1):
                if not sentence.id.startswith(f"{name}."):
                    sentence.id = f"{name}.{sentence.id}"
                if sentence.id in ids:
                    raise InputError(
                        f"{place}: the sentence {sentence.id} occurs twice. Renumber it."
                    )
                ids.add(sentence.id)
                sentence.attrs.setdefault("snum", str(number))
                words = " ".join(token.text or "." for token in sentence.tokens).replace("_", " ")
                limits.check_sentence(words, f"{place}, {sentence.id}")
                set_english(sentence)
                yield sentence
        if not documents:
            raise InputError(f"{self.name}: the corpus has no sentences. Check the path.")

    def _read(self) -> Iterator[tuple[str, Sentence]]:
        wordnet = princeton.load_wordnet(self.edition)
        if self.name == EXAMPLES:
            yield from ((EXAMPLES, sentence) for sentence in read_examples(wordnet))
            return
        labels = Labels(wordnet, self.babelnet_map)
        for file, kind in track(self.files.items(), "Reading", len(self.files)):
            relative = file.relative_to(self.root).as_posix()
            place = self.name if self.name.endswith(relative) else f"{self.name}/{relative}"
            if kind == "semcor":
                path = re.sub(
                    r"(?i)\.(xml|sgml)$", "", uncompressed_name(Path(relative)).as_posix()
                )
                yield from ((place, s) for s in read_semcor(file, path, wordnet, place))
                continue
            if kind == "ufsac":
                sentences = read_ufsac(file, wordnet, place)
            else:
                sentences = raganato.read_raganato(file, labels, place=place)
            for sentence in sentences:
                for token in sentence.tokens:
                    _mark_name(token)
                    if token.senses:
                        token.pos = POS_OF_LETTER[token.senses[0].synset[-1]]
                yield place, sentence


def _mark_name(token: Token) -> None:
    """Mark a token as a proper name if it has a class such as `person` but is another word."""
    name = _NAME_CLASSES.get(token.senses[0].synset) if token.senses else None
    lemma = token.lemma.lower()
    if name and lemma in (name, "") and token.text.lower() not in (name, f"{name}s", "people"):
        token.attrs["pn"] = name


@contextmanager
def open_corpus(corpus: str, babelnet_map: Path | None = None) -> Iterator[Corpus]:
    """Find a corpus's files and their formats. An archive is unpacked until the block ends."""
    check_exists(corpus)
    resources.require(packages_for(corpus))
    if corpus == EXAMPLES:
        yield Corpus(corpus, Path(), {})
        return
    path = resources.path_of(SEMCOR) if corpus == SEMCOR else Path(corpus)
    if corpus == SAMPLE:
        path = resources.SAMPLE
    with tempfile.TemporaryDirectory(prefix="semproj-") as scratch:
        if archives.is_archive(path):
            path = archives.unpack(path, Path(scratch))
        root = path if path.is_dir() else path.parent
        paths = _files_in(path) if path.is_dir() else [path]
        files = {file: kind for file in paths if (kind := _format_of(file, corpus))}
        if not files:
            kind = kind_of_file(path) if path.is_file() else None
            found = f"this is {kind}, not" if kind else "found no"
            raise InputError(
                f"{corpus}: {found} SemCor, Raganato or UFSAC text. Check the path. A file of "
                "plain English or TMX is given by its own name, and only as --corpus."
            )
        yield Corpus(corpus, root, files, babelnet_map)


def _files_in(folder: Path) -> list[Path]:
    """Return the paths in a folder, less each compressed file that lies beside its content."""
    paths = set(folder.rglob("*"))
    return sorted(p for p in paths if (plain := uncompressed_name(p)) == p or plain not in paths)


def is_plain_text(corpus: str) -> bool:
    """Return whether `--corpus` names TMX, or a file that is no tagged corpus and may be text."""
    path = Path(corpus)
    if corpus in (SEMCOR, SAMPLE, EXAMPLES) or not path.is_file() or archives.is_archive(path):
        return False
    return tmx.is_tmx(path) or not (_is_named_as_markup(path) or _format_of_head(head_of(path)))


def _is_named_as_markup(file: Path) -> bool:
    return uncompressed_name(file).suffix.lower() in (".sgml", ".xml")


def _format_of_head(head: str) -> str | None:
    root = root_element(head)
    if root.lower() in ("contextfile", "context"):
        return "semcor"
    if root == "corpus" and _UFSAC.search(head):
        return "ufsac"
    return "raganato" if root == "corpus" and _RAGANATO.search(head) else None


def _format_of(file: Path, corpus: str) -> str | None:
    """Return a file's format, or None for a file such as a README that is not part of a corpus."""
    if not file.is_file() or file.name.startswith("."):
        return None
    head = head_of(file)
    kind = _format_of_head(head)
    is_markup = file.parent.name == "tagfiles" or _is_named_as_markup(file)
    if kind is None and (is_markup or not (file.suffix or head)):
        other = kind_of_file(file)
        fault = f"It is {other}. {REMEDY}" if other else "It is empty or damaged. Fetch it again."
        raise InputError(
            f"{corpus}: {file.name} does not start like a SemCor, Raganato or UFSAC file. {fault}"
        )
    return kind
