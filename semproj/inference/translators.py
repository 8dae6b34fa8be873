"""Choose a translation model, and make it ready to load."""

import re
from pathlib import Path

from msgspec import Struct

from semproj.errors import InputError, ModelRefusedError, ResourceError
from semproj.inference import convert, hub
from semproj.inference.catalogue import Entry, entries_for
from semproj.system.files import digest_files
from semproj.system.progress import warn
from semproj.text.languages import Language

_CONVERSION = 2
"""Part of each cached folder's name. Raise it when a conversion would give other files."""
_COMMIT = re.compile(r"[0-9a-f]{40}")
_CARD = "README.md"
_CARD_LICENCE = re.compile(r"""^license: *["']?([\w.+-]+)""", re.MULTILINE)
_UNKNOWN_LICENCE = "see the model's card"


class Model(Struct, frozen=True):
    name: str
    revision: str
    """A hub commit, or the hash of a folder's files."""
    licence: str


def choose_model(language: Language, given: str | None, without_model: str) -> Model:
    """Return the model that the user named, or else the best default that the hub serves.

    `without_model` ends the error if there is none. It tells the user the other ways to go on.
    """
    if given:
        return _named(given, language)
    entries = entries_for(language)
    defaults = [entry for entry in entries if entry.can_be_default]
    for entry in defaults:
        try:
            return _from_hub(entry.name, None, entry)
        except ModelRefusedError as refusal:
            warn(str(refusal))
    if defaults:
        lines = [f"The hub serves none of the default models for {language.name}."]
    else:
        lines = [no_default_reason(language)]
    for entry in alternatives(language):
        lines += [f"You can ask for this model ({entry.summary}):", command_for(entry, language)]
    raise ResourceError("\n".join([*lines, without_model]))


def no_default_reason(language: Language) -> str:
    free = [entry for entry in entries_for(language) if not entry.on_request]
    if not free:
        return f"The catalogue has no freely licensed model for {language.name}."
    if score := free[0].score:
        return (
            f"No free model is good enough to be the default for {language.name}: "
            f"{free[0].name} has {score}, and a default needs {score.floor:g}."
        )
    return f"No free model for {language.name} has a published score, so none is the default."


def alternatives(language: Language) -> list[Entry]:
    """Return the models worth asking for by name: not defaults, and not known to be poor."""
    others = [entry for entry in entries_for(language) if not entry.can_be_default]
    return [entry for entry in others if entry.passes_floor or not entry.score]


def command_for(entry: Entry, language: Language) -> str:
    return f"  semproj run --lang {language.tag} --model {entry.name}"


def _named(given: str, language: Language) -> Model:
    folder = Path(given).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").exists():
            raise InputError(f"{given}: it has no config.json. Give the folder of a model.")
        own_files = sorted(file for file in folder.iterdir() if file.is_file())
        return Model(str(folder.resolve()), digest_files(own_files), _licence(folder / _CARD, None))
    name, _, revision = given.partition("@")
    entry = catalogue_entry(name, language)
    if entry and entry.score and not entry.passes_floor:
        warn(
            f"{entry.name} translates {language.name} poorly: it has {entry.score}, "
            f"and a default needs {entry.score.floor:g}."
        )
    return _from_hub(entry.name if entry else name, revision or None, entry)


def _from_hub(name: str, revision: str | None, entry: Entry | None) -> Model:
    if not revision or not _COMMIT.fullmatch(revision):
        revision = hub.resolve_revision(name, revision)
    return Model(name, revision, _licence(hub.optional_file(name, _CARD, revision), entry))


def _licence(card: Path | None, entry: Entry | None) -> str:
    """Return the licence that the model's card states, or else the one in the catalogue."""
    listed = entry.licence if entry else _UNKNOWN_LICENCE
    text = card.read_text("utf-8", "replace") if card and card.exists() else ""
    stated = _CARD_LICENCE.search(text)
    return stated[1] if stated and stated[1].lower() != listed.lower() else listed


def catalogue_entry(name: str, language: Language) -> Entry | None:
    """Look a model up by its full name, or by its name without the publisher."""
    entries = entries_for(language)
    return next((e for e in entries if name in (e.name, e.name.partition("/")[2])), None)


def prepare_model(model: Model) -> Path:
    """Return the converted model's folder. It is downloaded and converted if the cache lacks it."""
    is_folder = Path(model.name).is_absolute()
    key = f"{Path(model.name).name if is_folder else model.name}@{model.revision}-v{_CONVERSION}"

    def build(target: Path) -> None:
        source = Path(model.name) if is_folder else hub.download(model.name, model.revision)
        convert.convert_translator(source, target, model.name)

    return convert.converted(key, build)
