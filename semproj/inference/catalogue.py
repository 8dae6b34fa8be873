"""The models in `models/catalogue.toml`, and which of them can write a language."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

import langcodes
import msgspec
from msgspec import Struct

from semproj.text.languages import Language


class EncoderEntry(Struct, frozen=True):
    name: str
    revision: str
    licence: str
    layers: int

    @property
    def signature(self) -> str:
        return f"{self.name}@{self.revision[:8]},layers={self.layers}"


class Entry(Struct, frozen=True):
    name: str
    """`{}` in it stands for the language's code."""
    licence: str
    languages: str
    on_request: bool = False
    better: str = ""
    shortlist: str = ""


_TABLES = tomllib.loads(files("semproj.models").joinpath("catalogue.toml").read_text("utf-8"))
ENCODER = msgspec.convert(_TABLES["encoder"], EncoderEntry)
TRANSLATORS = msgspec.convert(_TABLES["translator"], list[Entry])
# Models file these under the code of one of their varieties.
_VARIETIES = {
    "fa": "pes", "ps": "pbt", "az": "azj", "uz": "uzn", "mn": "khk", "ne": "npi", "or": "ory",
    "lv": "lvs", "mg": "plt", "om": "gaz", "yi": "ydd", "ku": "kmr", "qu": "quy", "ay": "ayr",
    "ff": "fuv", "kr": "knc", "din": "dik", "nso": "ns",
}  # fmt: skip


def code_for(language: Language, codes: Iterable[str]) -> str | None:
    """Which of a model's codes (`fr`, `ben`, `zho_Hans`, `pt_BR`) is this language and script."""
    own = langcodes.get(language.tag)
    usual_script = langcodes.get(language.code).maximize().script
    ranked = []
    for code in codes:
        base, _, extra = code.partition("_")
        if not (language.is_called(base) or base == _VARIETIES.get(language.code)):
            continue
        script = extra if len(extra) == 4 else usual_script
        if {script, language.script} == {"Hang", "Kore"} or script == language.script:
            region = extra.upper() if len(extra) == 2 else None
            ranked.append((region != own.territory, region is not None, code))
    return min(ranked)[-1] if ranked else None


def entries_for(language: Language) -> list[Entry]:
    """In order of merit, with the language filled into each name."""
    return [
        msgspec.structs.replace(entry, name=entry.name.format(code))
        for entry in TRANSLATORS
        if (code := code_for(language, entry.languages.split()))
    ]
