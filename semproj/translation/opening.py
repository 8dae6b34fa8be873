"""Open the back end that a run's settings name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from semproj.inference import decoder, translators
from semproj.inference.machine import Machine
from semproj.text.languages import Language
from semproj.translation.backends.chat_client import Address
from semproj.translation.backends.ctranslate2 import ModelBackend
from semproj.translation.backends.endpoint import CONCURRENCY, EndpointBackend, Journal
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.prompt import Prompter
from semproj.translation.given.entries import Source
from semproj.translation.given.pairing import read_translations
from semproj.translation.settings import EndpointSettings, FileSettings, ModelSettings
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet


def open_model(settings: ModelSettings, language: Language, machine: Machine) -> ModelBackend:
    folder = translators.prepare_model(settings.model)
    loaded = decoder.load_decoder(folder, settings.model.name, language, machine)
    return ModelBackend(loaded, settings.beam, settings.batch_tokens)


def open_file(
    settings: FileSettings, source: Source, language: Language, *, trusted: bool
) -> FileBackend:
    path = Path(settings.translations)
    return FileBackend(read_translations(path, source, language, trusted=trusted))


@contextmanager
def open_endpoint(
    settings: EndpointSettings,
    language: Language,
    edition: str,
    replies: Path,
    address: Address | None = None,
    concurrency: int | None = None,
) -> Iterator[EndpointBackend]:
    """Open a chat model that keeps its `replies` in that file. `edition` names the English WordNet.

    Without an `address` that the user typed, the one in the settings is used, and gets no key.
    """
    words_of = load_target_wordnet(language, edition=edition).words if settings.hints else None
    backend = EndpointBackend(
        settings,
        address or Address(settings.endpoint),
        Prompter(settings.prompt, language, load_wordnet(edition), words_of),
        Journal(replies),
        concurrency or CONCURRENCY,
    )
    try:
        yield backend
    finally:
        backend.close()
