"""What a run's translations depend on, for each of the three sources."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from semproj.inference.translators import Model

READER = 2
"""The version of the rules for reading a user's file. Those of 0.2.0 could delete text."""


class ModelSettings(Struct, frozen=True):
    model: Model
    beam: int
    compute_type: str
    batch_tokens: int
    semproj: str = ""
    shortlist: str = ""
    preparation: int | None = None
    """The `decoder.PREPARATION` that the run was begun with. Older runs have none."""

    @property
    def name(self) -> str:
        return self.model.name


class EndpointSettings(Struct, frozen=True, omit_defaults=True):
    endpoint: str
    chat_model: str
    prompt: str
    hints: bool
    trusted: bool = False
    """Whether no sentence was checked for its language, because of `--trust-translations`."""

    @property
    def name(self) -> str:
        return self.chat_model


class FileSettings(Struct, frozen=True, omit_defaults=True):
    translations: str
    sha256: str
    reader: int | None = None
    trusted: bool = False

    @property
    def name(self) -> str:
        return self.translations


BackendSettings = ModelSettings | EndpointSettings | FileSettings


def backend_settings(stored: Mapping[str, Any]) -> BackendSettings:
    """Return the record for a manifest's `translated` settings."""
    if "model" in stored:
        return msgspec.convert(stored, ModelSettings)
    if "endpoint" in stored:
        return msgspec.convert(stored, EndpointSettings)
    return msgspec.convert(stored, FileSettings)
