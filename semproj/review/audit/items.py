"""The items of an audit and their answer key, which is stored where the judge does not see it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from semproj.errors import InputError
from semproj.runs.folder import AUDITS
from semproj.system import files

CORRECTIONS, TAGS = "corrections", "tags"


class Item(Struct):
    """One question: which of these senses does the marked word have in this sentence?"""

    tag: str
    text: str
    span: tuple[int, int]
    options: dict[str, str]
    """Glosses by synset, in the order shown."""
    ours: list[str]
    """The synsets that semproj gives the word. Empty for a rejected tag."""
    old: list[str]
    """In an audit of corrections, the synsets that the tag had before."""
    rule: str
    pos: str
    confidence: float | None
    language: str

    @property
    def marked_text(self) -> str:
        start, end = self.span
        return f"{self.text[:start]}[[{self.text[start:end]}]]{self.text[end:]}"


class Key(Struct):
    kind: str
    seed: int
    digest: str
    """The hash of the tags from which the sample was drawn."""
    items: dict[str, Item]
    """By an id that tells the judge nothing about the tag."""
    basis: str = ""
    """For a run, a hash of everything that produced the tags, except speakers' judgements."""

    @property
    def name(self) -> str:
        """The part of their ids that the audit's items share."""
        return next(iter(self.items)).partition("-")[0]


def save_key(folder: Path, key: Key) -> None:
    data = msgspec.json.encode(key)  # not `as_json`, which would sort the options
    files.write_bytes(folder / AUDITS / f"{files.digest(data)[:12]}.json", data)


def load_keys(folder: Path) -> list[Key]:
    try:
        paths = sorted((folder / AUDITS).glob("*.json"))
        return [msgspec.json.decode(path.read_bytes(), type=Key) for path in paths]
    except files.BAD_JSON as error:
        raise InputError(
            f"{folder / AUDITS}: an answer key is damaged ({error}). Delete it and draw again."
        ) from None
