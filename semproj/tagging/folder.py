"""Save a tagger as a folder of JSON files and a plain array, and load it again."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from semproj import __version__
from semproj.errors import InputError
from semproj.lexicon.lexicon import Lexicon, LexiconData
from semproj.system.files import BAD_JSON, as_json, digest
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.tagger import Tagger
from semproj.text.languages import find_language

T = TypeVar("T")
FORMAT = 2
_READABLE = (1, 2)  # format 1 also has vectors.npy and scales.npy, which are not needed
CARD = "README.md"
_MANIFEST, _LEXICON, _SENSES = "tagger.json", "lexicon.json", "senses.json"
_SENTENCES = "sentences.npy"
_PARTS = (_LEXICON, _SENSES, _SENTENCES)
_REMEDY = "Copy the folder again, or run `semproj train` again."


class Manifest(Struct):
    format: int
    language: str
    wordnet: str
    """The edition of English WordNet."""
    semproj: str
    signature: str
    sha256: dict[str, str]
    grammar: str = ""
    """The text of the user's `--grammar` file."""


def save_tagger(tagger: Tagger, folder: Path, signature: str, sentences: Collection[int]) -> None:
    """Write into an empty folder. `sentences` are the fingerprints of the training sentences."""
    (folder / _LEXICON).write_bytes(msgspec.json.encode(tagger.lexicon.to_data()))
    (folder / _SENSES).write_bytes(msgspec.json.encode(tagger.corpus))
    np.save(folder / _SENTENCES, np.array(sorted(sentences), np.uint64))
    hashes = {name: digest((folder / name).read_bytes()) for name in _PARTS}
    tag, grammar = tagger.language.tag, tagger.language.grammar
    manifest = Manifest(FORMAT, tag, tagger.edition, __version__, signature, hashes, grammar)
    (folder / _MANIFEST).write_bytes(as_json(manifest))


def is_tagger(path: Path) -> bool:
    return (path / _MANIFEST).is_file()


class SavedTagger:
    def __init__(self, path: Path) -> None:
        if not is_tagger(path):
            raise InputError(f"{path}: this is no tagger's folder. `semproj train RUN` makes one.")
        self.path = path
        self.manifest = self._read_manifest()
        self.language = replace(
            find_language(self.manifest.language), grammar=self.manifest.grammar
        )

    def lexicon(self) -> Lexicon:
        return Lexicon.from_data(self.language, self.words())

    def words(self) -> LexiconData:
        return self._json(_LEXICON, LexiconData)

    def corpus(self) -> SenseCounts:
        return self._json(_SENSES, SenseCounts)

    def sentences(self) -> set[int]:
        """Return the fingerprints of the sentences that it was trained on."""
        return set(np.load(io.BytesIO(self._bytes(_SENTENCES)), allow_pickle=False).tolist())

    def _read_manifest(self) -> Manifest:
        file = self.path / _MANIFEST
        try:
            version = msgspec.json.decode(file.read_bytes(), type=dict).get("format")
            if version not in _READABLE:
                raise InputError(
                    f"{self.path}: this tagger has format {version}, and this semproj reads "
                    f"up to {FORMAT}. Upgrade semproj."
                )
            return msgspec.json.decode(file.read_bytes(), type=Manifest)
        except BAD_JSON as error:
            raise InputError(f"{file}: it is damaged ({error}). {_REMEDY}") from None

    def _bytes(self, name: str) -> bytes:
        file = self.path / name
        data = file.read_bytes() if file.is_file() else b""
        if digest(data) != self.manifest.sha256.get(name):
            raise InputError(f"{file}: it is missing, damaged or edited. {_REMEDY}")
        return data

    def _json(self, name: str, kind: type[T]) -> T:
        return msgspec.json.decode(self._bytes(name), type=kind)
