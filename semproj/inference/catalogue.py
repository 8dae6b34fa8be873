"""The models in `models/catalogue.toml`, ranked for a language by their published scores."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct

from semproj.inference.language_codes import code_for, variety_of
from semproj.text.languages import Language

FLOOR = 35.0
"""The chrF that a default needs. Below it, BLEU is mostly under 8."""
TATOEBA_FLOOR = 55.0
"""Tatoeba's sentences are short and easy: models that fail on FLORES score up to 51 on it."""
_DENSE_SCRIPTS = ("Hans", "Hant", "Jpan", "Kore")
"""A character holds more in these, so the same quality gets about half the chrF."""
# Each test set's short name and its rank: scores are compared only within a rank.
_TEST_SETS = {
    "flores101-devtest": ("FLORES", 0),
    "flores200-devtest": ("FLORES", 0),
    "ntrex128": ("NTREX", 1),
    "tico19-test": ("TICO-19", 1),
    "tatoeba-test-v2021-08-07": ("Tatoeba", 2),
}
_RANKS = dict(_TEST_SETS.values())


class EncoderEntry(Struct, frozen=True):
    name: str
    revision: str
    licence: str
    layers: int
    adapter: int = 0
    """The version of `models/adapter.npz` that is added to the weights, or 0 for none."""

    @property
    def signature(self) -> str:
        adapter = f",adapter={self.adapter}" * bool(self.adapter)
        return f"{self.name}@{self.revision[:8]},layers={self.layers}{adapter}"

    @property
    def unadapted(self) -> "EncoderEntry":
        return msgspec.structs.replace(self, adapter=0)


class Score(Struct, frozen=True):
    chrf: float
    """From 0 to 100, translating from English."""
    test_set: str
    floor: float
    source: str

    def __str__(self) -> str:
        return f"chrF {self.chrf:.1f} on {self.test_set}"


class Entry(Struct, frozen=True):
    name: str
    """In the catalogue's file, `{}` in it stands for the language's code."""
    licence: str
    gigabytes: float
    languages: str
    on_request: bool = False
    last_resort: bool = False
    """Whether it is taken, though it has no score, when the hub refuses every scored model."""
    better: str = ""
    score: Score | None = None
    """Its published score in the language that `entries_for` was called with."""

    @property
    def passes_floor(self) -> bool:
        return self.score is not None and self.score.chrf >= self.score.floor

    @property
    def can_be_default(self) -> bool:
        return not self.on_request and (self.passes_floor or self.last_resort)

    @property
    def summary(self) -> str:
        """Its score, size and licence, for a user to read."""
        licence = self.licence + (", non-commercial" if "-NC" in self.licence else "")
        return f"{self.score or 'no published score'}, {self.gigabytes} GB, {licence}"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("semproj.models").joinpath(name).read_text("utf-8"))


_CATALOGUE = _read("catalogue.toml")
ENCODER = msgspec.convert(_CATALOGUE["encoder"], EncoderEntry)
TRANSLATORS = msgspec.convert(_CATALOGUE["translator"], list[Entry])
ENCODER_LANGUAGES: list[str] = _CATALOGUE["encoder_languages"].split()


def encoder_knows(language: Language) -> bool:
    """Return whether the encoder was trained on the language."""
    return language.among(ENCODER_LANGUAGES) is not None


@cache
def _published_scores() -> dict[str, Any]:
    return _read("scores.toml")


def _score(name: str, language: Language) -> Score | None:
    published = _published_scores().get(name, {"chrf": {}})
    figures = {
        code: (_TEST_SETS[test_set][0], chrf)
        for test_set, by_code in published["chrf"].items()
        for code, chrf in by_code.items()
    }
    if not (code := code_for(language, figures)):
        return None
    test_set, chrf = figures[code]
    floor = TATOEBA_FLOOR if test_set == "Tatoeba" else FLOOR
    floor /= 2 if language.script in _DENSE_SCRIPTS else 1
    return Score(round(100 * chrf, 3), test_set, floor, published["source"])


def _rank(entry: Entry) -> tuple[bool, bool, int, float]:
    score = entry.score
    by_score = (_RANKS[score.test_set], -score.chrf) if score else (len(_RANKS), 0.0)
    return not entry.can_be_default, not entry.passes_floor, *by_score


@cache
def entries_for(language: Language) -> tuple[Entry, ...]:
    """Return the models that write the language: the possible defaults first, best first."""
    entries = []
    for entry in TRANSLATORS:
        if code := code_for(language, entry.languages.split()):
            name = entry.name.format(code)
            entries.append(msgspec.structs.replace(entry, name=name, score=_score(name, language)))
    return tuple(sorted(entries, key=_rank))


def catalogued_tags() -> set[str]:
    """Return a BCP 47 tag for each language, script and region that some model is listed for."""
    found = (variety_of(code) for entry in TRANSLATORS for code in entry.languages.split())
    return {variety.tag for variety in found if variety}
